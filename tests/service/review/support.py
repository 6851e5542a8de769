import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import msgspec

from jorl import Linker, Post
from jorl._places.linker import bound_batch
from jorl._service.review.collection import Collection
from jorl._service.review.commands import Commands
from jorl._service.review.requests import Request
from jorl._service.review.site import ReviewSite
from jorl._service.review.store import Paths, Store
from tests.support import ROOT

PORTLAND_MAINE = "geonames:4975802"


class Reviewer:
    """Uses a session as the page does."""

    def __init__(self, model, folder, texts, seed=0):
        finding = bound_batch(Linker(model))
        self.paths = Paths(folder / "labels.jsonl", folder / "rules.csv")
        collection = Collection(map(Post, texts), finding, seed)
        store, commands = (
            Store(self.paths, model.gazetteer),
            Commands.of(self.paths, [], [], [], [], []),
        )
        self.session = ReviewSite(finding, collection, store, commands, seed).session
        self.view = {"walk": {}}
        self.send("show")

    @property
    def question(self):
        return self.view["question"]

    def send(self, action, **fields):
        request = {"action": action, "walk": self.view["walk"], **fields}
        self.view = json.loads(json.dumps(self.session.respond(msgspec.convert(request, Request))))
        return self.view

    def walk(self, mode, words=""):
        return self.send("show", walk={"mode": mode, "words": words})

    def answer(self, action, **fields):
        about = {x: self.question[x] for x in ("post", "seen", "was", "span")}
        return self.send(action, **about | fields)

    def accept(self):
        return self.answer("place", id=self.question["proposed"])

    def undo(self):
        return self.send("undo", step=self.view["last_step"])


def labels_in(path):
    """The places in each post, as (words, id)."""
    return [
        [
            (post["text"][x["start"] : x["end"]], x["link"] and x["link"]["ids"][0])
            for x in post["mentions"]
            if not x.get("ignore")
        ]
        for post in map(json.loads, path.read_text().splitlines())
    ]


@contextmanager
def reviewing(*arguments, port=0, stdin=""):
    """A running `jorl review`. After Ctrl-C has stopped it, `said` holds all that it printed."""
    command = [sys.executable, "-m", "jorl", "review", "--port", port, *arguments]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(list(map(str, command)), **pipes, text=True, cwd=ROOT) as server:
        run = SimpleNamespace(said="")
        try:
            server.stdin.write(stdin)
            server.stdin.close()
            while "Serving" not in run.said:
                line = server.stderr.readline()
                assert line, run.said
                run.said += line
            run.address, run.port = re.search(r"http://[\d.]+:(\d+)", run.said).group(0, 1)
            yield run
        finally:
            server.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        run.said += server.stderr.read()
        assert "Traceback" not in run.said

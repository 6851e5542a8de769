import gc
import json
import shlex
import socket
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from bottle import Bottle

from jorl._cli import review
from jorl._core.errors import JorlError
from tests.service.review.support import PORTLAND_MAINE, reviewing
from tests.support import jorl, json_lines


def call(run, method, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", int(run.port))
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, body and json.dumps(body), headers)
    reply = connection.getresponse()
    content = reply.read()
    connection.close()
    return reply, content


def correct_portland(run, scope):
    walk = {"mode": "found", "words": "Portland"}
    question = json.loads(call(run, "POST", "/review", {"action": "show", "walk": walk})[1])
    about = {x: question["question"][x] for x in ("post", "seen", "was", "span")}
    answer = {"action": "place", "id": PORTLAND_MAINE, "scope": scope, **about}
    assert call(run, "POST", "/review", answer)[0].status == 200


@pytest.mark.parametrize("scope", ["safe", "one"])
def test_the_printed_commands_make_a_correction_stick(tmp_path, scope):
    posts, labels = tmp_path / "my posts.csv", tmp_path / "labels.jsonl"
    posts.write_text("n,words\n1,roads closed in Portland\n2,Flying to Seattle\n")
    with reviewing(posts, "--labels", labels, "--text-field", "words") as run:
        correct_portland(run, scope)
    commands = [shlex.split(x)[1:] for x in run.said.splitlines() if x.startswith("  jorl ")]
    link, train, link_trained = commands
    if scope == "one":
        assert "one use only (1 now)" in run.said
        assert "of 2 unlabeled posts" in jorl(*train).stderr
    results = json_lines(jorl(*(link_trained if scope == "one" else link)).stdout)
    links = [x["mentions"][0]["link"] for x in results]
    assert (links[0]["id"], links[1]["name"]) == (PORTLAND_MAINE, "Seattle")
    assert json.loads(jorl("evaluate", labels).stdout)["linking"]["gold"] == 1


def test_the_posts_encoding_does_not_spoil_the_reviews_own_files(tmp_path):
    (posts := tmp_path / "posts.txt").write_text("roads closed in Portland\n", "utf-16-le")
    with reviewing(posts, "--labels", tmp_path / "labels.jsonl", "--encoding", "utf-16-le") as run:
        correct_portland(run, "safe")
    link, train, _ = (shlex.split(x)[1:] for x in run.said.splitlines() if x.startswith("  jorl "))
    assert PORTLAND_MAINE in jorl(*link).stdout
    assert jorl(*train).returncode == 0


@pytest.mark.filterwarnings("error")
def test_a_free_port_is_taken_if_none_was_asked_for(monkeypatch):
    site = SimpleNamespace(application=Bottle)
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(review, "_USUAL_PORT", taken := other.getsockname()[1])
        server = review._listen(site, None)
        assert server.port != taken
        server.close()
        with pytest.raises(JorlError, match="try --port"):
            review._listen(site, taken)
    gc.collect()  # a socket that was left open would warn


def test_other_sites_and_bad_requests_are_refused(tmp_path):
    show = {"action": "show"}
    with reviewing("--labels", tmp_path / "labels.jsonl", stdin="snow in Oslo\n") as run:
        assert call(run, "GET", "/")[0].headers["X-Frame-Options"] == "DENY"
        assert call(run, "GET", "/", Host="example.org")[0].status == 403
        assert call(run, "POST", "/review", show, Origin="http://example.org")[0].status == 403
        assert call(run, "GET", "/places?q=a", Sec_Fetch_Site="cross-site")[0].status == 403
        post = json.loads(call(run, "POST", "/review", show)[1])["question"]["post"]
        for bad in ([1], {"action": "x"}, {"action": "place", "post": post, "span": [5, 99]}):
            assert call(run, "POST", "/review", bad)[0].status == 400
    assert not (tmp_path / "labels.jsonl").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--labels posts.jsonl", "would replace the input"),
        ("--labels a.jsonl --rules posts.jsonl", "would replace the input"),
        ("--labels a.jsonl --rules a.jsonl", "a file each"),
        ("--labels a.csv", "JSON Lines"),
        ("--labels none/a.jsonl", "folder that exists"),
    ],
)
def test_files_that_cannot_hold_the_answers_are_refused(tmp_path, options, message):
    (posts := tmp_path / "posts.jsonl").write_text('{"text": "snow in Oslo", "mentions": []}\n')
    done = jorl("review", posts, *(x if x[0] == "-" else tmp_path / x for x in options.split()))
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [posts])
    assert message in done.stderr

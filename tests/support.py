"""Small gazetteers, labels and runs of the command that many tests need."""

import gzip
import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import openpyxl

from jorl._core.labels import Label, LabeledPost, LinkLabel
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.columns import NamedFields
from jorl._io.readers.files import PostFiles
from jorl._io.readers.posts import items_of
from jorl._kernel.core import WEIGHT_SLOTS
from jorl._places.loading import load_model
from jorl._places.model import Model, SparseWeights
from jorl._places.training.trainer import sparse_weights

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
TOWN = FIXTURES / "town.csv"


@cache
def town_model():
    """The default weights on a made-up town with the paper's places."""
    return load_model(None, TOWN)


@cache
def stored_model(name):
    """A gzipped model among the fixtures."""
    return Model.unpack(gzip.decompress((FIXTURES / name).read_bytes()), name)


def untrained(model):
    return replace(model, weights=SparseWeights())


def random_weights(seed):
    return np.random.default_rng(seed).normal(size=WEIGHT_SLOTS).astype("<f4")


def with_weights(model, table):
    return replace(model, weights=sparse_weights(table))


def row_of(model, id_):
    return next(row for row in range(len(model.gazetteer)) if model.gazetteer.link(row).id == id_)


def labeled(marked):
    """ "at [vivo|id]" links, "[x|]" is NIL, "[x]" leaves the link open and "[x|?]" is ignored."""
    text, labels = "", []
    for plain, name, link in re.findall(r"([^\[]*)(?:\[([^|\]]+)(\|[^\]]*)?\])?", marked):
        text += plain + name
        if name:
            ids = LinkLabel(ids=frozenset(link[1:].split())) if link not in ("", "|?") else None
            labels.append(Label(len(text) - len(name), len(text), ids, ignore=link == "|?"))
    return LabeledPost(text, tuple(labels), linked=True)


def write_labeled(path, marked_posts):
    def mention(label):
        link = label.link and {"link": {"ids": sorted(label.link.ids)} if label.link.ids else None}
        return {"start": label.start, "end": label.end, "ignore": label.ignore, **(link or {})}

    posts = [
        {"text": post.text, "linked": True, "mentions": [mention(x) for x in post.labels]}
        for post in map(labeled, marked_posts)
    ]
    path.write_text("".join(json.dumps(post) + "\n" for post in posts))
    return path


def found(result):
    return [(mention.text, mention.link and mention.link.id) for mention in result.mentions]


def jorl(*arguments, stdin=""):
    command = [sys.executable, "-m", "jorl", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=ROOT)
    assert "Traceback" not in done.stderr
    return done


def read(content, name="posts", encoding=None, **named):
    """The items of a file; objects are written as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    data = content.encode() if isinstance(content, str) else content
    stream = io.BufferedReader(io.BytesIO(data), PEEK_BYTES)
    return list(items_of(PostFiles(NamedFields(**named), encoding).only(stream, name)))


@contextmanager
def serving(*arguments):
    """The address of a running `jorl serve`."""
    command = [sys.executable, "-m", "jorl", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stderr.readline())[0]
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    """An .xlsx file with these rows under each title."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()

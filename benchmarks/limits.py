"""Times input at and past each limit: `python -m benchmarks.limits DATA KB`."""

import bz2
import csv
import gzip
import io
import json
import lzma
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import typer
from backports import zstd
from openpyxl import Workbook

from benchmarks.processes import jorl_cost
from benchmarks.speed import repeated_tweets
from jorl._core.post import MAX_POST_LENGTH

_MEGABYTE = b"x" * 2**20
_USUAL_POSTS = 20_000
_PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
_OPENERS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": partial(lzma.open, preset=1),
    ".zst": zstd.open,
}


def _write(path: Path, pieces: Iterable[bytes]) -> Path:
    with ExitStack() as stack:
        if path.suffix == ".zip":
            archive = stack.enter_context(ZipFile(path, "w", ZIP_DEFLATED))
            stream = stack.enter_context(archive.open(path.stem, "w"))
        else:
            stream = stack.enter_context(_OPENERS.get(path.suffix, open)(path, "wb"))
        for piece in pieces:
            stream.write(piece)
    return path


def _report(what: str, *arguments: object, status: int = 0) -> None:
    cost = jorl_cost(*arguments, expected_status=status)
    seconds = f"{cost.wall_seconds:6.2f} s {cost.cpu_seconds:6.2f} CPU s"
    print(f"{what:52}{seconds} {cost.megabytes:5.0f} MB", flush=True)


def _refusals(folder: Path) -> None:
    for what, name, pieces in (
        ("a line of 500 MB", "a.txt", repeat(_MEGABYTE, 500)),
        ("an object of 500 MB", "a.json", chain([b'{"text": "'], repeat(_MEGABYTE, 500))),
        ("a cell of 500 MB", "a.csv", chain([b'id,text\n1,"'], repeat(_MEGABYTE, 500))),
        ("objects nested a million deep", "a.json", [b'{"a":' * 10**6]),
        *(
            (f"a {ending} of 500 MB of one letter", f"a{ending}", repeat(_MEGABYTE, 500))
            for ending in (*_OPENERS, ".zip")
        ),
    ):
        _report(what, "link", _write(folder / name, pieces), status=2)


def _long_texts(folder: Path, kb: Path, tweets: Path, data: Path) -> None:
    texts = {
        "news": "\n\n".join(x["text"] for x in _posts(data / "news/lgl.dev.jsonl", _USUAL_POSTS)),
        "tweets": " ".join(x["text"] for x in _posts(tweets, _USUAL_POSTS)),
        "one ambiguous name": "Victoria, ",
        "a place and its area": "Paris, TX ",
        "Japanese with no stops": "東京都から大阪府へ行く",
    }
    for what, text in texts.items():
        for length in (MAX_POST_LENGTH // 10, MAX_POST_LENGTH):
            post = {"text": (text * (length // len(text) + 1))[:length]}
            file = _write(folder / "long.jsonl", [json.dumps(post).encode()])
            _report(f"{length:,} characters of {what}", "link", file)
            _report("  its entities, by KORE", "entities", file, "--kb", kb, "--method", "kore")
    post = {"text": "x" * (MAX_POST_LENGTH + 1)}
    file = _write(folder / "long.jsonl", [json.dumps(post).encode()])
    _report("a text past the limit", "link", file, status=2)


def _posts(tweets: Path, count: int) -> Iterator[dict[str, str]]:
    with tweets.open(encoding="utf-8") as lines:
        yield from map(json.loads, islice(lines, count))


def _joined(records: Iterable[object], start: str = "[", end: str = "]") -> Iterator[bytes]:
    yield start.encode()
    yield from (b"," * bool(at) + json.dumps(x).encode() for at, x in enumerate(records))
    yield end.encode()


def _exports(folder: Path, posts: list[dict[str, str]]) -> Iterator[Path]:
    """The same posts in each of the ways that a file may hold them."""
    rows = [("id", "text"), *((x["id"], x["text"]) for x in posts)]
    csv.writer(table := io.StringIO()).writerows(rows)
    yield _write(folder / "posts.csv", [table.getvalue().encode()])
    yield _write(folder / "utf-16.csv", [table.getvalue().encode("utf-16")])
    yield _write(folder / "cp1252.csv", [table.getvalue().encode("cp1252", "replace")])
    for ending in (*_OPENERS, ".zip"):
        yield _write(folder / f"posts.json{ending}", _joined(posts))
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for id_, text in rows:
        sheet.append([id_, "".join(filter(str.isprintable, text.lstrip("=")))])
    book.save(folder / "posts.xlsx")
    yield folder / "posts.xlsx"
    notes = (
        {"actor": "a", "object": {"id": x["id"], "content": x["text"], "to": [_PUBLIC]}}
        for x in posts
    )
    yield _write(folder / "outbox.json", _joined(notes, '{"orderedItems": [', "]}"))
    messages = ({"type": "message", "date_unixtime": "1709370720", **x} for x in posts)
    channel = '{"name": "a", "type": "public_channel", "id": 1, "messages": ['
    yield _write(folder / "telegram.json", _joined(messages, channel, "]}"))


def _written_exports(folder: Path, tweets: Path, count: int) -> list[Path]:
    return list(_exports(folder, list(_posts(tweets, count))))


def _growth(folder: Path, tweets: Path) -> None:
    for count in (_USUAL_POSTS, 10 * _USUAL_POSTS):
        # In another process, as a command's peak memory would include this one's.
        with ProcessPoolExecutor(1) as writer:
            sources = writer.submit(_written_exports, folder, tweets, count).result()
        for source in sources:
            endings = ("csv", "geojson", "html") if source.name == "posts.csv" else ("jsonl",)
            for ending in endings:
                what = f"{count:,} posts, {source.name} to {ending}"
                _report(what, "link", source, "-o", folder / f"out.{ending}")


def main(data: Path, kb: Path) -> None:
    with TemporaryDirectory() as folder:
        repeated_tweets(data, tweets := Path(folder, "tweets.jsonl"), 3)
        _refusals(Path(folder))
        _long_texts(Path(folder), kb, tweets, data)
        _growth(Path(folder), tweets)


if __name__ == "__main__":
    typer.run(main)

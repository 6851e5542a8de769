"""Times input at and past each limit: `python -m benchmarks.limits DATA KB`."""

import csv
import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.processes import jorl_cost
from benchmarks.speed import repeated_tweets
from jorl._core.post import MAX_POST_LENGTH

_MEGABYTE = b"x" * 2**20
_USUAL_POSTS = 20_000


def _write(path: Path, pieces: Iterable[bytes]) -> Path:
    with gzip.open(path, "wb") if path.suffix == ".gz" else path.open("wb") as stream:
        stream.writelines(pieces)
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
        ("a gzip of 500 MB of one letter", "a.gz", repeat(_MEGABYTE, 500)),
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


def _growth(folder: Path, tweets: Path) -> None:
    for count in (_USUAL_POSTS, 10 * _USUAL_POSTS):
        objects = (
            b"," * bool(at) + json.dumps(x).encode() for at, x in enumerate(_posts(tweets, count))
        )
        array = _write(folder / "posts.json.gz", chain([b"["], objects, [b"]"]))
        with (table := folder / "posts.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(
                chain([("id", "text")], ((x["id"], x["text"]) for x in _posts(tweets, count)))
            )
        for source, ending in ((array, "geojson"), (table, "csv"), (table, "html")):
            _report(
                f"{count:,} posts, {source.name} to {ending}",
                "link",
                source,
                "-o",
                folder / f"out.{ending}",
            )


def main(data: Path, kb: Path) -> None:
    with TemporaryDirectory() as folder:
        repeated_tweets(data, tweets := Path(folder, "tweets.jsonl"), 3)
        _refusals(Path(folder))
        _long_texts(Path(folder), kb, tweets, data)
        _growth(Path(folder), tweets)


if __name__ == "__main__":
    typer.run(main)

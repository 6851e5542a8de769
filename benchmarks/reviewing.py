"""The start, memory and answer times of `jorl review`: `python -m benchmarks.reviewing DATA`."""

import gzip
import json
import os
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import typer

_ANSWERS = 40


def _write_posts(data: Path, path: Path, count: int) -> None:
    """CrisisLex's tweets, numbered so that none is a copy, which would take no memory."""
    with gzip.open(data / "unlabeled" / "crisislex.jsonl.gz") as lines, path.open("w") as posts:
        for number, line in enumerate(islice(cycle(lines), count)):
            print(json.dumps({"text": f"{json.loads(line)['text']} {number}"}), file=posts)


def _answer_seconds(address: str) -> list[float]:
    """Each answer is a correction, whose rule is tried on the posts."""

    def send(**request: object) -> Any:
        with urlopen(f"{address}/review", json.dumps(request).encode()) as reply:
            return json.load(reply)["question"]

    seconds = []
    for _ in range(_ANSWERS):
        question = send(action="show")
        about = {name: question[name] for name in ("post", "seen", "was", "span")}
        started = time.perf_counter()
        send(action="no_place", scope="safe", **about)
        seconds.append(time.perf_counter() - started)
    return seconds


def _measure(data: Path, folder: Path, count: int) -> None:
    _write_posts(data, posts := folder / "posts.jsonl", count)
    options = ["--labels", str(folder / "labels.jsonl"), "--port", "0"]
    command = [sys.executable, "-m", "jorl", "review", str(posts), *options]
    started = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(
                r"http://[\d.:]+", server.stderr.readline() if server.stderr else ""
            )
            if address is None:
                raise SystemExit("jorl review did not start")
            start = time.perf_counter() - started
            seconds = _answer_seconds(address[0])
        finally:
            server.terminate()
        _, _, usage = os.wait4(server.pid, 0)
    print(
        f"{count:,} posts: starts in {start:.1f} s; {usage.ru_maxrss / 1000:.0f} MB; a correction "
        f"takes {1000 * median(seconds):.0f} ms, and at most {1000 * max(seconds):.0f} ms"
    )


def main(data: Path) -> None:
    for count in (100_000, 1_000_000):
        with TemporaryDirectory() as folder:
            _measure(data, Path(folder), count)


if __name__ == "__main__":
    typer.run(main)

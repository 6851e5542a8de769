"""`link_frame` beside the command, on the same tweets: `python -m benchmarks.frames DATA`."""

import gzip
import json
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import polars
import pyarrow
import typer
from pyarrow.parquet import ParquetFile

from benchmarks.processes import jorl_cost
from jorl import Linker


def write_tweets(data: Path, rows: int, path: Path) -> None:
    """CrisisLex's tweets, over and over."""
    with gzip.open(data / "unlabeled" / "crisislex.jsonl.gz") as tweets, path.open("wb") as copy:
        copy.writelines(islice(cycle(tweets), rows))


def main(data: Path, rows: int = 1_000_000, rounds: int = 3) -> None:
    seconds: dict[str, list[float]] = {}
    with TemporaryDirectory() as folder:
        posts = Path(folder, "posts.jsonl")
        write_tweets(data, rows, posts)
        with posts.open("rb") as lines:
            table = pyarrow.Table.from_pylist(list(map(json.loads, lines)))
        frames: dict[str, Callable[[], Any]] = {
            "pandas": table.to_pandas,
            "Polars": lambda: polars.from_arrow(table),
            "Arrow": lambda: table,
        }
        Linker.load().link_frame(table[:1])  # imports
        for _ in range(rounds):
            for ending in ("jsonl", "csv", "parquet"):
                cost = jorl_cost("link", posts, "-o", Path(folder, f"out.{ending}"))
                seconds.setdefault(f"jorl link to {ending}", []).append(cost.cpu_seconds)
            expected = ParquetFile(Path(folder, "out.parquet")).metadata.num_rows
            for library, make in frames.items():
                frame, started = make(), time.process_time()
                mentions = len(Linker.load().link_frame(frame))  # the command loads it too
                spent = time.process_time() - started
                seconds.setdefault(f"link_frame, {library}", []).append(spent)
                if mentions != expected:
                    raise SystemExit(f"{library} has {mentions:,} mentions, not {expected:,}")
    print(f"{rows:,} rows, {expected:,} mentions; the median of {rounds} rounds")
    command = median(seconds["jorl link to jsonl"])
    for name, each in seconds.items():
        spent = median(each)
        print(f"{name:22} {rows / spent:8,.0f} rows a CPU second  {command / spent:.2f}×")


if __name__ == "__main__":
    typer.run(main)

"""The last commit's speed beside a release's and spaCy's.

`python -m benchmarks.speed DATA SPACY_PYTHON`, on Linux with two idle cores. Both versions get a
plain install, as an editable one starts more slowly. They take turns, so that a busy spell of the
machine slows both.
"""

import gzip
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer

from benchmarks.compatibility.installs import CACHE, Install, install_release, run
from benchmarks.processes import Cost, jorl_cost, memory_heavy_job, processor, worker_megabytes

_RELEASE = "bf73062"
_STARTS = 21
_FILE_TURNS = 5
_TURNS = 3
_SPACY_READS_ONE_IN = 10

# Prints the seconds that one thread takes on all the posts, then two on half each.
_THREADS = """
import json, sys, time
from concurrent.futures import ThreadPoolExecutor
from jorl import Linker
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
linker = Linker.load()
def seconds(lists):
    with ThreadPoolExecutor(len(lists)) as pool:
        start = time.perf_counter()
        list(pool.map(lambda posts: sum(1 for _ in linker.link_many(posts)), lists))
        return time.perf_counter() - start
seconds([texts[::20], texts[1::20]])
print(seconds([texts]), seconds([texts[::2], texts[1::2]]))
"""
_STARTING_WORKERS_BY = """
import multiprocessing, runpy, sys
multiprocessing.set_start_method(sys.argv.pop(1))
runpy.run_module("jorl")
"""


def repeated_tweets(data: Path, path: Path, times: int) -> int:
    """Write CrisisLex's tweets that many times over; return their number."""
    with path.open("wb") as copy:
        for _ in range(times):
            with gzip.open(data / "unlabeled" / "crisislex.jsonl.gz") as tweets:
                shutil.copyfileobj(tweets, copy)
    with path.open("rb") as lines:
        return sum(1 for _ in lines)


def spacy_rate(python: Path, posts: Path, sample: Path) -> float:
    with posts.open("rb") as lines:
        chosen = list(islice(lines, 0, None, _SPACY_READS_ONE_IN))
    sample.write_bytes(b"".join(chosen))
    seconds = subprocess.check_output(
        [python, Path(__file__).with_name("spacy_ner.py"), sample],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    return len(chosen) / float(seconds)


def _spread(values: Iterable[float], form: str) -> str:
    ordered = sorted(values)
    middle = f"{median(ordered):{form}}"
    return f"{middle} ({ordered[0]:{form}} to {ordered[-1]:{form}})" if ordered[1:] else middle


def _row(name: str, old: Iterable[float], new: Iterable[float], form: str) -> None:
    """Print the medians, with the least and the most."""
    print(f"{name}: {_RELEASE} {_spread(old, form)}; now {_spread(new, form)}", flush=True)


@dataclass(frozen=True)
class _Comparison:
    old: Install
    new: Install
    output: Path

    def turns(self, count: int, measure: Callable[[Install], float]) -> list[list[float]]:
        pairs = [(measure(self.old), measure(self.new)) for _ in range(count)]
        return [list(values) for values in zip(*pairs, strict=True)]

    def link(self, install: Install, *arguments: object) -> Cost:
        return jorl_cost("link", *arguments, "-o", self.output, python=install.interpreter)

    def start(self) -> None:
        post = ("--text", "flooding in #Houston")
        old, new = self.turns(_STARTS, lambda x: self.link(x, *post).wall_seconds)
        _row("seconds to the first answer", old, new, ".3f")
        old, new = self.turns(1, lambda x: self.link(x, *post).megabytes)
        _row("  MB", old, new, ".0f")

    def file(self, posts: Path, count: int, spacy_python: Path) -> None:
        def rate(install: Install) -> float:
            return count / self.link(install, posts).cpu_seconds

        old, new = self.turns(_FILE_TURNS, rate)
        _row("posts a CPU second", old, new, ",.0f")
        gains = (now / before for before, now in zip(old, new, strict=True))
        print(f"  times {_RELEASE}: {_spread(gains, '.2f')}")
        theirs = [spacy_rate(spacy_python, posts, self.output) for _ in range(_TURNS)]
        times_old, times_new = ([median(x) / median(theirs)] for x in (old, new))
        _row(f"  times spaCy's {_spread(theirs, ',.0f')}", times_old, times_new, ".1f")
        with memory_heavy_job():
            busy_old, busy_new = self.turns(_TURNS, rate)
        _row("beside a memory-heavy job", busy_old, busy_new, ",.0f")
        kept_old, kept_new = median(busy_old) / median(old), median(busy_new) / median(new)
        _row("  share of the speed alone", [kept_old], [kept_new], ".0%")

    def threads(self, posts: Path, count: int) -> None:
        def seconds(install: Install) -> list[float]:
            return list(map(float, install.python("-c", _THREADS, posts).split()))

        runs = [[seconds(self.old)], [seconds(self.new) for _ in range(_FILE_TURNS)]]
        old, new = ([count / one for one, _ in x] for x in runs)
        _row("link_many, posts a second on one thread", old, new, ",.0f")
        old, new = ([one / two for one, two in x] for x in runs)
        _row("  two threads, times one", old, new, ".2f")

    def jobs(self, posts: Path, count: int) -> None:
        def costs(install: Install) -> list[Cost]:
            return [self.link(install, posts, "--jobs", jobs) for jobs in (1, 2)]

        runs = [[costs(self.old)], [costs(self.new) for _ in range(_TURNS)]]
        old, new = ([one.wall_seconds for one, _ in x] for x in runs)
        _row(f"seconds for {count:,} posts", old, new, ".1f")
        old, new = ([one.megabytes for one, _ in x] for x in runs)
        _row("  MB", old, new, ".0f")
        old, new = ([one.wall_seconds / two.wall_seconds for one, two in x] for x in runs)
        _row("  --jobs 2, times one", old, new, ".2f")

    def workers(self, posts: Path) -> None:
        def megabytes(install: Install, method: str) -> float:
            link = ("link", posts, "-o", self.output, "--jobs", 2)
            return worker_megabytes(install.command("-c", _STARTING_WORKERS_BY, method, *link))

        old, new = self.turns(1, lambda x: megabytes(x, "fork"))
        _row("a forked worker's own MB", old, new, ".0f")
        print(f"a spawned worker's own MB: now {megabytes(self.new, 'spawn'):.0f}")


def main(data: Path, spacy_python: Path) -> None:
    head = run("git", "rev-parse", "--short", "HEAD").strip()
    with TemporaryDirectory() as folder:
        old = install_release(_RELEASE, CACHE / _RELEASE)
        new = install_release(head, Path(folder, "install"))
        print(f"{head} on {processor()}, {os.cpu_count()} cores; medians (least to most)")
        posts, comparison = Path(folder, "posts.jsonl"), _Comparison(old, new, Path(folder, "out"))
        count = repeated_tweets(data, posts, 1)
        comparison.start()
        comparison.file(posts, count, spacy_python)
        comparison.threads(posts, count)
        comparison.workers(posts)
        comparison.jobs(posts, repeated_tweets(data, posts, 10))


if __name__ == "__main__":
    typer.run(main)

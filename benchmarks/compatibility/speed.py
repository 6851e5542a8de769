"""The last commit's CPU time beside a release's: `python -m benchmarks.compatibility.speed DATA`.

Both get a plain install, as an editable one starts more slowly.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import typer

from benchmarks.compatibility.__main__ import RELEASES
from benchmarks.compatibility.installs import CACHE, Install, install_release
from benchmarks.processes import jorl_cost

_STARTS = 61
_FILE_RUNS = 15
_LIBRARY_RUNS = 31
# With no reading or writing, which would hide a slower linker.
_LIBRARY = """
import json, sys, time
from jorl import Linker
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
linker, start = Linker.load(), time.process_time()
for _ in linker.link_many(texts):
    pass
print(time.process_time() - start)
"""

CpuSeconds = Callable[[Install], float]


def command(*arguments: object) -> CpuSeconds:
    return lambda install: jorl_cost(*arguments, python=install.interpreter).cpu_seconds


def library(posts: Path) -> CpuSeconds:
    return lambda install: float(install.python("-c", _LIBRARY, posts.resolve()))


def compare(name: str, installs: list[Install], turns: int, cpu_seconds: CpuSeconds) -> None:
    """They take turns, so that a busy spell of the machine slows both."""
    pairs = [[cpu_seconds(install) for install in installs] for _ in range(turns)]
    released, current = map(median, zip(*pairs, strict=True))
    low, middle, high = quantiles(new / old for old, new in pairs)
    print(
        f"{name}: released {released:.3f} CPU s, now {current:.3f}; "
        f"ratio {middle:.2f} at the median of {turns} turns, quartiles {low:.2f} to {high:.2f}"
    )


def main(data: Path) -> None:
    *_, commit = RELEASES
    with TemporaryDirectory() as scratch:
        installs = [install_release(commit, CACHE / commit), install_release("HEAD", Path(scratch))]
        posts, output = data / "unlabeled" / "crisislex.jsonl.gz", Path(scratch, "linked.jsonl")
        compare("start", installs, _STARTS, command("link", "--text", "flooding in #Houston"))
        compare("file", installs, _FILE_RUNS, command("link", posts, "-o", output))
        english = data / "places" / "idrisi.train.jsonl"
        compare("library", installs, _LIBRARY_RUNS, library(english))


if __name__ == "__main__":
    typer.run(main)

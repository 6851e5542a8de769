"""What `--locate` costs, from file to file: `python -m benchmarks.locating.speed DATA [OPTION]...`.

The options, such as `--gazetteer G`, go to both runs, which take turns.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.processes import jorl_cost, processor
from benchmarks.speed import repeated_tweets

_TURNS = 15


def main(data: Path, options: list[str]) -> None:
    with TemporaryDirectory() as folder:
        posts = Path(folder, "posts.jsonl")
        count = repeated_tweets(data, posts, 1)
        print(f"{count:,} tweets on {processor()}; medians of {_TURNS} turns")
        for ending in ("jsonl", "csv"):
            plain = ("link", posts, *options, "-o", Path(folder, f"linked.{ending}"))
            turns = [
                (jorl_cost(*plain).cpu_seconds, jorl_cost(*plain, "--locate").cpu_seconds)
                for _ in range(_TURNS)
            ]
            shares = sorted(off / on for off, on in turns)
            print(
                f"to {ending}: {count / median(off for off, _ in turns):,.0f} posts a CPU second; "
                f"with --locate, {median(shares):.2f} of that ({shares[0]:.2f} to {shares[-1]:.2f})"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

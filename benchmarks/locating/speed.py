"""What `--locate` costs, from file to file: `python -m benchmarks.locating.speed DATA [OPTION]...`.

The options, such as `--gazetteer G`, go to both runs, which take turns.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.processes import jorl_cost, processor
from benchmarks.speed import repeated_tweets

# The output's ending, how many times over the tweets are read, and the turns.
_RUNS = (("jsonl", 1, 15), ("jsonl", 5, 5), ("csv", 1, 5))


def main(data: Path, options: list[str]) -> None:
    print(f"On {processor()}; medians (least to most)")
    with TemporaryDirectory() as folder:
        posts = Path(folder, "posts.jsonl")
        for ending, times, turns in _RUNS:
            count = repeated_tweets(data, posts, times)
            plain = ("link", posts, *options, "-o", Path(folder, f"linked.{ending}"))
            seconds = [
                (jorl_cost(*plain).cpu_seconds, jorl_cost(*plain, "--locate").cpu_seconds)
                for _ in range(turns)
            ]
            rate = count / median(off for off, _ in seconds)
            shares = sorted(off / on for off, on in seconds)
            print(
                f"{count:,} tweets to {ending}: {rate:,.0f} a CPU second; with --locate, "
                f"{median(shares):.2f} of that ({shares[0]:.2f} to {shares[-1]:.2f})"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

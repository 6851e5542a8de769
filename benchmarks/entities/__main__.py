"""The thesis's tables on our data, and speed: `python -m benchmarks.entities DATA SPACY_PYTHON`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.processes import jorl_cost
from benchmarks.speed import repeated_tweets, spacy_rate


def _growth(data: Path, base: Path) -> None:
    for source in (data / "wikipedia/enwiki-sample.xml.bz2", data / "wikipedia"):
        cost = jorl_cost("kb", "build", source, "-o", base)
        print(
            f"{source.name}: {cost.cpu_seconds:.0f} CPU s, {cost.megabytes:.0f} MB of memory, "
            f"a file of {base.stat().st_size / 1e6:.0f} MB"
        )


def _speed(data: Path, base: Path, spacy_python: Path) -> None:
    starts = (jorl_cost("entities", "--kb", base, "--text", "Obama in Paris") for _ in range(5))
    start = sorted(starts, key=lambda x: x.wall_seconds)[2]
    print(f"first answer: {start.wall_seconds:.2f} s, {start.megabytes:.0f} MB")
    posts, output = base.with_name("posts.jsonl"), base.with_name("output.jsonl")
    count = repeated_tweets(data, posts, 1)
    ours = count / jorl_cost("entities", posts, "--kb", base, "-o", output).cpu_seconds
    theirs = spacy_rate(spacy_python, posts, output)
    print(f"posts a CPU second: jorl {ours:,.0f}, spaCy {theirs:,.0f}: {ours / theirs:.1f}×")


def main(data: Path, spacy_python: Path) -> None:
    with TemporaryDirectory() as folder:
        _growth(data, base := Path(folder, "base"))
        _speed(data, base, spacy_python)
        # Imported late, as each child's peak memory starts at this process's size.
        from benchmarks.entities.agreement import print_agreement
        from benchmarks.entities.tables import print_tables

        print_tables(data, base)
        print_agreement(data, base)


if __name__ == "__main__":
    typer.run(main)

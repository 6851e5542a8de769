"""Fills the model-written sentences with well-known places."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from jorl._gazetteer.columns import Columns
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Kind

Labels = dict[tuple[int, int], str]

_SENTENCES = Path(__file__).with_name("sentences.txt")
_TRANSLATIONS = Path(__file__).parents[1] / "world" / "names"
_OTHER_SCRIPTS = ("ru", "ar", "ja")
_FILLINGS = 5
_WELL_KNOWN = 2000


def written_posts(gazetteer: Gazetteer) -> Iterator[tuple[int, str, Labels]]:
    """Which filling it is, the text, and the label of each span."""
    rng, columns = Random(0), Columns(gazetteer)
    rows = [*columns.rows_of_kind(Kind.CITY), *columns.rows_of_kind(Kind.COUNTRY)]
    rows.sort(key=gazetteer.prominence, reverse=True)
    names = known = [gazetteer.link(row).name for row in rows[:_WELL_KNOWN]]
    for line in _SENTENCES.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            names = _translated(line[1:-1]) if line[1:-1] in _OTHER_SCRIPTS else known
        elif not line.startswith("#"):
            for filling in range(_FILLINGS):
                yield filling, *_filled(line, names, rng)


def _translated(language: str) -> list[str]:
    with (_TRANSLATIONS / f"{language}.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(line for line in file if not line.startswith("#")))
    return [row[0].split("|")[0] for row in rows[1:]]


def _filled(sentence: str, names: list[str], rng: Random) -> tuple[str, Labels]:
    text, labels = "", {}
    for at, piece in enumerate(re.split(r"\{([AI])\}", sentence)):
        if at % 2:
            name = rng.choice(names)
            name = name.lower() if sentence[0].islower() and rng.random() < 0.5 else name
            labels[len(text), len(text) + len(name)] = piece
        text += name if at % 2 else piece
    return text, labels

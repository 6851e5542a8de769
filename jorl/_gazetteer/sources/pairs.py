"""Reads a user's two-column table, with or without a header."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from jorl._core.errors import GazetteerError
from jorl._core.members import Member
from jorl._core.tables.headers import column_key
from jorl._core.tables.rows import SEPARATORS
from jorl._gazetteer.sources.files import read_file, text_lines
from jorl._gazetteer.sources.table import checked_rows

_TELLING_LINES = 1000


def read_pairs(
    path: Path, firsts: Sequence[str], seconds: Sequence[str], encoding: str | None = None
) -> list[tuple[int, str, str]]:
    """Each row's line number and two cells, found by column name or else by position."""
    return list(read_file(path, encoding, partial(_pairs, firsts, seconds)))


def _pairs(
    firsts: Sequence[str], seconds: Sequence[str], member: Member
) -> Iterator[tuple[int, str, str]]:
    lines = list(text_lines(member))
    separator = max(SEPARATORS, key=lambda x: sum(x in line for line in lines[:_TELLING_LINES]))
    rows = list(checked_rows(lines, member.name, separator))
    first, second = 0, 1
    for at, (_, cells) in enumerate(rows):
        header = list(map(column_key, cells))
        found = [[header.index(x) for x in names if x in header] for names in (firsts, seconds)]
        if all(found):
            first, second, rows = found[0][0], found[1][0], rows[at + 1 :]
            break
    for line, cells in rows:
        if len(cells) <= max(first, second) or not (cells[first] and cells[second]):
            raise GazetteerError(
                f"{member.name}:{line}: expected the {firsts[0]}, then what it names."
            )
    return ((line, cells[first], cells[second]) for line, cells in rows)

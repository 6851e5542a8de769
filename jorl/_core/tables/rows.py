"""Rows of CSV and TSV, as spreadsheets and scripts write them."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import starmap

from jorl._core.tables.lines import MAX_RECORD_LENGTH, TOO_LONG, BadLine, Line
from jorl._core.tables.missing import is_missing

SEPARATORS = ",;\t|"

_NUMERIC = re.compile(r"[\s(+-]*\d[\d\s.:/+TZ)-]*")  # a number, a date or a time
_SENTENCE_MARKS = frozenset("!?#@:…")
_INSIDE_A_WORD = re.compile(r"(?<![\d.])\d{1,3}(,\d{3})+\b|&#?\w+;")  # 2,500 and &amp;

Row = tuple[int, list[str]]


def as_decimal(cell: str) -> str:
    return cell.replace(",", ".").replace("−", "-")


def whole_number(cell: str) -> int | None:
    """Parse an integer, also as a data frame writes it: "12.0" or "1.2E+01"."""
    try:
        number = float(cell)
    except ValueError:
        return None
    return int(number) if number.is_integer() else None


def table_rows(
    lines: Iterable[Line | BadLine],
    source: str,
    separator: str,
    is_padded: bool,
    keeps_empty: bool = False,
    width: int | None = None,
) -> Iterator[Row | BadLine]:
    """Each non-empty row with its line number. `is_padded` skips the spaces after a separator.

    `width`, the header's, helps to tell a cell of several lines from merged rows.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_LENGTH))
    taken: list[Line] = []
    too_long: list[BadLine] = []

    def recorded() -> Iterator[str]:
        length = 0
        for line in lines:
            if isinstance(line, BadLine):
                too_long.append(line)
                continue
            length = length * bool(taken) + len(line[1])
            taken.append(line)
            # A stray quotation mark and a letter make the reader give up on the row.
            yield line[1] if length <= MAX_RECORD_LENGTH else '"x'

    reader = csv.reader(recorded(), delimiter=separator, skipinitialspace=is_padded, strict=True)
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = None
        yield from too_long
        too_long.clear()
        if not taken:
            return
        if separator == "\t" and (cells is None or any("\t" in x and "\n" in x for x in cells)):
            # Tab-separated exports seldom quote, so a cell may well start with a quotation mark.
            rows = [(number, line.rstrip("\r\n").split("\t")) for number, line in taken]
        elif cells is None or (
            len(taken) > 1 and swallows_rows(cells, separator, is_padded, width)
        ):
            yield BadLine(source, taken[0][0], _quoting_problem(taken))
            continue
        else:
            rows = [(taken[0][0], cells)]
        yield from (row for row in rows if keeps_empty or any(map(str.strip, row[1])))


def swallows_rows(cells: list[str], separator: str, is_padded: bool, width: int | None) -> bool:
    """Whether a cell's lines are rows of the table, between two stray quotation marks.

    They are if each is as wide as the table, and their other cells are like the row's own. In
    prose, a separator has a space after it, or is inside a number.
    """
    boundary = _boundary(separator, is_padded)
    for at, cell in enumerate(cells):
        if not boundary.search(cell) or len(lines := re.split("[\r\n]+", cell)) == 1:
            continue
        if not boundary.search(_INSIDE_A_WORD.sub("", cell)):
            continue
        rows = list(map(boundary.split, lines))
        rows[0], rows[-1] = cells[:at] + rows[0], rows[-1] + cells[at + 1 :]
        if len(rows[0]) == 1 or set(map(len, rows)) != {width or len(rows[0])}:
            continue
        own = rows[0][:at] + rows[-1][at + 1 :]
        pairs = [x for row in rows for x in zip(row[:at] + row[at + 1 :], own, strict=True)]
        filled = [pair for pair in pairs if not any(map(is_missing, pair))]
        # The row's own cells prove nothing, and one more word is too little: chat has "ok,see you".
        others = len(filled) - sum(not is_missing(x) for x in own)
        has_numbers = any(map(_NUMERIC.fullmatch, own))
        has_evidence = others > 0 if has_numbers else others > 1 and not is_padded
        if has_evidence and all(starmap(_is_alike, filled)):
            return True
    return False


@cache
def _boundary(separator: str, is_padded: bool) -> re.Pattern[str]:
    return re.compile(re.escape(separator) + ("" if is_padded else "(?! )"))


def _is_alike(cell: str, other: str) -> bool:
    is_same_kind = bool(_NUMERIC.fullmatch(cell)) == bool(_NUMERIC.fullmatch(other))
    is_as_long = abs(len(cell.split()) - len(other.split())) <= 1
    return (
        is_same_kind
        and is_as_long
        and _SENTENCE_MARKS.isdisjoint(cell) == _SENTENCE_MARKS.isdisjoint(other)
    )


def _quoting_problem(lines: list[Line]) -> str:
    is_long = sum(len(line) for _, line in lines) > MAX_RECORD_LENGTH
    extent = f"; lines {lines[0][0]} to {lines[-1][0]} are left out" if len(lines) > 1 else ""
    return f"{f'{TOO_LONG}, so ' * is_long}check the row's quotation marks{extent}"

"""Splits a sheet's lines into cells."""

from collections.abc import Iterator
from itertools import islice

from jorl._core.tables.headers import Header
from jorl._core.tables.lines import BadLine, Line
from jorl._io.readers.post_tables import records_below
from jorl._io.readers.sheets.columns import Cells

_STAND_IN = "\ufdd0"  # a noncharacter, which Unicode keeps for such use


def sheet_records(
    header: Header, lines: Iterator[Line | BadLine], source: str
) -> Iterator[tuple[int, Cells] | BadLine]:
    top = list(islice(lines, header.number))
    if isinstance(last := top[-1], tuple) and last[1].endswith("\n"):
        lines = _joined_at_returns(lines)
    for record in records_below(header, top, lines, source):
        if isinstance(record, BadLine):
            yield record
        else:
            yield record[0], {name: x.replace(_STAND_IN, "\r") for name, x in record[1].items()}


def _joined_at_returns(lines: Iterator[Line | BadLine]) -> Iterator[Line | BadLine]:
    """Where pandas ends rows with a line feed, it leaves a post's carriage returns unquoted."""
    parts: list[Line] = []
    for line in lines:
        if isinstance(line, BadLine):
            yield line
        elif line[1].endswith("\r"):
            parts.append(line)
        else:
            yield _joined([*parts, line])
            parts = []
    if parts:
        yield _joined(parts)


def _joined(parts: list[Line]) -> Line:
    return parts[0][0], "".join(x[:-1] + _STAND_IN for _, x in parts[:-1]) + parts[-1][1]

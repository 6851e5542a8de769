"""A table of posts: its header is found by a column that could hold their text."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, repeat

from jorl._core.errors import JorlError, PostError
from jorl._core.opening import content_suffix
from jorl._core.tables.columns import (
    USUAL_FIELDS,
    NamedFields,
    is_sure_header,
    match_columns,
    text_columns,
)
from jorl._core.tables.headers import (
    LINES_BEFORE_HEADER,
    Header,
    column_key,
    find_header,
    possible_headers,
)
from jorl._core.tables.lines import NOT_UTF_8, BadLine, Line, is_undecoded, whole_lines
from jorl._core.tables.pieces import Pieces
from jorl._core.tables.rows import table_rows
from jorl._io.readers.records import Record, Records

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_WORDS_OF_A_COLUMN = 4
_SAMPLED_ROWS = 5


def is_table(source: str, start: str, named: NamedFields) -> bool:
    """Whether a file is a table: by its name, or by a header of short names above rows as wide."""
    if content_suffix(source) in TABLE_SUFFIXES or named != USUAL_FIELDS:
        return True
    lines = [line for line in start.splitlines()[: LINES_BEFORE_HEADER + 1] if line.strip()]
    for at, line in enumerate(lines[:-1]):
        separator, header = possible_headers(line)[0]
        could_be = len(header) > 1 and _has_text(header, named) and _is_terse(header)
        if could_be and (at == 0 or is_sure_header(tuple(header))):
            below = ((0, f"{x}\n") for x in lines[at + 1 :])
            rows = islice(table_rows(below, source, separator, is_padded=True), _SAMPLED_ROWS)
            fits = [isinstance(row, tuple) and len(row[1]) == len(header) for row in rows]
            return sum(fits) > len(fits) / 2
    return False


def table_runs(
    pieces: Pieces, source: str, named: NamedFields
) -> Iterator[Records | tuple[int, Record] | BadLine]:
    """The table's rows, with runs of ordinary ones kept together."""
    lines = whole_lines(pieces, source)
    top = list(islice(lines, LINES_BEFORE_HEADER))
    header = _checked_header([x for x in top if isinstance(x, tuple)], source, named)
    for row in records_below(header, top, lines, source):
        yield row
        is_at_last_line = isinstance(row, tuple) and row[0] == pieces.lines
        if header and is_at_last_line and (run := _take_rows(pieces, header)):
            yield run


def _take_rows(pieces: Pieces, header: Header) -> Records | None:
    """The waiting rows, up to the first that `records_below` might not take as it stands."""
    _, line, separator, names = header
    reader = csv.reader(
        pieces.plain_lines(),
        delimiter=separator,
        skipinitialspace=f"{separator} " in line,
        strict=True,
    )
    rows, starts, taken, first = [], [], 0, pieces.lines + 1
    with suppress(csv.Error):
        for cells in reader:
            if (
                len(cells) != len(names)
                or (start := cells[0].strip()) == names[0]
                or not (start or any(map(str.strip, cells)))
                or (separator == "\t" and reader.line_num > taken + 1)
            ):
                break
            rows.append(cells)
            starts.append(first + taken)
            taken = reader.line_num
    if not rows:
        return None
    size = sum(map(len, pieces.skip(taken)))
    return Records(starts, size, partial(_named_cells, distinct_names(names), rows))


def _named_cells(names: list[str], rows: list[list[str]]) -> Iterator[Record]:
    return map(dict, map(zip, repeat(names), rows))


def records_below(
    found: Header | None,
    top: list[Line | BadLine],
    lines: Iterator[Line | BadLine],
    source: str,
    keeps_blank_cells: bool = False,
) -> Iterator[tuple[int, dict[str, str]] | BadLine]:
    """The rows under a header in `top`. In a table of one column, a blank cell is an empty row."""
    if found is None:
        yield from (x for x in chain(top, lines) if isinstance(x, BadLine))
        return
    number, line, separator, header = found
    names, is_padded = distinct_names(header), f"{separator} " in line
    keeps_empty = keeps_blank_cells and len(header) == 1
    for row in table_rows(chain(top[number:], lines), source, separator, is_padded, keeps_empty):
        if isinstance(row, BadLine):
            yield row
            continue
        number, cells = row
        if len(header) == 1:
            cells = [separator.join(cells)]
        if is_undecoded("".join(cells)):
            yield BadLine(source, number, NOT_UTF_8)
        elif any(cells[len(header) :]):
            yield BadLine(source, number, "more cells than the header; quote each separator")
        elif list(map(str.strip, cells)) != header:  # else files were joined
            yield number, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def _checked_header(top: list[Line], source: str, named: NamedFields) -> Header | None:
    header = find_header(top, lambda x: _penalty(x, named), lambda x: possible_headers(x)[:1])
    if header is not None:
        try:
            match_columns(tuple(header.names), named)
        except PostError as error:
            raise JorlError(f"{source}:{header.number}: {error}.") from None
    return header


def _penalty(cells: list[str], named: NamedFields) -> float:
    """How unlike a header of posts the cells are."""
    filled = sum(map(bool, cells))
    if not _has_text(cells, named):
        return 3 + 1 / (1 + filled)  # the error will list the cells of the widest such line
    if _is_terse(cells) and is_sure_header(tuple(cells)):
        return 0
    # A title such as "Tweets" looks like a header of one column, above a wider one.
    return 1 if _is_terse(cells) and filled > 1 else 2


def _has_text(header: list[str], named: NamedFields) -> bool:
    if named.text:
        return column_key(named.text) in map(column_key, header)
    return any(len(x.split()) < _WORDS_OF_A_COLUMN for x in text_columns(tuple(header)))


def _is_terse(header: list[str]) -> bool:
    return all(len(name.split()) <= _WORDS_OF_A_COLUMN for name in header)


def distinct_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at, name in enumerate(header, 1):
        names[f"{name} ({at})" if name in names else name] = None
    return list(names)

"""A table of posts: its rows, by the names in its header."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, repeat

from jorl._core.errors import JorlError, PostError
from jorl._core.opening import content_suffix
from jorl._core.tables.columns import USUAL_FIELDS, NamedFields, match_columns
from jorl._core.tables.headers import LINES_BEFORE_HEADER, Header
from jorl._core.tables.lines import NOT_UTF_8, BadLine, Line, is_undecoded, whole_lines
from jorl._core.tables.pieces import Pieces
from jorl._core.tables.rows import swallows_rows, table_rows
from jorl._io.readers.platforms.known import is_platform_row
from jorl._io.readers.post_headers import find_post_header, reads_as_prose, starts_a_table
from jorl._io.readers.records import Record, Records

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_FENCE = "```"  # around a table that was pasted from Markdown


def is_table(source: str, start: str, named: NamedFields) -> bool:
    """Whether a file is a table: by its name, or by a header above rows as wide."""
    if content_suffix(source) in TABLE_SUFFIXES or named != USUAL_FIELDS:
        return True
    lines = islice(io.StringIO(start, newline=""), 2 * LINES_BEFORE_HEADER)
    return starts_a_table(list(enumerate(lines, 1)), named)


def table_runs(
    pieces: Pieces, source: str, named: NamedFields
) -> Iterator[Records | tuple[int, Record] | BadLine]:
    """The table's rows, with runs of ordinary ones kept together."""
    lines = whole_lines(pieces, source)
    top = list(islice(lines, LINES_BEFORE_HEADER))
    header, fewest_cells = find_post_header([x for x in top if isinstance(x, tuple)], named), 0
    if header and (named.text or not is_platform_row(header.names)):
        fewest_cells = header.names.index(_text_column(header, source, named)) + 1
    for row in records_below(header, top, lines, source, fewest_cells=fewest_cells):
        yield row
        is_at_last_line = isinstance(row, tuple) and row[0] == pieces.lines
        if header and is_at_last_line and (run := _take_rows(pieces, header)):
            yield run


def _take_rows(pieces: Pieces, header: Header) -> Records | None:
    """The waiting rows, up to the first that `records_below` might not take as it stands."""
    _, line, separator, names = header
    is_padded = f"{separator} " in line
    reader = csv.reader(
        pieces.plain_lines(), delimiter=separator, skipinitialspace=is_padded, strict=True
    )
    rows, starts, taken, first = [], [], 0, pieces.lines + 1
    with suppress(csv.Error):
        for cells in reader:
            if (
                len(cells) != len(names)
                or (start := cells[0].strip()) == names[0]
                or not (start or any(map(str.strip, cells)))
                or start == _FENCE
                or (
                    reader.line_num > taken + 1
                    and (
                        separator == "\t" or swallows_rows(cells, separator, is_padded, len(names))
                    )
                )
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
    fewest_cells: int = 0,
) -> Iterator[tuple[int, dict[str, str]] | BadLine]:
    """The rows under a header in `top`. In a table of one column, a blank cell is an empty row."""
    if found is None:
        yield from (x for x in chain(top, lines) if isinstance(x, BadLine))
        return
    number, line, separator, header = found
    names, is_padded = distinct_names(header), f"{separator} " in line
    keeps_empty = keeps_blank_cells and len(header) == 1
    below = chain(top[number:], lines)
    for row in table_rows(below, source, separator, is_padded, keeps_empty, len(header)):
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
        elif cells == [_FENCE]:
            continue
        elif len(cells) < fewest_cells and any(map(str.isalpha, cells[-1])):
            yield BadLine(source, number, "fewer cells than the header; quote each line break")
        elif list(map(str.strip, cells)) != header:  # else files were joined
            yield number, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def _text_column(header: Header, source: str, named: NamedFields) -> str:
    try:
        name = match_columns(tuple(header.names), named)["text"]
    except PostError as error:
        raise JorlError(f"{source}:{header.number}: {error}.") from None
    if reads_as_prose(header, named):
        raise JorlError(
            f"{source}:{header.number}: this may be a header or a post; name the text's column "
            "with --text-field, or give a .txt file with one post a line."
        )
    return name


def distinct_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at, name in enumerate(header, 1):
        names[f"{name} ({at})" if name in names else name] = None
    return list(names)

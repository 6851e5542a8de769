"""CSV and TSV with a header row."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from jorl._core.errors import GazetteerError
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.headers import Header, column_key, find_header
from jorl._core.tables.lines import BadLine
from jorl._core.tables.rows import table_rows
from jorl._gazetteer.sources.centrelines import readings_from
from jorl._gazetteer.sources.columns import Columns, missing_columns
from jorl._gazetteer.sources.rows import Dropped, Reading
from jorl._gazetteer.sources.translated import translated_fields
from jorl._gazetteer.streets.ways import WAY_TAGS


def read_table(
    lines: TextIO, source: str, columns: Columns, ids: Iterator[str]
) -> Iterator[Reading]:
    header_line, _, separator, header = _checked_header(lines, source, columns)
    position = {field: header.index(column) for field, column in columns.match(header).items()}
    translated = translated_fields({column: at for at, column in enumerate(header)})
    tag_columns = [(column, at) for at, column in enumerate(header) if column in WAY_TAGS]
    for line, cells in checked_rows(lines, source, separator, header_line):
        if cells == header:  # files were joined
            continue
        default_id = next(ids)
        if any(cells[len(header) :]):
            yield (
                f"line {line}",
                Dropped("more cells than the header", "quote each separator in a cell"),
            )
        else:
            fields: dict[str, object] = {
                x: cells[at] for x, at in position.items() if at < len(cells)
            }
            fields["translations"] = [(x, cells[at]) for x, at in translated if at < len(cells)]
            tags = {x: cells[at] for x, at in tag_columns if at < len(cells)}
            yield from readings_from(f"line {line}", fields, default_id, tags)


def checked_rows(
    lines: Iterable[str], source: str, separator: str, lines_read: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line, and its cells without their padding."""
    for row in table_rows(enumerate(lines, lines_read + 1), source, separator, is_padded=True):
        if isinstance(row, BadLine):
            raise GazetteerError(f"{row}.")
        yield row[0], [cell.strip() for cell in row[1]]


def _checked_header(lines: TextIO, source: str, columns: Columns) -> Header:
    top = enumerate(iter(lambda: lines.readline(PEEK_BYTES), ""), 1)
    header = find_header(top, lambda names: len(columns.missing(columns.match(names))))
    if header is None:
        raise GazetteerError(f"{source} is empty.")
    matched = columns.match(header.names)
    if missing := columns.missing(matched):
        raise missing_columns(source, missing, header.line.strip())
    for column in matched.values():
        if list(map(column_key, header.names)).count(column_key(column)) > 1:
            raise GazetteerError(f"{source} has two {column} columns; remove one.")
    return header

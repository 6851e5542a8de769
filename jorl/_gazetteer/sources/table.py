"""CSV and TSV with a header row."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from jorl._core.errors import GazetteerError
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.headers import Header, column_key, find_header
from jorl._core.tables.lines import BadLine
from jorl._core.tables.rows import table_rows
from jorl._gazetteer.sources.fields import Columns, Dropped, Row, profile_from
from jorl._gazetteer.sources.translated import translated_fields


def read_table(lines: TextIO, path: Path, columns: Columns, id_prefix: str) -> Iterator[Row]:
    header_line, _, separator, header = _checked_header(lines, path, columns)
    position = {field: header.index(column) for field, column in columns.match(header).items()}
    translated = translated_fields({column: at for at, column in enumerate(header)})
    count = 0
    for line, cells in checked_rows(lines, path, separator, header_line):
        if cells == header:  # files were joined
            continue
        count += 1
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
            yield f"line {line}", profile_from(fields, f"{id_prefix}{count}")


def checked_rows(
    lines: TextIO, path: Path, separator: str, lines_read: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line, and its cells without their padding."""
    for row in table_rows(enumerate(lines, lines_read + 1), str(path), separator, is_padded=True):
        if isinstance(row, BadLine):
            raise GazetteerError(f"{row}.")
        yield row[0], [cell.strip() for cell in row[1]]


def _checked_header(lines: TextIO, path: Path, columns: Columns) -> Header:
    top = enumerate(iter(lambda: lines.readline(PEEK_BYTES), ""), 1)
    header = find_header(top, lambda names: len(columns.missing(columns.match(names))))
    if header is None:
        raise GazetteerError(f"{path} is empty.")
    matched = columns.match(header.names)
    if missing := columns.missing(matched):
        raise missing_columns(path, missing, header.line.strip())
    for column in matched.values():
        if list(map(column_key, header.names)).count(column_key(column)) > 1:
            raise GazetteerError(f"{path} has two {column} columns; remove one.")
    return header


def missing_columns(path: Path, missing: list[str], header: str) -> GazetteerError:
    return GazetteerError(
        f"{path} has no column named {' or '.join(missing)} (it has {header[:120]!r}); name its "
        "columns as in `jorl gazetteer build --column name=Title`."
    )

"""CSV and TSV with a header row."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from jorl._errors import GazetteerError
from jorl._sources.fields import Columns, Dropped, Row, column_key, profile_from

SEPARATORS = ",;\t|"
_LINES_BEFORE_HEADER = 20


def read_table(lines: TextIO, path: Path, columns: Columns, id_prefix: str) -> Iterator[Row]:
    header_line, separator, header = _find_header(lines, path, columns)
    position = {field: header.index(column) for field, column in columns.match(header).items()}
    count = 0
    for line, cells in table_rows(lines, path, separator, header_line):
        if cells == header:  # files were joined
            continue
        count += 1
        if any(cells[len(header) :]):
            yield (
                f"line {line}",
                Dropped("more cells than the header", "quote each separator in a cell"),
            )
        else:
            fields = {field: cells[at] for field, at in position.items() if at < len(cells)}
            yield f"line {line}", profile_from(fields, f"{id_prefix}{count}")


def table_rows(
    lines: TextIO, path: Path, separator: str, lines_read: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line."""
    # Tab-separated exports seldom quote, so a name may well start with a quotation mark.
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    line = lines_read
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                raise csv.Error("a quoted cell runs on over other rows")
            if any(cells):
                yield line + 1, cells
            line = lines_read + rows.line_num
    except csv.Error as error:
        raise GazetteerError(f"{path}:{line + 1}: {error}; check the quotation marks.") from None


def _find_header(lines: TextIO, path: Path, columns: Columns) -> tuple[int, str, list[str]]:
    missing, closest = columns.missing({}), ""
    first_lines = iter(lambda: lines.readline(csv.field_size_limit()), "")
    for number, line in enumerate(islice(first_lines, _LINES_BEFORE_HEADER), 1):
        closest = closest or line.strip()
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            header = [cell.strip() for cell in cells]
            matched = columns.match(header)
            if len(columns.missing(matched)) < len(missing):
                missing, closest = columns.missing(matched), line.strip()
            if missing:
                continue
            for column in matched.values():
                if list(map(column_key, header)).count(column_key(column)) > 1:
                    raise GazetteerError(f"{path} has two {column} columns; remove one.")
            return number, separator, header
    if not closest:
        raise GazetteerError(f"{path} is empty.")
    raise missing_columns(path, missing, closest)


def missing_columns(path: Path, missing: list[str], header: str) -> GazetteerError:
    return GazetteerError(
        f"{path} has no column named {' or '.join(missing)} (it has {header[:120]!r}); name its "
        "columns as in `jorl gazetteer build --column name=Title`."
    )

"""Tells a Parquet file, and turns its typed cells into those that a post's fields take."""

import math
from collections.abc import Callable, Iterator
from datetime import date
from importlib.util import find_spec
from io import BufferedReader
from numbers import Number
from typing import Any

from jorl._core.errors import JorlError, PostError
from jorl._core.nested import dig
from jorl._core.opening import content_suffix
from jorl._core.tables.columns import NamedFields, match_columns
from jorl._core.tables.lines import NOT_UTF_8
from jorl._io.readers.records import Record, Records

_START = b"PAR1"
_SUFFIXES = (".parquet", ".geoparquet")


def is_parquet(stream: BufferedReader, source: str) -> bool:
    return stream.peek().startswith(_START) or content_suffix(source) in _SUFFIXES


def parquet_runs(
    stream: BufferedReader,
    source: str,
    named: NamedFields,
    check: Callable[[tuple[str, ...], NamedFields], object] = match_columns,
) -> Iterator[Records]:
    """The file's rows. `check` raises `PostError` if the columns will not do."""
    if find_spec("pyarrow") is None:
        raise JorlError(
            f"Reading {source} needs pyarrow; install jorl with its `parquet` extra, or save the "
            "file as JSON Lines."
        )
    from jorl._io.readers.parquet import row_runs

    def check_header(names: list[str], paths: list[str]) -> None:
        try:
            check((*names, *(x for x in paths if x in named and x not in names)), named)
        except PostError as error:
            raise JorlError(f"{source}: {error}.") from None

    return row_runs(stream, source, check_header)


def plain_row(row: Record, named: NamedFields) -> Record:
    """The row as JSON would have it, with a cell for each named path."""
    return {name: _plain(cell) for name, cell in _with_paths(row, named).items()}


def plain_post(row: Record, named: NamedFields) -> Record:
    """As `plain_row`, where a null text is an empty one."""
    row = _with_paths(row, named)
    key = match_columns(tuple(row), named)["text"]
    text = row[key]
    if isinstance(text, bytes):
        try:
            text = text.decode()
        except UnicodeDecodeError:
            raise PostError(NOT_UTF_8) from None
    return plain_row(row, named) | {key: "" if _plain(text) is None else text}


def _with_paths(row: Record, named: NamedFields) -> Record:
    paths = (x for x in named if x and x not in row and "." in x and x.partition(".")[0] in row)
    return row | {path: dig(row, path) for path in paths}


def _plain(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int | date):
        return cell
    if isinstance(cell, dict):  # a struct has a null for each key that only other rows have
        return {key: _plain(x) for key, x in cell.items() if x is not None}
    if isinstance(cell, list):
        is_map = cell and isinstance(cell[0], tuple) and isinstance(cell[0][0], str)
        return _plain(dict(cell)) if is_map else list(map(_plain, cell))
    if isinstance(cell, bytes):
        text = cell.decode(errors="surrogateescape")
        return text if text.isprintable() else cell.hex()
    return _number(cell) if isinstance(cell, Number) else str(cell)


def _number(cell: Any) -> int | float | None:
    """Of a float or a decimal. pandas stores whole numbers as floats where some are missing."""
    if not math.isfinite(cell):
        return None
    return int(cell) if cell == int(cell) else float(cell)

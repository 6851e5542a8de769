"""Streams the rows of a Parquet file. It loads pyarrow, so it is imported only for such a file."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BufferedReader
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from jorl._core.errors import JorlError
from jorl._core.tables.typed_row import TypedRow
from jorl._io.readers.post_tables import distinct_names
from jorl._io.readers.records import Records

_BATCH_BYTES = 200_000
_MOST_ROWS = 1000
_BUFFER_BYTES = 2**16  # for each column; without one, a whole row group is read at once
_FAILURES = (pa.ArrowException, OSError, ValueError, OverflowError, KeyError)


def row_runs(
    stream: BufferedReader, source: str, check: Callable[[list[str], list[str]], object]
) -> Iterator[Records]:
    """`check` is first given the columns' names, and the paths such as a.b inside them."""
    try:
        file = ParquetFile(
            stream, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
        )
        schema = file.schema_arrow
        names = distinct_names(schema.names)
        check(names, [path for field in schema for path in _inner_paths(field)])
        if names != schema.names:
            schema = pa.schema(map(pa.Field.with_name, schema, names), schema.metadata)
        first, rows = 1, _rows_a_batch(file.metadata)
        for batch in file.iter_batches(rows, use_threads=False):
            make = partial(_rows, batch.columns, schema, source)
            yield Records(range(first, first + len(batch)), batch.nbytes, make)
            first += len(batch)
    except JorlError:
        raise
    except _FAILURES as error:
        raise JorlError(
            f"{source} is cut off, damaged or not Parquet ({_first_line(error)}); copy it again."
        ) from None


def _inner_paths(field: pa.Field) -> Iterator[str]:
    for inner in field.flatten() if pa.types.is_struct(field.type) else ():
        yield inner.name
        yield from _inner_paths(inner)


def _rows_a_batch(metadata: Any) -> int:
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    widest = max((x.total_byte_size // x.num_rows for x in groups if x.num_rows), default=0)
    return int(min(_MOST_ROWS, 1 + _BATCH_BYTES // max(1, widest)))


def _rows(arrays: list[pa.Array], schema: pa.Schema, source: str) -> list[TypedRow]:
    names, columns = schema.names, []
    for at, array in enumerate(arrays):
        cells, type_ = _cells(array, f"the column {names[at]!r} of {source}")
        columns.append(cells)
        if type_ != array.type:
            schema = schema.set(at, schema.field(at).with_type(type_))
    rows = zip(*columns, strict=True)
    return [TypedRow(zip(names, row, strict=True), schema) for row in rows]


def _cells(array: pa.Array, name: str) -> tuple[list[Any], pa.DataType]:
    """What Python has no value for, such as the year 10,000, becomes text, or else bytes."""
    try:
        return array.to_pylist(), array.type
    except _FAILURES as error:
        for type_ in (pa.string(), pa.binary()):
            with suppress(*_FAILURES):
                return array.cast(type_).to_pylist(), type_
        raise JorlError(f"Cannot read {name} ({_first_line(error)}); leave it out.") from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")

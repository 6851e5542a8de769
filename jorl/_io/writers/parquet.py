"""Writes the CSV output's table as GeoParquet, with types and nulls, in bounded memory."""

import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from jorl._core.errors import JorlError
from jorl._core.frames.added import (
    AddedCells,
    Column,
    Layout,
    LocatedRow,
    added_columns,
    unused_names,
)
from jorl._core.frames.long_cells import is_long
from jorl._core.post import MAX_PIECE_LENGTH
from jorl._core.results import Mention
from jorl._io.writers.arrow_types import TYPES, OwnColumns, array_of, names_in
from jorl._io.writers.geoparquet import file_metadata, geometry_column
from jorl._io.writers.table import Values

_CHUNK_CHARACTERS = 2_000_000
_CHARACTERS_AROUND_A_POST = 1000
_ROW_GROUP_BYTES = 2**25

Row = tuple[Mapping[str, object], Mention[Any] | LocatedRow | None]
Chunk = tuple[dict[str, list[Any]], list[pa.Array]]  # the own cells, and the added columns


def write(layout: Layout, posts: Iterable[Values], stream: BinaryIO) -> None:
    """Rows are spooled to disk, as the last post may add a column or change one's type."""
    own, added = OwnColumns(), (*added_columns(layout), geometry_column(layout))
    with TemporaryFile() as waiting:
        chunks = 0
        for rows in _rows(posts, own):
            pickle.dump(_chunk(rows, added), waiting)
            chunks += 1
        fields = own.fields()
        names = unused_names((column.name for column in added), fields)
        schema = pa.schema(
            [*fields.values(), *zip(names, (TYPES[column.type] for column in added), strict=True)],
            file_metadata(names[-1], own.schemas),
        )
        waiting.seek(0)
        batches = (_record_batch(pickle.load(waiting), fields, schema) for _ in range(chunks))
        with ParquetWriter(stream, schema) as output:
            for group in _row_groups(batches):
                output.write_table(pa.Table.from_batches(group))


def _rows(posts: Iterable[Values], own: OwnColumns) -> Iterator[list[Row]]:
    """Yield the rows in chunks. `own` sees every post, so the schema owes nothing to mentions."""
    for batch in _batches(posts):
        own.see([cells for cells, *_ in batch], batch[0][1])
        rows: list[Row] = []
        for cells, _, length, mentions in batch:
            later = cells
            if length > MAX_PIECE_LENGTH and len(mentions) > 1:
                nulls = dict.fromkeys(name for name, cell in cells.items() if is_long(cell))
                own.allow_nulls(nulls)
                later = {**cells, **nulls}
            rows += [(later if at else cells, mention) for at, mention in enumerate(mentions)]
        # Each row repeats a shorter text, which may still have many rows.
        longest = min(MAX_PIECE_LENGTH, max(length for _, _, length, _ in batch))
        step = max(1, _CHUNK_CHARACTERS // max(1, longest))
        yield from (rows[at : at + step] for at in range(0, len(rows), step))


def _batches(posts: Iterable[Values]) -> Iterator[list[Values]]:
    """Runs of posts with one schema, of bounded size."""
    batch: list[Values] = []
    size, last = 0, None
    for post in posts:
        _, schema, length, _ = post
        is_other = schema is not last and not (schema and last and schema.equals(last, True))
        if batch and (is_other or size + length > _CHUNK_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(post)
        size, last = size + length + _CHARACTERS_AROUND_A_POST, schema
    if batch:
        yield batch


def _chunk(rows: list[Row], columns: Sequence[Column]) -> Chunk:
    added, owns = AddedCells(columns), [own for own, _ in rows]
    added.extend([mention for _, mention in rows if mention])
    numbers = count()
    mention_rows = pa.array([mention and next(numbers) for _, mention in rows], pa.int64())
    link_rows = pa.array(added.link_rows, pa.int64()).take(mention_rows)
    return {name: [own.get(name) for own in owns] for name in names_in(owns)}, [
        array_of(added.of(x), TYPES[x.type]).take(link_rows if x.is_of_link else mention_rows)
        for x in columns
    ]


def _record_batch(chunk: Chunk, fields: dict[str, pa.Field], schema: pa.Schema) -> pa.RecordBatch:
    cells, added = chunk
    own = []
    for name, field in fields.items():
        try:
            own.append(array_of(cells.get(name) or [None] * len(added[0]), field.type))
        except (
            pa.ArrowException,
            NotImplementedError,
            OverflowError,
            TypeError,
            ValueError,
        ) as error:
            raise JorlError(
                f"Cannot write the column {name!r} as {field.type}: {error}. "
                "Give it one type in all the inputs, or write CSV."
            ) from None
    return pa.record_batch([*own, *added], schema=schema)


def _row_groups(batches: Iterable[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    group, size = [], 0
    for batch in batches:
        group.append(batch)
        size += batch.get_total_buffer_size()
        if size >= _ROW_GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group

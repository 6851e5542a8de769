"""Puts the added columns beside a frame's own, which keep all that their library knows of them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from jorl._core.frames.long_cells import is_long

if TYPE_CHECKING:
    import narwhals.stable.v2 as nw

Rows = NDArray[np.int64]
Nulls = dict[int, NDArray[np.bool_]]  # for an own column's position, the rows that leave it out

_CHUNK_ROWS = 16_384


def joined(
    frame: "nw.DataFrame[Any]", rows: Rows, added: "list[nw.Series[Any]]", long_posts: list[int]
) -> Any:
    """The native frame of the own columns at these ascending rows, then the added columns."""
    columns = {series.name: series.to_native() for series in added}
    nulls = _repeats_of_long_cells(frame, rows, long_posts)
    if frame.implementation.is_pandas_like():
        return _joined_pandas(frame.to_native(), rows, nulls, columns)
    if frame.implementation.is_pyarrow():
        return _joined_arrow(frame.to_native(), rows, nulls, columns)
    return _joined_polars(frame.to_native(), rows, nulls, columns)


def _repeats_of_long_cells(frame: "nw.DataFrame[Any]", rows: Rows, long_posts: list[int]) -> Nulls:
    if not long_posts:
        return {}
    is_repeat, nulls = np.diff(rows, prepend=-1) == 0, {}
    for at in range(len(frame.columns)):
        column = frame[:, at]
        if column.dtype.is_numeric() or column.dtype.is_temporal():
            continue
        if long := [row for row in long_posts if is_long(_cell(column, row))]:
            nulls[at] = is_repeat & np.isin(rows, long)
    return nulls


def _cell(column: "nw.Series[Any]", row: int) -> object:
    (cell,) = column[row : row + 1].to_list()
    return cell.tolist() if isinstance(cell, np.ndarray) else cell


def _joined_pandas(frame: Any, rows: Rows, nulls: Nulls, added: dict[str, Any]) -> Any:
    """It keeps the index, a subclass such as GeoPandas's, and names that are no strings."""
    whole = frame.iloc[:, [x for x in range(frame.shape[1]) if x not in nulls]] if nulls else frame
    taken, lower_levels = whole.take(rows), ("",) * (frame.columns.nlevels - 1)
    for at, is_null in nulls.items():
        column = frame.iloc[:, at].reset_index(drop=True).reindex(np.where(is_null, -1, rows))
        taken.insert(at, frame.columns[at], column.set_axis(taken.index))
    for name, column in added.items():
        taken[(name, *lower_levels) if lower_levels else name] = column.set_axis(taken.index)
    return taken


def _joined_polars(frame: Any, rows: Rows, nulls: Nulls, added: dict[str, Any]) -> Any:
    import polars

    positions = polars.Series(rows)
    own = [
        column.gather(positions.set(polars.Series(nulls[at]), None) if at in nulls else positions)
        for at, column in enumerate(frame.iter_columns())
    ]
    return polars.DataFrame([*own, *added.values()])


def _joined_arrow(table: Any, rows: Rows, nulls: Nulls, added: dict[str, Any]) -> Any:
    import pyarrow

    def take(column: Any, positions: Any) -> Any:
        try:
            return column.take(positions)
        except pyarrow.ArrowNotImplementedError:  # for string views
            cells = column.to_pylist()
            taken = [None if at is None else cells[at] for at in positions.to_pylist()]
            return pyarrow.array(taken, column.type)

    schema = table.schema
    for at in nulls:
        schema = schema.set(at, schema.field(at).with_nullable(True))
    # One `take` would join all of a column's chunks, and an array of strings holds only 2 GB.
    chunks = [schema.empty_table()] if len(rows) == 0 else []
    for first in range(0, len(rows), _CHUNK_ROWS):
        span = slice(first, first + _CHUNK_ROWS)
        part = rows[span]
        own = [
            take(x, pyarrow.array(part - part[0], mask=nulls[at][span] if at in nulls else None))
            for at, x in enumerate(table[part[0] : part[-1] + 1].columns)
        ]
        chunks.append(pyarrow.table(own, schema=schema))
    taken = pyarrow.concat_tables(chunks)
    for name, column in added.items():
        taken = taken.append_column(name, column)
    return taken

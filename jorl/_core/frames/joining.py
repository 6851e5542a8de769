"""Puts the added columns beside a frame's own, which keep all that their library knows of them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import narwhals.stable.v2 as nw

Rows = NDArray[np.int64]

_CHUNK_ROWS = 16_384


def joined(frame: "nw.DataFrame[Any]", rows: Rows, added: "list[nw.Series[Any]]") -> Any:
    """The native frame of the own columns at these ascending rows, then the added columns."""
    columns = {series.name: series.to_native() for series in added}
    if frame.implementation.is_pandas_like():
        return _joined_pandas(frame.to_native(), rows, columns)
    if frame.implementation.is_pyarrow():
        return _joined_arrow(frame.to_native(), rows, columns)
    return frame[rows].with_columns(added).to_native()


def _joined_pandas(frame: Any, rows: Rows, added: dict[str, Any]) -> Any:
    """It keeps the index, a subclass such as GeoPandas's, and names that are no strings."""
    taken, lower_levels = frame.take(rows), ("",) * (frame.columns.nlevels - 1)
    for name, column in added.items():
        taken[(name, *lower_levels) if lower_levels else name] = column.set_axis(taken.index)
    return taken


def _joined_arrow(table: Any, rows: Rows, added: dict[str, Any]) -> Any:
    import pyarrow

    def take(column: Any, positions: Rows) -> Any:
        try:
            return column.take(positions)
        except pyarrow.ArrowNotImplementedError:  # for string views
            cells = column.to_pylist()
            return pyarrow.array([cells[at] for at in positions], column.type)

    # One `take` would join all of a column's chunks, and an array of strings holds only 2 GB.
    chunks = [table.schema.empty_table()] if len(rows) == 0 else []
    for first in range(0, len(rows), _CHUNK_ROWS):
        part = rows[first : first + _CHUNK_ROWS]
        own = table[part[0] : part[-1] + 1].columns
        chunks.append(pyarrow.table([take(x, part - part[0]) for x in own], schema=table.schema))
    taken = pyarrow.concat_tables(chunks)
    for name, column in added.items():
        taken = taken.append_column(name, column)
    return taken

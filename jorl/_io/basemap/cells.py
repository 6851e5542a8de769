"""Shores, borders, rivers, roads and urban areas, in square cells that a page takes singly."""

import lzma
import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgpack

# For each row of cells, xz of msgpack: by column, the cell's unit and its layers of polylines.
CELLS = Path(__file__).with_name("cells.msgpack")
CELL_DEGREES = 2
ROWS, COLUMNS = 180 // CELL_DEGREES, 360 // CELL_DEGREES

Key = tuple[int, int]  # the row from the south, and the column from the west


def key_at(lat: float, lon: float) -> Key:
    """The column is not wrapped, so that a range of them may cross the date line."""
    return math.floor((lat + 90) / CELL_DEGREES), math.floor((lon + 180) / CELL_DEGREES)


def keys_between(first: Key, last: Key) -> list[Key]:
    rows = range(max(0, first[0]), min(ROWS, last[0] + 1))
    columns = range(first[1], last[1] + 1)[:COLUMNS]
    return [(row, column % COLUMNS) for row in rows for column in columns]


def cell(key: Key) -> dict[str, Any]:
    """Its lines count from its south-west corner. Open sea has none."""
    row, column = key
    corner = {"south": row * CELL_DEGREES - 90, "west": column * CELL_DEGREES - 180}
    return corner | {"size": CELL_DEGREES} | _row(row)[column]  # type: ignore[no-any-return]


@lru_cache(ROWS)
def _row(row: int) -> Any:
    return msgpack.unpackb(lzma.decompress(_packed_rows()[row]))


@cache
def _packed_rows() -> Any:
    return msgpack.unpackb(CELLS.read_bytes())

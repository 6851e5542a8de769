"""What makes a Parquet file GeoParquet 1.1: points as WKB, and the `geo` metadata."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from jorl._core.frames.added import Column, Layout, LocatedRow
from jorl._core.results import Article, Link

_WKB_POINT = struct.Struct("<BIdd")  # little-endian, the type, x and y


def _point(link: Link | Article | LocatedRow) -> bytes | None:
    return None if link.lat is None else _WKB_POINT.pack(1, 1, link.lon, link.lat)


def geometry_column(layout: Layout) -> Column:
    """A location may lie far from the row that it was measured from."""
    return Column("geometry", bytes, _point, is_of_link=layout != "locations")


def file_metadata(geometry: str, inputs: Sequence[pa.Schema]) -> dict[str, str]:
    """It keeps what all the inputs say of their own geometries and of their types in pandas."""
    # With no "crs", coordinates are longitude and latitude on WGS 84.
    columns = {geometry: {"encoding": "WKB", "geometry_types": ["Point"]}}
    for name, column in _agreed([_stored(x, b"geo").get("columns") for x in inputs]).items():
        columns.setdefault(name, column)
    metadata: dict[str, Any] = {
        "geo": {"version": "1.1.0", "primary_column": geometry, "columns": columns}
    }
    pandas = [_stored(schema, b"pandas").get("columns") for schema in inputs]
    if pandas and isinstance(pandas[0], list) and all(x == pandas[0] for x in pandas):
        # A stored index becomes a column, as its labels now repeat.
        metadata["pandas"] = {"columns": pandas[0], "index_columns": [], "column_indexes": []}
    return {key: json.dumps(value) for key, value in metadata.items()}


def _agreed(descriptions: list[Any]) -> dict[str, Any]:
    """The geometry columns that every input has with one encoding and system of coordinates."""
    if not descriptions or not all(isinstance(x, dict) for x in descriptions):
        return {}
    first, *others = (
        {
            name: {
                key: column[key] for key in ("encoding", "crs", "edges", "epoch") if key in column
            }
            for name, column in columns.items()
            if isinstance(column, dict)
        }
        for columns in descriptions
    )
    return {
        name: column | {"geometry_types": []}  # which says that they are not known
        for name, column in first.items()
        if all(other.get(name) == column for other in others)
    }


def _stored(schema: pa.Schema, key: bytes) -> dict[str, Any]:
    try:
        stored = json.loads((schema.metadata or {}).get(key, b"{}"))
    except ValueError:
        return {}
    return stored if isinstance(stored, dict) else {}

"""Reads the strokes of a shape from GeoJSON, WKT or WKB."""

import json
import re
import struct
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from jorl._core.coordinates import check_srid
from jorl._gazetteer.sources.geometry import Stroke

_WKT = re.compile(
    r"(?:SRID=(\d{1,9});\s*)?(MULTIPOINT|(?:MULTI)?(?:LINESTRING|POLYGON)|GEOMETRYCOLLECTION)\b",
    re.IGNORECASE,
)
_HEX = re.compile(r"0[01](?:[0-9a-f]{2}){8,}+", re.IGNORECASE)
_POINT, _POLYGON, _LAST_COLLECTION = 1, 3, 7
_LINES = (2, 5)
_HAS_Z, _HAS_M, _HAS_SRID = 0x8000_0000, 0x4000_0000, 0x2000_0000  # PostGIS's flags


def strokes_of(cell: object) -> list[Stroke] | None:
    """None if the cell holds no shape, or a point as text. `ValueError` if it is a damaged one."""
    try:
        if isinstance(cell, str):
            if wkt := _WKT.match(cell):
                check_srid(int(wkt[1] or 4326))
                return _wkt_strokes(cell, wkt[2].upper() == "MULTIPOINT")
            if _HEX.fullmatch(cell):
                cell = bytes.fromhex(cell)
            elif cell.startswith("{") and '"type"' in cell:
                cell = json.loads(cell)
        if isinstance(cell, bytes):
            return list(_wkb_strokes(BytesIO(cell)))
        if isinstance(cell, dict) and ("coordinates" in cell or "geometries" in cell):
            return list(_geojson_strokes(cell))
    except (struct.error, RecursionError, OverflowError, json.JSONDecodeError):
        raise ValueError("the shape is cut off or damaged") from None
    return None


def lines_of(cell: object) -> list[Stroke]:
    """The strokes of a LineString or a MultiLineString in degrees. Any other cell has none."""
    try:
        strokes = (strokes_of(cell) if _is_line(cell) else None) or []
    except ValueError:
        return []
    in_degrees = all(abs(lat) <= 90 and -180 <= lon <= 360 for x in strokes for lat, lon in x)
    return [stroke for stroke in strokes if len(stroke) > 1] if in_degrees else []


def _is_line(cell: object) -> bool:
    if isinstance(cell, dict):
        return cell.get("type") in ("LineString", "MultiLineString")
    if isinstance(cell, str):
        if not _HEX.fullmatch(cell):
            wkt = _WKT.match(cell)
            return (
                "LINE" in wkt[2].upper()
                if wkt
                else 'LineString"' in cell and "Collection" not in cell
            )
        cell = bytes.fromhex(cell[:10])
    if not isinstance(cell, bytes):
        return False
    flags = int.from_bytes(cell[1:5], "little" if cell[:1] == b"\1" else "big")
    return (flags & 0xFFFF) % 1000 in _LINES


def _geojson_strokes(part: Any) -> Iterator[Stroke]:
    match part:
        case {"type": "MultiPoint", "coordinates": list(points)}:
            for point in points:
                yield from _geojson_strokes(point)
        case {"coordinates": inner} | {"geometries": inner}:
            yield from _geojson_strokes(inner)
        case [int() | float() | str() as lon, int() | float() | str() as lat, *_]:
            yield [(float(lat), float(lon))]
        case [[int() | float() | str(), *_], *_]:
            yield [point for x in part for stroke in _geojson_strokes(x) for point in stroke]
        case list():
            for inner in part:
                yield from _geojson_strokes(inner)


def _wkt_strokes(text: str, is_points: bool) -> list[Stroke]:
    if text.count("(") != text.count(")"):  # as a spreadsheet leaves a long cell
        raise ValueError("the shape is cut off")
    strokes: list[Stroke] = []
    for listed in re.findall(r"\(([^()]*)\)", text):
        try:
            points = [(float(y), float(x)) for x, y, *_ in map(str.split, listed.split(","))]
        except ValueError:
            raise ValueError("a corner of the shape is no pair of numbers") from None
        strokes += [[point] for point in points] if is_points else [points]
    return strokes


def _wkb_strokes(stream: BytesIO) -> Iterator[Stroke]:
    order = "<" if stream.read(1) == b"\1" else ">"

    def integer() -> int:
        return int(struct.unpack(f"{order}I", stream.read(4))[0])

    flags = integer()
    extra, shape = divmod(flags & 0xFFFF, 1000)  # ISO adds 1000 for Z, and 2000 for M
    axes = 2 + extra.bit_count() + (flags & (_HAS_Z | _HAS_M)).bit_count()
    if flags & _HAS_SRID:
        check_srid(integer())
    if not _POINT <= shape <= _LAST_COLLECTION:
        raise ValueError("the shape is curved, or no WKB")
    if shape > _POLYGON:
        for _ in range(integer()):
            yield from _wkb_strokes(stream)
        return
    for _ in range(integer() if shape == _POLYGON else 1):
        count = axes * (1 if shape == _POINT else integer())
        numbers = struct.unpack(f"{order}{count}d", stream.read(8 * count))
        yield list(zip(numbers[1::axes], numbers[::axes], strict=True))

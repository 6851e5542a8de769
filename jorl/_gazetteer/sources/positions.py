"""Where a record's place is: by its shape, its lat and lon, or one cell that holds both."""

from collections.abc import Mapping
from typing import Any

from jorl._core.coordinates import is_unordered, parse_point, parse_position
from jorl._core.tables.missing import is_missing
from jorl._gazetteer.sources.columns import POSITIONS
from jorl._gazetteer.sources.geometry import Circle, circle_of
from jorl._gazetteer.sources.rows import Dropped
from jorl._gazetteer.sources.shapes import strokes_of

_NOWHERE = Dropped("no coordinates")
_AT_ZERO = Dropped("no coordinates", "0,0 stands for none")
_UNORDERED = Dropped(
    "coordinates in square brackets, in an unknown order", "name their column lat_lon or lon_lat"
)


def position_of(fields: Mapping[str, Any]) -> Circle | Dropped:
    """A feature's own geometry outranks its columns, unless it is empty or not in degrees."""
    if shape := fields.get("shape"):
        return _checked(*shape)
    if not (geometry := fields.get("geometry")):
        return _in_columns(fields)
    own = _in_one_cell(geometry, "position")
    return at if isinstance(own, Dropped) and isinstance(at := _in_columns(fields), Circle) else own


def _in_columns(fields: Mapping[str, Any]) -> Circle | Dropped:
    lat, lon = fields.get("lat"), fields.get("lon")
    if not (is_missing(lat) or is_missing(lon)):
        return _checked(lat, lon)
    field = next((x for x in POSITIONS if not is_missing(fields.get(x))), None)
    return _in_one_cell(fields[field], field) if field else _NOWHERE


def _checked(lat: object, lon: object, radius_km: float | None = None) -> Circle | Dropped:
    try:
        point = parse_point(lat, lon)
    except ValueError:
        return Dropped("impossible coordinates", f"lat {str(lat)[:30]!r}, lon {str(lon)[:30]!r}")
    if point or radius_km:
        north, east = point or (0, 0)
        return Circle(north, east, radius_km)
    return _NOWHERE if is_missing(lat) else _AT_ZERO


def _in_one_cell(cell: object, field: str) -> Circle | Dropped:
    try:
        if (strokes := strokes_of(cell)) is not None:
            return _checked(*shape) if (shape := circle_of(strokes)) else _NOWHERE
        if field == "position" and is_unordered(cell):
            return _UNORDERED
        point = parse_position(cell, lon_first=field == "lon_lat")
    except ValueError as problem:
        if isinstance(cell, str) and not any(map(str.isdigit, cell)):  # a `location` in words
            return Dropped("no coordinates", f"{cell[:30]!r}; name the columns of lat and lon")
        return Dropped("impossible coordinates", f"{str(cell)[:30]!r}: {problem}")
    return Circle(*point) if point else _NOWHERE

"""Compares a row's link cells with a place, allowing for what a spreadsheet does to them."""

from jorl._core.coordinates import parse_point
from jorl._core.errors import PostError
from jorl._core.post import Point
from jorl._core.results import Link
from jorl._core.tables.rows import as_decimal
from jorl._io.readers.sheets.rows import Row
from jorl._io.readers.sheets.texts import folded, has_lost_letters
from jorl._kernel.core import haversine_km

AREAS = ("admin2", "admin1", "country_name", "country")
SURE_DETAILS = 3  # what a radius counts for, as few places share one

_DECIMALS = (2, 3, 4)


def km_to(place: Link, point: Point) -> float:
    return haversine_km(place.lat, place.lon, *point)


def shows(cell: str, value: str | None) -> bool:
    """Whether the cell is blank, or is this value as a spreadsheet may have left it."""
    if not cell or has_lost_letters(cell) or cell.endswith("?"):
        return True
    return folded(cell).split() == folded(value or "").split() or (
        cell.isdecimal() and cell == (value or "").lstrip("0")
    )


def point_of(row: Row) -> Point | None:
    if "lat" not in row.cells or "lon" not in row.cells:
        return None
    try:
        return parse_point(row.filled("lat") or None, row.filled("lon") or None)
    except ValueError as error:
        raise PostError(f"its lat and lon are no point: {error}") from None


def is_described(row: Row, place: Link) -> bool:
    """Whether the name, point and areas in the row are the place's."""
    return (
        shows(row.filled("place_name"), place.name)
        and (point_of(row) is None or is_at(row, place))
        and all(shows(row.filled(x), getattr(place, x)) for x in AREAS if getattr(place, x))
    )


def shared_details(row: Row, place: Link) -> int:
    """How many of the cells that people seldom retype are the place's."""
    radius = as_decimal(row.filled("radius_km"))
    count = bool(radius) and radius.removesuffix(".0") == f"{place.radius_km or 0:g}"
    names = ("kind", "admin1_code", "address", *AREAS)
    return SURE_DETAILS * count + sum(row.filled(x) == getattr(place, x) for x in names)


def is_at(row: Row, place: Link) -> bool:
    """Whether the row's point is the place's, to as many decimals as it has."""
    point = point_of(row)
    if point is None:
        return False
    decimals = next((n for n in _DECIMALS if all(round(x, n) == x for x in point)), _DECIMALS[-1])
    return bool(max(abs(point[0] - place.lat), abs(point[1] - place.lon)) <= 0.51 / 10**decimals)


def is_around(row: Row, place: Link) -> bool:
    """Whether the row may be the place, as another gazetteer has it."""
    try:
        point = point_of(row)
    except PostError:
        return False
    is_close = point is not None and km_to(place, point) <= 2 * (place.radius_km or 0)
    return is_close and shows(row.filled("country"), place.country)


def is_rounded_id(id_: str, cell: str) -> bool:
    """A spreadsheet drops a number's leading zeros, and keeps its first 15 digits."""
    digits = id_.lstrip("0")
    return id_.isdecimal() and cell in (digits, digits[:15].ljust(len(digits), "0"))

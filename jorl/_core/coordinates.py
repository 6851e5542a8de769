"""Coordinates as people and programs write them, in two cells or in one."""

import re
import struct
from collections.abc import Mapping
from contextlib import suppress
from itertools import product

from jorl._core.tables.missing import is_missing

_NO_POINT = "the latitude and longitude are not a point on the globe"
_LONGEST_CELL = 300
_LATITUDE_KEYS, _LONGITUDE_KEYS = ("lat", "latitude"), ("lon", "lng", "long", "longitude")
_JOINS = ("_", "", "/", ",", ",_", "_/_")
# The keys of a column for both that says which comes first.
LAT_LON_KEYS = " ".join(map("".join, product(_LATITUDE_KEYS, _JOINS, _LONGITUDE_KEYS)))
LON_LAT_KEYS = " ".join(map("".join, product(_LONGITUDE_KEYS, _JOINS, _LATITUDE_KEYS)))
_SRIDS_IN_DEGREES = (4326, 4979, 4269, 4258, 4283)  # WGS 84, and datums within metres of it

# The patterns are compiled on first use, which plain numbers never come to.
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[-+]?\d+)?"
_ANGLE = (
    rf"(?P<before>[NSEW]?) ?(?P<sign>[-+]?) ?(?P<degrees>{_NUMBER}(?:E[-+]\d+)?)"
    rf"(?:(?P<mark> ?[°:] ?| )(?P<minutes>{_NUMBER})"
    rf"(?:(?: ?[':] ?| )(?P<seconds>{_NUMBER}) ?\"?| ?'?)| ?°?) ?(?P<after>[NSEW]?)"
)
_SYMBOLS = str.maketrans("．，－−–º˚′’‘´″”“", ".,---°°''''\"\"\"")
_WKT = rf"(?:SRID=(\d+); ?)?POINT ?Z?M? ?\( ?({_DECIMAL}),? ({_DECIMAL})(?: {_DECIMAL}){{0,2}} ?\)"
_NO_POSITION = r"(?:SRID=\d+; ?)?POINT ?Z?M? EMPTY|\[ ?\]|\{ ?\}|\( ?\)"
_BETWEEN_ANGLES = r" ?[,;/|] ?| |(?<=[NS])(?=\d)|(?<=[\d°'\"])(?=[EW])"


def parse_point(lat: object, lon: object) -> tuple[float, float] | None:
    """A latitude and a longitude: numbers, or text such as "47,1", "47.1° N" or "47°6'0\"N".

    None if neither is given, which exports also write as 0,0. Raises `ValueError` if only one is,
    or if they are no point on the globe.
    """
    if type(lat) is float and type(lon) is float and abs(lat) <= 90 and abs(lon) <= 180:
        return (lat, lon) if lat or lon else None
    first, second = _angle(lat), _angle(lon)
    if first and second:
        return _point(first, second)
    if (given := first or second) and given[0]:
        raise ValueError(f"the {'longitude' if first else 'latitude'} is missing")
    return None


def parse_position(cell: object, lon_first: bool = False) -> tuple[float, float] | None:
    """The latitude and longitude in one cell. None and `ValueError` are as for `parse_point`.

    A bare pair, as text or as a list, has its latitude first, unless `lon_first` or its N, S, E
    and W say otherwise. WKT, WKB and GeoJSON have the longitude first. An object may name the two.
    """
    cell = getattr(cell, "__geo_interface__", cell)
    if is_missing(cell):
        return None
    if isinstance(cell, str):
        return _written_position(cell.strip(), lon_first)
    if isinstance(cell, bytes):
        return _wkb_position(cell)
    if isinstance(cell, Mapping):
        return _named_position({str(key).lower(): value for key, value in cell.items()})
    match cell.tolist() if hasattr(cell, "tolist") else cell:
        case [first, second]:
            return parse_point(second, first) if lon_first else parse_point(first, second)
        case []:
            return None
    raise ValueError(_NO_POINT)


def is_unordered(cell: object) -> bool:
    """Whether it is a pair in square brackets: GeoJSON's has the longitude first, others not."""
    text = str(cell)
    return text.startswith("[") and any(map(str.isdigit, text)) and set(text).isdisjoint("NSEW")


def _point(first: tuple[float, str], second: tuple[float, str]) -> tuple[float, float] | None:
    if first[1] in ("E", "W") and second[1] in ("N", "S"):
        first, second = second, first
    (lat, lat_side), (lon, lon_side) = first, second
    if not (abs(lat) <= 90 and abs(lon) <= 180 and lat_side in "NS" and lon_side in "EW"):
        raise ValueError(_NO_POINT)
    return (lat, lon) if lat or lon else None


def _angle(cell: object) -> tuple[float, str] | None:
    """Signed degrees, and the letter of their hemisphere if one is written."""
    if is_missing(cell):
        return None
    text = str(cell)
    if "_" not in text:  # which Python alone allows in a number
        try:
            return float(text), ""
        except ValueError:
            pass
    if len(text) > _LONGEST_CELL or not (angle := _written_angle(_plain(text))):
        raise ValueError(_NO_POINT)
    return angle


def _plain(text: str) -> str:
    """One spelling of each mark. A spreadsheet's apostrophe, which keeps a cell as text, goes."""
    text = " ".join(text.upper().translate(_SYMBOLS).split()).replace("''", '"').removeprefix("'")
    text = re.sub(r"\b(NORTH|SOUTH|EAST|WEST)\b", lambda side: side[0][0], text)
    return re.sub(r"DEG(?:REES)?", "°", text)


def _written_angle(text: str) -> tuple[float, str] | None:
    found = re.fullmatch(_ANGLE, text)
    if found is None or len(side := found["before"] + found["after"]) > 1:
        return None
    parts = [x for x in found.group("degrees", "minutes", "seconds") if x]
    numbers = [float(part.replace(",", ".")) for part in parts]
    if not all(map(str.isdigit, parts[:-1])) or any(x > 60 for x in numbers[1:]):
        return None
    if found["mark"] == " " and len(parts) == 2 and not side:  # "47 9" may be a pair
        return None
    size = sum(number / 60**at for at, number in enumerate(numbers))
    return -size if found["sign"] == "-" or side in ("S", "W") else size, side


def _written_position(text: str, lon_first: bool) -> tuple[float, float] | None:
    if len(text) > _LONGEST_CELL:
        raise ValueError(_NO_POINT)
    plain = _plain(text)
    if re.fullmatch(_NO_POSITION, plain):
        return None
    if wkt := re.fullmatch(_WKT, plain):
        check_srid(int(wkt[1] or 4326))
        return parse_point(wkt[3], wkt[2])
    if re.fullmatch(r"0[01](?:[0-9A-F]{2}){20,}", plain):  # as PostGIS prints a geometry
        return _wkb_position(bytes.fromhex(plain))
    if text.startswith("{"):
        return parse_position(_parsed_object(text))
    if plain[:1] + plain[-1:] in ("()", "[]"):
        plain = re.sub(r"""(['"])([^'"]*)\1(?=,|$)""", r"\2", plain[1:-1].strip(), count=2)
    return _pair(plain.removeprefix("GEO:"), lon_first)


def _pair(text: str, lon_first: bool) -> tuple[float, float] | None:
    """Commas and spaces also occur within an angle, so just one cut must give two angles."""
    readings = set()
    for cut in re.finditer(_BETWEEN_ANGLES, text):
        halves = text[: cut.start()], text[cut.end() :]
        first, second = map(_written_angle, halves)
        if first and second and bool(first[1]) == bool(second[1]):
            readings.add((second, first) if lon_first else (first, second))
        elif all(map(is_missing, halves)):
            return None
    if len(readings) != 1:
        raise ValueError(_NO_POINT)
    return _point(*readings.pop())


def _parsed_object(text: str) -> object:
    """JSON, or a dict as pandas writes one into CSV."""
    import ast
    import json

    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError):
            return parse(text)
    raise ValueError(_NO_POINT)


def _named_position(fields: Mapping[str, object]) -> tuple[float, float] | None:
    match fields:
        case {"type": "Point" | "point", "coordinates": position}:
            match position.tolist() if hasattr(position, "tolist") else position:
                case [lon, lat, *_]:
                    return parse_point(lat, lon)
                case [] | None:
                    return None
    lats, lons = (
        [fields[x] for x in xs if x in fields] for xs in (_LATITUDE_KEYS, _LONGITUDE_KEYS)
    )
    if lats and lons:
        return parse_point(lats[0], lons[0])
    if all(map(is_missing, fields.values())):
        return None
    raise ValueError(_NO_POINT)


def _wkb_position(wkb: bytes) -> tuple[float, float] | None:
    """A point in ISO's WKB, or in PostGIS's, which has flags and may name its system."""
    order = "<" if wkb[:1] == b"\1" else ">"
    try:
        shape, srid = struct.unpack_from(f"{order}II", wkb, 1)
        has_srid = bool(shape & 0x2000_0000)
        lon, lat = struct.unpack_from(f"{order}dd", wkb, 9 if has_srid else 5)
    except struct.error:
        raise ValueError(_NO_POINT) from None
    if (shape & 0xFFFF) % 1000 != 1:
        raise ValueError(_NO_POINT)
    check_srid(srid if has_srid else 4326)
    return parse_point(lat, lon)


def check_srid(srid: int) -> None:
    if srid not in _SRIDS_IN_DEGREES:
        raise ValueError(f"the point is in EPSG:{srid}; convert it to EPSG:4326")

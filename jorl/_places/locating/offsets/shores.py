"""The points along a place's coast, from those that recipes/coasts.py derives."""

import struct
from collections.abc import Sequence
from functools import cache, lru_cache
from math import cos, radians
from pathlib import Path
from typing import NamedTuple

import msgpack

from jorl._core.bundle import REINSTALL
from jorl._core.distance import distance_km
from jorl._core.errors import BundleError
from jorl._core.post import Point
from jorl._core.results import Link
from jorl._gazetteer.columns import KM_A_DEGREE
from jorl._places.locating.geodesy import angle_between, bearing_to

COASTS = Path(__file__).parents[3] / "_data" / "coasts.msgpack"
SHORE = struct.Struct("<hhBB?")  # as a `Shore`, with a third of the bearing
UNITS_A_DEGREE = 100

_FARTHEST_INLAND_KM = 30  # of a town's edge, for it to have a coast
_FARTHEST_ISLET_KM = 400  # from its country's nearest shore
_OPEN_SEA_KM, _SEAWARD_DEGREES = 100, 60


class Shore(NamedTuple):
    point: Point
    bearing: float  # toward open water
    open_km: int  # up to 250
    is_remote: bool  # on a small island far from the rest of its country


def has_coast(place: Link) -> bool:
    """On open water, not on a river's mouth."""
    shores = shores_of(place)
    return any(x.open_km >= _OPEN_SEA_KM for x in shores) if shores else is_islet(place)


@lru_cache(256)
def shores_of(place: Link) -> Sequence[Shore]:
    states = _coasts().get(place.country or "", {})
    if place.kind == "country":
        shores = _unpacked(b"".join(states.values()))
        return [x for x in shores if not x.is_remote] or shores
    if place.kind == "state" and place.name in states:
        return _unpacked(states[place.name])
    # A state with no shore of its own is inland, or tiny, or another gazetteer's.
    size = 0 if place.kind == "state" else place.radius_km or 0
    near = _within(place, size + _FARTHEST_INLAND_KM)
    least = min((km for km, _ in near), default=0)
    return [x for km, x in near if km <= max(size, least + 10)]


def is_islet(place: Link) -> bool:
    """For a place with no shores: whether that is because its island is too small to be drawn."""
    if place.kind == "island":
        return True
    if not (near := _within(place, _FARTHEST_ISLET_KM)):
        return False
    _, shore = min(near)
    toward = bearing_to(shore.point, (place.lat, place.lon))
    return shore.open_km >= _OPEN_SEA_KM and angle_between(shore.bearing, toward) < _SEAWARD_DEGREES


def _within(place: Link, most_km: float) -> list[tuple[float, Shore]]:
    """Its country's shores, each with its distance."""
    coasts = _coasts()
    countries = [coasts.get(place.country, {})] if place.country else coasts.values()
    packed = b"".join(x for states in countries for x in states.values())
    degrees = most_km / KM_A_DEGREE
    across = degrees / cos(radians(min(89.9, abs(place.lat) + degrees)))
    shores = _unpacked(packed, place.lat - degrees, place.lat + degrees, place.lon, across)
    near = ((distance_km(x.point, (place.lat, place.lon)), x) for x in shores)
    return [x for x in near if x[0] <= most_km]


def _unpacked(
    packed: bytes, south: float = -90, north: float = 90, meridian: float = 0, across: float = 180
) -> list[Shore]:
    """Those between two latitudes that are at most `across` degrees from a meridian."""
    low, high = int(south * UNITS_A_DEGREE), int(north * UNITS_A_DEGREE)
    return [
        Shore((lat / UNITS_A_DEGREE, lon / UNITS_A_DEGREE), 3 * third, open_km, is_remote)
        for lat, lon, third, open_km, is_remote in SHORE.iter_unpack(packed)
        if low <= lat <= high and angle_between(lon / UNITS_A_DEGREE, meridian) <= across
    ]


@cache
def _coasts() -> dict[str, dict[str, bytes]]:
    """By a country's code, then by a state's name."""
    try:
        return dict(msgpack.unpackb(COASTS.read_bytes()))
    except (OSError, ValueError, TypeError, msgpack.UnpackException):
        raise BundleError(f"{COASTS} is missing or damaged; {REINSTALL}.") from None

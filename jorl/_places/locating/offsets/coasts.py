"""Where the sea lies off a place, from points along the coasts that recipes/coasts.py derives."""

import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import cos, hypot, radians
from pathlib import Path
from typing import NamedTuple

import msgpack

from jorl._core.bundle import REINSTALL
from jorl._core.errors import BundleError
from jorl._core.post import Point
from jorl._core.results import Link
from jorl._gazetteer.columns import KM_A_DEGREE
from jorl._places.locating.geodesy import (
    angle_between,
    bearing_to,
    centre,
    destination,
    distance_km,
)

COASTS = Path(__file__).parents[3] / "_data" / "coasts.msgpack"
SHORE = struct.Struct("<hhBB?")  # as a `Shore`, with a third of the bearing
UNITS_A_DEGREE = 100

# Points in open water. A coast is a sea's if it faces the nearest of them.
_SEAS = {
    "pacific": ((0, -92), (12, -112), (35, -135), (-30, -90), (30, 155), (-25, 168), (12, 140)),
    "atlantic": ((28, -72), (38, -60), (45, -20), (0, -20), (-35, -35), (-25, 0)),
    "caribbean": ((14, -77), (18, -84), (14, -67)),
    "gulf": ((25, -90), (27, 51.5)),
    "mediterranean": ((39, 5), (35, 18), (33.5, 30)),
}
_FARTHEST_INLAND_KM = 30  # of a town's edge, for it to have a coast
_NARROWEST_SEA_KM = 30
_FACING_DEGREES = 80
_OUT_FROM_A_TOWN_KM, _OUT_FROM_AN_AREA_KM = 12, 35  # where the post does not say
_TOWN_BY_THE_COAST_KM, _COAST_BY_A_TOWN_KM = 80, 300
_WIDEST_KM = 1200  # a circle wider than this and than the country says nothing
_MOST_SHORES = 80  # a sample of a long coast is as good, and quicker
_COVERED_SHARE = 0.9


class Shore(NamedTuple):
    point: Point
    bearing: float  # toward open water
    open_km: int  # up to 250
    is_remote: bool  # on a small island far from the rest of its country


@lru_cache(256)
def off_coast(
    anchor: Link,
    km: float | None,
    side: float | str | None,
    part: float | None,
    towns: tuple[Point, ...],
) -> tuple[Point, float] | None:
    """A point at sea and its radius.

    `side` is the bearing or the sea that the coast faces, and `part` the bearing of the anchor's
    end that it is at. With neither, `towns` may tell the coast.
    """
    shores = _shores(anchor)
    if side is not None:
        facing = [x for x in shores if angle_between(x.bearing, _facing(x, side)) < _FACING_DEGREES]
        # Chile's "north coast" faces west.
        is_part = len(facing) < len(shores) / 6 and isinstance(side, float)
        shores = _end(shores, float(side)) if is_part else facing
    elif part is not None:
        shores = _end(shores, part)
    elif shores and towns:
        shores = _beside(shores, towns)
    if all(x.open_km < _NARROWEST_SEA_KM for x in shores):
        return None
    is_area = anchor.kind in ("country", "state", "region", "county") or len(shores) > 10
    shores = shores[:: 1 + len(shores) // _MOST_SHORES]
    out_km = km or (_OUT_FROM_AN_AREA_KM if is_area else _OUT_FROM_A_TOWN_KM)
    points = [destination(x.point, x.bearing, _out(x, out_km)) for x in shores]
    # An open coast that faces the right way counts most, and a ragged one no more than a straight.
    merits = [x.open_km * _squareness(x, side) for x in shores]
    cells = [(x.point[0] // 1, x.point[1] // 1) for x in shores]
    crowds = Counter(cells)
    weighted = [(x, y / crowds[z]) for x, y, z in zip(points, merits, cells, strict=True)]
    spread_km = 1 + _covering_km(centre(weighted), weighted)
    # A curved coast's own centre may lie by the opposite one, so this is taken well out to sea.
    middle = centre(
        (destination(x.point, x.bearing, spread_km / 2), weight)
        for x, (_, weight) in zip(shores, weighted, strict=True)
    )
    costs = [
        (distance_km(x, middle) + spread_km / 2) / y for x, y in zip(points, merits, strict=True)
    ]
    point = points[costs.index(min(costs))]
    radius = hypot(_covering_km(point, weighted), 5 + out_km * (0.7 if km else 1.5))
    return (point, radius) if radius < max(_WIDEST_KM, anchor.radius_km or 0) else None


def _out(shore: Shore, km: float) -> float:
    """Stops short of a land opposite."""
    return km if shore.open_km >= 250 else min(km, shore.open_km * 0.75)


def _squareness(shore: Shore, side: float | str | None) -> float:
    turn = 0 if side is None else angle_between(shore.bearing, _facing(shore, side))
    return max(0.3, cos(radians(turn)))


def _facing(shore: Shore, side: float | str) -> float:
    if isinstance(side, str):
        return bearing_to(shore.point, min(_SEAS[side], key=lambda x: distance_km(x, shore.point)))
    return side


def _end(shores: Sequence[Shore], bearing: float) -> Sequence[Shore]:
    """Those in the third of its length that lies farthest that way."""
    goal = destination(centre((x.point, 1) for x in shores), bearing, 3000)
    kms = [distance_km(x.point, goal) for x in shores]
    most_km = (2 * min(kms, default=0) + max(kms, default=0)) / 3
    return [x for x, km in zip(shores, kms, strict=True) if km <= most_km]


def _beside(shores: Sequence[Shore], towns: Sequence[Point]) -> Sequence[Shore]:
    km, nearest = min((distance_km(x.point, town), x) for x in shores for town in towns)
    if km > _TOWN_BY_THE_COAST_KM:
        return shores
    return [
        x
        for x in shores
        if distance_km(x.point, nearest.point) < _COAST_BY_A_TOWN_KM
        and angle_between(x.bearing, nearest.bearing) <= 90
    ]


def _covering_km(point: Point, weighted: Sequence[tuple[Point, float]]) -> float:
    left = _COVERED_SHARE * sum(weight for _, weight in weighted)
    for km, weight in sorted((distance_km(point, x), weight) for x, weight in weighted):
        if (left := left - weight) <= 0:
            return km
    return 0


def _shores(anchor: Link) -> Sequence[Shore]:
    coasts = _coasts()
    states = coasts.get(anchor.country or "", {})
    if anchor.kind == "country":
        shores = list(_unpacked(b"".join(states.values())))
        return [x for x in shores if not x.is_remote] or shores
    if anchor.kind == "state" and anchor.name in states:
        return list(_unpacked(states[anchor.name]))
    countries = [states] if anchor.country else coasts.values()
    packed = b"".join(x for states in countries for x in states.values())
    # A state with no shore of its own is inland, or tiny, or another gazetteer's.
    size = 0 if anchor.kind == "state" else anchor.radius_km or 0
    most_km, point = size + _FARTHEST_INLAND_KM, (anchor.lat, anchor.lon)
    band = (anchor.lat + x * most_km / KM_A_DEGREE for x in (-1, 1))
    near = [(distance_km(x.point, point), x) for x in _unpacked(packed, *band)]
    least = min((km for km, _ in near), default=0)
    return [x for km, x in near if km <= min(most_km, max(size, least + 10))]


def _unpacked(packed: bytes, south: float = -90, north: float = 90) -> Iterator[Shore]:
    low, high = south * UNITS_A_DEGREE, north * UNITS_A_DEGREE
    for lat, lon, third, *rest in SHORE.iter_unpack(packed):
        if low <= lat <= high:
            yield Shore((lat / UNITS_A_DEGREE, lon / UNITS_A_DEGREE), 3 * third, *rest)


@cache
def _coasts() -> dict[str, dict[str, bytes]]:
    """By a country's code, then by a state's name."""
    try:
        return dict(msgpack.unpackb(COASTS.read_bytes()))
    except (OSError, ValueError, TypeError, msgpack.UnpackException):
        raise BundleError(f"{COASTS} is missing or damaged; {REINSTALL}.") from None

"""Where the sea lies off a place."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import cos, hypot, radians, sin

from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._core.results import Link
from jorl._places.locating.geodesy import angle_between, bearing_to, centre, destination
from jorl._places.locating.offsets.shores import Shore, is_islet, shores_of

# Points in open water. A shore is a sea's if it faces its nearest one, and no nearer of another's.
# fmt: off
_SEAS = {
    "pacific": ((-30, -90), (0, -92), (4, -81), (10, -89), (13, -97), (20, -112), (35, -128),
                (50, -140), (30, 145), (12, 140), (-25, 160), (50, 160)),
    "atlantic": ((29, -77), (39, -68), (50, -48), (47, -8), (33, -12), (0, -20),
                 (-35, -35), (-25, 0)),
    "caribbean": ((14, -77), (18, -85), (14, -67), (11, -80)),
    "gulf": ((26, -86), (26, -94), (21, -94), (27, 51.5)),
    "mediterranean": ((36.2, -2.5), (41, 5), (35, 18), (33.5, 30)),
    # No word names these. They keep their shores from the others.
    "arctic": ((73, -140), (75, -100), (72, -68), (60, -86), (73, 45), (77, 130), (72, 175)),
    "indian": ((-20, 108), (-38, 128), (-11, 134), (10, 65), (-28, 40)),
}
# fmt: on
_FAR_FROM_A_SEA = 1.5  # times as far as from another
# Countries on two seas whose quakes come from a trench along the Pacific side.
_TRENCH_COUNTRIES = ("MX", "GT", "NI", "CR", "CO", "JP")
_NARROWEST_SEA_KM = 30
_FACING_DEGREES = 80
_OUT_FROM_A_TOWN_KM, _OUT_FROM_AN_AREA_KM = 12, 35  # where the post does not say
_TOWN_BY_THE_COAST_KM, _COAST_BY_A_TOWN_KM = 80, 300
_WIDEST_KM = 1200  # a circle wider than this and than the country may be in the wrong ocean
_ONE_WAY = 0.5  # the least length of the shores' mean bearing, for them to face one sea
_MOST_SHORES = 80  # a sample of a long coast is as good, and quicker
_COVERED_SHARE = 0.9
_PAST_A_RADIUS = 1.1
_ARCTIC_LATITUDE, _POLAR_CIRCLE = 60, 66.6


@lru_cache(256)
def off_coast(
    anchor: Link,
    km: float | None,
    side: float | str | None,
    part: float | None,
    towns: tuple[Point, ...],
    is_quake: bool = False,
) -> tuple[Point, float] | None:
    """A point at sea and its radius.

    `side` is the bearing or the sea that the coast faces, and `part` the bearing of the anchor's
    end that it is at. With neither, `towns` may tell the coast.
    """
    if not (shores := shores_of(anchor)):
        return _off_an_islet(anchor, km, side) if is_islet(anchor) else None
    if side is None and part is None and (beside := _beside(shores, towns)):
        shores = beside
    else:
        is_by_a_trench = anchor.kind == "country" and anchor.country in _TRENCH_COUNTRIES
        side = "pacific" if side is None and is_quake and is_by_a_trench else side
        shores = _on_side(_mainland(anchor, shores[:: 1 + len(shores) // (2 * _MOST_SHORES)]), side)
        if isinstance(side, float) and (anchor.radius_km or 0) > _WIDEST_KM:
            shores = [x for x in shores if not _is_elsewhere(anchor, x, side)] or shores
        shores = _end(shores, part) if part is not None and shores else shores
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
    is_narrow = radius < max(_WIDEST_KM, anchor.radius_km or 0)
    return (point, radius) if is_narrow or _face_one_way(shores, merits) else None


def _off_an_islet(islet: Link, km: float | None, side: float | str | None) -> tuple[Point, float]:
    """The sea is all around it, so only a side moves the point."""
    point, size = (islet.lat, islet.lon), islet.radius_km or 0
    if isinstance(side, float):
        out_km = size + (km or _OUT_FROM_A_TOWN_KM)
        return destination(point, side, out_km), out_km + 5
    return point, size + (1.2 * km if km else _OUT_FROM_AN_AREA_KM)


def _mainland(anchor: Link, shores: Sequence[Shore]) -> Sequence[Shore]:
    """A country's radius leaves out its far parts, as "the west coast of the US" does Alaska."""
    if anchor.kind != "country" or not anchor.radius_km:
        return shores
    middle, most_km = (anchor.lat, anchor.lon), _PAST_A_RADIUS * anchor.radius_km
    return [x for x in shores if distance_km(x.point, middle) < most_km] or shores


def _on_side(shores: Sequence[Shore], side: float | str | None) -> Sequence[Shore]:
    if side is None:
        return shores
    facing = [x for x in shores if angle_between(x.bearing, _facing(x, side)) < _FACING_DEGREES]
    if isinstance(side, str):
        return [x for x in facing if not _is_on_another_sea(x, side)]
    # Chile's "north coast" faces west.
    return _end(shores, side) if len(facing) < len(shores) / 6 else facing


def _is_elsewhere(area: Link, shore: Shore, side: float) -> bool:
    """The west coast of the US is not Florida's, nor is Canada's in the Arctic."""
    is_arctic = shore.point[0] > _ARCTIC_LATITUDE and area.lat < _POLAR_CIRCLE  # not Greenland
    if is_arctic and area.kind == "country" and angle_between(side, 0) > 45:
        return True
    middle = area.lat, area.lon
    turn = radians(bearing_to(middle, shore.point) - side)
    return distance_km(middle, shore.point) * cos(turn) < -(area.radius_km or 0) / 4


def _is_on_another_sea(shore: Shore, sea: str) -> bool:
    """Colombia's Caribbean coast faces the Pacific too, across Panama."""
    km = min(distance_km(shore.point, x) for x in _SEAS[sea])
    others = (x for name, points in _SEAS.items() if name != sea for x in points)
    return any(
        other_km * _FAR_FROM_A_SEA < km
        or angle_between(shore.bearing, bearing_to(shore.point, x)) < _FACING_DEGREES
        for x in others
        if (other_km := distance_km(shore.point, x)) < km
    )


def _face_one_way(shores: Sequence[Shore], weights: Sequence[float]) -> bool:
    east, north = (
        sum(y * part(radians(x.bearing)) for x, y in zip(shores, weights, strict=True))
        for part in (sin, cos)
    )
    return hypot(east, north) >= _ONE_WAY * sum(weights)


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
    """Empty if no town is by the coast."""
    if not towns:
        return ()
    km, nearest = min((distance_km(x.point, town), x) for x in shores for town in towns)
    if km > _TOWN_BY_THE_COAST_KM:
        return ()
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

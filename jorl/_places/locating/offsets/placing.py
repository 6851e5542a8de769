"""Turns an offset and its anchor into a circle that holds the spot nine times in ten."""

from math import hypot

from jorl._core.post import Point
from jorl._core.results import Link
from jorl._places.locating.geodesy import destination
from jorl._places.locating.offsets.anchors import is_area
from jorl._places.locating.offsets.coasts import off_coast
from jorl._places.locating.offsets.distances import Amount
from jorl._places.locating.offsets.grammar import POINTS
from jorl._places.locating.offsets.phrases import Phrase

Circle = tuple[Point, float]

# The error across the direction, as a share of the distance, by the point's number of letters.
# Bulletins abbreviate, and keep to half a step of the compass. Those who spell a direction out are
# looser, and often measure along the road.
_ACROSS, _ACROSS_IF_SPELLED = {1: 0.5, 2: 0.38, 3: 0.22}, {1: 0.7, 2: 0.55, 3: 0.35}
_WIDEST_TOWN_KM = 40  # a larger place is measured from its edge
_FARTHEST_WITH_NO_DIRECTION_KM = 500
_OUTSKIRTS_KM = 5
_NEAR_A_TOWN_KM = 10


def is_line(link: Link) -> bool:
    return link.kind == "street" or "river" in link.categories


def size_km(link: Link) -> float:
    return link.radius_km or 0


def bearing_of(point: str) -> float:
    return POINTS.index(point) * 360 / len(POINTS)


def placed(phrase: Phrase, anchor: Link, towns: tuple[Point, ...]) -> Circle | None:
    """`towns` are the post's other places, which may tell one coast from another."""
    distance, point, size = phrase.distance, phrase.point, size_km(anchor)
    origin = anchor.lat, anchor.lon
    if is_line(anchor) or anchor.kind == "continent":
        return None
    if phrase.kind == "offshore":
        return _offshore(phrase, anchor, towns)
    if is_area(anchor) or size > _WIDEST_TOWN_KM:
        return _beyond_an_area(anchor, distance, phrase) if distance and point else None
    if distance and point:
        return _beyond(origin, distance, phrase, size)
    if distance:
        is_near = distance.value <= _FARTHEST_WITH_NO_DIRECTION_KM
        return (origin, distance.value + distance.error + size) if is_near else None
    if point:  # past the edge, by more for a larger place
        km = size + min(5 * size, _NEAR_A_TOWN_KM + size / 2)
        return destination(origin, bearing_of(point), km), 1.25 * km + min(
            4 * size, _NEAR_A_TOWN_KM / 2
        )
    # A user's own list of places may give no kinds.
    is_town = anchor.kind in ("city", "neighbourhood") or not anchor.categories
    return (origin, 2 * size + _OUTSKIRTS_KM) if is_town else None


def _beyond(origin: Point, distance: Amount, phrase: Phrase, size: float) -> Circle:
    (km, error), point = distance, phrase.point or ""
    across = _ACROSS_IF_SPELLED if phrase.is_spelled else _ACROSS
    radius = hypot(km * across[len(point)], error, size)
    return destination(origin, bearing_of(point), km), radius


def _beyond_an_area(area: Link, distance: Amount, phrase: Phrase) -> Circle | None:
    """Its edge is known only as a circle, which will do for an island or from afar."""
    size = area.radius_km
    if size and area.kind == "county" and size < distance.value:  # told from its seat, as a rule
        return _beyond((area.lat, area.lon), distance, phrase, size)
    if not size or (area.kind != "island" and distance.value < 2 * size):
        return None
    from_middle = Amount(distance.value + size / 2, distance.error)
    return _beyond((area.lat, area.lon), from_middle, phrase, size * 0.7)


def _offshore(phrase: Phrase, anchor: Link, towns: tuple[Point, ...]) -> Circle | None:
    distance, point, part = phrase.distance, phrase.point, phrase.values.get("part")
    is_spot = anchor.kind in ("poi", "neighbourhood") and bool(anchor.categories)
    if anchor.kind == "water" or (is_spot and "at_sea" in phrase.values):  # "off" is then "beside"
        return None
    if distance and point and not is_area(anchor) and size_km(anchor) <= _WIDEST_TOWN_KM:
        return _beyond((anchor.lat, anchor.lon), distance, phrase, size_km(anchor))
    side = bearing_of(point) if point else phrase.values.get("sea")
    km, is_quake = distance and distance.value, "quake" in phrase.tags.runs
    return off_coast(anchor, km, side, part and bearing_of(part), towns, is_quake)

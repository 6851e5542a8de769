"""Reduces a shape to a point that lies on it, and a radius."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from jorl._core.post import Point
from jorl._kernel.core import haversine_km

# A ring, a line, a piece of either, or a lone point.
Stroke = Sequence[Point]
_Edge = tuple[Point, Point]

_LAT, _LON = 0, 1
_SCANS = 8
_ROUNDING = 1e-9  # degrees


class Circle(NamedTuple):
    lat: float
    lon: float
    radius_km: float | None = None  # None for a point, whose size is unknown


def circle_of(strokes: Sequence[Stroke]) -> Circle | None:
    """Centred inside the area that the strokes enclose, or else on them, and reaching them all."""
    strokes = [stroke for stroke in strokes if stroke]
    points = [point for stroke in strokes for point in stroke]
    if not points:
        return None
    if stray := next((x for x in points if not (abs(x[_LAT]) <= 90 and abs(x[_LON]) <= 360)), None):
        return Circle(*stray)
    if len(points) == 1:
        return Circle(*points[0])
    if _spans_the_180th_meridian(points):
        strokes = [[(lat, lon % 360) for lat, lon in stroke] for stroke in strokes]
    lat, lon = _centre(strokes)
    radius_km = round(max(haversine_km(lat, lon, *point) for point in points), 2)
    return Circle(lat, lon - 360 if lon > 180 else lon, radius_km or None)


def circle_of_box(south: float, west: float, north: float, east: float) -> Circle | None:
    return circle_of([[(south, west), (north, west), (north, east), (south, east), (south, west)]])


def _spans_the_180th_meridian(points: Sequence[Point]) -> bool:
    lons = [lon for _, lon in points]
    if (width := max(lons) - min(lons)) <= 180:
        return False
    eastward = [lon % 360 for lon in lons]
    return 0 < max(eastward) - min(eastward) < width


def _centre(strokes: Sequence[Stroke]) -> Point:
    """The middle of the bounding box, unless that misses the shape, as it does a crescent."""
    lats, lons = zip(*(point for stroke in strokes for point in stroke), strict=True)
    lat, lon = (min(lats) + max(lats)) / 2, (min(lons) + max(lons)) / 2
    edges = [edge for stroke in strokes for edge in pairwise(stroke)]
    ends = Counter(end for stroke in strokes for end in (stroke[0], stroke[-1]))
    if not any(count % 2 for count in ends.values()):  # the pieces join up into rings
        if any(
            west - _ROUNDING <= lon <= east + _ROUNDING for west, east in _spans(edges, _LAT, lat)
        ):
            return lat, lon
        if inner := _inner_point(edges, min(lats), max(lats)):
            return inner
    return _nearest((lat, lon), edges or [(stroke[0], stroke[0]) for stroke in strokes])


def _spans(edges: Sequence[_Edge], axis: int, at: float) -> list[tuple[float, float]]:
    """Where a parallel or a meridian runs inside the rings. Holes need no telling apart."""
    other = 1 - axis
    crossings = sorted(
        a[other] + (b[other] - a[other]) * (at - a[axis]) / (b[axis] - a[axis])
        for a, b in edges
        if (a[axis] > at) != (b[axis] > at)
    )
    return list(zip(crossings[::2], crossings[1::2], strict=False))


def _inner_point(edges: Sequence[_Edge], south: float, north: float) -> Point | None:
    """The roomiest point of a few parallels. Those through edges find even scattered islands."""
    tallest = heapq.nlargest(_SCANS, edges, key=lambda x: abs(x[0][_LAT] - x[1][_LAT]))
    parallels = [south + (north - south) * (at + 0.5) / _SCANS for at in range(_SCANS)]
    best, most_room = None, 0.0
    for lat in parallels + [(a[_LAT] + b[_LAT]) / 2 for a, b in tallest]:
        west, east = max(_spans(edges, _LAT, lat), key=lambda x: x[1] - x[0], default=(0, 0))
        lon, half_width = (west + east) / 2, (east - west) / 2 * math.cos(math.radians(lat))
        for low, high in _spans(edges, _LON, lon) if half_width > most_room else ():
            if (room := min(half_width, lat - low, high - lat)) > most_room:
                best, most_room = (lat, lon), room
    return best


def _nearest(point: Point, edges: Sequence[_Edge]) -> Point:
    lat, lon = point
    squeeze = math.cos(math.radians(lat)) ** 2  # of squared degrees of longitude

    def foot(edge: _Edge) -> Point:
        (lat1, lon1), (lat2, lon2) = edge
        north, east = lat2 - lat1, lon2 - lon1
        length = north**2 + squeeze * east**2
        along = ((lat - lat1) * north + squeeze * (lon - lon1) * east) / length if length else 0
        share = min(1, max(0, along))
        return lat1 + share * north, lon1 + share * east

    return min(map(foot, edges), key=lambda x: (x[0] - lat) ** 2 + squeeze * (x[1] - lon) ** 2)

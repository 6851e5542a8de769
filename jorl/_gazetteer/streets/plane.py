"""Geometry over a few kilometres, where the Earth is flat enough."""

import math
from collections.abc import Iterable, Sequence

from jorl._core.distance import distance_km
from jorl._core.post import Point

KM_A_DEGREE = 111.195


def eastward(lon: float, other: float) -> float:
    """The degrees from one longitude to another, the short way round."""
    return (other - lon + 180) % 360 - 180


def point_between(first: Point, second: Point, share: float) -> Point:
    lon = first[1] + share * eastward(first[1], second[1])
    return first[0] + share * (second[0] - first[0]), lon if abs(lon) <= 180 else eastward(0, lon)


def foot(point: Point, start: Point, end: Point) -> tuple[float, Point]:
    """The km from a point to a segment, and the segment's nearest point."""
    squeeze = math.cos(math.radians(point[0]))
    north, east = end[0] - start[0], eastward(start[1], end[1]) * squeeze
    to_north, to_east = point[0] - start[0], eastward(start[1], point[1]) * squeeze
    length = north**2 + east**2
    share = min(1, max(0, (north * to_north + east * to_east) / length)) if length else 0
    km = KM_A_DEGREE * math.hypot(to_north - share * north, to_east - share * east)
    return km, point_between(start, end, share)


def centre_of(points: Sequence[Point]) -> Point:
    """The middle of their bounding box."""
    origin = points[0][1]
    lats, lons = [lat for lat, _ in points], [eastward(origin, lon) for _, lon in points]
    lon = origin + (min(lons) + max(lons)) / 2
    return (min(lats) + max(lats)) / 2, lon if abs(lon) <= 180 else eastward(0, lon)


def reach_km(centre: Point, points: Iterable[Point]) -> float:
    return max(distance_km(centre, point) for point in points)

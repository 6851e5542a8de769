"""The distance between two points on the globe."""

from jorl._core.post import Point
from jorl._kernel.core import haversine_km


def distance_km(first: Point, second: Point) -> float:
    return haversine_km(*first, *second)

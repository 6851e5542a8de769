"""Great circles on a sphere, by vectors, which need no care at the date line or the poles."""

from collections.abc import Iterable
from dataclasses import replace
from math import atan2, cos, degrees, hypot, radians, sin

from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._core.results import Location

EARTH_RADIUS_KM = 6371.0


def destination(start: Point, bearing: float, km: float) -> Point:
    """At a pole, bearings are as just short of it on the meridian of `start`."""
    lat, angle, heading = radians(start[0]), km / EARTH_RADIUS_KM, radians(bearing)
    north, east = sin(angle) * cos(heading), sin(angle) * sin(heading)
    outward = cos(angle) * cos(lat) - north * sin(lat)
    up = cos(angle) * sin(lat) + north * cos(lat)
    lon = start[1] + degrees(atan2(east, outward))
    return degrees(atan2(up, hypot(outward, east))), (lon + 180) % 360 - 180


def bearing_to(start: Point, end: Point) -> float:
    """In degrees clockwise from north, at the start."""
    lat1, lat2, turn = radians(start[0]), radians(end[0]), radians(end[1] - start[1])
    north = cos(lat1) * sin(lat2) - sin(lat1) * cos(lat2) * cos(turn)
    return degrees(atan2(sin(turn) * cos(lat2), north)) % 360


def km_apart(first: Location, second: Location) -> float:
    return distance_km((first.lat, first.lon), (second.lat, second.lon))


def angle_between(bearing: float, other: float) -> float:
    return abs((bearing - other + 180) % 360 - 180)


def centre(weighted: Iterable[tuple[Point, float]]) -> Point:
    x = y = z = 0.0
    for (lat, lon), weight in weighted:
        across = weight * cos(radians(lat))
        x, y = x + across * cos(radians(lon)), y + across * sin(radians(lon))
        z += weight * sin(radians(lat))
    return degrees(atan2(z, hypot(x, y))), degrees(atan2(y, x))


def rounded(location: Location) -> Location:
    """To a metre, and its radius to three digits."""
    lat, lon, radius_km = round(location.lat, 5), round(location.lon, 5), location.radius_km
    return replace(location, lat=lat, lon=lon, radius_km=float(f"{radius_km:.3g}"))

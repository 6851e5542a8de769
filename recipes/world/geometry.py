"""The middle and the radius of outlines and of groups of points."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from jorl._gazetteer.profile import Profile
from jorl._kernel.core import haversine_km

EARTH_KM = 6371
Point = tuple[float, float]  # latitude, longitude

# A part with this share of the land stands for the whole: the United States without Alaska.
_SHARE_OF_MAINLAND = 0.75
# An islet far out at sea does not widen a radius.
_SHARE_OF_ISLET = 0.05


def km_between(first: Profile, second: Profile) -> float:
    return haversine_km(first.lat, first.lon, second.lat, second.lon)


def on_sphere(lat: ArrayLike, lon: ArrayLike) -> NDArray[np.float64]:
    north, east = np.radians(lat), np.radians(lon)
    return np.stack((np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)), -1)


def positions(profiles: Sequence[Profile]) -> NDArray[np.float64]:
    return np.array([(x.lat, x.lon) for x in profiles]).reshape(-1, 2)


def radius_around(centre: Point, points: NDArray[np.float64]) -> float:
    """The distance within which nine in ten of the points lie."""
    cosines = on_sphere(*points.T) @ on_sphere(*centre)
    km = EARTH_KM * np.arccos(np.clip(cosines, -1, 1))
    return round(float(np.quantile(km, 0.9)), 1)


def middle_of_points(points: NDArray[np.float64]) -> Point:
    """The middle of their extent, which unlike their mean is not drawn to where they crowd."""
    lats, lons = points.T
    # Measured from one of them, as some groups cross the date line.
    east = (lons - lons[0] + 180) % 360 - 180
    lat, lon = np.quantile((lats, east), (0.03, 0.97), axis=1).mean(0)
    return round(float(lat), 4), round(float(lon + lons[0] + 180) % 360 - 180, 4)


def nearest_to_middle(points: NDArray[np.float64]) -> Point:
    """For a line, whose middle may lie off it."""
    lat, lon = points[np.argmax(on_sphere(*points.T) @ on_sphere(*middle_of_points(points)))]
    return round(float(lat), 4), round(float(lon), 4)


class Outline:
    """A shapefile's polygon. Holes are filled, so a state holds the city that it surrounds."""

    def __init__(self, shape: Any) -> None:
        points = np.array(shape.points)
        rings = [shapely.LinearRing(points[a:b]) for a, b in pairwise((*shape.parts, len(points)))]
        self._parts = shapely.polygons([x for x in rings if not x.is_ccw] or rings)
        self._middles = shapely.centroid(self._parts)
        self._sizes = shapely.area(self._parts) * np.cos(np.radians(shapely.get_y(self._middles)))
        self.polygon = shapely.MultiPolygon(list(self._parts))

    def holds(self, points: NDArray[np.float64]) -> NDArray[np.bool_]:
        return np.asarray(shapely.contains_xy(self.polygon, points[:, 1], points[:, 0]))

    def among(self, towns: Sequence[Profile], label: Point | None) -> Point | None:
        """`label`, unless it is off the part where most people live. Okinawa's is 400 km off."""
        if not towns or len(self._parts) == 1:
            return label
        parts = shapely.STRtree(self._parts)
        nearest = parts.nearest(shapely.points(positions(towns)[:, ::-1]))
        home = np.bincount(nearest, [town.popularity for town in towns]).argmax()
        if label and parts.nearest(shapely.Point(label[::-1])) == home:
            return label
        return self._middle_of(home)

    def _middle_of(self, part: np.intp) -> Point:
        land, middle = self._parts[part], self._middles[part]
        point = middle if land.contains(middle) else land.representative_point()
        return point.y, point.x

    def circle(self, label: Point | None = None) -> tuple[float, float, float]:
        """Latitude, longitude and radius. `label` serves for scattered or crooked land."""
        largest = self._sizes.argmax()
        main, middle = self._parts[largest], self._middles[largest]
        is_mainland = self._sizes[largest] >= _SHARE_OF_MAINLAND * self._sizes.sum()
        if label is None or (is_mainland and main.contains(middle)):
            label = self._middle_of(largest)
        is_large = self._sizes >= _SHARE_OF_ISLET * self._sizes[largest]
        hulls = shapely.convex_hull([main] if is_mainland else self._parts[is_large])
        border = shapely.get_coordinates(shapely.segmentize(hulls, hulls[0].length / 40))
        return round(label[0], 4), round(label[1], 4), max(1, radius_around(label, border[:, ::-1]))

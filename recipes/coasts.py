"""Points along the coasts, from the outlines and the gazetteer: `python -m recipes.coasts`."""

import json
from collections import defaultdict
from functools import reduce

import msgpack
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from jorl._gazetteer.columns import KM_A_DEGREE, Columns
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Kind
from jorl._places.locating.offsets.shores import COASTS, SHORE, UNITS_A_DEGREE
from recipes.outlines import OUTLINES

_SPACING_KM = 20
_BEARINGS = np.arange(0, 360, 15)
_STEPS_KM = np.array([4, 8, 12, 16, 22, 30, 40, 50, 65, 80, 100, 125, 150, 200, 250])
_LEAST_OPEN_KM = 16  # less is a fjord or a river's mouth
_FARTHEST_TOWN_KM = 600
_LEAST_SHARE_OF_LAND, _REMOTE_DEGREES = 0.05, 3
_Floats = NDArray[np.float64]


def countries() -> list[shapely.Geometry]:
    outlines = json.loads(OUTLINES.read_text())

    def polygon(steps: list[int]) -> shapely.Geometry:
        ring = np.cumsum(np.reshape(steps, (-1, 2)), axis=0)[:, ::-1] * outlines["unit"]
        return shapely.Polygon(ring).buffer(0) if len(ring) > 3 else shapely.Polygon()

    # A ring inside another is a hole.
    return [reduce(shapely.symmetric_difference, map(polygon, x)) for x in outlines["countries"]]


def land() -> shapely.Geometry:
    whole = shapely.union_all(countries())
    shapely.prepare(whole)
    return whole


def _along(shape: shapely.Geometry) -> _Floats:
    """Evenly spaced (lon, lat) on each ring."""
    found = [np.empty((0, 2))]
    for ring in map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(shape))):
        east, north = np.diff(ring, axis=0).T
        steps = np.hypot(east * np.cos(np.radians(ring[1:, 1])), north) * KM_A_DEGREE
        km = np.concatenate([[0], np.cumsum(steps)])
        stops = np.linspace(0, km[-1], max(4, round(km[-1] / _SPACING_KM)), endpoint=False)
        found.append(np.column_stack([np.interp(stops, km, axis) for axis in ring.T]))
    return np.concatenate(found)


def _seaward(points: _Floats, dry: shapely.Geometry) -> tuple[_Floats, _Floats]:
    """For each point, the bearing of the open water, and how far that reaches."""
    lon, lat = points.T[:, :, None, None]  # point, bearing, step
    angles, reach = np.radians(_BEARINGS)[:, None], _STEPS_KM / KM_A_DEGREE
    lons = (lon + reach * np.sin(angles) / np.cos(np.radians(lat)) + 180) % 360 - 180
    is_wet = ~shapely.intersects_xy(dry, lons, lat + reach * np.cos(angles))
    open_km = (np.logical_and.accumulate(is_wet, axis=2) * _STEPS_KM).max(axis=2)
    # The best ray is long, and so are those beside it.
    support = open_km @ np.maximum(np.cos(angles - angles.T), 0)
    best = (support * np.sqrt(open_km)).argmax(axis=1)
    return _BEARINGS[best], open_km[np.arange(len(points)), best]


def _are_remote(shape: shapely.Geometry, points: _Floats) -> NDArray[np.bool_]:
    parts = shapely.get_parts(shape)
    areas = shapely.area(parts)
    mainland = shapely.union_all(parts[areas > _LEAST_SHARE_OF_LAND * areas.max()])
    return np.asarray(shapely.distance(mainland, shapely.points(points)) > _REMOTE_DEGREES)


def _vectors(points: _Floats) -> _Floats:
    lon, lat = np.radians(points).T
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def main() -> None:
    gazetteer, dry = Gazetteer.world(), land()
    columns = Columns(gazetteer)
    rows = np.array(columns.rows_of_kind(Kind.CITY))
    towns = np.array([columns.point(row)[::-1] for row in rows])
    shores: dict[str, dict[str, bytes]] = defaultdict(lambda: defaultdict(bytes))
    for shape in countries():
        # A shore is its nearest town's, among those of the same outline.
        shapely.prepare(shape)
        own = np.flatnonzero(shapely.contains_xy(shape, *towns.T))
        own = own if len(own) else np.arange(len(towns))
        points = _along(shape)
        if not len(points):
            continue
        chords, nearest = KDTree(_vectors(towns[own])).query(_vectors(points))
        for (lon, lat), bearing, open_km, chord, row, is_remote in zip(
            points,
            *_seaward(points, dry),
            chords,
            rows[own[nearest]],
            _are_remote(shape, points),
            strict=True,
        ):
            if open_km >= _LEAST_OPEN_KM and np.degrees(chord) * KM_A_DEGREE < _FARTHEST_TOWN_KM:
                town = gazetteer.link(int(row))
                point = round(lat * UNITS_A_DEGREE), round(lon * UNITS_A_DEGREE)
                packed = SHORE.pack(*point, bearing // 3, open_km, is_remote)
                shores[town.country or ""][town.admin1 or ""] += packed
    COASTS.write_bytes(msgpack.packb(shores))


if __name__ == "__main__":
    main()

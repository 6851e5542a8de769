"""Distances and range searches over arrays of rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._core.post import Point
from jorl._gazetteer.gazetteer import UNITS_A_DEGREE

RADIANS = np.pi / (180 * UNITS_A_DEGREE)  # of a row's unit
UNITS_PER_KM = UNITS_A_DEGREE / 111.195  # along a meridian
_EARTH_DIAMETER_KM = 12742


def km_between(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.float64]:
    """The haversine distance of each pair of rows."""
    lat1, lat2 = first["lat"] * RADIANS, second["lat"] * RADIANS
    east = np.sin((first["lon"] * RADIANS - second["lon"] * RADIANS) / 2)
    h = np.sin((lat1 - lat2) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * east**2
    return np.asarray(_EARTH_DIAMETER_KM * np.arcsin(np.sqrt(np.minimum(1, h))))


def km_from(point: Point, rows: NDArray[Any]) -> NDArray[np.float64]:
    units = tuple(x * UNITS_A_DEGREE for x in point)
    return km_between(np.array([units], [("lat", "f8"), ("lon", "f8")]), rows)


def in_ranges(
    ordered: NDArray[Any], lows: NDArray[Any], highs: NDArray[Any]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A pair of indexes for each range and each value in it, bounds included, range by range."""
    starts = ordered.searchsorted(lows)
    counts = np.maximum(0, ordered.searchsorted(highs, "right") - starts)
    ranges = np.repeat(np.arange(len(lows)), counts)
    return ranges, np.arange(len(ranges)) + (starts - np.cumsum(counts) + counts)[ranges]

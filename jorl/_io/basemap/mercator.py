"""The map's projection, in which the world is a square from 0, 0 in the north-west to 1, 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

WORLD_PX = 256  # at zoom 0; each zoom doubles it
KM_A_PIXEL = 40075 / WORLD_PX  # at zoom 0, on the equator

_SCREEN_PX = 512  # three squares this wide cover a screen
_LAST_LATITUDE = 85


def project(lat: ArrayLike, lon: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    sine = np.sin(np.radians(np.clip(lat, -_LAST_LATITUDE, _LAST_LATITUDE)))
    return np.divide(lon, 360) + 0.5, 0.5 - np.arctanh(sine) / (2 * np.pi)


@dataclass(frozen=True)
class Box:
    """In degrees. Its longitudes may run past 180, as a view's do."""

    west: float
    south: float
    east: float
    north: float

    def holds(self, x: NDArray[Any], y: NDArray[Any], margin: Any = 0) -> NDArray[np.bool_]:
        (left, right), (top, bottom) = project([self.north, self.south], [self.west, self.east])
        across = (x - left + margin) % 1 <= right - left + 2 * margin
        return np.asarray(across & (top - margin <= y) & (y <= bottom + margin))


def squares(
    x: NDArray[Any], y: NDArray[Any], zoom: int, pixels: int, east: int = 0, south: int = 0
) -> NDArray[np.int64]:
    """A number for the square of a grid that each point is in, or for one of its neighbours."""
    count = max(1, (WORLD_PX << zoom) // pixels)
    row, column = (y * count).astype(np.int64) + south, (x * count).astype(np.int64) + east
    return np.asarray(row * count + column % count)


def nearest_ranks(
    x: NDArray[Any], y: NDArray[Any], points_x: NDArray[Any], points_y: NDArray[Any], zoom: int
) -> NDArray[np.float64]:
    """For each x and y, the index of the first point within about a screen of it, or infinity."""
    if not len(points_x):
        return np.full(len(x), np.inf)
    steps = [(east, south) for east in (-1, 0, 1) for south in (-1, 0, 1)]
    around = np.stack([squares(points_x, points_y, zoom, _SCREEN_PX, *x) for x in steps], axis=1)
    keys, first = np.unique(around, return_index=True)
    own = squares(x, y, zoom, _SCREEN_PX)
    at = np.minimum(keys.searchsorted(own), len(keys) - 1)
    return np.where(keys[at] == own, first[at] // len(steps), np.inf)

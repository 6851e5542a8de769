"""The lines of a gazetteer's own streets, for a close view."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import UNITS_A_DEGREE, Gazetteer
from jorl._gazetteer.stacking import rows_of
from jorl._gazetteer.streets.table import Streets
from jorl._io.basemap.mercator import KM_A_PIXEL, WORLD_PX, Box, nearest_ranks, project
from jorl._io.basemap.polyline import encode

FIRST_ZOOM = 11
UNIT = 2e-5  # of a degree

_CLOSE_ZOOM = 15
_LONG_KM = 1  # the radius of a street that counts as a main one


class StreetLines:
    def __init__(self, gazetteer: Gazetteer, streets: Streets) -> None:
        self._streets, numbers = streets, np.frombuffer(streets.rows, "<u4")
        rows = rows_of(gazetteer)[numbers]
        lats = rows["lat"] / UNITS_A_DEGREE
        self._x, self._y = project(lats, rows["lon"] / UNITS_A_DEGREE)
        radii = np.frombuffer(gazetteer.radii, "<f4")
        self._km = radii[numbers] if len(radii) else np.zeros(len(numbers))
        self._reach = self._km / (KM_A_PIXEL * WORLD_PX * np.cos(np.radians(lats)))

    def in_view(self, box: Box, budget: int) -> list[str]:
        """The longest first, in up to `budget` characters."""
        found = np.flatnonzero(box.holds(self._x, self._y, 2 * self._reach))
        return self._lines(found[np.argsort(-self._km[found])], budget)

    def around(self, x: NDArray[Any], y: NDArray[Any], budget: int) -> list[str]:
        """The main streets of the points' towns, and all streets close to the first points."""
        wide, close = (nearest_ranks(self._x, self._y, x, y, z) for z in (FIRST_ZOOM, _CLOSE_ZOOM))
        ranks = np.where(self._km >= _LONG_KM, wide, np.minimum(close, wide + len(x)))
        order = np.lexsort((-self._km, ranks))
        return self._lines(order[np.isfinite(ranks[order])], budget)

    def _lines(self, streets: NDArray[Any], budget: int) -> list[str]:
        lines: list[str] = []
        for street in streets.tolist():
            strokes = [encode(x, UNIT) for x in self._streets.line(street)]
            if (budget := budget - sum(len(x) + len('"",') for x in strokes)) < 0:
                break
            lines += strokes
        return lines

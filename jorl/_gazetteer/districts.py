"""Names the district or town at a point, which tells a chain's branches apart."""

from collections.abc import Sequence

import numpy as np

from jorl._core.post import Point
from jorl._gazetteer.gazetteer import UNITS_A_DEGREE, Gazetteer
from jorl._gazetteer.nearby import UNITS_PER_KM, km_from
from jorl._gazetteer.stacking import rows_of
from jorl._kernel.core import Kind

_REACH_KM = 15
_ITSELF_KM = 0.001


class Districts:
    def __init__(self, gazetteers: Sequence[Gazetteer]) -> None:
        self._sources = []
        for gazetteer in gazetteers:
            rows = rows_of(gazetteer)
            towns = np.flatnonzero(rows["kind"] == Kind.CITY)
            towns = towns[np.argsort(rows["lat"][towns])]
            self._sources.append((gazetteer, towns, rows[towns], rows["lat"][towns].astype(float)))

    def at(self, point: Point) -> str | None:
        """The nearest, other than one that is the point itself."""
        found = []
        band = point[0] * UNITS_A_DEGREE + np.array([-1, 1]) * _REACH_KM * UNITS_PER_KM
        for gazetteer, towns, rows, lats in self._sources:
            first, stop = lats.searchsorted(band)
            km = km_from(point, rows[first:stop])
            km[km < _ITSELF_KM] = np.inf
            if len(km) and km.min() < _REACH_KM:
                found.append(
                    (km.min(), gazetteer.stored_link(int(towns[first + km.argmin()])).name)
                )
        return min(found)[1] if found else None

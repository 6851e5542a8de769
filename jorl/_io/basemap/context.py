"""Gathers the base map's context for a view or around a report's places, within a budget."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from jorl._core.arrays import are_equal
from jorl._core.errors import PostError
from jorl._core.post import Point
from jorl._gazetteer.districts import Districts
from jorl._gazetteer.gazetteer import UNITS_A_DEGREE, Gazetteer, shared_world
from jorl._gazetteer.stacking import rows_of
from jorl._io.basemap import streets
from jorl._io.basemap.cells import Key, cell, key_at, keys_between
from jorl._io.basemap.mercator import Box, project
from jorl._io.basemap.names import Names

_FIRST_ZOOM_OF_CELLS = 7  # as in base_map.js
_POINTS = 5000
_POINTS_WITH_WIDE_SURROUNDINGS = 10
_NAMES_AROUND, _NAMES_IN_VIEW = 14_000, 1500
_STRAYS = 0.005  # the share of rows on each side that a first view may leave out
_WIDEST_REGION = 120  # degrees
_CELL_BYTES = 900_000
_STREET_BYTES_AROUND, _STREET_BYTES_IN_VIEW = 600_000, 200_000
_VIEW = "give box=WEST,SOUTH,EAST,NORTH and zoom, as numbers"


class BaseMap:
    """It draws on the built-in gazetteer, and on the one given. Threads may share it."""

    def __init__(self, gazetteer: Gazetteer | None = None) -> None:
        world = shared_world()
        is_own = gazetteer is not None and not are_equal(gazetteer.rows, world.rows)
        self._gazetteers = [world, gazetteer] if gazetteer and is_own else [world]

    def around(self, points: Iterable[Point]) -> dict[str, Any]:
        """For a page that cannot ask for more. The first points get their context first."""
        kept = list(islice(points, _POINTS))
        x, y = project(*np.reshape(kept, (-1, 2)).T)
        names = self._names.around(x, y, _NAMES_AROUND)
        lines = self._streets.around(x, y, _STREET_BYTES_AROUND) if self._streets else []
        return _context(names, _keys_around(kept), lines)

    def answer(self, query: Mapping[str, str]) -> dict[str, Any]:
        """The reply that base_map.js expects, for a view's `box` and `zoom`."""
        box, zoom = _view(query)
        keys, lines = [], []
        if zoom >= _FIRST_ZOOM_OF_CELLS:
            keys = keys_between(key_at(box.south, box.west), key_at(box.north, box.east))
        if zoom >= streets.FIRST_ZOOM and self._streets:
            lines = self._streets.in_view(box, _STREET_BYTES_IN_VIEW)
        return _context(self._names.in_view(box, zoom, _NAMES_IN_VIEW), keys, lines)

    def home(self) -> list[Point] | None:
        """Two corners that hold nearly all rows of a gazetteer, if it is of one region."""
        rows = rows_of(self._gazetteers[-1])
        # Not the areas that hold them, whose middles may be a continent away.
        rows = np.delete(rows, rows["parent"][rows["parent"] >= 0])
        if not len(rows):
            return None
        points = np.stack([rows["lat"], rows["lon"]], axis=1) / UNITS_A_DEGREE
        corners = np.quantile(points, (_STRAYS, 1 - _STRAYS), axis=0, method="nearest")
        (south, west), (north, east) = corners.tolist()
        return [(south, west), (north, east)] if east - west < _WIDEST_REGION else None

    def districts(self, points: Iterable[Point]) -> list[str | None]:
        return list(map(self._districts.at, points))

    @cached_property
    def _names(self) -> Names:
        return Names(self._gazetteers)

    @cached_property
    def _districts(self) -> Districts:
        return Districts(self._gazetteers)

    @cached_property
    def _streets(self) -> streets.StreetLines | None:
        own = self._gazetteers[-1]
        return None if own.streets is None else streets.StreetLines(own, own.streets)


def _context(names: list[list[Any]], keys: Iterable[Key], lines: list[str]) -> dict[str, Any]:
    cells, budget = [], _CELL_BYTES
    for found in map(cell, dict.fromkeys(keys)):
        if (budget := budget - len(json.dumps(found))) < 0:
            break
        cells.append(found)
    return {"names": names, "cells": cells, "streets": {"unit": streets.UNIT, "lines": lines}}


def _keys_around(points: list[Point]) -> Iterator[Key]:
    """A screen of cells around the first few points, then each point's own, then its neighbours."""
    first = points[:_POINTS_WITH_WIDE_SURROUNDINGS]
    for some, reach in ((first, 0.5), (first, 4), (points, 0.3), (points, 2)):
        for lat, lon in some:
            corners = key_at(lat - reach, lon - reach), key_at(lat + reach, lon + reach)
            yield from keys_between(*corners)


def _view(query: Mapping[str, str]) -> tuple[Box, float]:
    try:
        west, south, east, north, zoom = map(float, [*query["box"].split(","), query["zoom"]])
    except (KeyError, ValueError):
        raise PostError(_VIEW) from None
    if not (math.isfinite(zoom) and -1e6 < west <= east < 1e6 and -90 <= south <= north <= 90):
        raise PostError(_VIEW)
    return Box(west, south, east, north), zoom

"""Chooses the names that the map shows at each zoom, from the user's gazetteer and the world's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import UNITS_A_DEGREE, Gazetteer
from jorl._gazetteer.stacking import named_rows, rows_of
from jorl._io.basemap.mercator import KM_A_PIXEL, Box, nearest_ranks, project, squares
from jorl._kernel.core import Kind

LAST_ZOOM = 17

_SPACING_PX = 64  # one name competes for each square this wide
_WHOLE_WORLD_ZOOM = 4
_LONGEST_NAME = 40
_LONGEST_AREA_NAME = 26
# An area is named from the zoom at which its radius is this many pixels, and for a few more.
_AREAS = {"country": ("country", 14), "state": ("state", 60), "water": ("water", 60)}
_ZOOMS_OF_AN_AREA = 4
# For each other kind: its style, its first zoom, and what it adds to a row's prominence.
_POINTS = {
    "city": ("town", 10, 300),
    "neighbourhood": ("district", 11, 270),
    "airport": ("landmark", 11, 250),
    "station": ("landmark", 12, 150),
    "island": ("landmark", 12, 150),
    "terrain": ("landmark", 12, 150),
    "street": ("street", 14, 100),
    "poi": ("landmark", 12, 200),
}
# A user's list holds every shop, and Wikipedia's holds events: those wait for a close view.
_OWN_VENUE = ("landmark", 15, 0)
_STYLES = ("country", "state", "water", "town", "district", "landmark", "street")
_NAME = np.dtype(
    [
        *((x, "f8") for x in ("x", "y")),
        *((x, "i2") for x in ("source", "style", "zoom", "score")),
        ("row", "i4"),
    ]
)


class Names:
    """The first gazetteer is the built-in one. Making this takes a pass over each."""

    def __init__(self, gazetteers: Sequence[Gazetteer]) -> None:
        self._gazetteers = gazetteers
        points = np.concatenate([_points(x, at) for at, x in enumerate(gazetteers)])
        self._names = np.concatenate([_areas(gazetteers[0]), _thinned(points)])

    def in_view(self, box: Box, zoom: float, limit: int) -> list[list[Any]]:
        names = self._names[self._names["zoom"] <= zoom]
        names = names[box.holds(names["x"], names["y"])]
        return self._listed(names[np.argsort(names["zoom"], kind="stable")[:limit]])

    def around(self, x: NDArray[Any], y: NDArray[Any], limit: int) -> list[list[Any]]:
        """At each zoom, those within about a screen of the points, the first points first."""
        names, ranks = self._names, np.zeros(len(self._names))
        for zoom in range(_WHOLE_WORLD_ZOOM + 1, LAST_ZOOM + 1):
            at = np.flatnonzero(names["zoom"] == zoom)
            ranks[at] = nearest_ranks(names["x"][at], names["y"][at], x, y, zoom)
        order = np.lexsort((names["zoom"], ranks))[:limit]
        return self._listed(names[order[np.isfinite(ranks[order])]])

    def _listed(self, names: NDArray[Any]) -> list[list[Any]]:
        """The name, latitude, longitude, style, and first and last zoom of each, the best first."""
        listed = []
        for _, _, source, style, zoom, _, row in names[np.argsort(-names["score"])].tolist():
            place, is_area = self._gazetteers[source].stored_link(row), style < len(_AREAS)
            if len(place.name) <= (_LONGEST_AREA_NAME if is_area else _LONGEST_NAME):
                point = round(place.lat, 4), round(place.lon, 4)
                last = zoom + _ZOOMS_OF_AN_AREA if is_area else LAST_ZOOM + 1
                listed.append([place.name, *point, _STYLES[style], zoom, last])
        return listed


def _of_rows(gazetteer: Gazetteer, source: int) -> NDArray[Any]:
    rows = rows_of(gazetteer)
    names = np.zeros(len(rows), _NAME)
    names["x"], names["y"] = project(rows["lat"] / UNITS_A_DEGREE, rows["lon"] / UNITS_A_DEGREE)
    names["source"], names["row"], names["score"] = source, np.arange(len(rows)), rows["prominence"]
    return names


def _areas(world: Gazetteer) -> NDArray[Any]:
    rows, names, found = rows_of(world), _of_rows(world, 0), []
    radii = np.frombuffer(world.radii, "<f4")
    for kind, (style, pixels) in _AREAS.items():
        wanted = np.array([x[0] == kind for x in world.categories])[rows["category"]] & (radii > 0)
        areas = names[wanted]
        km_a_pixel = KM_A_PIXEL * np.cos(np.radians(rows["lat"][wanted] / UNITS_A_DEGREE))
        areas["zoom"] = np.clip(np.round(np.log2(pixels * km_a_pixel / radii[wanted])), 1, 13)
        areas["style"] = _STYLES.index(style)
        areas["score"] += 500 if kind == "country" else 200
        found.append(areas)
    return np.concatenate(found)


def _points(gazetteer: Gazetteer, source: int) -> NDArray[Any]:
    rules = _POINTS | ({"poi": _OWN_VENUE} if source else {})
    of_category = [rules.get(kind, ("town", 0, 0)) for kind, *_ in gazetteer.categories]
    table = np.array([(_STYLES.index(x), *rest) for x, *rest in of_category]).reshape(-1, 3)
    rows, names = rows_of(gazetteer), _of_rows(gazetteer, source)
    names["style"], names["zoom"], bonus = table[rows["category"]].T
    wanted = (names["zoom"] > 0) & (rows["kind"] != Kind.FIXTURE) & named_rows(gazetteer)
    if source:  # another list's prominence is on a scale of its own
        names["score"] //= 4
    else:  # a town twice as high by population comes a zoom sooner
        towns = names["style"] == _STYLES.index("town")
        names["zoom"][towns] = np.clip(12 - names["score"][towns] // 12, 3, 9)
    names["score"] += bonus
    return np.asarray(names[wanted])


def _thinned(names: NDArray[Any]) -> NDArray[Any]:
    """Each name's zoom becomes the first at which it is the best of its square."""
    names = names[np.lexsort((-names["score"], names["zoom"]))]
    first_zoom, winners = np.full(len(names), LAST_ZOOM + 1), np.arange(len(names))
    for zoom in range(LAST_ZOOM, 0, -1):
        winners = winners[names["zoom"][winners] <= zoom]
        keys = squares(names["x"][winners], names["y"][winners], zoom, _SPACING_PX)
        winners = winners[np.sort(np.unique(keys, return_index=True)[1])]
        first_zoom[winners] = zoom
    names["zoom"] = first_zoom
    return names[first_zoom <= LAST_ZOOM]

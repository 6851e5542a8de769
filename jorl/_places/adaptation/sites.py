"""The rows that a collection's names may mean, and the patches of the map that each lies in."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import MAX_DEPTH, UNITS_A_DEGREE, Gazetteer
from jorl._gazetteer.priors import DOUBLING
from jorl._gazetteer.stacking import entries_of, rows_of
from jorl._kernel.core import Form, Kind
from jorl._places.adaptation.survey import Survey

NO_PATCH = 0

_MOST_NAMES = 5000
_MOST_ROWS_OF_A_NAME = 60
_CELL_DEGREES = (0.75, 2.5)


@dataclass(frozen=True)
class Name:
    """A name's open mentions; or those that their wording ties to one row, as "Paris, Texas"."""

    key: int
    posts: set[int]  # their hashes
    is_settled: bool
    uses: NDArray[Any]


@dataclass(frozen=True)
class Sites:
    """A site is a row that a name may mean. The arrays have one value a site, grouped by name."""

    names: list[Name]
    name: NDArray[Any]
    row: NDArray[Any]
    priority: NDArray[Any]
    chosen: NDArray[Any]  # the share of the name's mentions that the model linked to it


def find_sites(gazetteer: Gazetteer, survey: Survey) -> Sites:
    names = sorted(_names(survey), key=lambda x: -len(x.posts))[:_MOST_NAMES]
    keys, entries = entries_of(gazetteer)
    sites = []
    for number, name in enumerate(names):
        key = np.uint64(name.key)
        found = entries[keys.searchsorted(key) : keys.searchsorted(key, "right")]
        linked = name.uses["row"].tolist()
        fitting = [
            (number, row, priority, linked.count(row) / len(linked))
            for at, (row, form, _, _, priority) in enumerate(found.tolist())
            if row in linked or not (name.is_settled or (at and form > Form.CORE))
        ]
        sites += fitting[:_MOST_ROWS_OF_A_NAME]
    table = np.array(sites, float).reshape(-1, 4).T
    return Sites(names, table[0].astype(int), table[1].astype(int), table[2], table[3])


def _names(survey: Survey) -> Iterator[Name]:
    uses = survey.uses
    counts = (uses["name"] != 0) & (uses["row"] >= np.where(uses["is_settled"], 0, -1))
    uses, post_of = uses[counts], survey.post_of[counts]
    groups: dict[tuple[int, int], list[int]] = {}
    settled_rows = np.where(uses["is_settled"], uses["row"], -1).tolist()
    for at, group in enumerate(zip(uses["name"].tolist(), settled_rows, strict=True)):
        groups.setdefault(group, []).append(at)
    for (key, row), members in sorted(groups.items()):
        yield Name(key, set(post_of[members].tolist()), row >= 0, uses[members])


def frequencies(priorities: NDArray[Any]) -> NDArray[Any]:
    """How often rows are named, by Zipf's law: twice as high a rank, twice as often."""
    return np.asarray(np.exp2(priorities / DOUBLING))


def patches(gazetteer: Gazetteer) -> list[list[NDArray[Any]]]:
    """For each scale from near to far, ways to cut the map: each gives every row's patch.

    Grids are shifted, so that no cell's edge parts two neighbours in all of them.
    """
    rows = rows_of(gazetteer)
    is_local = rows["kind"] > Kind.STATE
    scales = []
    for degrees in _CELL_DEGREES:
        half = round(degrees * UNITS_A_DEGREE / 2)
        north, east = (rows[x] // half + round(360 / degrees) + 1 for x in ("lat", "lon"))
        width = round(360 / degrees) + 2
        scales.append(
            [
                is_local * (((north + up) >> 1) * width + ((east + right) >> 1) + 1)
                for up, right in ((0, 0), (0, 1), (1, 0), (1, 1))
            ]
        )
    return scales + [[areas_of_kind(rows, kind) + 1] for kind in (Kind.STATE, Kind.COUNTRY)]


def areas_of_kind(rows: NDArray[Any], kind: Kind) -> NDArray[Any]:
    """Each row itself or the area around it that is of this kind, or -1."""
    step = np.append(np.where(rows["kind"] == kind, np.arange(len(rows)), rows["parent"]), -1)
    areas = np.arange(len(rows))
    for _ in range(MAX_DEPTH):
        areas = step[areas]
    return areas

"""One gazetteer from several, with each place once and each row in its areas."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.containment import Containment
from jorl._gazetteer.dictionary import pack_words, sort_dictionary, with_folding_of
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.matching import GLOBAL_IDS, same_places
from jorl._gazetteer.part import Part
from jorl._gazetteer.precedence import Precedence
from jorl._gazetteer.stacking import (
    countries_of,
    named_rows,
    rows_of,
    select,
    stack,
    with_ancestors,
    with_countries,
    with_values_of,
)
from jorl._gazetteer.streets.arrays import with_rows
from jorl._gazetteer.translations import with_plain_entries
from jorl._kernel.core import Kind


def merge_gazetteers(
    gazetteers: Sequence[Gazetteer],
    world: Gazetteer | None = None,
    tally: Counter[str] | None = None,
) -> Gazetteer:
    """Merge in order: a place that several have keeps the first one's id, and all its names.

    Rows get their areas from the towns of `world`. If that is not among `gazetteers`, the areas
    that are needed come along as rows that no name matches. `tally` counts what became
    of the rows.
    """
    # Steps are only ever added to the folding, so the longest is the newest.
    newest = max(gazetteers, key=lambda x: len(x.spec["folding"]))
    refolded = {x: with_folding_of(x, newest) for x in gazetteers}
    parts = [Part(refolded[x]) for x in gazetteers]
    world = None if world is None else refolded.get(world, world)
    base = _base(parts, world)
    areas = np.full(sum(map(len, gazetteers)), -1)
    if world is not None:
        parts, base, areas = _located(parts, base, world)
    stacked = stack([part.gazetteer for part in parts])
    first = same_places(parts, stacked, base)
    precedence = Precedence(parts, with_plain_entries(stacked), first, base)
    rows = _merged_rows(parts, stacked, first, base, areas)
    rows["prominence"] = precedence.prominence()
    keys, entries = sort_dictionary(*precedence.dictionary())
    is_first = first == np.arange(len(first))
    word_keys, word_prominence = _correctable_words(parts, base)
    merged = replace(
        with_values_of(stacked, first[~is_first], np.flatnonzero(~is_first)),
        rows=rows.tobytes(),
        keys=keys,
        entries=entries,
        spec=newest.spec,
        streets=with_rows(stacked.streets, first),
        word_keys=word_keys,
        word_prominence=word_prominence,
        extent_km=min(part.gazetteer.extent_km for part in _leading(parts, base)),
    )
    if tally is not None:
        was_named = np.concatenate([part.is_named & (not part.is_hidden) for part in parts])
        tally["joined with the same place of an earlier source"] += int(
            (was_named & ~is_first).sum()
        )
        tally["with no name, as no place (a ship), no one place (a Main Street) or a namesake"] += (
            int((was_named & is_first & ~named_rows(merged)).sum())
        )
    return select(_with_shared_countries(merged, first), is_first)


def warn_of_shared_ids(parts: Sequence[Gazetteer]) -> None:
    names: dict[str, str] = {}
    for part in parts if len(parts) > 1 else ():
        for id_, name in part.ids_and_names():
            if (other := names.setdefault(id_, name)) != name and not id_.startswith(GLOBAL_IDS):
                warnings.warn(
                    f"The gazetteers share ids: {id_!r} is both {other!r} and {name!r}. Give each "
                    "row its own, or give lists with none to one `jorl gazetteer build`.",
                    stacklevel=2,
                )
                return


def _base(parts: Sequence[Part], world: Gazetteer | None) -> Part | None:
    """The part whose scale the others are put on: `world`, or one that was built with it."""
    return next((part for part in parts if part.gazetteer is world), None) or max(
        (part for part in parts if part.is_catalogue),
        key=lambda part: int((part.placed_countries & part.is_named).sum()),
        default=None,
    )


def _leading(parts: Sequence[Part], base: Part | None) -> list[Part]:
    """All but the catalogues behind the base, which must not change how its rows are found."""
    return [x for x in parts if x is base or not (x.is_hidden or x.is_catalogue)]


def _located(
    parts: list[Part], base: Part | None, world: Gazetteer
) -> tuple[list[Part], Part | None, NDArray[Any]]:
    """The parts with their rows' countries, and each row's area as a row of the stacked parts."""
    containment, located, found = Containment(world), [], []
    for part in parts:
        areas, rows = np.full(len(part.gazetteer), -1), rows_of(part.gazetteer)
        if part.gazetteer is not world and not part.placed_countries.any():
            roots = np.flatnonzero(rows["parent"] < 0)
            own = countries_of(part.gazetteer, roots)
            areas[roots] = containment.areas_of(rows[roots], own)
            codes = zip(roots.tolist(), own, containment.country_codes(areas[roots]), strict=True)
            missing = {row: code for row, given, code in codes if code and not given}
            located.append(Part(with_countries(part.gazetteer, missing)))
            base = located[-1] if part is base else base
        else:
            located.append(part)
        found.append(areas)
    areas, number = np.concatenate(found), np.arange(len(world))
    lender = next((part for part in located if part.gazetteer is world), None)
    if lender is None:
        used = np.bincount(areas[areas >= 0], minlength=len(world)) > 0
        used = with_ancestors(rows_of(world), used)
        located.append(lender := Part(select(world, used), is_hidden=True))
        number = np.cumsum(used) - 1
        areas = np.append(areas, np.full(len(lender.gazetteer), -1))
    start = sum(len(part.gazetteer) for part in located[: located.index(lender)])
    return located, base, np.where(areas >= 0, start + number[areas], -1)


def _merged_rows(
    parts: Sequence[Part],
    stacked: Gazetteer,
    first: NDArray[Any],
    base: Part | None,
    areas: NDArray[Any],
) -> NDArray[Any]:
    """Each first row, with the kind and the parent that the others know better."""
    rows = rows_of(stacked).copy()
    later = np.flatnonzero(first != np.arange(len(first)))
    in_base = np.repeat([x is base for x in parts], [len(x.gazetteer) for x in parts])
    is_untyped = np.array([x == ["poi"] for x in stacked.categories])[rows["category"]]
    retyped = later[
        (in_base[later] & (rows["kind"][later] != rows["kind"][first[later]]))
        | (is_untyped[first[later]] & ~in_base[first[later]] & ~is_untyped[later])
    ]
    retyped = retyped[np.argsort(in_base[retyped], kind="stable")]  # the base's is written last
    for field in ("kind", "category"):
        rows[field][first[retyped]] = rows[field][retyped]
    # The base's parent, else the first that a source gives, else one from coordinates.
    given = rows["parent"] >= 0
    parents = np.where(given, rows["parent"], areas)
    order = np.argsort(np.select([in_base, given, areas >= 0], [0, 1, 2], 3), kind="stable")[::-1]
    rows["parent"][first[order]] = np.append(first, -1)[parents[order]]
    _break_cycles(rows["parent"])
    return rows


def _break_cycles(parents: NDArray[Any]) -> None:
    """Sources may disagree on which of two areas holds the other."""
    rows = holders = np.arange(len(parents))
    for _ in Kind:  # no hierarchy is deeper
        holders = parents[holders]
        parents[rows[holders == rows]] = -1
        rows, holders = rows[holders >= 0], holders[holders >= 0]


def _with_shared_countries(merged: Gazetteer, first: NDArray[Any]) -> Gazetteer:
    """A row with no country takes that of another row for the same place."""
    later = np.flatnonzero(first != np.arange(len(first)))
    later = later[[not country for country in countries_of(merged, first[later])]]
    found = zip(first[later].tolist(), countries_of(merged, later), strict=True)
    return with_countries(merged, dict(sorted((row, x) for row, x in found if x)))


def _correctable_words(parts: Sequence[Part], base: Part | None) -> tuple[bytes, bytes]:
    leading = [part.gazetteer for part in _leading(parts, base)]
    return pack_words(
        {
            key: prominence
            for x in reversed(leading)
            for key, prominence in zip(
                memoryview(x.word_keys).cast("Q"), x.word_prominence, strict=True
            )
        }
    )

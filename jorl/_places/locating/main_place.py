"""The place that a post is about, by its names alone."""

import json
from collections.abc import Callable, Mapping
from math import ceil
from pathlib import Path
from typing import Any

from jorl._core.results import Link, Location
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Extents, Fact, Records, Relevance, WordRole

WEIGHTS = Path(__file__).parents[2] / "_data" / "relevance.json"

Choice = tuple[int, int, int, float]  # as `MainPlaces.of` gives it

_LOCATIONS: "Records[Location]" = Records(Location)


def extents_of(gazetteer: Gazetteer) -> Extents:
    link_of = gazetteer.link
    return Extents(gazetteer.places, lambda row: link_of(row).radius_km)


def relevance_of(extents: Extents, weights: Mapping[str, Any] | None = None) -> Relevance:
    """With the shipped weights, unless others are given."""
    weights = weights or json.loads(WEIGHTS.read_bytes())
    return Relevance(
        extents,
        [weights["facts"][fact.name] for fact in Fact],
        weights["rivalry"],
        weights["words"].items(),
        [(words, WordRole[role]) for role, words in weights["roles"].items()],
    )


def location_of(link_of: Callable[[int], Link], choice: Choice) -> Location:
    row, start, end, reach = choice
    link = link_of(row)
    radius_km = max(link.radius_km or 0.0, ceil(reach * 10) / 10) if reach else link.radius_km
    return _LOCATIONS(link.lat, link.lon, radius_km, start, end, "place", link)

"""The place that a post is about, by its names alone."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jorl._core.results import Location
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Extents, Fact, Records, Relevance, WordRole

WEIGHTS = Path(__file__).parents[2] / "_data" / "relevance.json"

LOCATIONS: "Records[Location]" = Records(Location)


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

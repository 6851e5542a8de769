"""Estimates where an author is from their other posts."""

from collections.abc import Iterable

from jorl._core.post import MAX_PIECE_LENGTH, Point
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import haversine_km
from jorl._places.finders import Finder

# A chain or a namesake that only popularity settled says nothing of where its author is.
_CLEAR_LINK_MARGIN = 30
_CLEAR_KM = 2
_WIDE_KINDS = ("continent", "region", "country")
_MOST_ANCHORS = 20


def anchors(finder: Finder, gazetteer: Gazetteer, texts: Iterable[str]) -> list[Point]:
    """The coordinates of the places that the texts name unambiguously.

    Only the start of a long text is read, as each of its author's posts reads it again.
    """
    points: dict[Point, None] = {}
    for text in texts:
        for _, _, row, _, rivals in finder.decode(text[:MAX_PIECE_LENGTH], ()):
            if row < 0 or (place := gazetteer.link(row)).kind in _WIDE_KINDS:
                continue
            others = [(score, gazetteer.link(other)) for score, other in rivals if other >= 0]
            if not any(
                (score > -_CLEAR_LINK_MARGIN or (other.name == place.name and place.kind == "poi"))
                and haversine_km(place.lat, place.lon, other.lat, other.lon) > _CLEAR_KM
                for score, other in others
            ):
                points[place.lat, place.lon] = None
    return list(points)[:_MOST_ANCHORS]

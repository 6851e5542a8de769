"""Tells which records of a table or of GeoJSON are pieces of streets or rivers."""

from collections.abc import Iterator, Mapping
from typing import Any

from jorl._gazetteer.categories import is_other_line
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.fields import rows_from
from jorl._gazetteer.sources.rows import Doubt, Piece, Reading
from jorl._gazetteer.sources.shapes import lines_of
from jorl._gazetteer.streets.ways import (
    OTHER_LINE_TAGS,
    Role,
    Way,
    matters_unnamed,
    role_of,
    way_of,
)
from jorl._languages.words import name_words

_RIVER_WORDS = frozenset(("river", "creek", "bayou", "brook", "canal", "stream"))
_OTHER_LINE_WORDS = frozenset(("pipeline", "railway", "railroad", "fault"))


def readings_from(
    where: str, fields: Mapping[str, Any], default_id: str, tags: Mapping[str, Any]
) -> Iterator[Reading]:
    """As `rows_from`. `tags` may hold OpenStreetMap's, as its exports do."""
    (_, row), *doubts = rows = list(rows_from(where, fields, default_id))
    lines = lines_of(fields.get("geometry") or fields.get("position"))
    ways = [way_of(line, tags, is_noded=False) for line in lines]
    if not ways:
        yield from rows
    elif not isinstance(row, Profile):
        yield from rows
        if not fields.get("name") and matters_unnamed(tags):
            yield where, Piece(default_id, ways)
    elif _is_river(row, tags):
        yield from rows
        yield where, Piece(row.id, _as_river(ways), row)
    elif _is_street(row, tags):
        row.kind = "street"
        has_radius = bool(fields.get("radius_km") or fields.get("radius_m"))
        told = [doubt for _, doubt in doubts if isinstance(doubt, Doubt)]
        yield where, Piece(row.id, ways, row, told, has_radius)
    else:
        yield from rows


def _is_street(row: Profile, tags: Mapping[str, Any]) -> bool:
    """Lists of streets have categories of all sorts ("Local", "AV"), so one must say otherwise."""
    if row.kind != "poi" or tags.get("highway"):
        return row.kind in ("street", "poi")
    # A list of roads may give each one's number as its `route`.
    values = (str(tags.get(key) or "no") for key in OTHER_LINE_TAGS)
    if is_other_line(row) or any(x != "no" and x.islower() and x.isidentifier() for x in values):
        return False
    return _OTHER_LINE_WORDS.isdisjoint(name_words(row.name)[-1:])


def _is_river(row: Profile, tags: Mapping[str, Any]) -> bool:
    if row.kind == "water" or role_of(tags) == Role.RIVER:
        return True
    is_untyped = not (row.categories or tags.get("highway"))
    return is_untyped and not _RIVER_WORDS.isdisjoint(name_words(row.name)[-1:])


def _as_river(ways: list[Way]) -> list[Way]:
    for way in ways:
        way.role = Role.RIVER
    return ways

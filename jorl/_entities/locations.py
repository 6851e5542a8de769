"""Joins the articles of a knowledge base to the rows of a gazetteer, in both directions.

It works from titles and keyphrases while linking, so a base needs no gazetteer to be built.
"""

from collections.abc import Iterator
from functools import lru_cache

from jorl._core.post import Point
from jorl._core.results import Link
from jorl._entities.base import KnowledgeBase, word_id
from jorl._entities.entity_types import LOCATION, split_title
from jorl._entities.text import TOKEN, is_content
from jorl._gazetteer.lookup import Lookup, Match
from jorl._kernel.core import Form, Kind, haversine_km

_CACHED = 30_000
_MOST_ROWS = 40
_OPENING_PHRASES = 6  # an article's title, and about its first sentence
_SAME_PLACE_KM = 30
# The words by which an article says what kind of place it is.
_KIND_WORDS = {
    "country": ("country", "republic"),
    "state": ("state", "province", "region", "prefecture", "governorate", "canton"),
    "county": ("county", "district"),
    "city": ("city", "town", "village", "capital", "municipality"),
    "island": ("island",),
    "water": ("river", "lake", "sea"),
}
# Scores are on the scale of prominence, where 12 is twice as high a rank by popularity.
_FOR_ITS_COUNTRY, _FOR_ITS_STATE, _FOR_ITS_COUNTY = 30, 40, 40
_FOR_ITS_KIND, _FOR_ITS_QUALIFIER, _FOR_THE_EXACT_NAME = 25, 60, 15
_LEAST_SCORE, _LEAST_SCORE_WITH_NO_TYPE = 35, 75
_LEAST_LEAD = 12
_WELL_KNOWN = 100
_AGAINST_A_TOWN_IN_NO_NAMED_AREA = 20


class Locations:
    def __init__(self, base: KnowledgeBase, lookup: Lookup) -> None:
        self._base, self._lookup = base, lookup
        self.row = lru_cache(_CACHED)(self._row)
        self.point = lru_cache(_CACHED)(self._point)
        self.type_of = lru_cache(_CACHED)(self._type_of)
        self.articles = lru_cache(_CACHED)(self._articles)
        self._states = lru_cache(_CACHED)(self._read_states)
        self._word_ids = lru_cache(_CACHED)(self._read_word_ids)

    def _point(self, entity: int) -> Point | None:
        """The gazetteer's point comes first, so that a place has the same one in `jorl link`."""
        row, added = self.row(entity), self._base.added_entity(entity)
        if row is None or (added and added.lat is not None):
            return self._base.geotag(entity)
        return row.lat, row.lon

    def _type_of(self, entity: int) -> str | None:
        return self._base.type_of(entity) or (LOCATION if self.point(entity) else None)

    def names(self, entity: int, place: str | None) -> bool:
        """Whether an article's keyphrases hold each word of a place's name."""
        ids = self._word_ids(place) if place else None
        return bool(ids and ids <= self._base.keyphrases(entity).words)

    def _articles(self, row: Link) -> tuple[int, ...]:
        """The articles on a row. A base may have several, where it lacks a redirect."""
        names = (f"{row.name} {area or ''}" for area in ("", row.admin1, row.country_name))
        found = (x.entity for name in map(self._base.named, names) if name for x in name.senses)
        return tuple(x for x in dict.fromkeys(found) if is_same_place(self.row(x), row))

    def _row(self, entity: int) -> Link | None:
        """The row that an article is on, or None if there is none or several might be."""
        type_ = self._base.type_of(entity)
        if type_ not in (None, LOCATION) or entity >= len(self._base):
            return None
        scored = sorted(self._scored_rows(entity), key=lambda x: -x[0])
        if not scored:
            return None
        (score, best), least = scored[0], _LEAST_SCORE if type_ else _LEAST_SCORE_WITH_NO_TYPE
        if self._base.geotag(entity):
            return best
        rival = next((x for x, other in scored if _are_apart(best, other)), 0)
        return best if score >= least and score - rival >= _LEAST_LEAD else None

    def _scored_rows(self, entity: int) -> Iterator[tuple[int, Link]]:
        title, geotag = self._base.article(entity).id, self._base.geotag(entity)
        name, qualifier = split_title(title)
        # A qualifier names an area, "Victoria (Australia)", or a kind, "Georgia (country)".
        in_area = self._matches(f"{name}, {qualifier}") if qualifier else []
        matches = in_area or self._matches(name)
        if not matches:
            return
        said = {*qualifier.lower().split()}
        opening = {
            x for y in self._base.keyphrases(entity).phrases[:_OPENING_PHRASES] for x in y.words
        }
        for match in matches:
            row = self._lookup.gazetteer.stored_link(match.row)
            kind_words = _KIND_WORDS.get(row.kind, ())
            is_its_kind = not said.isdisjoint(kind_words)
            if qualifier and not (in_area or is_its_kind):
                continue
            if geotag and haversine_km(*geotag, row.lat, row.lon) > _reach_km(row):
                continue
            areas = (
                (row.country_name, _FOR_ITS_COUNTRY),
                (row.admin1, _FOR_ITS_STATE),
                (row.admin2, _FOR_ITS_COUNTY),
            )
            # An area named after the place, as a state is after its capital, is no evidence.
            own = self._word_ids(name.partition(",")[0])
            by_areas = sum(
                bonus
                for area, bonus in areas
                if area and own.isdisjoint(self._word_ids(area)) and self.names(entity, area)
            )
            score = match.score + (
                by_areas or -_AGAINST_A_TOWN_IN_NO_NAMED_AREA * (row.kind == "city")
            )
            score += _FOR_ITS_QUALIFIER * bool(qualifier or "," in name)
            score += _FOR_ITS_KIND * any(word_id(x) in opening for x in kind_words)
            yield score + _FOR_THE_EXACT_NAME * (match.form == Form.NAME), row

    def _matches(self, title: str) -> list[Match]:
        """The rows called "X" or "X, Area". The look-up would also read "X Y" as X in Y."""
        places = self._lookup.gazetteer.places
        name, _, area = title.partition(", ")
        if area[:1].islower():  # a qualifier such as "(river)", and slow to rule out as an area
            return []
        named = {row for row, form in places.rows_named(name) if form != Form.CODE}
        if not named:
            return []
        # It would also take a nearby town for the area, and Pennsylvania has a California.
        if states := area and self._states(area):
            ancestors = self._lookup.gazetteer.ancestors
            found = [x for x in self._lookup.matches(name) if states & {x.row, *ancestors(x.row)}]
            found = [x for x in found if x.form == Form.NAME] or found
        else:
            found = self._lookup.matches(title)
        return [x for x in found if x.row in named][:_MOST_ROWS]

    def _read_states(self, name: str) -> frozenset[int]:
        """The well-known states and countries of that name."""
        found = self._lookup.matches(name, (Kind.COUNTRY, Kind.STATE))
        return frozenset(x.row for x in found if x.form == Form.NAME and x.score >= _WELL_KNOWN)

    def _read_word_ids(self, name: str) -> frozenset[int]:
        keys = map(self._base.word_key, TOKEN.findall(name))
        return frozenset(word_id(key) for key in keys if is_content(key))


def is_same_place(first: Link | None, second: Link) -> bool:
    """Whether they are one row, or such as a town and the county that bears its name."""
    if first is None:
        return False
    return first.id == second.id or (
        first.name == second.name and _km(first, second) <= _SAME_PLACE_KM
    )


def _are_apart(first: Link, second: Link) -> bool:
    """A town and the province that is named after it are not."""
    return _km(first, second) > max(_reach_km(first), _reach_km(second))


def _reach_km(row: Link) -> float:
    return max(_SAME_PLACE_KM, row.radius_km or 0)


def _km(first: Link, second: Link) -> float:
    return haversine_km(first.lat, first.lon, second.lat, second.lon)

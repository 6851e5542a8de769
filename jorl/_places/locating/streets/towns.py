"""The towns and areas around a phrase. They choose among namesakes, or show that none is meant."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._gazetteer.gazetteer import Gazetteer, shared_world
from jorl._gazetteer.streets import words
from jorl._gazetteer.streets.words import is_among
from jorl._kernel.core import Form
from jorl._languages.words import is_function_word
from jorl._places.locating.scene import Scene
from jorl._places.locating.streets.post import Terms

_LEVELS = {"country": 0, "state": 1, "county": 2, "city": 3, "neighbourhood": 3}
_TOWN = 3
_TERMS_AROUND = 40
_CLOSE_TERMS = 4
_LONGEST_NAME = 3
_CACHED_NAMES = 4096
_OUTSKIRTS_KM = 3  # beyond twice its radius, a spot is still "in" a town
_SURROUNDINGS_KM = 30  # and a post may still mention the town
# The prominence from which a far place counts, by how surely the post names it.
_NAMED, _TOWN_SIZED, _KNOWN, _WELL_KNOWN, _FAMOUS = 10, 40, 60, 80, 100
_CODE_LETTERS, _LONGEST_TAG = 3, 30
_LEAST_CONFIDENCE = 0.5


class Sense(NamedTuple):
    point: Point
    radius_km: float
    level: int
    prominence: int


class Town(NamedTuple):
    senses: Sequence[Sense]
    holds_it: bool  # the post says that the spot is in it
    least_prominence: int = 0  # for the words to count against a spot, as they may be no name

    def km_outside(self, point: Point) -> float:
        """Of the smallest of the places of this name that fit the point; 0 inside one."""
        level = self.level_at(point)
        senses = (x for x in self.senses if x.level == level)
        return min(max(0, distance_km(x.point, point) - x.radius_km) for x in senses)

    def level_at(self, point: Point) -> int:
        """That of the smallest sense that fits the point, or -1."""
        return max((x.level for x in self.senses if self._fits(x, point)), default=-1)

    def _fits(self, sense: Sense, point: Point) -> bool:
        is_town = sense.level == _TOWN  # whose radius is a guess, where an area's covers it
        reach = 2 * sense.radius_km + _OUTSKIRTS_KM if is_town else 1.2 * sense.radius_km
        return distance_km(sense.point, point) <= reach + _SURROUNDINGS_KM * (not self.holds_it)


def rule_out(towns: Sequence[Town], point: Point) -> bool:
    """Whether the post names a far place, and none as exact that fits."""
    levels = [(town, town.level_at(point)) for town in towns]
    for far in (town for town, level in levels if level < 0):
        usual = max(far.senses, key=lambda sense: sense.prominence)
        least = max(far.least_prominence, _NAMED if far.holds_it else _KNOWN)
        if usual.prominence >= least and not any(
            level >= usual.level and town.holds_it >= far.holds_it for town, level in levels
        ):
            return True
    return False


class Towns:
    """The built-in gazetteer is asked too, as a city's own knows no other city."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._senses = lru_cache(_CACHED_NAMES)(self._read_senses)

    def around(self, scene: Scene, terms: Terms, first: int, stop: int) -> list[Town]:
        """Those of the terms before `first`, and from `stop` on."""
        low, high = max(0, first - _TERMS_AROUND), min(len(terms), stop + _TERMS_AROUND)
        found = dict(self._mentioned(scene, terms, range(low, first)))
        found |= self._mentioned(scene, terms, range(stop, high))
        # The model may have missed a town, or taken it for part of a street's name.
        for span in (range(low, first), range(stop, high)):
            for at in span:
                if town := self._unmentioned(
                    terms, at, span.stop, at - (stop if at >= stop else first)
                ):
                    known = found.get(terms[at].start)
                    found[terms[at].start] = town if town.holds_it or not known else known
        return list(found.values())

    def is_close(self, name: str, point: Point) -> bool:
        """Whether a town of this name lies about the point."""
        return Town(self._senses(name), False).level_at(point) == _TOWN

    def _mentioned(self, scene: Scene, terms: Terms, span: range) -> Iterator[tuple[int, Town]]:
        if not span:
            return
        start, end = terms[span[0]].start, terms[span[-1]].end
        directions = {terms[at + 1].start for at in span if terms.has(at, words.FROM | words.TO)}
        at = bisect_left(scene.names, start, key=lambda name: name.start)
        for name in scene.names[at : at + len(span)]:
            if name.end > end or name.start in directions:  # "crews from Edmonton"
                continue
            own = list(_senses_of(self._gazetteer, [name.row] if name.row >= 0 else []))
            if own or (name.row < 0 and name.confidence >= _LEAST_CONFIDENCE):
                senses = [*own, *self._senses(scene.text[name.start : name.end])]
                yield from [(name.start, Town(senses, False))] if senses else ()

    def _unmentioned(self, terms: Terms, at: int, limit: int, past_phrase: int) -> Town | None:
        if terms.has(at, words.MARK | words.NUMERAL) or terms.is_in(at, "months"):
            return None
        if terms.is_hashtag(at):
            return self._of_hashtag(terms.written(at))
        is_after_in = terms.is_in(at - 1, "in") and terms.written(at - 1) != "a"
        is_next = past_phrase == 0 or (past_phrase == 1 and terms.written(at - 1) in (",", "("))
        is_capitalised = terms.has(at, words.CAPITALISED)
        if not (is_after_in or is_next or is_capitalised) or terms.has(
            at - 1, words.FROM | words.TO
        ):
            return None
        for stop in range(min(limit, at + _LONGEST_NAME), at, -1):
            name = terms.text[terms[at].start : terms[stop - 1].end]
            is_word = stop == at + 1 and (terms.is_listed(at) or is_function_word(name.lower()))
            if is_word or terms.has(stop - 1, words.MARK) or terms.has(stop, words.TYPE_AFTER):
                continue
            if senses := self._senses(name):
                is_apart = terms.is_edge(stop) and (
                    is_next or terms.is_edge(at) or terms.is_edge(at - 1)
                )
                if is_capitalised and (is_after_in or is_apart):
                    # Far from the phrase, it may be a district that only the post's readers know.
                    is_close = -_CLOSE_TERMS <= past_phrase <= _CLOSE_TERMS
                    return Town(senses, is_after_in or is_next, 0 if is_close else _TOWN_SIZED)
                if not is_after_in and terms.is_proper(stop) and not terms.is_edge(stop):
                    return None  # "Paris Hilton"
                least = _WELL_KNOWN if is_after_in or is_next else _FAMOUS
                return Town(senses, is_after_in or is_next, least)
        return None

    def _of_hashtag(self, tag: str) -> Town | None:
        """A town may be named by its code, and run on into what happened: "#yycflood"."""
        if senses := self._senses(tag):
            return Town(senses, False)
        cuts = range(_CODE_LETTERS, min(len(tag), _LONGEST_TAG))
        name = next((tag[:x] for x in cuts if is_among(tag[x:], "events")), tag)
        senses = self._senses(name.upper() if len(name) == _CODE_LETTERS else name)
        return Town(senses, False, _FAMOUS) if senses else None

    def _read_senses(self, name: str) -> list[Sense]:
        if len(name) < _CODE_LETTERS and name.isascii() and not name.isupper():
            return []
        own = _senses_named(self._gazetteer, name)
        known = [x._replace(prominence=max(x.prominence, _NAMED)) for x in own]
        return [*known, *_senses_named(shared_world(), name)]


def _senses_named(gazetteer: Gazetteer, name: str) -> Iterator[Sense]:
    loosest = Form.CODE if name.isupper() else Form.ALIAS
    rows = [row for row, form in gazetteer.places.rows_named(name) if form <= loosest]
    return _senses_of(gazetteer, rows)


def _senses_of(gazetteer: Gazetteer, rows: Sequence[int]) -> Iterator[Sense]:
    for row in rows:
        if (link := gazetteer.link(row)).kind in _LEVELS:
            # A municipality's outline may take in mountains and exclaves far from its town.
            level = _LEVELS["county" if "municipality" in link.categories else link.kind]
            point = link.lat, link.lon
            yield Sense(point, link.radius_km or 0, level, gazetteer.prominence(row))

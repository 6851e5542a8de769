"""Ranks the rows that a person may mean by what they have typed so far."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from jorl._core.errors import PostError
from jorl._core.post import Point, checked_point
from jorl._core.results import Link
from jorl._gazetteer.districts import Districts
from jorl._gazetteer.gazetteer import shared_world
from jorl._gazetteer.lookup import Lookup
from jorl._gazetteer.nearby import km_from
from jorl._gazetteer.stacking import rows_of
from jorl._gazetteer.word_search import WordSearch
from jorl._kernel.core import Form
from jorl._places.linker import Linker
from jorl._places.model import Model

LIMIT = 10
MAX_LIMIT = 50

_LONGEST_QUERY = 200
# Scores are on the scale of prominence, where 12 is twice as high a rank by popularity.
_ID = 1000
_WHOLE_NAME = 72
_GEOCODED = 24
_FULL_FIT = 48
_SHORTEST_GEOCODED = 4  # fewer letters are a name's beginning, not a typo
# What nearness adds at each scale, in km: the street, the town, the region.
_NEARNESS = ((12, 2), (24, 30), (36, 300))


class PlaceSearch:
    """Threads may share one. Its first search reads every name, unless `prepare` has."""

    def __init__(self, model: Model) -> None:
        self._gazetteer, self._linker = model.gazetteer, Linker(model)
        self._lookup, self._rows = Lookup(model.gazetteer), rows_of(model.gazetteer)
        self._words: WordSearch | None = None
        self._lock = threading.Lock()

    def prepare(self) -> WordSearch:
        with self._lock:
            self._words = self._words or WordSearch(self._gazetteer)
            return self._words

    def search(self, text: str, near: Point | None = None, limit: int = LIMIT) -> list[Link]:
        """For a name, its beginning, a name and its area ("paris tx"), a typo or a row's id."""
        text = " ".join(text.encode(errors="replace").decode().split())
        if len(text) > _LONGEST_QUERY or not any(map(str.isalnum, text)):
            return []
        rows, fit = self.prepare().find(text)
        scores = self._rows["prominence"][rows] + _FULL_FIT * fit + self._nearness(rows, near)
        top = np.argsort(-scores, kind="stable")[:limit]
        best = dict(zip(rows[top].tolist(), scores[top].tolist(), strict=True))
        named = list(self._named(text))
        if not (named or best):
            named = list(self._geocoded(text, near))
        bonuses = self._nearness([row for row, _ in named], near)
        for (row, score), bonus in zip(named, bonuses, strict=True):
            best[row] = max(best.get(row, -np.inf), score + bonus)
        return [self._gazetteer.link(x) for x in sorted(best, key=lambda x: -best[x])[:limit]]

    def answer(self, query: Mapping[str, Any]) -> dict[str, Any]:
        """The reply that place_search.js expects, for `q` and, if given, `near` and `limit`."""
        text, limit = query.get("q", ""), str(query.get("limit", LIMIT))
        if not isinstance(text, str):
            raise PostError('"q" must be a string')
        if not (limit.isdecimal() and 0 < int(limit) <= MAX_LIMIT):
            raise PostError(f'"limit" must be a whole number from 1 to {MAX_LIMIT}')
        found = self.search(text, checked_point(query.get("near") or None), int(limit))
        places, uses = [x.to_dict() for x in found], Counter(x.name.lower() for x in found)
        for place, fields in zip(found, places, strict=True):
            if uses[place.name.lower()] > 1:
                fields["district"] = self._districts.at((place.lat, place.lon))
        return {"places": places}

    @cached_property
    def _districts(self) -> Districts:
        return Districts([shared_world(), self._gazetteer])

    def _named(self, text: str) -> Iterator[tuple[int, float]]:
        """The rows of which the text is the id, a code, or a whole name in any form."""
        lookup = self._lookup
        if (row := lookup.columns.row_with_id(text)) is not None:
            yield row, _ID
        for match in lookup.matches(text):
            # "san" is sooner the start of a name than San Diego's airport.
            is_doubtful = match.form == Form.CODE and not text.isupper()
            yield match.row, match.score + (_FULL_FIT / 2 if is_doubtful else _WHOLE_NAME)
        if len(text) <= len("US-TX") and text.isupper():
            yield from (
                (x, self._gazetteer.prominence(x) + _WHOLE_NAME) for x in lookup.meanings(text)
            )
        for row, form in self._gazetteer.places.rows_named(text):
            if form > Form.REARRANGED:  # such as initials, which `matches` leaves out
                yield row, self._gazetteer.prominence(row)

    def _geocoded(self, text: str, near: Point | None) -> Iterator[tuple[int, float]]:
        """The geocoder corrects typos, and passes over words such as "downtown"."""
        if len(text) < _SHORTEST_GEOCODED:
            return
        mentions = self._linker.geocode(text, near=near, alternatives=LIMIT).mentions
        for mention in mentions:
            others = ((x.link, x.confidence) for x in mention.alternatives)
            for link, confidence in ((mention.link, mention.confidence), *others):
                if link and (row := self._lookup.columns.row_with_id(link.id)) is not None:
                    yield row, self._gazetteer.prominence(row) + _GEOCODED * confidence
        if not mentions:
            yield from ((x, -at) for at, x in enumerate(self._lookup.near_misses(text)))

    def _nearness(self, rows: Sequence[int] | Any, near: Point | None) -> Any:
        if near is None or not len(rows):
            return np.zeros(len(rows))
        km = km_from(near, self._rows[rows])
        return sum(weight / (1 + (km / scale) ** 2) for weight, scale in _NEARNESS)

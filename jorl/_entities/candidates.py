"""A name's candidate articles, and how well each fits the name's type and the post's places."""

from collections.abc import Mapping, Sequence
from math import exp, log
from operator import mul
from typing import NamedTuple

from jorl._core.post import Point
from jorl._core.results import Link, Mention
from jorl._entities.base import ANCHOR, KnowledgeBase, Sense
from jorl._entities.entity_types import LOCATION, MISC, PERSON, TYPES
from jorl._entities.locations import Locations, is_same_place
from jorl._kernel.core import haversine_km

_SAY_OF_THE_PLACE_MODEL = 0.9  # the share of the prior that it has when it is certain
_CLEAR_LEAD = 0.4  # in confidence: a namesake this far behind the place is worse than no link
_LIKELY_PERSON = 0.6
_LEAST_PRIOR = 0.001
_LEAST_RIVAL = 0.02  # finding the articles of less likely rows would only cost time
_NEAR_KM = 200
_TYPE_SMOOTHING = 0.05


class Fit(NamedTuple):
    """The features of a candidate, which a softmax over the name's candidates weighs."""

    log_prior: float  # of the alias table's prior and the place model's confidence, mixed
    type: float  # the log odds, against chance, that the recognisers give its type
    same_place: float  # the place model's confidence that the name means its row
    no_place: float  # and that the name is a place, if the article is on something else
    near: float  # it lies near another of the post's places
    names_area: float  # its keyphrases name one of those, or its state
    names_country: float
    anchor_only: float  # only a link's text calls it so, as "Houston" does a team; no surname


class Surroundings(NamedTuple):
    places: Sequence[Link]  # the post's other places
    near: Point | None  # where it was written


class Candidates:
    def __init__(self, base: KnowledgeBase, locations: Locations) -> None:
        self._base, self._locations = base, locations

    def fits(
        self,
        key: str,
        senses: Sequence[Sense],
        types: Mapping[str, float],
        place: Mention | None,
        around: Surroundings,
    ) -> dict[int, Fit]:
        """The alias table's senses of a name, and the articles on the rows that it may mean."""
        by_place = self._by_place(place) if place else {}
        listed = {sense.entity: sense for sense in senses}
        is_place = place.confidence if place else 0
        may_be_a_team = key.endswith("s") and max(types, key=types.__getitem__) != MISC
        fits, names = {}, self._locations.names
        for entity in listed | by_place:
            sense, type_ = listed.get(entity), self._locations.type_of(entity)
            if may_be_a_team and type_ in (None, MISC) and self._is_singular(entity, key):
                continue  # Wikipedia redirects a plural to its singular, but "Jays" are no birds
            if type_ == LOCATION and place is None and types[PERSON] > _LIKELY_PERSON:
                continue  # "Charlotte said": no town is famous enough to outweigh both models
            lead = is_place - by_place.get(entity, 0)
            if lead >= _CLEAR_LEAD and self._is_elsewhere(entity, place):
                continue
            prior = (1 - _SAY_OF_THE_PLACE_MODEL * is_place) * (sense.prior if sense else 0)
            prior += _SAY_OF_THE_PLACE_MODEL * by_place.get(entity, 0)
            is_anchor = sense is not None and sense.form == ANCHOR
            share = types[type_] if type_ else 1 / len(TYPES)
            fits[entity] = Fit(
                log(max(prior, _LEAST_PRIOR)),
                log((share + _TYPE_SMOOTHING) / (1 / len(TYPES) + _TYPE_SMOOTHING)),
                by_place.get(entity, 0),
                is_place * (type_ != LOCATION),
                type_ == LOCATION and self._is_near(entity, around),
                any(names(entity, x.name) or names(entity, x.admin1) for x in around.places),
                any(names(entity, x.country_name) for x in around.places),
                is_anchor and entity not in by_place and not self._title_key(entity).endswith(key),
            )
        return fits

    def _by_place(self, place: Mention) -> dict[int, float]:
        found: dict[int, float] = {}
        others = (
            (x.link, x.confidence) for x in place.alternatives if x.confidence >= _LEAST_RIVAL
        )
        for row, confidence in ((place.link, place.confidence), *others):
            for entity in self._locations.articles(row) if row else ():
                found.setdefault(entity, confidence)
        return found

    def _is_near(self, entity: int, around: Surroundings) -> bool:
        if not (around.places or around.near) or not (point := self._locations.point(entity)):
            return False
        row = self._locations.row(entity)
        if (
            row
            and row.admin1
            and any((x.admin1, x.country) == (row.admin1, row.country) for x in around.places)
        ):
            return True
        points = [(x.lat, x.lon) for x in around.places] + ([around.near] if around.near else [])
        return any(haversine_km(*point, *other) <= _NEAR_KM for other in points)

    def _is_elsewhere(self, entity: int, place: Mention | None) -> bool:
        if not (place and place.link and (point := self._locations.point(entity))):
            return False
        row = place.link
        if is_same_place(self._locations.row(entity), row):
            return False
        return haversine_km(*point, row.lat, row.lon) > max(_NEAR_KM, row.radius_km or 0)

    def _is_singular(self, entity: int, key: str) -> bool:
        return key in (f"{self._title_key(entity)}s", f"{self._title_key(entity)}es")

    def _title_key(self, entity: int) -> str:
        return self._base.word_key(self._base.article(entity).name.partition(" (")[0] or " ")


def probabilities(weights: Sequence[float], fits: Mapping[int, Fit]) -> dict[int, float]:
    """Each candidate's probability, the likeliest first."""
    if len(fits) == 1:
        return dict.fromkeys(fits, 1.0)
    odds = {entity: exp(sum(map(mul, weights, fit))) for entity, fit in fits.items()}
    total = sum(odds.values())
    return {entity: odds[entity] / total for entity in sorted(odds, key=lambda x: -odds[x])}

"""Chooses the one place that a string gives, from its names, flags and coordinates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from jorl._core.linking import DECIMALS
from jorl._core.post import Point
from jorl._core.results import Alternative, Mention
from jorl._kernel.core import Kind, haversine_km
from jorl._places.expectation import Expectation
from jorl._places.geocoding.atlas import Atlas, Place
from jorl._places.geocoding.doubt import Doubts
from jorl._places.geocoding.foreign import Translator
from jorl._places.geocoding.glossary import Glossary
from jorl._places.geocoding.parts import split_parts
from jorl._places.geocoding.readings import Reader, Reading
from jorl._places.geocoding.spellings import Spellings
from jorl._places.geocoding.terms import WELL_KNOWN, Term, TermFinder
from jorl._places.geocoding.words import Word, find_coordinates, find_flags, split_words
from jorl._places.model import Model

_MOST_WORDS = 40  # a longer string is left to the sentence model
_LEAST_CONFIDENCE = 0.35
_LEAST_CONFIDENCE_IN_PROSE = 0.5
_SHARPNESS = 1.3  # people leave the area out mostly for the best-known namesake
_SAME_PLACE_KM = 15
_TOWN_OF_A_POINT_KM = 15
# In bits, as in readings.py.
_FLAG = 3  # for a place under it, and against any other
_AREA_IN_ANOTHER_PART = 4
_NEAR, _NEAR_KM = 8, 300
# The chance that the best reading is right when it has no rival.
_SURE, _WITH_LEFTOVERS, _ONE_OF_SEVERAL, _FLAG_AMONG_WORDS = 0.99, 0.92, 0.9, 0.7


@dataclass(frozen=True, slots=True)
class _Choice:
    start: int
    end: int
    place: Place
    confidence: float
    rivals: Sequence[tuple[Place, float]] = ()


class Geocoder:
    def __init__(self, model: Model) -> None:
        self._atlas = Atlas(model.gazetteer)
        glossary = Glossary(model.lexicons, model.gazetteer.places) if model.lexicons else None
        self._translator = Translator(model.tokenizer(), glossary) if glossary else None
        spellings = Spellings(self._atlas, glossary)
        self._terms = TermFinder(self._atlas, Doubts(model.language, glossary), spellings)

    def geocode(
        self,
        text: str,
        near: Sequence[Point],
        allowed: bytes | None,
        expected: Expectation,
        link: Callable[[], Sequence[Mention]],
    ) -> Mention | None:
        """The string's place, with all its alternatives. `link` runs the sentence model on it."""
        words = split_words(text)
        if self._translator and len(words) <= _MOST_WORDS:
            words = self._translator.read(text, words, expected)
        if len(words) > _MOST_WORDS:
            linked = (x for x in link() if x.link and x.confidence >= _LEAST_CONFIDENCE_IN_PROSE)
            return max(linked, key=lambda mention: mention.confidence, default=None)
        flags = {
            area: _Choice(flag.start, flag.end, area, _FLAG_AMONG_WORDS if words else _SURE)
            for flag in reversed(find_flags(text))
            if (area := self._atlas.area_with_code(flag.code))
        }
        at_point = self._at_coordinates(text, allowed)
        near = [at_point.place.point] if at_point else near
        terms = self._terms.find(words, expected)
        query = _Query(self._atlas, words, terms, [*flags], near, allowed, link)
        choice = query.choose()
        if choice and any(word.is_attached for word in words):
            # The sentence model reads an address with no spaces whole: a ward is one of its city.
            for address in query.link():
                is_end = address.start < choice.start and choice.end <= address.end
                if (
                    is_end
                    and address.link
                    and address.link != self._atlas.gazetteer.link(choice.place.row)
                ):
                    return address
        # Of several flags, only one that lies under all the others says where: Wales and the UK.
        under_all = (
            flag
            for area, flag in flags.items()
            if all(x == area or self._atlas.holds(x, area) for x in flags)
            and (allowed is None or allowed[area.row])
        )
        for other in filter(None, (at_point, next(under_all, None))):
            if not choice or self._is_more_exact(other.place, choice.place):
                choice = other
        return self._mention(text, choice) if choice else None

    def _is_more_exact(self, place: Place, area: Place) -> bool:
        return area.kind < Kind.CITY and self._atlas.holds(area, place)

    def _at_coordinates(self, text: str, allowed: bytes | None) -> _Choice | None:
        if found := find_coordinates(text):
            start, end, point = found
            town = self._atlas.nearest_town(point, _TOWN_OF_A_POINT_KM)
            if town and (allowed is None or allowed[town.row]):
                return _Choice(start, end, town, _WITH_LEFTOVERS)
        return None

    def _mention(self, text: str, choice: _Choice) -> Mention:
        link, confidence = self._atlas.gazetteer.link, round(choice.confidence, DECIMALS)
        others = tuple(
            Alternative(link(place.row), min(confidence, round(share, DECIMALS)))
            for place, share in choice.rivals
        )
        start, end = choice.start, choice.end
        return Mention(start, end, text[start:end], confidence, link(choice.place.row), others)


@dataclass
class _Query:
    """The names of one string, and all else that bears on them."""

    atlas: Atlas
    words: list[Word]
    terms: list[Term]
    flags: list[Place]
    near: Sequence[Point]
    allowed: bytes | None
    link: Callable[[], Sequence[Mention]]

    def __post_init__(self) -> None:
        self.link = cache(self.link)

    def choose(self) -> _Choice | None:
        parts = split_parts(self.words, self.terms) if self.terms else []
        choices = []
        for part in parts:
            peers = [x.words for x in parts if x is not part and x.rank == part.rank]
            if choice := self._choose_in(part.words, self._areas_named_by(peers)):
                choices.append((part.rank, choice))
        if not choices:
            return None
        (rank, best), *others = choices
        for other_rank, other in others:
            if other_rank == rank and self._is_in(best.place, other.place):
                best = other  # "Australia | Brisbane"
            elif not self._is_in(other.place, best.place):
                return replace(best, confidence=best.confidence * _ONE_OF_SEVERAL)
        return best

    def _areas_named_by(self, spans: list[range]) -> list[Place]:
        """The states and countries that are parts by themselves: "Portland | Maine"."""
        whole = (x for x in self.terms if x.span in spans)
        return [
            sense.place
            for term in whole
            for sense in term.senses
            if sense.place.kind <= Kind.STATE and term.senses[0].place.kind != Kind.CITY
        ]

    def _choose_in(self, span: range, areas: list[Place]) -> _Choice | None:
        reader = Reader(self.atlas, self.words, self.terms, span, self._is_mention)
        readings = list(reader.readings())
        if cut := self._second_of_a_list(reader.names(), readings):
            first = self._choose_in(range(span.start, cut), areas)
            return first and replace(first, confidence=first.confidence * _ONE_OF_SEVERAL)
        best_of: dict[Place, Reading] = {}
        for reading in readings:
            place = reading.place
            if self.allowed is None or self.allowed[place.row]:
                reading = replace(reading, score=reading.score + self._hints(reading, areas))
                if place not in best_of or reading.score > best_of[place].score:
                    best_of[place] = reading
        return self._weigh(sorted(best_of.values(), key=lambda reading: -reading.score))

    def _second_of_a_list(self, names: list[Term], readings: list[Reading]) -> int | None:
        """Where "Paris" starts in "London, Paris": two well-known peers, neither in the other."""
        if len(names) < 2:
            return None
        kinds = {name.senses[0].place.kind for name in names[:2]}
        are_peers = kinds == {Kind.CITY} or kinds <= {Kind.COUNTRY, Kind.STATE}
        are_known = all(
            x.senses[0].bits >= WELL_KNOWN and x.bits > WELL_KNOWN / 2 for x in names[:2]
        )
        first, second = names[0].span.start, names[1].span.start
        is_one_place = any(
            {first, second} <= x.covered and x.term in names and x.score > 0 for x in readings
        )
        return second if are_peers and are_known and not is_one_place else None

    def _hints(self, reading: Reading, areas: list[Place]) -> float:
        place, bits = reading.place, 0.0
        if self.flags:
            bits += _FLAG if any(self._is_in(x, place) for x in self.flags) else -_FLAG
        if reading.term.bits > 0:  # a hint settles a namesake, but makes no word a name
            bits += _AREA_IN_ANOTHER_PART * any(self.atlas.holds(x, place) for x in areas)
            if self.near:
                km = min(haversine_km(*point, *place.point) for point in self.near)
                bits += _NEAR / (1 + (km / _NEAR_KM) ** 2)
        return bits

    def _weigh(self, ranked: list[Reading]) -> _Choice | None:
        """The best reading, with its share of the odds of all of them and of no place.

        If namesakes leave it too small a share, an area that the string puts them in is the answer.
        """
        nothing = _FLAG if len(self.flags) == 1 else 0
        if not ranked or ranked[0].score <= nothing:
            return None
        top = ranked[0]
        odds = [(x, 2 ** (_SHARPNESS * (x.score - top.score))) for x in ranked]
        total = sum(x for _, x in odds) + 2 ** (_SHARPNESS * (nothing - top.score))
        areas = (x for x in ranked if x.place.row in top.place.ancestors and x.term is not top.term)
        for best in (top, *(x for x in areas if x.score > nothing)):
            scale = (_WITH_LEFTOVERS if best.has_leftovers else _SURE) / total
            confidence = scale * sum(
                x for other, x in odds if self._agrees(other.place, best.place)
            )
            if confidence >= _LEAST_CONFIDENCE:
                rivals = [
                    (other.place, scale * x)
                    for other, x in odds
                    if other.term is best.term and other is not best
                ]
                return _Choice(*self._offsets(best.term), best.place, confidence, rivals)
        return None

    def _agrees(self, rival: Place, best: Place) -> bool:
        """Whether the best place would still be right if the rival were meant."""
        if rival == best or best.row in rival.ancestors:
            return True
        are_towns = best.kind <= Kind.CITY and rival.kind >= Kind.COUNTY
        return are_towns and haversine_km(*rival.point, *best.point) < _SAME_PLACE_KM

    def _is_in(self, area: Place, place: Place) -> bool:
        return area == place or (area.kind != Kind.CITY and self.atlas.holds(area, place))

    def _offsets(self, term: Term) -> tuple[int, int]:
        return self.words[term.span[0]].start, self.words[term.span[-1]].end

    def _is_mention(self, term: Term) -> bool:
        start, end = self._offsets(term)
        return any(
            x.start <= start and end <= x.end and (x.link or x.end == end) for x in self.link()
        )

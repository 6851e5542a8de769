"""Finds the phrases that join streets: "A at B", "corner of A and B", "A between B and C"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from jorl._gazetteer.streets import words
from jorl._gazetteer.streets.words import km_a_unit
from jorl._kernel.core import StreetLimit
from jorl._places.locating.streets.evidence import POINTS, WEAK, is_crossing, is_stretch
from jorl._places.locating.streets.matching import Look, Match
from jorl._places.locating.streets.post import PADDING, PAIRING, PLACING, Terms

_MOST_WORDS_BETWEEN = 8
_NEAR_KM = 0.25
_A_FEW = 3  # units, where no numeral says how many
_NEIGHBOURS = 2  # the most by which the numbers of two parallel streets in one phrase differ


class Junction(NamedTuple):
    street: Match
    other: Match
    is_pair: bool  # "A and B", where B is surely of A's kind, and not "A at B"
    km_away: float  # the most, if the post is about a spot near it


class Stretch(NamedTuple):
    street: Match
    start: Match
    end: Match


class Phrases:
    def __init__(self, terms: Terms, matches: Sequence[Match]) -> None:
        self._terms, self._matches = terms, matches

    def stretches(self) -> Iterator[list[Stretch]]:
        """For each pair of ends, the streets that it may belong to, the likeliest first."""
        for at in filter(self._are_ends, range(1, len(self._matches))):
            start, end = _with_shared_type(*self._matches[at - 1 : at + 1])
            readings = (Stretch(street, start, end) for street in self._streets_around(at))
            yield [stretch for stretch in readings if is_stretch(self._terms, *stretch)]

    def junctions(self) -> Iterator[Junction]:
        for at, other in enumerate(self._matches):
            for before in () if at and self._are_ends(at) else self._earlier(at):
                link = self._link(self._matches[before], other)
                if link is not None and not self._is_list(before, at, link[0]):
                    yield from self._junction(self._matches[before], other, *link)

    def _earlier(self, at: int) -> Iterator[int]:
        """The matches that end shortly before this one, the nearest first."""
        first = self._matches[at].first
        for before in range(at - 1, -1, -1):
            if first - self._matches[before].stop > StreetLimit.WIDEST_GAP:
                return
            if self._matches[before].stop <= first:
                yield before

    def _streets_around(self, at: int) -> Iterator[Match]:
        terms, start, end = self._terms, self._matches[at - 1], self._matches[at]
        for street in self._matches[at + 1 : at + 2]:
            if (
                terms.lead(street.first) & words.ON
                and street.first - end.stop <= _MOST_WORDS_BETWEEN
            ):
                yield street
        for street in (self._matches[x] for x in self._earlier(at - 1)):
            if not any(map(terms.ends_sentence, range(street.stop, start.first))):
                yield street

    def _are_ends(self, at: int) -> bool:
        terms, (start, end) = self._terms, self._matches[at - 1 : at + 1]
        joining = 0
        for between in range(start.stop, end.first):
            if not terms.has(between, PAIRING | words.TO | PADDING):
                return False
            joining |= terms[between].classes & (PAIRING | words.TO)
        lead = terms.lead(start.first)
        if lead & words.BETWEEN or terms.is_in(end.stop, "between_after"):
            return bool(joining) or terms.has(end.first, words.AFTER_HYPHEN)
        is_plain = min(POINTS[start.look], POINTS[end.look]) >= POINTS[Look.WHOLE]
        if start.stop == end.first and terms.has(end.first, words.AFTER_HYPHEN):
            # "A (17 Ave - 25 Ave)"; streets of two types would rather cross.
            return bool(start.type and start.type == end.type) and not self._has_corner(start, end)
        is_to = joining & words.TO and terms.has(start.stop, words.TO | words.DIRECTION)
        return bool(is_to and (lead & words.FROM or is_plain))

    def _link(self, street: Match, other: Match) -> tuple[int, bool] | None:
        """The classes of the words that join them, and whether no others stand before those."""
        terms, at, link, has_comma = self._terms, other.first, 0, False
        while at > street.stop:
            is_comma = terms.written(at - 1) in (",", "(")
            if not (is_comma or terms.has(at - 1, PAIRING | PLACING | PADDING)):
                break
            at, has_comma = at - 1, has_comma or is_comma
            link |= terms[at].classes & (PAIRING | PLACING)
        if link & words.AND and not link & words.CORNER and (has_comma or link & PLACING):
            return None  # "on A and at B"
        if not (between := range(street.stop, at)):
            return link, True
        if not link & PLACING or len(between) > _MOST_WORDS_BETWEEN or terms.ends_sentence(at):
            return None
        if terms[street.stop].classes & (words.AND | words.DIRECTION | words.ON) == words.AND:
            return None  # "I live on A and work at B"
        joining = [x for x in range(at, other.first) if terms.has(x, PLACING)]
        if all(terms.is_in(x, "only_direct") for x in joining) or any(map(self._parts, between)):
            return None
        return link, False

    def _parts(self, at: int) -> bool:
        """Whether this term keeps a street from a later one. In "A at B near C", B is near C."""
        terms = self._terms
        if terms.ends_sentence(at) or terms.is_in(at, "clause_starts"):
            return True
        return terms.has(at, PLACING | words.BETWEEN) and not terms.is_in(at, "only_direct")

    def _is_list(self, before: int, at: int, link: int) -> bool:
        """Whether "A and B" is part of "C, A and B" or the like."""
        terms, street, other = self._terms, self._matches[before], self._matches[at]
        if link & PLACING or self._has_corner(street, other):
            return False

        def continues(mark: int) -> bool:
            return terms.written(mark) == "," or terms.has(mark, words.AND | link & words.SLASH)

        def counts(match: Match) -> bool:
            least = min(POINTS[street.look], POINTS[other.look]) - 1
            return match.look not in WEAK and POINTS[match.look] >= least

        if continues(street.first - 1):
            if before and self._matches[before - 1].stop == street.first - 1:
                return counts(self._matches[before - 1])
            if terms.has(street.first - 2, words.TYPE_AFTER):  # one that the gazetteer lacks
                return True
        following = (x for x in self._matches[at + 1 : at + 2] if x.first == other.stop + 1)
        is_continued = continues(other.stop) and any(map(counts, following))
        beside = (street.first - 1, other.stop, other.stop + 1)  # "A and B are both closed"
        return is_continued or any(self._says_both(x) for x in beside)

    def _says_both(self, at: int) -> bool:
        """Of two streets, and not of one's sides: "A and B, both directions"."""
        return self._terms.is_in(at, "both") and not self._terms.is_in(at + 1, "sides")

    def _has_corner(self, street: Match, other: Match) -> bool:
        terms, after = self._terms, other.stop
        while after < other.stop + 2 and terms.has(after, PADDING):
            after += 1
        is_after = terms.has(after, words.CORNER) or terms.is_in(after, "meet")
        return is_after or bool(terms.lead(street.first) & words.CORNER)

    def _junction(
        self, street: Match, other: Match, link: int, is_direct: bool
    ) -> Iterator[Junction]:
        terms, lead = self._terms, self._terms.lead(street.first)
        has_corner = bool(link & words.CORNER) or self._has_corner(street, other)
        if has_corner and terms.has(other.first, words.AFTER_HYPHEN):
            link |= words.SLASH
        if not (link or lead & words.CORNER) or lead & words.BETWEEN:
            return
        is_plural = terms.has(other.stop - 1, words.PLURAL) or terms.has(street.first, words.PLURAL)
        is_cut = street.look == Look.STEM and terms.has(street.stop, words.AFTER_HYPHEN)
        is_parallel = link & words.AND and not has_corner and self._are_neighbours(street, other)
        if is_plural or is_cut or is_parallel:
            street, other = _with_shared_type(street, other)
        if is_crossing(terms, street, other, link, has_corner, is_direct):
            km_away = max(map(self._km_away, (street, other)))
            yield Junction(street, other, has_corner or not link & PLACING, km_away)

    def _are_neighbours(self, street: Match, other: Match) -> bool:
        """Whether they are as "11th and 12th Ave", which are both avenues."""
        written = (self._terms.written(match.first) for match in (street, other))
        first, second = (int("".join(filter(str.isdecimal, x))[:4] or 0) for x in written)
        return street.is_numbered and other.is_numbered and abs(first - second) <= _NEIGHBOURS

    def _km_away(self, match: Match) -> float:
        """As the words before it say: "near", "2 blocks north of the corner of"."""
        terms, at = self._terms, match.first - 1
        while at > match.first - 5 and terms.has(at, PADDING | words.CORNER):
            at -= 1
        has_near = terms.has(at, words.NEAR)
        if not (has_near or terms.has(at, words.FROM)):
            return 0
        if not (unit := km_a_unit().get(terms[at - 1].hash)):
            return _NEAR_KM * has_near
        number = terms.written(at - 2).replace(",", ".")
        is_number = number.replace(".", "", 1).isdecimal()
        return unit * (float(number) if is_number else _A_FEW)


def _with_shared_type(first: Match, second: Match) -> tuple[Match, Match]:
    """One type may serve both: "Pine and Cedar Sts", "Land- und Zollstrasse", "calles 5 y 6"."""

    def typed(match: Match, type_: int) -> Match:
        streets = match.streets_by_type.get(type_)
        if not (type_ and streets) or match.look == Look.FULL:
            return match
        return replace(match, look=Look.FULL, streets_by_type={type_: streets})

    return typed(first, second.type), typed(second, first.type)

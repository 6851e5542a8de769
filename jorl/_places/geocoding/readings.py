"""Scores each way to read a part of a string as one place.

A reading takes one term as the place. Each other word names an area that holds it, which adds that
area's evidence, or is left over, which costs. Scores are in bits, and "no place" scores 0.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest

from jorl._kernel.core import Form, Kind, WordClass
from jorl._languages.words import name_words
from jorl._places.geocoding.atlas import Atlas, Place
from jorl._places.geocoding.doubt import COMMON, EVERYDAY, NO_NAME
from jorl._places.geocoding.fields import Fields
from jorl._places.geocoding.namesakes import distinct_senses
from jorl._places.geocoding.terms import WELL_KNOWN, Sense, Term
from jorl._places.geocoding.words import Word, is_filler, listed

# Gains.
_HOLDER = 2  # beyond the area's own evidence
_ABBREVIATION = 4.5
_ADDRESS_WORD = 2
# Costs.
_REVERSED = 1.5
_FILLER = 0.7
_EARLIER_FIELD = 1  # a street, or a village that the gazetteer lacks
_LATER_FIELD = 2
_PROSE = 2  # other words in the name's own field, if they or the sentence model mark it as one
_STRAY_WORDS = 7  # if not; and half as much again for each
_WORD_AS_OTHER_FORM = 4  # "Free" for the Free State
_OTHER_NAME = 16  # "Little Italy", "Oxford Street", "Miami" in "Miami Beach"
_EARLIER_NAME, _LATER_NAME = 0.25, 1.3  # shares of a leftover name's own evidence

_SHORTER_NAME = 0.6  # a share of the longer name's evidence: "London" in "East London"

# These bound the time, as every sense is tried against every other term.
_MOST_TERMS = 12
_SENSES_THAT_HOLD_BY_DISTANCE = 6

_SMALL_TOWN = 5
_BEFORE_OTHER_NAMES = (WordClass.NAME_PREFIX, WordClass.GIVEN_NAME, WordClass.TITLE)


@dataclass(frozen=True, slots=True)
class Reading:
    place: Place
    term: Term
    score: float
    covered: set[int]  # the words of the place and of its areas
    has_leftovers: bool


class Reader:
    """Reads the words in `span`. `is_mention` asks the sentence model about a term."""

    def __init__(
        self,
        atlas: Atlas,
        words: Sequence[Word],
        terms: Sequence[Term],
        span: range,
        is_mention: Callable[[Term], bool],
    ) -> None:
        self._atlas, self._span, self._is_mention = atlas, span, is_mention
        inside = [x for x in terms if x.span[0] in span and x.span[-1] in span]
        inside = nlargest(
            _MOST_TERMS, inside, key=lambda x: x.senses[0].bits - min(x.doubt, COMMON)
        )
        self._terms = sorted(inside, key=lambda x: (-len(x.span), -x.span.start))
        self._fields = Fields(words, self._terms, span)

    def readings(self) -> Iterator[Reading]:
        for term in self._terms:
            for sense in distinct_senses(self._atlas, self._fields, self._terms, term):
                yield self._read(term, sense)

    def names(self, taken: Collection[int] = ()) -> list[Term]:
        """The longest names among the words that are not taken, in order."""
        used, names = {*taken, *self._fields.streets}, []
        for term in self._terms:
            if term.is_full_name and used.isdisjoint(term.span):
                used.update(term.span)
                names.append(term)
        return sorted(names, key=lambda term: term.span.start)

    def _read(self, term: Term, sense: Sense) -> Reading:
        fields, place, covered = self._fields, sense.place, set(term.span)
        doubt = term.doubt + _WORD_AS_OTHER_FORM * _is_word_as_other_form(term, sense)
        gains: dict[int, float] = {}  # by row, so that an area named twice counts once
        for other in self._terms:
            if covered.isdisjoint(other.span) and (
                holder := self._holder(other, term, place, gains)
            ):
                is_apart = fields.of(other.span.start) != fields.of(term.span.start)
                is_after = other.span.start > term.span.start
                is_address = is_apart or holder.place.kind == Kind.STATE  # "babylon ny"
                is_reversed = is_after == fields.words[term.span.start].runs_wide_to_narrow
                gain = holder.bits + _HOLDER - _REVERSED * is_reversed
                if not is_apart and term.doubt > COMMON and other.doubt >= NO_NAME:
                    gain = 1  # "love me"
                elif self._is_person(term, sense, other):
                    gain = 0
                elif is_after and (doubt < NO_NAME or (is_address and sense.form == Form.NAME)):
                    doubt = min(doubt, 1 if is_apart else COMMON)  # "Hope, BC"
                gains.setdefault(holder.place.row, gain)
                covered.update(other.span)
            elif other.senses[0].place == place and covered.isdisjoint(other.span):
                covered.update(other.span)  # "Aotearoa New Zealand"
        score = sense.bits - doubt + sum(gains.values())
        for at in self._span:
            if at not in covered and (gain := self._describes(at, term, place)):
                score += gain
                covered.add(at)
        leftovers = [at for at in self._span if at not in covered and not fields.is_filler(at)]
        score -= self._cost_as_a_piece(term, sense, covered)
        if leftovers:
            score -= self._cost_of_leftovers(leftovers, term, sense, covered)
        elif len(covered) < len(self._span):
            score -= _FILLER
        return Reading(place, term, score, covered, bool(leftovers))

    def _holder(
        self, other: Term, term: Term, place: Place, named: Collection[int]
    ) -> Sense | None:
        """The sense of `other` that holds the place; if it can be, an area not yet `named`."""
        if other.span.start in self._fields.streets and other.senses[0].place.kind < Kind.STREET:
            return None
        closes = other.span.start > term.span.start and self._fields.is_last(other.span[-1])
        if other.doubt >= NO_NAME and not closes:  # "in Gary", "Gary in winter"
            return None
        holders = [
            sense
            for rank, sense in enumerate(other.senses)
            if rank < _SENSES_THAT_HOLD_BY_DISTANCE or sense.place.row in place.ancestors
            if sense.form < Form.PARTIAL and self._atlas.holds(sense.place, place)
        ]
        holder, best = (
            min(holders, key=lambda x: x.place.row in named, default=None),
            other.senses[0],
        )
        if holder and holder.form != Form.CODE and holder.place.country == best.place.country:
            return replace(holder, bits=best.bits)  # a province is as well known as its capital
        return holder

    def _is_person(self, term: Term, sense: Sense, other: Term) -> bool:
        """Whether a village and its area are rather a person's two names: "George Washington"."""
        fields, first = self._fields, term.span.start
        return (
            (term.span, other.span) == (range(first, first + 1), range(first + 1, first + 2))
            and fields.of(first) == fields.of(first + 1)
            and sense.bits < _SMALL_TOWN
            and fields.word_class(first) == WordClass.GIVEN_NAME
            and fields.word(first + 1) in listed("surnames")
        )

    def _describes(self, at: int, term: Term, place: Place) -> float:
        """The evidence of a word that is in the place's address, or shortens one of its areas."""
        fields, word, link = self._fields, self._fields.word(at), self._atlas.gazetteer.link
        if (address := link(place.row).address) and word in name_words(address):
            return _ADDRESS_WORD
        if at < term.span.stop or not 2 <= len(word) <= 6 or not fields.is_last(at):
            return 0
        is_apart = fields.of(at) != fields.of(term.span.start)
        if not is_apart and (term.doubt >= EVERYDAY or fields.word_class(at)):
            return 0
        own = (
            sense.place for x in self._terms if x.span == range(at, at + 1) for sense in x.senses
        )
        if any(x.kind <= Kind.STATE and (len(word) > 3 or x.country == place.country) for x in own):
            return 0  # it is another area's name or code
        if word.upper() == place.country:  # a user's list may have no row for the country
            return _ABBREVIATION
        kinds = (Kind.COUNTRY, Kind.STATE, *[Kind.COUNTY] * (len(word) > 3))
        areas = (link(x).name for x in place.ancestors if self._atlas.place(x).kind in kinds)
        return _ABBREVIATION * any(_shortens(word, "".join(name_words(x))) for x in areas)

    def _cost_of_leftovers(
        self, leftovers: list[int], term: Term, sense: Sense, covered: set[int]
    ) -> float:
        own = self._fields.of(term.span.start)
        others = set(map(self._fields.of, leftovers)) - {own}
        cost: float = sum(_EARLIER_FIELD if field < own else _LATER_FIELD for field in others)
        strays = {at for at in leftovers if self._fields.of(at) == own}
        for name in self.names(covered):
            if any(at in leftovers for at in name.span):
                could_hold = sense.place.kind < Kind.CITY or sense.bits >= _SMALL_TOWN
                is_earlier = name.span.start < term.span.start
                cost += name.bits * (_EARLIER_NAME if is_earlier and could_hold else _LATER_NAME)
                if name.span.stop == term.span.start and sense.bits >= WELL_KNOWN:
                    strays.difference_update(name.span)  # "Morley Alberta"
        if strays:
            is_sure = (
                len(covered) > len(term.span) or self._closes_prose(term) or self._is_mention(term)
            )
            cost += _PROSE if is_sure else _STRAY_WORDS * (1 + len(strays) / 2)
        return cost

    def _closes_prose(self, term: Term) -> bool:
        """Whether it ends a phrase as a place does: "a boat near Key West", "rainy old Leeds"."""
        fields, first = self._fields, term.span.start
        if first == self._span.start or not fields.is_last(term.span[-1]) or term.doubt > EVERYDAY:
            return False
        if fields.word(first - 1) in listed("locating"):
            return True
        before, own = (fields.words[at].written for at in (first - 1, first))
        is_located = fields.word(first - 2) in listed("locating")  # "in sunny Leeds"
        return (term.bits >= WELL_KNOWN or is_located) and before.islower() and own.istitle()

    def _cost_as_a_piece(self, term: Term, sense: Sense, covered: set[int]) -> float:
        """The cost if the term is a piece of a street's, a person's or another place's name."""
        fields, first = self._fields, term.span.start
        if first in fields.streets and sense.place.kind < Kind.STREET:
            return _OTHER_NAME
        is_after_name = any(
            x.span.stop == first and len(x.span) > 1 and x.is_full_name for x in self._terms
        )
        if (
            first - 1 not in covered
            and not is_after_name
            and fields.of(first - 1) == fields.of(first)
        ):
            before, is_word = fields.word(first - 1), term.doubt > COMMON
            if (
                before in listed("prefix")
                or fields.word_class(first - 1) in _BEFORE_OTHER_NAMES
                or (before in listed("determiners") and is_word and sense.place.kind >= Kind.CITY)
            ):
                return _OTHER_NAME
        for longer in (x for x in self._terms if term.is_inside(x) and x.is_full_name):
            rest, best = [at for at in longer.span if at not in covered], longer.senses[0]
            if any(fields.word(at) == "city" for at in rest):  # Panama City is not Panama
                return _OTHER_NAME
            if rest and best.form <= Form.ALIAS:
                # A gloss does not count: "Kabupaten Sumbawa Barat" is not the west of Sumbawa.
                is_same = all(
                    fields.is_number(x) or is_filler(fields.words[x].folded) for x in rest
                )
                return _SHORTER_NAME * best.bits if is_same else _OTHER_NAME
        return 0


def _is_word_as_other_form(term: Term, sense: Sense) -> bool:
    is_word = term.doubt > COMMON or (term.doubt >= EVERYDAY and len(term.span) > 1)
    is_area = Kind.COUNTRY < sense.place.kind <= Kind.NATURE
    return is_word and is_area and sense.form not in (Form.NAME, Form.CODE)


def _shortens(short: str, name: str) -> bool:
    """Whether the letters come in order in the name, from its first: "Herts", "MH"."""
    letters = iter(name)
    return short[0] == name[:1] and all(letter in letters for letter in short)

"""Finds the runs of words that are names, and weighs each place that a name could mean.

Evidence is in bits: the log of the odds that the words mean that place, and not no place at all.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from jorl._core.package_data import data_file
from jorl._gazetteer.codes import alpha_2, code_table
from jorl._gazetteer.columns import Entry
from jorl._kernel.core import Form, Kind, WordClass, fold, squeeze
from jorl._languages.words import word_classes
from jorl._places.expectation import Expectation
from jorl._places.geocoding.atlas import Atlas, Place
from jorl._places.geocoding.doubt import EVERYDAY, Doubts
from jorl._places.geocoding.spellings import Spellings
from jorl._places.geocoding.words import Gap, Word

WELL_KNOWN = 7  # the evidence for a city of about half a million

_MOST_WORDS = 7
_PRIORITY_A_BIT = 12
_COUNTRY_CODE = 7
_STATE_CODE = 6
# Added to the dictionary's priority, which is made for sentences.
_LOCAL_NAME = 2
_SAME_ACCENTS = 2
_OTHER_SPACING = -1.5  # "Lamesa" for La Mesa
_BARE_COUNTY = -1.5  # "Cook" for Cook County
_AIRPORT_CODE = -2
_LOOSE_FORM = -1.5
_UNUSED_LOOSE_FORM = -5  # "Snake" for the river, "George Washington" for the bridge
_WORD_AS_VARIANT = -8  # Turkish "barış", peace, for Paris
_ABROAD = -2  # beside a namesake where the string's language is spoken
_PUNCTUATED = re.compile("[(,]")


@dataclass(frozen=True, slots=True)
class Sense:
    place: Place
    bits: float
    form: int
    needs_town: bool = False  # a code that says too little alone


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """The words in `span`, as a name."""

    span: range
    senses: list[Sense]  # likeliest first
    doubt: float  # bits against its being a name

    @property
    def bits(self) -> float:
        return self.senses[0].bits - self.doubt

    @property
    def is_full_name(self) -> bool:
        return self.senses[0].form <= Form.CODE and self.bits > 0

    def is_inside(self, other: "Term") -> bool:
        return self is not other and self.span[0] in other.span and self.span[-1] in other.span


class TermFinder:
    def __init__(self, atlas: Atlas, doubts: Doubts, spellings: Spellings) -> None:
        self._atlas, self._doubts, self._spellings = atlas, doubts, spellings

    def find(self, words: Sequence[Word], expected: Expectation) -> list[Term]:
        terms = []
        for first in range(len(words)):
            for stop in range(first + 1, min(first + _MOST_WORDS, len(words)) + 1):
                if stop > first + 1 and words[stop - 1].gap > Gap.COMMA:
                    break
                if senses := self._ranked_senses(words[first:stop], expected):
                    span = range(first, stop)
                    terms.append(Term(span, senses, self._doubts.of(words, span)))
        # "Ireland" is no name in "Northern Ireland", nor "Virginia" in "West Virginia".
        areas = [x for x in terms if len(x.span) > 1 and _is_large_area(x)]
        return [
            term
            for term in terms
            if not any(term.is_inside(x) and term.span.stop == x.span.stop for x in areas)
        ]

    def _ranked_senses(self, name: Sequence[Word], expected: Expectation) -> list[Sense]:
        senses = list(self._senses(name, expected))
        home = self._spellings.countries(expected)
        if any(x.place.country in home for x in senses):
            senses = [
                replace(x, bits=x.bits + _ABROAD * (x.place.country not in home)) for x in senses
            ]
        return sorted(senses, key=lambda x: -x.bits)

    def _senses(self, name: Sequence[Word], expected: Expectation) -> Iterator[Sense]:
        written = " ".join(word.written for word in name)
        if written.isdigit():
            return
        entries = [x for x in self._spellings.entries(name, expected) if self._fits(name, x)]
        has_owner = any(entry.form == Form.NAME for entry in entries)
        for entry in entries:
            place = self._atlas.place(entry.row)
            bits = entry.priority / _PRIORITY_A_BIT + _bits_of_form(name, entry, place, has_owner)
            if entry.form == Form.VARIANT and len(name) == 1 and place.kind > Kind.COUNTRY:
                bits += _WORD_AS_VARIANT * self._doubts.is_frequent_abroad(name[0])
            if not written.isascii() and entry.form == Form.NAME:
                own = self._atlas.gazetteer.link(entry.row).name
                bits += _SAME_ACCENTS * (own.casefold() == written.casefold())
            yield Sense(place, bits, entry.form)
        rows = {entry.row for entry in entries}
        code = _endonyms().get(squeeze(fold(written)))
        if code and (area := self._atlas.area_with_code(code)) and area.row not in rows:
            yield Sense(area, area.prominence / _PRIORITY_A_BIT, Form.ALIAS)
        if len(name) == 1 and len(name[0].folded) in (2, 3) and written.isascii():
            yield from (x for x in self._code_senses(name[0]) if x.place.row not in rows)

    def _code_senses(self, word: Word) -> Iterator[Sense]:
        code = word.folded.upper()
        iso = code_table("sport").get(code) or alpha_2(code)
        if area := self._atlas.area_with_code(iso):
            yield Sense(area, _COUNTRY_CODE, Form.CODE, not word.written.isupper())
        for state in self._atlas.states_with_code(code):
            yield Sense(state, _STATE_CODE, Form.CODE, needs_town=True)

    def _fits(self, name: Sequence[Word], entry: Entry) -> bool:
        """Keys have no spaces or commas, so "Kent ON" has Kenton's; but "La Grange" is LaGrange."""
        if any(word.gap != Gap.SPACE for word in name[1:]):  # "Frankfurt (Oder)"
            own = self._atlas.gazetteer.link(entry.row).name
            return entry.form == Form.NAME and _PUNCTUATED.search(own) is not None
        if _count(name) <= entry.words:
            return entry.form != Form.GENERIC
        are_words = all(self._doubts.of_word(word) >= EVERYDAY for word in name)
        return len(name[-1].folded) > 2 and not are_words and entry.form <= Form.VARIANT


@cache
def _endonyms() -> dict[str, str]:
    listed = data_file("_places/geocoding/foreign.toml")["endonyms"]
    return {squeeze(fold(x)): code for code, names in listed.items() for x in names.split(",")}


def _count(name: Sequence[Word]) -> int:
    """Its words, as the dictionary counts them."""
    return 1 + sum(not word.is_attached for word in name[1:])


def _bits_of_form(name: Sequence[Word], entry: Entry, place: Place, has_owner: bool) -> float:
    """`has_owner` says that these words are some row's own name."""
    if entry.form == Form.NAME:
        return _OTHER_SPACING * (entry.words != _count(name))
    if entry.form == Form.ALIAS:
        return _BARE_COUNTY * (place.kind == Kind.COUNTY and len(name) == 1)
    if entry.form == Form.VARIANT:
        return _LOCAL_NAME * (place.kind in (Kind.CITY, Kind.COUNTRY) or not has_owner)
    if entry.form == Form.CODE and place.kind == Kind.AIRPORT:
        return _AIRPORT_CODE * (1 if name[0].written.isupper() else 2)
    if entry.form < Form.CORE:
        return 0
    is_person = len(name) > 1 and word_classes().get(name[0].folded) == WordClass.GIVEN_NAME
    is_nature = place.kind in (Kind.NATURE, Kind.ISLAND)
    return _UNUSED_LOOSE_FORM if is_person or is_nature else _LOOSE_FORM


def _is_large_area(term: Term) -> bool:
    best = term.senses[0]
    return best.place.kind <= Kind.STATE and best.form == Form.NAME and term.bits >= WELL_KNOWN

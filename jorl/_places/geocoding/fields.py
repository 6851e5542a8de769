"""The layout of a string as an address: its fields, and which of them are streets."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from jorl._kernel.core import Kind, WordClass
from jorl._languages.words import word_classes
from jorl._places.geocoding.terms import Term
from jorl._places.geocoding.words import Gap, Word, is_filler, listed


class Fields:
    """Of the words in `span`. A field ends at a comma, around a number, and after a street."""

    def __init__(self, words: Sequence[Word], terms: Sequence[Term], span: range) -> None:
        self.words, self.span = words, span
        # The "St" of "East St Louis" and the "Way" of "Federal Way" end no street.
        towns = (x for x in terms if x.is_full_name and x.senses[0].place.kind <= Kind.CITY)
        self._in_towns = {at for town in towns if len(town.span) > 1 for at in town.span}
        self._numbers = dict(zip(span, accumulate(map(self._starts_field, span)), strict=True))
        fields = [list(field) for _, field in groupby(span, self.of)]
        self.streets = {at for field in fields if self._is_street(field) for at in field}

    def of(self, at: int) -> int:
        """The number of a word's field, from 1; 0 outside the span."""
        return self._numbers.get(at, 0)

    def is_last(self, at: int) -> bool:
        return self.of(at + 1) != self.of(at)

    def word(self, at: int) -> str:
        return self.words[at].english if at in self.span else ""

    def word_class(self, at: int) -> WordClass | None:
        return word_classes().get(self.word(at))

    def is_number(self, at: int) -> bool:
        return any(map(str.isdigit, self.word(at)))

    def is_filler(self, at: int) -> bool:
        return is_filler(self.word(at)) or self.is_number(at)

    def _starts_field(self, at: int) -> bool:
        if at == self.span.start or self.words[at].gap != Gap.SPACE:
            return True
        return self.is_number(at) or self.is_number(at - 1) or self._ends_street(at - 1)

    def _ends_street(self, at: int) -> bool:
        if at == self.span.start or self.words[at].gap != Gap.SPACE or at in self._in_towns:
            return False
        return self.word_class(at) == WordClass.STREET_WORD or self.word(at) in listed("street_end")

    def _is_street(self, field: list[int]) -> bool:
        first, last = self.word(field[0]), field[-1]
        starts = first in listed("street_start") or (first == "via" and self.is_number(last + 1))
        if self.words[field[0]].language and field[0] not in self._in_towns:  # "ул. Ленина"
            starts = starts or self.word_class(field[0]) == WordClass.STREET_WORD
        return len(field) > 1 and (starts or self._ends_street(last))

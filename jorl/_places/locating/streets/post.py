"""A post as terms, and what stands at a place in it."""

from collections.abc import Iterable
from functools import cached_property

from jorl._gazetteer.streets import words
from jorl._gazetteer.streets.words import Term, hashes_of
from jorl._languages.words import is_function_word

PAIRING = words.AND | words.SLASH | words.WITH
PLACING = words.AT | words.NEAR | words.CORNER  # other words may come before these
PADDING = words.ARTICLE | words.TRAVEL | words.DIRECTION

_LONGEST_LEAD = 4
_EDGE = Term(0, 0, 0, words.MARK)
_MOSTLY = 0.7
_FEWEST_WORDS_OF_A_HEADLINE = 7
_SENTENCE_ENDS = frozenset(".!?\n\r…|;。！？")
_FIRST_LISTED = words.AFFIX  # this class and the higher ones come from the word lists


class Terms:
    """Past either end stands a mark."""

    def __init__(self, text: str, terms: Iterable[tuple[int, int, int, int]]) -> None:
        self.text, self._terms = text, list(map(Term._make, terms))

    def __getitem__(self, at: int) -> Term:
        return self._terms[at] if 0 <= at < len(self._terms) else _EDGE

    def __len__(self) -> int:
        return len(self._terms)

    def written(self, at: int) -> str:
        return self.text[self[at].start : self[at].end]

    def has(self, at: int, classes: int) -> bool:
        return bool(self[at].classes & classes)

    def is_in(self, at: int, list_name: str) -> bool:
        return self[at].hash in hashes_of(list_name)

    def is_listed(self, at: int) -> bool:
        return self[at].classes >= _FIRST_LISTED

    def lead(self, first: int) -> int:
        """The classes of the words that lead up to a term: "corner of the"."""
        found = 0
        for at in range(first - 1, first - 1 - _LONGEST_LEAD, -1):
            found |= self[at].classes
            if not (self.has(at, PADDING) or self.written(at) == ":"):
                break
        return found

    def is_edge(self, at: int) -> bool:
        """Whether a phrase surely ends before this term."""
        return self.has(at, words.MARK | words.AFTER_STOP | words.AFTER_HYPHEN) or self.is_hashtag(
            at
        )

    def is_hashtag(self, at: int) -> bool:
        return self.text[self[at].start - 1 : self[at].start] == "#"

    def may_follow_a_name(self, at: int) -> bool:
        """It is not what a number counts, or the rest of a noun phrase."""
        is_plain = self.is_listed(at) or is_function_word(self.written(at).lower())
        return self.is_edge(at) or is_plain

    def ends_sentence(self, at: int) -> bool:
        """A full stop may be hidden before this term, as that of "St."."""
        if self.has(at, words.AFTER_STOP) and self.has(at, words.CAPITALISED):
            return not self.has(at, words.JOINER | words.AFFIX | words.FILLER)
        return self.written(at) in _SENTENCE_ENDS

    def is_proper(self, at: int) -> bool:
        """Whether it has a capital that says that it is a name."""
        if not (self.has(at, words.CAPITALISED) and self._capitals_tell):
            return False
        return not (self.has(at, words.AFTER_STOP) or self._opens_sentence(at))

    def _opens_sentence(self, at: int) -> bool:
        is_after_mark = self.has(at - 1, words.MARK) and not self.has(at - 1, words.JOINER)
        return is_after_mark and self.written(at - 1) not in (",", "(")

    @cached_property
    def _capitals_tell(self) -> bool:
        """Not in a headline, or a post in capitals."""
        lettered = [x for x in self._terms if not x.classes & (words.MARK | words.NUMERAL)]
        capitalised = sum(bool(x.classes & words.CAPITALISED) for x in lettered)
        is_headline = len(lettered) >= _FEWEST_WORDS_OF_A_HEADLINE and capitalised > _MOSTLY * len(
            lettered
        )
        return not (is_headline or self.text.isupper())

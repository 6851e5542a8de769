"""The evidence, in bits, that words which match a name are only words: "Hope", "ok", "Earth"."""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from jorl._core.package_data import data_file
from jorl._kernel.core import WordClass, hash_text, squeeze
from jorl._languages.language import Language
from jorl._languages.words import is_function_word, word_classes
from jorl._places.geocoding.glossary import Glossary, Meaning
from jorl._places.geocoding.words import Gap, Word, is_filler, listed, listed_abroad

# Levels of doubt. A town of about 2,000 people outweighs the first.
EVERYDAY = 2
COMMON = 3
NO_NAME = 30

_USAGE = struct.Struct("<2x4B2x")
_OF_SHORT_WORDS = {2: 4, 3: 3, 4: 1}  # by length
_OF_RARE_WORDS = -1
_OF_LISTED_WORDS = 5
_MOSTLY_CAPITALISED = 4
_OFTEN_AFTER_IN = 3
_EVERYDAY_ZIPF = 3
_FREQUENT_ZIPF = 4.5
_BITS_A_ZIPF = 1.3  # as for the levels of English words


class _Usage(NamedTuple):
    """The levels of lexeme.pxi's Usage."""

    frequency: int = 0
    everyday: int = 0
    capitalised: int = 0
    locative: int = 0


class Doubts:
    def __init__(self, language: Language, glossary: Glossary | None) -> None:
        self._glossary = glossary
        self._words, self._usages = memoryview(language.words).cast("Q"), language.usages

    def of(self, words: Sequence[Word], span: range) -> float:
        name = words[span.start : span.stop]
        folded = [word.folded for word in name]
        if len(name) > 1 and folded[0] == "the":
            return self.of(words, span[1:])
        if _is_closing_code(words, span):
            return 1
        # The name may be a piece of a listed one: "Emerald" in "Emerald City".
        around = (
            name,
            words[max(0, span.start - 1) : span.stop],
            words[span.start : span.stop + 1],
        )
        if any(squeeze("".join(word.folded for word in x)) in _nowhere() for x in around):
            return NO_NAME
        if len(folded[0]) > 2 and all(map(is_filler, folded)):  # "North East"
            return NO_NAME
        if len(name) > 1:
            return EVERYDAY * all(map(self._is_plain, name))
        is_last = span.stop == len(words) or words[span.stop].gap != Gap.SPACE
        return self.of_word(name[0], is_last)

    def of_word(self, word: Word, is_last: bool = False) -> float:
        """`is_last` says that it ends its field."""
        meanings = self._meanings(word)
        is_code = len(word.written) <= 3 and word.written.isascii() and word.written.isupper()
        if word.language and word.language in meanings and not is_code:
            doubt = _of_foreign_word(word, meanings[word.language])
            # Accents are folded away, so "Pará" has the frequency of "para".
            is_name = word.written.istitle() and (is_last or doubt < NO_NAME)
            return min(doubt, COMMON) if is_name and len(word.written) > 2 else doubt
        doubt = self._of_english_word(word)
        # A word or two seldom show their language, so a village's name may be any one's word.
        is_word = self.is_frequent_abroad(word) and not is_code
        return max(doubt, EVERYDAY + word.written.islower()) if is_word else doubt

    def is_frequent_abroad(self, word: Word) -> bool:
        """Whether it is an everyday word in some other language than English."""
        return any(x.is_plain and x.zipf >= _FREQUENT_ZIPF for x in self._meanings(word).values())

    def _meanings(self, word: Word) -> dict[int, Meaning]:
        return self._glossary.meanings(word.written) if self._glossary else {}

    def _of_english_word(self, word: Word) -> float:
        text = word.folded.removesuffix("'s")
        is_word = is_function_word(text) or text in listed("word_codes")
        if len(text) == 1 and text.isascii():
            return NO_NAME
        if len(text) <= 3 and word.written.isupper():
            return EVERYDAY + COMMON * is_word + self._everyday(text) / 8
        if is_word:
            return NO_NAME
        if level := self._everyday(text):
            return EVERYDAY + level / 2.5 + word.written.islower()
        if text in word_classes():
            return COMMON if word_classes()[text] == WordClass.GIVEN_NAME else _OF_LISTED_WORDS
        by_length = _OF_SHORT_WORDS.get(len(text), _OF_RARE_WORDS) if text.isascii() else 0
        # A name that posts often use, but seldom after "in", is a person's or a brand's.
        usage = self._usage(text)
        is_other_name = 0 < usage.locative < _OFTEN_AFTER_IN
        return max(by_length, usage.frequency / 2) if is_other_name else by_length

    def _is_plain(self, word: Word) -> bool:
        meanings = self._meanings(word)
        if word.language and word.language in meanings and not word.written.istitle():
            return meanings[word.language].is_plain
        text = word.folded
        return bool(self._everyday(text)) or text in _nowhere() or text.isdigit()

    def _everyday(self, word: str) -> int:
        """The level of a word's count in lower case, or 0 if posts mostly capitalise it."""
        usage = self._usage(word)
        return usage.everyday if usage.capitalised < _MOSTLY_CAPITALISED else 0

    def _usage(self, word: str) -> _Usage:
        key = hash_text(word)
        at = bisect_left(self._words, key)
        if at == len(self._words) or self._words[at] != key:
            return _Usage()
        return _Usage(*_USAGE.unpack_from(self._usages, at * _USAGE.size))


def _of_foreign_word(word: Word, meaning: Meaning) -> float:
    if WordClass.FUNCTION <= meaning.word_class <= WordClass.PREPOSITION or len(word.written) == 1:
        return NO_NAME
    if meaning.is_plain and meaning.zipf >= _EVERYDAY_ZIPF:
        return EVERYDAY + _BITS_A_ZIPF * (meaning.zipf - _EVERYDAY_ZIPF) + word.written.islower()
    if meaning.word_class:
        return COMMON if meaning.word_class == WordClass.GIVEN_NAME else _OF_LISTED_WORDS
    return _OF_SHORT_WORDS.get(len(word.written), _OF_RARE_WORDS) if word.written.isascii() else 0


def _is_closing_code(words: Sequence[Word], span: range) -> bool:
    """Whether it is set off as the "IN" of "Hawkins, IN" and "Hawkins IN" is."""
    word = words[span.start]
    if len(span) > 1 or span.start == 0 or len(word.folded) != 2 or not word.written.isupper():
        return False
    is_last = span.stop == len(words) or words[span.stop].gap != Gap.SPACE
    is_last = is_last or words[span.stop].folded.isdigit()
    return is_last and (word.gap == Gap.COMMA or words[span.start - 1].written.istitle())


@cache
def _nowhere() -> frozenset[str]:
    lists = data_file("_languages/en/geocoding.toml")["nowhere"].values()
    english = (name for names in lists for name in names.split(","))
    return frozenset(map(squeeze, (*english, *listed_abroad("nowhere"))))

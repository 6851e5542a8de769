"""Gives a string's words their languages, and lets English rules read them by their glosses."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from jorl._kernel.core import Tokenizer, WordClass, fold
from jorl._places.expectation import Expectation
from jorl._places.geocoding.glossary import Glossary, Meaning
from jorl._places.geocoding.words import Gap, Word, is_filler, listed_abroad

_LONGEST_CODE = 3
_GLOSSED = frozenset(
    (
        *(WordClass.FUNCTION, WordClass.CONNECTOR, WordClass.PREPOSITION),
        *(WordClass.AREA_WORD, WordClass.STREET_WORD, WordClass.DIRECTION),
    )
)
# These say what a place is in any string: "Gemeente Utrecht", "广东省".
_DIVISIONS = frozenset(("city", "municipality", "province", "state", "county", "district"))

Span = tuple[int, int, int]  # start, end and language


class Translator:
    def __init__(self, tokenizer: Tokenizer, glossary: Glossary) -> None:
        self._tokenizer, self._glossary, self._lock = tokenizer, glossary, threading.Lock()

    def read(self, text: str, words: Sequence[Word], expected: Expectation) -> list[Word]:
        if expected == (0, True) and text.isascii():
            return list(words)
        with self._lock:
            self._tokenizer.expect(*expected)
            spans = self._tokenizer.languages(text)
        pieces = list(_pieces(text, words, spans))
        return [self._glossed(x, _ends_field(pieces, at)) for at, x in enumerate(pieces)]

    def _glossed(self, word: Word, ends_field: bool) -> Word:
        is_short = word.written.isascii() and len(word.folded) <= _LONGEST_CODE
        if is_short and ends_field:  # "Dover, DE", "Maceió al"
            return word
        meanings = self._glossary.meanings(word.written)
        own = meanings.get(word.language) if word.language else None
        # English has "Kent", which is Turkish for a city.
        if not (0 in meanings or is_short or (own and own.gloss)):
            own = next((x for x in meanings.values() if x.gloss in _DIVISIONS), own)
        if word.folded in listed_abroad("living"):
            return replace(word, gloss="living")
        if not own or (ends_field and own.word_class <= WordClass.PREPOSITION):  # "Pará"
            return word
        return replace(word, gloss=_english(own))


def _english(meaning: Meaning) -> str:
    if meaning.word_class == WordClass.AREA_WORD and not is_filler(meaning.gloss):
        return "area"
    return meaning.gloss if meaning.word_class in _GLOSSED else ""


def _pieces(text: str, words: Sequence[Word], spans: Sequence[Span]) -> Iterator[Word]:
    """The words with their languages. Those of a script with no spaces are cut as in a post."""
    at = 0
    for word in words:
        while at < len(spans) and spans[at][1] <= word.start:
            at += 1
        first = at
        while at < len(spans) and spans[at][1] <= word.end:
            at += 1
        inside = spans[first:at]
        if len(inside) < 2 or not any(x[2] for x in inside) or word.folded.isascii():
            yield replace(word, language=inside[0][2]) if inside and inside[0][2] else word
            continue
        cuts = sorted({word.start, word.end, *(max(word.start, x) for y in inside for x in y[:2])})
        languages = {start: language for start, _, language in inside}
        for start, end in pairwise(cuts):
            written, is_first = text[start:end], start == word.start
            gap = word.gap if is_first else Gap.SPACE
            yield Word(
                start, end, written, fold(written), gap, languages.get(start, 0), not is_first
            )


def _ends_field(words: Sequence[Word], at: int) -> bool:
    return at + 1 == len(words) or words[at + 1].gap != Gap.SPACE or words[at + 1].folded.isdigit()

"""What a model's lexicons say of a word, and the dictionary forms that it may have."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from jorl._core.package_data import data_file
from jorl._kernel.core import Folding, Places, WordClass, hash_text, squeeze
from jorl._languages.lexicons import Lexicons

_CACHED_WORDS = 20_000
_FEWEST_STEM_LETTERS = 2  # and one more after a prefix: "باب" is a door, not "in Ibb"
_LIKELY_NAME = 3  # a name level


class Meaning(NamedTuple):
    """A word in one language."""

    zipf: float = 0
    is_plain: bool = False  # it is seldom a name
    gloss: str = ""
    word_class: int = WordClass.UNLISTED


class Glossary:
    def __init__(self, lexicons: Lexicons, places: Places) -> None:
        self._lexicons, self._table = lexicons, lexicons.compiled(places, lambda _: None)
        self.languages = lexicons.languages
        self._fold = Folding(lexicons.spec["folding"]).fold
        self.meanings = lru_cache(_CACHED_WORDS)(self._read_meanings)
        self._affixes = cache(self._fold_affixes)

    def base_forms(self, word: str, language: int) -> list[str]:
        """The word without a case ending or a prefix, in each way that its language allows."""
        folded = self._fold(word)
        endings, prefixes = self._affixes(language)
        cuts = range(_FEWEST_STEM_LETTERS, len(folded))
        forms = [folded[:at] + x for at in cuts for x in endings.get(folded[at:], ())]
        forms += [x + folded[-at:] for at in cuts[1:] for x in prefixes.get(folded[:-at], ())]
        if full := data_file("_places/geocoding/foreign.toml")["abbreviations"].get(folded):
            forms.append(full)
        return forms

    def without_apostrophe(self, word: str) -> Iterator[str]:
        """The name in "d'Avignon" or "Ankara'da". Such strings are too short to tell a language."""
        head, apostrophe, tail = self._fold(word).partition("'")
        for number, grammar in enumerate(self.languages if apostrophe else ()):
            if head in (squeeze(self._fold(x)) for x in grammar["elisions"]):
                yield tail
            elif grammar["has_apostrophe_suffixes"] and tail in self._affixes(number)[0]:
                yield head

    def _fold_affixes(self, language: int) -> list[dict[str, list[str]]]:
        grammar, tables = self.languages[language], []
        for affixes in (grammar["endings"], grammar["prefixes"]):
            table: dict[str, list[str]] = {}
            for affix, bases in affixes.items():
                table.setdefault(self._fold(affix), []).extend(bases)
            tables.append(table)
        return tables

    def _read_meanings(self, word: str) -> dict[int, Meaning]:
        """By the number of each language that has the word."""
        meanings, hashed = {}, hash_text(squeeze(self._fold(word)))
        for language, zipf, name_level, listing in self._table.meanings(hashed):
            listed = self._lexicons.listings[listing - 1] if listing else ("", 0)
            # The languages that are not listed have frequencies alone.
            is_plain = 0 < name_level < _LIKELY_NAME and bool(self.languages[language]["scripts"])
            meanings[language] = Meaning(zipf, is_plain, *listed)
        return meanings

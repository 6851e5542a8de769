"""Finds the dictionary's entries for some words: as written, translated, or without affixes."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from jorl._gazetteer.columns import Entry
from jorl._kernel.core import Form, translation_key
from jorl._places.expectation import Expectation
from jorl._places.geocoding.atlas import Atlas
from jorl._places.geocoding.glossary import Glossary
from jorl._places.geocoding.words import Word

_MOST_INFLECTED_WORDS = 3
_MOST_SPELLINGS = 96
# In priority, of which 12 make a bit.
_AFFIX = 24
_TRANSLATION = 40  # against a place that has the name in English
_SIZEABLE = 40  # a town of about 10,000 people keeps its name from any translation
_DRAWN_OUT = re.compile(r"([^\W\d])\1{2,}$")  # "Chicagooo"


class Spellings:
    def __init__(self, atlas: Atlas, glossary: Glossary | None) -> None:
        self._columns, self._glossary = atlas.columns, glossary
        self._key = atlas.gazetteer.places.folding.key
        self._link = atlas.gazetteer.link
        self._translated = atlas.gazetteer.languages
        self._grammars = glossary.languages if glossary else []

    def countries(self, expected: Expectation) -> Collection[str]:
        """Where the language is spoken, if one other than English was named."""
        return self._grammars[expected.language]["countries"] if expected.language > 0 else ()

    def entries(self, name: Sequence[Word], expected: Expectation) -> list[Entry]:
        written = " ".join(word.written for word in name)
        entries = self._in_any_language(written, expected)
        if not entries and _DRAWN_OUT.search(written):
            entries = self._in_any_language(_DRAWN_OUT.sub(r"\1", written), expected)
        if entries:
            return entries
        found = (x for y in self._base_forms(name) for x in self._in_any_language(y, expected))
        exact = (x._replace(priority=x.priority - _AFFIX) for x in found if x.form <= Form.VARIANT)
        return _best_of_each_row([*exact])

    def _in_any_language(self, written: str, expected: Expectation) -> list[Entry]:
        """A translation outranks an English name only if its language is certain."""
        key = self._key(written)
        plain = [*self._columns.entries_with_key(key)]
        if expected == (0, True):
            return plain
        named = self._grammars[expected.language]["code"] if expected.language > 0 else None
        rival = max((x.priority for x in plain if self._is_rival(x, written)), default=0)
        entries = [*plain]
        for code in self._translated:
            own = [*self._columns.entries_with_key(translation_key(code, key))]
            if own and code == named and expected.is_certain:
                return own
            for entry in own:
                priority = entry.priority - _TRANSLATION * (rival > 0 and code != named)
                if rival >= _SIZEABLE:
                    priority = min(priority, rival - _TRANSLATION)
                if entry not in plain:
                    entries.append(entry._replace(priority=priority))
        return plain if len(entries) == len(plain) else _best_of_each_row(entries)

    def _is_rival(self, entry: Entry, written: str) -> bool:
        """Whether English calls the row so. "Pekín", with its accent, is not Pekin, Illinois."""
        if written.isascii():
            return entry.form <= Form.CODE
        return self._link(entry.row).name.casefold() == written.casefold()

    def _base_forms(self, name: Sequence[Word]) -> Iterator[str]:
        if not self._glossary or len(name) > _MOST_INFLECTED_WORDS:
            return
        if len(name) == 1:
            yield from self._glossary.without_apostrophe(name[0].written)
            own = self._glossary.meanings(name[0].written).get(name[0].language)
            if own and (own.is_plain or own.word_class):  # "كريم" is a man, not "like Rome"
                return
        if all(word.language for word in name):
            forms = ([x.written, *self._glossary.base_forms(x.written, x.language)] for x in name)
            yield from map(" ".join, islice(product(*forms), 1, _MOST_SPELLINGS))


def _best_of_each_row(entries: list[Entry]) -> list[Entry]:
    return [*{x.row: x for x in sorted(entries, key=lambda x: x.priority)}.values()]

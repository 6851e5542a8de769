"""Guesses how often a word is a name, since wordfreq's lists are all in lower case.

A name is about as frequent in other languages as in this one, is capitalised in English posts or
in a subword vocabulary, or is a place's. How much each sign counts is learned from the capitals of
the training texts, and then serves every language, with or without texts or capitals.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor
from sklearn.ensemble import HistGradientBoostingRegressor

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.stacking import countries_of, entries_of
from jorl._kernel.core import HOME_ADVANTAGE, WordClass, hash_text, translation_key
from jorl._languages.language import Language
from recipes.languages.folders import Folder, plain
from recipes.languages.frequencies import spellings, word_zipfs
from recipes.places.word_statistics import USAGE
from recipes.world.sources import written_rows

_INNER_WORD = re.compile(r"(?<=[^\W\d_] )(?<!RT )[^\W\d_]{2,}|(?<=, )[^\W\d_]{2,}")
_BOUNDS = (0.1, 0.3, 0.6, 0.85)  # as for English words' share of capitals
_MOST_USES = 4
# Languages of several families that share the Latin script.
_YARDSTICKS = ("en", "de", "fr", "es", "pt", "it", "nl", "id", "tr", "pl", "fi", "sv", "hu", "cs")
_ABSENT = 2.0


class NameLevels:
    def __init__(
        self,
        english: Language,
        world: Gazetteer,
        subwords: Path,
        texts: Iterable[tuple[Folder, Iterable[str]]],
    ) -> None:
        """`subwords` is a SentencePiece model of many languages that keeps capitals."""
        self._words = np.frombuffer(english.words, "<u8")
        self._usages = np.frombuffer(english.usages, USAGE)
        self._world = world
        self._keys, self._entries = entries_of(world)
        self._subwords = SentencePieceProcessor(model_file=str(subwords))
        self._counts = {}
        signs, shares, weights = [], list[float](), list[int]()
        for folder, own_texts in texts:
            uses, capitals = _capitals(own_texts)
            if folder.grammar["capitalises_nouns"] or capitals.total() <= uses.total() / 50:
                continue
            self._counts[folder.code] = uses, capitals
            words = [word for word in uses if word in word_zipfs(folder.code)]
            signs.append(np.column_stack((self._signs(folder, words), self._case(folder, words))))
            shares += (capitals[word] / uses[word] for word in words)
            weights += (min(uses[word], _MOST_USES) for word in words)
        table = np.concatenate(signs)
        self._with_case, self._without_case = (
            HistGradientBoostingRegressor(min_samples_leaf=40, random_state=0).fit(
                x, shares, weights
            )
            for x in (table, table[:, :-2])
        )

    def of(self, folder: Folder, words: Sequence[str]) -> list[int]:
        """From 1, for an everyday word, to 5."""
        signs = self._signs(folder, words)
        shares = self._without_case.predict(signs)
        if {"latin", "cyrillic", "greek"}.intersection(folder.grammar["scripts"]):
            cased = self._with_case.predict(np.column_stack((signs, self._case(folder, words))))
            # Where nouns have capitals, only the lack of one says something.
            shares = np.minimum(shares, cased) if folder.grammar["capitalises_nouns"] else cased
        else:
            # With no capitals to learn from, a name that is often in the news looks like a word.
            written = _written_names(folder.code)
            shares[[word in written for word in words]] = 1
        if folder.code in self._counts:
            uses, capitals = (
                np.array([x[word] for word in words]) for x in self._counts[folder.code]
            )
            seen = (capitals + _MOST_USES * shares) / (uses + _MOST_USES)
            shares = np.where(uses >= _MOST_USES, seen, shares)
        return [1 + int(level) for level in np.searchsorted(_BOUNDS, shares)]

    def _case(self, folder: Folder, words: Sequence[str]) -> NDArray[np.float64]:
        """Each word's log probability in lower case as subwords, and what a capital adds."""
        written = spellings(folder.frequencies[0])
        lower = [written.get(word, word) for word in words]
        small, large = (
            np.array([sum(map(self._subwords.get_score, x)) for x in self._subwords.encode(forms)])
            for forms in (lower, [word.capitalize() for word in lower])
        )
        return np.column_stack((small, large - small))

    def _signs(self, folder: Folder, words: Sequence[str]) -> NDArray[np.float64]:
        own = np.array([_zipf_in(folder.frequencies, word) for word in words])
        abroad = np.sort(
            [_zipfs(word_zipfs(x), words) for x in _YARDSTICKS if x != folder.code], axis=0
        )
        hashes = np.array(list(map(hash_text, words)), "<u8")
        at = np.minimum(self._words.searchsorted(hashes), len(self._words) - 1)
        usage = np.where(self._words[at] == hashes, self._usages[at], np.zeros((), USAGE))
        fame = np.max([self._fame(folder, keys) for keys in _name_keys(folder, words)], axis=0)
        return np.column_stack(
            (
                *(own, abroad[-1], abroad[-3], abroad[-7], own - abroad[-3], own - abroad[-7]),
                *(
                    usage["capitalised"],
                    usage["everyday"],
                    usage["word_class"] == WordClass.GIVEN_NAME,
                ),
                *(fame, np.where(fame > 0, own - fame / 60, 9), [x.isascii() for x in words]),
            )
        )

    def _fame(self, folder: Folder, keys: list[int]) -> NDArray[np.int64]:
        """The priority of each key's first row, with its advantage if it is at home; or 0."""
        hashes = np.array(keys, "<u8")
        at = np.minimum(self._keys.searchsorted(hashes), len(self._keys) - 1)
        is_found, fame = self._keys[at] == hashes, np.zeros(len(keys), np.int64)
        entries = self._entries[at[is_found]]
        is_home = [
            x in folder.grammar["countries"] for x in countries_of(self._world, entries["row"])
        ]
        fame[is_found] = 1 + HOME_ADVANTAGE * np.array(is_home, int) + entries["priority"]
        return fame


def dictionary_forms(folder: Folder, word: str) -> list[str]:
    """The folded word, and what it may be an inflection of."""
    return [
        word,
        *(word.removesuffix(x) + base for x, base in folder.endings if word[2:].endswith(x)),
        *(base + word.removeprefix(x) for x, base in folder.prefixes if word[:-2].startswith(x)),
    ]


def _name_keys(folder: Folder, words: Sequence[str]) -> list[list[int]]:
    """Lists of keys, each with one for every word."""
    forms = [dictionary_forms(folder, word) for word in words]
    keys = [[hash_text(x[at % len(x)]) for x in forms] for at in range(max(map(len, forms)))]
    return [*keys, *([translation_key(folder.code, key) for key in some] for some in keys)]


def _written_names(code: str) -> set[str]:
    rows = written_rows(f"names/{code}.csv")
    return {plain(name) for row in rows for name in row["names"].split("|")}


def _zipfs(zipfs: Mapping[str, float], words: Sequence[str]) -> list[float]:
    return [zipfs.get(word, _ABSENT) for word in words]


def _zipf_in(codes: Sequence[str], word: str) -> float:
    return max(word_zipfs(code).get(word, _ABSENT) for code in codes)


def _capitals(texts: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """Each word's uses inside sentences, and those of them with a capital."""
    uses, capitals = Counter[str](), Counter[str]()
    for text in texts:
        words = _INNER_WORD.findall(text)
        capitalised = [word for word in words if word[0].isupper()]
        if len(capitalised) < 0.6 * len(words):
            uses.update(map(plain, words))
            capitals.update(map(plain, capitalised))
    return uses, capitals

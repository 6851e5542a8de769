"""The single-word CRF features of Appendix A; names.pxi has those that span several words.

Comments give Stanford NER's names for them.
"""

import re
import struct
from collections.abc import Mapping, Sequence
from functools import lru_cache

from jorl._core.crf import Features
from jorl._entities.cleaning import MARKUP, NO_USAGE, Word
from jorl._kernel.core import (
    DISJUNCTION_WIDTH,
    FeatureTable,
    Folding,
    NameWords,
    Role,
    TokenKind,
    hash_each,
    hash_text,
)

_CACHED_WORDS = 20_000
_LONGEST_WORD = 40
_SHORT_WORD = 3
_BRITISH = re.compile(r"(?<=\w{3})(our|is(?=e[sd]?$|ing$|ation))")
_INFLECTION = re.compile(r"(?<=\w{3})(ies|es|s|ed|ing)$")
_LONG_RUN = re.compile(r"(.)(?=\1\1)")
_RECORD_START = struct.Struct("=4Q")  # a NameWord
_WORD = int(TokenKind.WORD)
_ROLES = list(map(int, Role))
_NEIGHBOURS = (
    *((0, Role.OWN), (-1, Role.PREVIOUS), (1, Role.NEXT)),
    *((-x, Role.TO_THE_LEFT) for x in range(1, DISJUNCTION_WIDTH + 1)),
    *((x, Role.TO_THE_RIGHT) for x in range(1, DISJUNCTION_WIDTH + 1)),
)

Type = tuple[str, tuple[int, ...]]  # a word's text and its usage


class FeatureMaker:
    def __init__(
        self, gazette: Mapping[str, str], folding: Folding, table: FeatureTable | None = None
    ) -> None:
        """`table` holds the CRFs' weights. Training, which only calls `hashes`, needs none."""
        self._gazette, self._folding, self._table = gazette, folding, table
        self._record = lru_cache(_CACHED_WORDS)(self._make_record)

    def describe(self, words: Sequence[Word]) -> NameWords:
        records = list(map(self._record, _types(words)))
        settings = [
            8 * x.tag + 4 * x.starts_sentence + 2 * x.follows_gap + x.in_hashtag for x in words
        ]
        # Capitals say little in a post that has them everywhere, or nowhere.
        return NameWords(records, settings, round(3 * capital_share(words)))

    def hashes(self, words: Sequence[Word], has_case: bool) -> list[Features]:
        """Each word's feature hashes, for training: those that `describe(words).scores` sums."""
        described, roles = (
            self.describe(words),
            [self._roles(x, has_case)[2] for x in _types(words)],
        )
        features = []
        for at in range(len(words)):
            caseless, cased = described.context(at)
            near = (roles[at + x][role] for x, role in _NEIGHBOURS if 0 <= at + x < len(words))
            features.append([*caseless, *cased * has_case, *(x for role in near for x in role)])
        return features

    def _make_record(self, type_: Type) -> bytes:
        (text, _), (word, shape, roles) = type_, self._roles(type_, has_case=True)
        capitalised = hash_text(text) if text[0].isupper() else 0
        start = _RECORD_START.pack(
            hash_text(word), hash_text(shape), len(text) <= _SHORT_WORD, capitalised
        )
        return start + self._table.scores(roles) if self._table else start

    def _roles(self, type_: Type, has_case: bool) -> tuple[str, str, list[Features]]:
        """A word's normalised form, its shape, and its features in each `Role`."""
        text, (cluster, frequency, everyday, capitalised, locative, word_class, personal) = type_
        listed = self._gazette.get(folded := self._folding.fold(text))
        # LowercaseAndAmericanizeFunction and normalizeTerms
        word = _BRITISH.sub(_americanised, folded)
        shape = _shape(text) + " known" * (everyday > 2)  # dan2useLC
        in_context = [
            f"w {word}",
            f"l {_INFLECTION.sub('', word)}",  # useLemmas, usePrevNextLemmas
            f"c {cluster}",  # useDistSim
            f"c {cluster >> 6}",
            f"k {word_class}",  # useTitle
            f"g {listed}",  # useGazettes, sloppyGazette
            f"u {capitalised}",
            f"p {personal}",
        ]
        alone = [
            "",  # useClassFeature
            *(
                f"c {cluster >> 3}",
                f"c {cluster >> 8}",
                f"f {frequency} {everyday}",
                f"i {locative}",
            ),
            *(f"< {word[:2]}", f"< {word[:3]}", f"< {word[:4]}"),  # useNGrams, noMidNGrams
            *(f"> {word[-1:]}", f"> {word[-2:]}", f"> {word[-3:]}", f"> {word[-4:]}"),
        ]
        if has_case:
            in_context.append(f"s {shape}")
            alone += (f"su {capitalised} {shape}", f"sf {everyday} {shape}", f"sg {listed} {shape}")
        names = (in_context + alone, in_context, in_context, [word], [word])
        return word, shape, list(map(hash_each, _ROLES, names))


def capital_share(words: Sequence[Word]) -> float:
    initials = [x.text[0].isupper() for x in words if x.kind == _WORD and not x.starts_sentence]
    return sum(initials) / (len(initials) + 1)


def _types(words: Sequence[Word]) -> list[Type]:
    return [
        (f"<{x.kind}>", NO_USAGE) if x.kind in MARKUP else (x.text[:_LONGEST_WORD], x.usage)
        for x in words
    ]


def _americanised(british: re.Match[str]) -> str:
    return "or" if british[0] == "our" else "iz"


def _shape(text: str) -> str:
    letters = "".join(
        ["X" if x.isupper() else "x" if x.isalpha() else "d" if x.isdigit() else x for x in text]
    )
    return f"{_LONG_RUN.sub('', letters)[:6]} {len(text) <= _SHORT_WORD}"

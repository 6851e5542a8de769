"""Named-entity recognition (section 3.2): three CRFs, combined in order of priority."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from jorl._core import format_1
from jorl._core.bundle import REINSTALL, checking_parts, pack_bundle, part_fields, read_shipped
from jorl._core.crf import Crf
from jorl._core.spec import Spec, check_spec
from jorl._entities.cleaning import MARKUP, Word
from jorl._entities.entity_types import TYPES
from jorl._entities.features import FeatureMaker
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import FeatureTable
from jorl._languages.language import Language

DEFAULT_RECOGNISERS = Path(__file__).parent.parent / "_data" / "recognisers.jorl"
PRIORITY = TWEETS, EDITED, CASELESS = "tweets", "edited", "caseless"
_SAY_IN_TYPES = {TWEETS: 0.5, EDITED: 0.15, CASELESS: 0.35}

Span = tuple[int, int]  # its first word, and one past its last


@dataclass(frozen=True, repr=False)
class Recognisers:
    language: Language
    places: Gazetteer  # a few known ones, at which hashtags are split
    gazette: dict[str, str]  # a word's class
    crfs: dict[str, Crf]
    spec: Spec  # names the features that the CRFs learned from

    def __post_init__(self) -> None:
        check_spec(self.spec)

    @classmethod
    def load(cls) -> Self:
        _, parts = read_shipped(DEFAULT_RECOGNISERS)
        with checking_parts(str(DEFAULT_RECOGNISERS), "recognisers", REINSTALL):
            crfs = {name: Crf(**parts["crfs"][name]) for name in PRIORITY}
            return cls(
                Language(**parts["language"]),
                Gazetteer(**parts["places"]),
                parts["gazette"],
                crfs,
                parts.get("spec", format_1.RECOGNISERS),
            )

    def pack(self) -> bytes:
        return pack_bundle(
            {
                "language": part_fields(self.language),
                "places": part_fields(self.places),
                "gazette": self.gazette,
                "crfs": {name: part_fields(crf) for name, crf in self.crfs.items()},
                "spec": self.spec,
            }
        )


class Reading(NamedTuple):
    """One CRF's tags and marginals for a post. Tags are ordered O, then B-*, then I-*."""

    names: list[str]
    tags: list[int]
    probabilities: Sequence[float]  # flat, as [word][tag]

    def spans(self, words: Sequence[Word]) -> list[tuple[Span, str]]:
        found: list[tuple[Span, str]] = []
        for at in [at for at, tag in enumerate(self.tags) if tag and words[at].kind not in MARKUP]:
            position, type_ = self.names[self.tags[at]].split("-")
            left = at
            if position == "I" and found and not (words[at].follows_gap or words[at].starts_line):
                (first, stop), last_type = found[-1]
                if (stop, last_type) == (at, type_):
                    left = first
                    found.pop()
            found.append(((left, at + 1), type_))
        return found

    def outside(self) -> list[float]:
        """For each word, the probability that it is part of no name."""
        return list(self.probabilities[:: len(self.names)])

    def continued(self, at: int) -> float:
        """The probability that this word continues the name before it."""
        count = len(self.names)
        return sum(
            self.probabilities[at * count + bisect_left(self.names, "I", 1) : (at + 1) * count]
        )


class Recogniser:
    def __init__(self, recognisers: Recognisers) -> None:
        self._crfs = recognisers.crfs
        *self._starts, self._columns = accumulate(
            (len(x.tags) for x in self._crfs.values()), initial=0
        )
        self._table = self._joined_table()
        self._features = FeatureMaker(
            recognisers.gazette, recognisers.language.folding, self._table
        )

    def _joined_table(self) -> FeatureTable:
        """The three CRFs' weights in one table. The caseless CRF's cased features weigh zero."""
        own_keys = [np.frombuffer(crf.keys, "<u8") for crf in self._crfs.values()]
        keys = np.sort(np.concatenate(own_keys))
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
        weights = np.zeros((len(keys), self._columns), "<f4")
        for crf, own, start in zip(self._crfs.values(), own_keys, self._starts, strict=True):
            rows = np.frombuffer(crf.weights, "<f4").reshape(len(own), len(crf.tags))
            weights[keys.searchsorted(own), start : start + len(crf.tags)] = rows
        return FeatureTable(keys.tobytes(), weights.data.cast("B"), self._columns)

    def read(self, words: Sequence[Word]) -> dict[str, Reading]:
        """Each line is read by itself, as the CRFs learned from no line breaks."""
        starts = [at for at, word in enumerate(words) if word.starts_line]
        if not starts:
            return self._read_line(words)
        lines = [self._read_line(words[a:b]) for a, b in pairwise([0, *starts, len(words)])]
        return {
            name: Reading(
                crf.tags,
                [tag for line in lines for tag in line[name].tags],
                [x for line in lines for x in line[name].probabilities],
            )
            for name, crf in self._crfs.items()
        }

    def _read_line(self, words: Sequence[Word]) -> dict[str, Reading]:
        scores = self._features.describe(words).scores(self._table)
        return {
            name: Reading(crf.tags, *crf.chain.decode(scores, self._columns, start))
            for (name, crf), start in zip(self._crfs.items(), self._starts, strict=True)
        }


def type_shares(readings: Mapping[str, Reading], span: Span) -> dict[str, float]:
    """The probability of each type if the span is a name, as the mean of the CRFs' own."""
    shares = dict.fromkeys(TYPES, 0.0)
    for name, (tags, _, probabilities) in readings.items():
        count = len(tags)
        own = probabilities[span[0] * count : span[1] * count]
        sums = [sum(own[tag::count]) for tag in range(1, count)]
        scale = _SAY_IN_TYPES[name] / (sum(sums) or 1)
        for tag, total in zip(tags[1:], sums, strict=True):
            shares[tag[2:]] += total * scale
    return shares


def combined(readings: Sequence[Reading], words: Sequence[Word]) -> dict[Span, str]:
    """Merge the CRFs' spans by priority: a later one adds only spans that overlap none so far."""
    found: dict[Span, str] = {}
    taken: set[int] = set()
    for reading in readings:
        for span, type_ in reading.spans(words):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                found[span] = type_
    return found

"""Explains the decoder's choices by comparing its structure with each one-step alternative."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jorl._core.post import Point
from jorl._core.results import Link
from jorl._kernel.core import MENTIONS_SEEN, Segment, Template
from jorl._places.expectation import DETECTED, Expectation
from jorl._places.model import Model

Step = tuple[int, int, Segment, int]  # first token, last token, type, row or -1
Reasons = list[tuple[str, float]]  # features and their weights, the largest first

ENGLISH_NAME = "English"

_NIL = -1
# The features of one word, by how far it lies before (-) or after (+) their token or segment.
# Their values cannot name it: a glossed word has the hash of its gloss.
_WORD_OFFSETS: dict[int, int] = {
    Template[name]: offset
    for offset, names in {
        0: "WORD_AS_WRITTEN WORD_FOLDED OWN_WORD",
        -1: "WORD_BEFORE SEGMENT_WORD_BEFORE OWN_WORD_BEFORE OWN_SEGMENT_BEFORE",
        1: "WORD_AFTER SEGMENT_WORD_AFTER OWN_WORD_AFTER OWN_SEGMENT_AFTER",
    }.items()
    for name in names.split()
}
_NAMES = {int(template): template.name.lower().replace("_", " ") for template in Template}
_PRIORS = (
    "its record in the collection",
    "its sense or region in the collection",
    "the labels of this name",
)
_WINDOWS = (Template.WORD_IN_WINDOW, Template.SEGMENT_WINDOW)  # the second value is the side


@dataclass(frozen=True)
class Candidate:
    link: Link | None
    score: float  # relative to the best


@dataclass(frozen=True)
class Decision:
    """A mention, or a name in the gazetteer that was not taken for one."""

    start: int
    end: int
    is_place: bool
    candidates: list[Candidate]  # the best first
    for_place: Reasons  # what its being a place adds
    for_link: Reasons  # what the best candidate has over the second


class Explainer:
    def __init__(
        self, model: Model, text: str, near: Sequence[Point], expected: Expectation = DETECTED
    ) -> None:
        self._gazetteer, self._text = model.gazetteer, text
        self._decoder, tokenizer = model.decoder(), model.tokenizer()
        self._decoder.expect(*expected)
        tokenizer.expect(*expected)
        self._tokens = tokenizer.tokenize(text)
        names = [x["name"] for x in model.lexicons.languages] if model.lexicons else [ENGLISH_NAME]
        # In the order that they come in the post.
        self.languages = list(dict.fromkeys(names[x] for *_, x in tokenizer.languages(text)))
        _, self._structure, spans = self._decoder.inspect(text, near, as_decoded=True)
        self._rows = {(left, right): rows for left, right, _, rows in spans}
        self._mentions = [step for step in self._structure if step[2] == Segment.POI]
        self._decoder.trace(text, near)

    def decisions(self) -> list[Decision]:
        return [
            self._decision(at) for at, step in enumerate(self._structure) if step[2] != Segment.O
        ]

    def _decision(self, at: int) -> Decision:
        left, right, segment, chosen = self._structure[at]
        linked = {
            row: self._weights(at, [(left, right, Segment.POI, row)])
            for row in (*self._rows[left, right], _NIL)
        }
        totals = {row: sum(weights.values()) for row, weights in linked.items()}
        is_place = segment == Segment.POI
        ranked = sorted(linked, key=lambda row: (not (is_place and row == chosen), -totals[row]))
        best = linked[ranked[0]]
        if self._rows[left, right]:
            no_place = [(left, right, Segment.NPOI, _NIL)]
        else:
            no_place = [(token, token, Segment.O, _NIL) for token in range(left, right + 1)]
        return Decision(
            self._tokens[left][0],
            self._tokens[right][1],
            is_place,
            [self._candidate(row, totals[row] - totals[ranked[0]]) for row in ranked],
            _difference(best, self._weights(at, no_place)),
            _difference(best, linked[ranked[1]]) if len(ranked) > 1 else [],
        )

    def _weights(self, at: int, steps: list[Step]) -> dict[str, float]:
        """What `steps` add to the score in place of that step. Only nearby mentions bear on it."""
        mentions, replaced = self._mentions, self._structure[at]
        first, stop = bisect_left(mentions, replaced), bisect_right(mentions, replaced)
        before = mentions[max(0, first - MENTIONS_SEEN) : first]
        features, *priors = self._decoder.share(
            before, steps, mentions[stop : stop + MENTIONS_SEEN]
        )
        weights = defaultdict(float, zip(_PRIORS, priors, strict=True))
        for _, weight, template, _, side, step, token in features:
            name = _NAMES[template]
            offset = (2 if side else -2) if template in _WINDOWS else _WORD_OFFSETS.get(template)
            if offset is not None:
                word = offset + (token if token >= 0 else steps[step][offset > 0])
                if 0 <= word < len(self._tokens):
                    start, end, *_ = self._tokens[word]
                    name += f' "{self._text[start:end]}"'
            weights[name] += weight
        return weights

    def _candidate(self, row: int, score: float) -> Candidate:
        return Candidate(None if row == _NIL else self._gazetteer.link(row), score)


def _difference(first: dict[str, float], second: dict[str, float]) -> Reasons:
    changes = ((name, first.get(name, 0) - second.get(name, 0)) for name in {**first, **second})
    return sorted((x for x in changes if abs(x[1]) > 1e-3), key=lambda change: -abs(change[1]))

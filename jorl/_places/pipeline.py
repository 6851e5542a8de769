"""PiRL, the paper's baseline (section 3.2): a CRF finds the spans, then a ranker links them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import Any

from jorl._core.crf import Crf
from jorl._core.post import Point
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import InspectingDecoder, haversine_km

Span = tuple[int, int]  # its first and last token
Token = tuple[int, int, list[int]]  # its offsets and its features
Candidate = tuple[int, list[int]]  # a row and its features
Decoded = tuple[int, int, int, float, list[tuple[float, int]]]  # as `Decoder.decode` gives
Ruling = tuple[int, int, int]  # a name's offsets, and its row, -1 or `NO_PLACE`

_NIL = -1
_MARGIN_SCALE = 25  # to the joint model's scale, which the confidence curves expect
_NEIGHBOURS = 8  # on each side, so that a long post takes linear time


@dataclass(frozen=True, repr=False)
class Pipeline:
    crf: dict[str, Any]  # the fields of a Crf
    slots: list[int]  # the ranker's local weights
    values: list[float]
    coherence_weight: float
    nil_threshold: float


class Ranker:
    """Ranks candidates by equations 1 to 3, maximised by iterative substitution."""

    def __init__(self, weights: dict[int, float], coherence_weight: float, gazetteer: Gazetteer):
        self.weights, self.coherence_weight, self._gazetteer = weights, coherence_weight, gazetteer

    def local_score(self, features: list[int]) -> float:
        return sum(self.weights.get(slot, 0) for slot in features)

    def closeness(self, first: int, second: int) -> float:
        a, b = self._gazetteer.link(first), self._gazetteer.link(second)
        return max(0, 1 - haversine_km(a.lat, a.lon, b.lat, b.lon) / self._gazetteer.extent_km)

    def coherence(self, row: int, others: Sequence[int]) -> float:
        return sum(self.closeness(row, other) for other in others) / max(1, len(others))

    def rank(self, mentions: list[list[Candidate]]) -> list[list[tuple[float, int]]]:
        """Each mention's (link quality, row), best first, given the best links of the others."""
        local = [{row: self.local_score(x) for row, x in mention} for mention in mentions]
        chosen = [max(scores, key=scores.__getitem__) for scores in local]

        def qualities(at: int) -> dict[int, float]:
            others = chosen[max(0, at - _NEIGHBOURS) : at] + chosen[at + 1 : at + 1 + _NEIGHBOURS]
            return {
                row: score + self.coherence_weight * self.coherence(row, others)
                for row, score in local[at].items()
            }

        scored = [qualities(at) for at in range(len(mentions))]
        # Each round makes the one substitution that gains most. The bound ends any cycle.
        for _ in range(4 * len(mentions)):
            gains = [max(x.values()) - x[row] for x, row in zip(scored, chosen, strict=True)]
            if max(gains) <= 1e-9:
                break
            at = gains.index(max(gains))
            chosen[at] = max(scored[at], key=scored[at].__getitem__)
            for near in range(max(0, at - _NEIGHBOURS), min(len(chosen), at + 1 + _NEIGHBOURS)):
                scored[near] = qualities(near)
        return [sorted(((x[row], row) for row in x), key=lambda y: -y[0]) for x in scored]


class PipelineDecoder:
    """Decodes with the CRF and the ranker. The kernel only supplies features and candidates."""

    def __init__(self, pipeline: Pipeline, kernel: InspectingDecoder, gazetteer: Gazetteer) -> None:
        self._kernel = kernel
        crf = Crf(**pipeline.crf)
        self._chain, self._table, self._tags = crf.chain, crf.table, crf.tags
        weights = dict(zip(pipeline.slots, map(float, pipeline.values), strict=True))
        self._ranker = Ranker(weights, float(pipeline.coherence_weight), gazetteer)
        self._threshold = float(pipeline.nil_threshold)

    def expect(self, language: int, is_certain: bool) -> None:
        self._kernel.expect(language, is_certain)

    def decode(
        self, text: str, near: Sequence[Point] = (), allowed: bytes | None = None
    ) -> list[Decoded]:
        tokens, candidates = self._kernel.describe(text, near, allowed)
        count = len(self._tags)
        tags, probabilities = self._chain.decode(self._table.scores(x for _, _, x in tokens), count)
        names = [self._tags[tag] for tag in tags]
        spans = [part for span in bilou_spans(names) for part in _by_line(span, tokens, text)]
        linkable = [span for span in spans if span in candidates]
        ranked = dict(
            zip(linkable, self._ranker.rank([candidates[x] for x in linkable]), strict=True)
        )
        decoded = []
        for left, right in spans:
            probability = min(probabilities[at * count + tags[at]] for at in range(left, right + 1))
            probability = min(max(probability, 1e-6), 1 - 1e-6)
            options = [(self._threshold, _NIL), *ranked.get((left, right), ())]
            best, row = max(options, key=lambda option: option[0])
            rivals = [((x - best) * _MARGIN_SCALE, other) for x, other in options if other != row]
            margin = _MARGIN_SCALE * log(probability / (1 - probability))
            decoded.append((tokens[left][0], tokens[right][1], row, margin, rivals))
        return self.overrule(text, decoded, allowed)[0]

    def overrule(
        self, text: str, decoded: list[Decoded], allowed: bytes | None = None
    ) -> tuple[list[Decoded], list[Ruling]]:
        return self._kernel.overrule(text, decoded, allowed)


def _by_line(span: Span, tokens: Sequence[Token], text: str) -> Iterator[Span]:
    """The parts of a span that lie on one line each."""
    words = [at for at in range(span[0], span[1] + 1) if text[slice(*tokens[at][:2])].strip()]
    left = 0
    for number, at in enumerate(words, 1):
        gap = text[tokens[at][1] : tokens[words[number]][0]] if number < len(words) else "\n"
        if gap.splitlines() not in ([], [gap]):
            yield words[left], at
            left = number


def bilou_spans(tags: Sequence[str]) -> Iterator[Span]:
    """The first and last token of each mention, even if its tags lack a B or an L."""
    left = None
    for at, tag in enumerate([*tags, "O"]):
        if left is not None and tag in "OBU":
            yield left, at - 1
            left = None
        if tag != "O" and left is None:
            left = at
        if left is not None and tag in "LU":
            yield left, at
            left = None

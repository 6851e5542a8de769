"""Runs a batch of posts through a decoder, and turns what it finds into results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import is_not
from typing import NamedTuple

from jorl._core.linking import DECIMALS, link_in_batches
from jorl._core.post import MAX_PIECE_LENGTH, Point, Post, as_points, checked_context, checked_point
from jorl._core.post_columns import PostColumns
from jorl._core.results import Alternative, Mention, Result
from jorl._kernel.core import Decoder, Findings, Records
from jorl._places.context import anchors
from jorl._places.expectation import DETECTED, Expectation, Expectations
from jorl._places.finders import Finder
from jorl._places.model import Model
from jorl._places.pieces import decode_in_pieces
from jorl._places.pipeline import Decoded

Points = tuple[Point, ...]

_MENTIONS: "Records[Mention]" = Records(Mention)
_RESULTS: "Records[Result]" = Records(Result)


class Inputs(NamedTuple):
    """A batch as a decoder takes it."""

    texts: list[str]
    near: list[Points] | None
    expected: list[Expectation]


@dataclass(frozen=True, slots=True)
class Finding:
    """A model with the resolved options of one call."""

    model: Model
    expectations: Expectations
    near: Point | None = None
    allowed: bytes | None = None
    language: Expectation | None = None
    min_confidence: float = 0.0
    alternatives: int = 0

    def of_post(self, post: Post) -> Result:
        """Its text is checked. A bad point or context raises `PostError`."""
        near = checked_point(post.near)
        (found,) = self._find(self.inputs_of_post(post))
        return _RESULTS(post.id, post.text, found, None, post.author, post.time, near)

    def of_many(self, posts: Iterable[object]) -> Iterator[Result]:
        """Lazily. A post that is refused gives a result with an error."""
        return link_in_batches(posts, self.of_post, self, self.of_texts)

    def of_texts(self, texts: list[str]) -> list[Result]:
        """They are exact strings, within the length limit."""
        nothing = repeat(None)
        return _RESULTS.many(
            nothing, texts, self.mentions(texts), nothing, nothing, nothing, nothing
        )

    def mentions(self, texts: list[str]) -> list[tuple[Mention, ...]]:
        """As `of_texts`, with no result around them."""
        return self._find(self.inputs_of(texts))

    def __call__(self, posts: Sequence[Post]) -> list[Result]:
        columns = PostColumns.of(posts)
        found = self._find(self.inputs(columns))
        points = map(checked_point, columns.near) if _has_any(columns.near) else columns.near
        ids, authors, times = columns.id, columns.author, columns.time
        return _RESULTS.many(ids, columns.text, found, repeat(None), authors, times, points)

    def findings(self, inputs: Inputs) -> Findings:
        """As the kernel leaves them."""
        return self.model.finders.run(self._findings_with, *inputs)

    def mentions_in(self, findings: Findings, texts: list[str]) -> list[tuple[Mention, ...]]:
        if self.alternatives:
            return [self._mentions(text, findings.decoded(at)) for at, text in enumerate(texts)]
        curves, link_of = self.model.calibration.curves, self.model.gazetteer.link
        return findings.mentions_of(texts, curves, self.min_confidence, link_of, _MENTIONS)

    def inputs_of_post(self, post: Post) -> Inputs:
        points = self.points(post.near, post.context)
        expected = self.language or self.expectations.of_tag(post.language)
        # The kernel takes exact strings; numpy and pandas hand out subclasses.
        return Inputs([str.__str__(post.text)], [points] if points else None, [expected])

    def inputs_of(self, texts: list[str]) -> Inputs:
        near: list[Points] | None = [(self.near,)] * len(texts) if self.near else None
        return Inputs(texts, near, [self.language or DETECTED] * len(texts))

    def inputs(self, columns: PostColumns) -> Inputs:
        near = None
        if self.near or _has_any(columns.near) or any(columns.context):
            near = list(map(self.points, columns.near, columns.context))
        if self.language or not _has_any(columns.language):
            expected = [self.language or DETECTED] * len(columns.text)
        else:
            expected = list(map(self.expectations.of_tag, columns.language))
        return Inputs(list(map(str.__str__, columns.text)), near, expected)

    def points(self, near: object, context: object) -> Points:
        """Those that the places of a post with this point and context are probably close to."""
        points = as_points(checked_point(near) or self.near)
        if not context:
            return points
        return points + self.model.finders.run(self._anchors, checked_context(context))

    def _anchors(self, finder: Finder, texts: Iterable[str]) -> Points:
        finder.expect(*DETECTED)
        return tuple(anchors(finder, self.model.gazetteer, map(str.__str__, texts)))

    def _find(self, inputs: Inputs) -> list[tuple[Mention, ...]]:
        return self.mentions_in(self.findings(inputs), inputs.texts)

    def _findings_with(
        self,
        finder: Finder,
        texts: list[str],
        near: list[Points] | None,
        expected: list[Expectation],
    ) -> Findings:
        if isinstance(finder, Decoder) and max(map(len, texts), default=0) <= MAX_PIECE_LENGTH:
            has_company = self.model.finders.are_several
            return finder.decode_many(texts, near, expected, self.allowed, has_company)
        gazetteer = self.model.gazetteer
        findings = Findings(gazetteer.places)
        for text, points, language in zip(texts, near or repeat(()), expected, strict=False):
            finder.expect(*language)
            findings.add(text, decode_in_pieces(finder, gazetteer, text, points, self.allowed))
        return findings

    def _mentions(self, text: str, decoded: Iterable[Decoded]) -> tuple[Mention, ...]:
        gazetteer, curves = self.model.gazetteer, self.model.calibration.curves
        mentions = []
        for start, end, row, margin, rivals in decoded:
            link, lead, prominence = None, 0.0, 0
            if row >= 0:
                link, prominence = gazetteer.link(row), gazetteer.prominence(row)
                lead = -max(rivals)[0] if rivals else 0  # a rule's link has none
            confidence = curves.confidence(margin, row >= 0, lead, prominence)
            if confidence >= self.min_confidence:
                is_place = curves.span_probability(margin, row >= 0)
                others = self._rank(rivals, prominence, is_place, confidence)
                mentions.append(Mention(start, end, text[start:end], confidence, link, others))
        return tuple(mentions)

    def _rank(
        self, rivals: list[tuple[float, int]], prominence: int, is_place: float, ceiling: float
    ) -> tuple[Alternative, ...]:
        if not rivals:
            return ()
        ranked = sorted(rivals, key=lambda rival: -rival[0])
        scores, link_of = [score for score, _ in ranked], self.model.gazetteer.link
        probabilities = self.model.calibration.rival_probabilities(scores, prominence)
        return tuple(
            Alternative(link_of(row), min(ceiling, round(is_place * probability, DECIMALS)))
            for (_, row), probability in zip(ranked, probabilities, strict=True)
            if row >= 0
        )[: self.alternatives]


def _has_any(values: list[object]) -> bool:
    """By identity, as a point may be an array."""
    return any(map(is_not, values, repeat(None)))

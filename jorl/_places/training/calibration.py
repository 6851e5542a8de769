"""Fits the confidence curves to a model's answers on posts that it was not trained on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from jorl._core.evaluation import judge
from jorl._core.labels import LabeledPost
from jorl._core.post import as_points
from jorl._kernel.core import fame_of, squash
from jorl._places.confidence import Calibration
from jorl._places.model import Model
from jorl._places.training.trainer import Example

# The L2 penalty toward the previous curve, so that a few answers move it only a little.
_RIDGE = 1.0
_NEWTON_STEPS = 50
_MIN_SLOPE = 0.05

Outcomes = list[tuple[float, bool]]


class _Answer(NamedTuple):
    span_margin: float
    span_is_right: bool
    link_margin: float | None  # None for NIL
    link_is_right: bool | None
    prominence: int


def calibrate(
    model: Model, held_back: Iterable[LabeledPost], link_tests: Iterable[Example] = ()
) -> Calibration:
    """`link_tests` count toward the curves of links alone."""
    answers = list(_answers(model, ((post, model.gazetteer) for post in held_back)))
    links = [
        ((1, squash(x.link_margin), fame_of(x.prominence)), x.link_is_right)
        for x in (*answers, *_answers(model, link_tests))
        if x.span_is_right and x.link_is_right is not None and x.link_margin is not None
    ]
    linked_spans, nil_spans = (
        [(x.span_margin, x.span_is_right) for x in answers if (x.link_margin is None) == is_nil]
        for is_nil in (False, True)
    )
    previous = model.calibration
    intercept, slope, fame = _fit(links, (*previous.link, previous.fame))
    return Calibration(
        linked_span=fit_curve(linked_spans, previous.linked_span),
        nil_span=fit_curve(nil_spans, previous.nil_span),
        link=(intercept, max(_MIN_SLOPE, slope)),
        fame=fame,
    )


def part_way(old: Calibration, new: Calibration, share: float) -> Calibration:
    """The curves that lie this share of the way from the old to the new."""

    def mix(first: float, second: float) -> float:
        return round(first + share * (second - first), 4)

    linked_span, nil_span, link = (
        (mix(first[0], second[0]), mix(first[1], second[1]))
        for first, second in zip(astuple(old)[:3], astuple(new)[:3], strict=True)
    )
    return Calibration(linked_span, nil_span, link, mix(old.fame, new.fame))


def _answers(model: Model, examples: Iterable[Example]) -> Iterator[_Answer]:
    finder = cache(lambda gazetteer: replace(model, gazetteer=gazetteer).finder())
    for post, gazetteer in examples:
        for start, end, row, margin, rivals in finder(gazetteer).decode(
            post.text, as_points(post.near)
        ):
            link = gazetteer.link(row) if row >= 0 else None
            span_is_right, link_is_right = judge(post, start, end, link)
            if span_is_right is not None:
                yield _Answer(
                    margin,
                    span_is_right,
                    -max(rivals)[0] if link else None,
                    link_is_right,
                    gazetteer.prominence(row) if link else 0,
                )


def fit_curve(outcomes: Outcomes, previous: tuple[float, float]) -> tuple[float, float]:
    """The intercept and slope of being right on the margin."""
    intercept, slope = _fit([((1, squash(x)), is_right) for x, is_right in outcomes], previous)
    return intercept, max(_MIN_SLOPE, slope)


def _fit(cases: Sequence[tuple[Sequence[float], bool]], previous: Sequence[float]) -> list[float]:
    """Logistic regression, with a ridge penalty on the distance from the previous weights."""
    inputs = np.array([x for x, _ in cases], float).reshape(-1, len(previous))
    right = np.array([is_right for _, is_right in cases], float)
    curve, pull = np.array(previous, float), _RIDGE * np.eye(len(previous))
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-inputs @ curve))
        gradient = inputs.T @ (expected - right) + pull @ (curve - previous)
        step = np.linalg.solve((inputs.T * expected * (1 - expected)) @ inputs + pull, gradient)
        curve -= step / max(1.0, float(np.abs(step).max()))
    return [round(float(x), 4) for x in curve]

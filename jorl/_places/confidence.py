"""Turns the margins by which a mention won into probabilities."""

from dataclasses import astuple, dataclass
from functools import cached_property
from math import log, sinh
from typing import Self

from jorl._kernel.core import MARGIN_SCALE, Curves


@dataclass(frozen=True)
class Calibration:
    """Logistic curves from margin to probability, each an intercept and a slope."""

    linked_span: tuple[float, float] = (0.0, 2.0)
    nil_span: tuple[float, float] = (0.0, 2.0)
    link: tuple[float, float] = (0.0, 2.0)
    # What fame adds to the link's logit: a great city is seldom a stand-in for a missing row.
    fame: float = 0.0

    @cached_property
    def curves(self) -> Curves:
        return Curves(self.linked_span, self.nil_span, self.link, self.fame)

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), astuple(self)  # without the kernel's object

    def link_margin(self, probability: float) -> float:
        """The margin at which a link to a small place has this probability."""
        squashed = (log(probability / (1 - probability)) - self.link[0]) / max(self.link[1], 1)
        return MARGIN_SCALE * sinh(squashed)

    def rival_probabilities(self, scores: list[float], prominence: int = 0) -> list[float]:
        """Split the probability of a wrong link among the other candidates.

        Their scores are relative to the link's.
        """
        odds = [self.curves.link_probability(score, 0) for score in scores]
        wrong = 1 - self.curves.link_probability(-max(scores), prominence)
        return [wrong * share / sum(odds) for share in odds]

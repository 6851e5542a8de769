"""Turns the margins by which a mention won into probabilities."""

from dataclasses import dataclass
from functools import cache
from math import asinh, log, sinh

from jorl._core.logistic import sigmoid

# Margins grow without bound, while labels are never certain; asinh flattens the large ones.
_MARGIN_SCALE = 50.0
_KNOWN, _FAMOUS = 60, 132  # prominences


def squash(margin: float) -> float:
    return asinh(margin / _MARGIN_SCALE)


@cache
def fame_of(prominence: int) -> float:
    """From 0 for a mid-sized town or anything smaller, to 1 for a great city."""
    return min(1, max(0, prominence - _KNOWN) / (_FAMOUS - _KNOWN))


@dataclass(frozen=True)
class Calibration:
    """Logistic curves from margin to probability, each an intercept and a slope."""

    linked_span: tuple[float, float] = (0.0, 2.0)
    nil_span: tuple[float, float] = (0.0, 2.0)
    link: tuple[float, float] = (0.0, 2.0)
    # What fame adds to the link's logit: a great city is seldom a stand-in for a missing row.
    fame: float = 0.0

    def span_probability(self, margin: float, linked: bool) -> float:
        intercept, slope = self.linked_span if linked else self.nil_span
        return sigmoid(intercept + slope * squash(margin))

    def link_probability(self, margin: float, prominence: int = 0) -> float:
        """The probability that a link is right, given that its span is."""
        return sigmoid(
            self.link[0] + self.link[1] * squash(margin) + self.fame * fame_of(prominence)
        )

    def link_margin(self, probability: float) -> float:
        """The margin at which a link to a small place has this probability."""
        squashed = (log(probability / (1 - probability)) - self.link[0]) / max(self.link[1], 1)
        return _MARGIN_SCALE * sinh(squashed)

    def rival_probabilities(self, scores: list[float], prominence: int = 0) -> list[float]:
        """Split the probability of a wrong link among the other candidates.

        Their scores are relative to the link's.
        """
        odds = [self.link_probability(score) for score in scores]
        wrong = 1 - self.link_probability(-max(scores), prominence)
        return [wrong * share / sum(odds) for share in odds]

"""The random sample: which mention is next, and the precision that its answers show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

from jorl._service.review.label_file import LabelFile
from jorl._service.review.passages import Span, Use, span_of

_Z = NormalDist().inv_cdf(0.975)


@dataclass
class Tally:
    right: int = 0
    wrong: int = 0
    skipped: int = 0

    def add(self, verdict: bool | None) -> None:
        self.right += verdict is True
        self.wrong += verdict is False
        self.skipped += verdict is None

    def interval(self) -> tuple[float, float]:
        """People skip the hard cases, so each end takes the skipped ones against itself."""
        drawn = self.right + self.wrong + self.skipped
        return wilson(self.right, drawn)[0], wilson(self.right + self.skipped, drawn)[1]

    def __str__(self) -> str:
        if not (judged := self.right + self.wrong):
            return "none judged yet"
        low, high = self.interval()
        skipped = f", which allows for {self.skipped:,} skipped" if self.skipped else ""
        return (
            f"{self.right:,} of {judged:,} right, {self.right / judged:.0%} "
            f"(95% interval {low:.0%} to {high:.0%}{skipped})"
        )


@dataclass
class Precision:
    mentions: Tally = field(default_factory=Tally)
    pins: Tally = field(default_factory=Tally)  # the mentions that have a link


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% score interval of a proportion."""
    if not trials:
        return 0.0, 1.0
    centre = successes + _Z**2 / 2
    spread = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low, high = ((centre + sign * spread) / (trials + _Z**2) for sign in (-1, 1))
    return max(low, 0.0), min(high, 1.0)


@dataclass(frozen=True)
class Sample:
    """The draws count in their order and with no gap, so what was answered before adds no bias.

    A draw that the labels already judge is not asked again. A rule judges none.
    """

    draws: Sequence[Use]
    labels: LabelFile
    skipped: set[tuple[str, Span | None]]
    reached: int  # the number of draws up to the last one that was answered as a draw

    def next(self) -> int | None:
        for at, (passage, mention) in enumerate(self.draws):
            if self._verdict(at) is None and (passage.key, span_of(mention)) not in self.skipped:
                return at
        return None

    def precision(self) -> Precision:
        precision = Precision()
        for at in range(len(self.draws) if self.next() is None else self.reached):
            precision.mentions.add(verdict := self._verdict(at))
            if self.draws[at].mention.link:
                precision.pins.add(verdict)
        return precision

    def _verdict(self, at: int) -> bool | None:
        passage, mention = self.draws[at]
        record = self.labels.get(passage.key)
        return record.verdict(mention) if record else None

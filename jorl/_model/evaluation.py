"""Precision, recall and F1 of exact spans, and of exact spans with the right link."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from jorl._posts.labeled import NIL, LabeledPost
from jorl._results import Link, Mention


@dataclass
class Counts:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.gold, 1)

    def to_dict(self) -> dict[str, float]:
        return {
            "p": round(self.right / max(self.predicted, 1), 3),
            "r": round(self.right / max(self.gold, 1), 3),
            "f1": round(self.f1, 3),
            "gold": self.gold,
        }


def judge(
    post: LabeledPost, start: int, end: int, link: Link | None
) -> tuple[bool | None, bool | None]:
    """Whether a predicted span and its link are right; None where the labels do not say."""
    if any(label.ignore and label.start < end and start < label.end for label in post.labels):
        return None, None
    gold = next((x for x in post.labels if (x.start, x.end) == (start, end)), None)
    expected = gold.link if gold else NIL
    if not post.linked or link is None or expected is None:
        return gold is not None, None
    return gold is not None, expected.accepts(link)


@dataclass
class Scores:
    recognition: Counts = field(default_factory=Counts)
    linking: Counts = field(default_factory=Counts)
    posts: int = 0

    def add(self, post: LabeledPost, mentions: Sequence[Mention]) -> None:
        self.posts += 1
        gold = [label for label in post.labels if not label.ignore]
        self.recognition.gold += len(gold)
        if post.linked:
            self.linking.gold += sum(label.link not in (None, NIL) for label in gold)
        for mention in mentions:
            verdicts = judge(post, mention.start, mention.end, mention.link)
            for counts, right in zip((self.recognition, self.linking), verdicts, strict=True):
                if right is not None:
                    counts.predicted += 1
                    counts.right += right

    @property
    def overall(self) -> float:
        """The harmonic mean of both F1 scores (section 5.2), or the first if no link is labeled."""
        spans, links = self.recognition.f1, self.linking.f1
        return 2 * spans * links / (spans + links or 1) if self.linking.gold else spans

    def to_dict(self) -> dict[str, Any]:
        return {"recognition": self.recognition.to_dict(), "linking": self.linking.to_dict()}

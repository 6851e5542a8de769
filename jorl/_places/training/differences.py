"""How two models' answers differ on the same posts, counted by name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import tee
from typing import NamedTuple

from jorl._core.post import Post
from jorl._core.results import Link, Mention
from jorl._places.linker import Linker
from jorl._places.model import Model


class Change(StrEnum):
    ADDED = "added"
    DROPPED = "dropped"
    RELINKED = "linked otherwise"
    RESIZED = "with another span"


class Difference(NamedTuple):
    change: Change
    name: str  # as it is now written, or was if it is dropped
    before: Link | str | None  # its link, or for another span, its text
    after: Link | None


@dataclass
class Differences:
    posts: int = 0
    changed_posts: int = 0
    counts: Counter[Difference] = field(default_factory=Counter)

    def totals(self) -> Counter[Change]:
        totals = Counter(dict.fromkeys(Change, 0))
        for difference, count in self.counts.items():
            totals[difference.change] += count
        return totals


def compare(old: Model, new: Model, posts: Iterable[Post]) -> Differences:
    """It reads the posts once, and holds only a batch of them."""
    differences, (first, second) = Differences(), tee(posts)
    pairs = zip(Linker(old).link_many(first), Linker(new).link_many(second), strict=True)
    for before, after in pairs:
        found = list(_between(before.mentions, after.mentions))
        differences.posts += 1
        differences.changed_posts += bool(found)
        differences.counts.update(found)
    return differences


def _between(old: Sequence[Mention[Link]], new: Sequence[Mention[Link]]) -> Iterator[Difference]:
    """Both are in the text's order, so one pass pairs the mentions that overlap."""
    at = 0
    for after in new:
        while at < len(old) and old[at].end <= after.start:
            yield Difference(Change.DROPPED, old[at].text, old[at].link, None)
            at += 1
        if at == len(old) or old[at].start >= after.end:
            yield Difference(Change.ADDED, after.text, None, after.link)
            continue
        before, at = old[at], at + 1
        if (before.start, before.end) != (after.start, after.end):
            yield Difference(Change.RESIZED, after.text, before.text, after.link)
        elif (before.link and before.link.id) != (after.link and after.link.id):
            yield Difference(Change.RELINKED, after.text, before.link, after.link)
    yield from (Difference(Change.DROPPED, x.text, x.link, None) for x in old[at:])

"""Matches a language's patterns against a post's tags."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from jorl._places.locating.offsets.distances import Amount, tag_distances
from jorl._places.locating.offsets.grammar import Pattern, Slot
from jorl._places.locating.offsets.tagging import Tags

_MOST_ANCHOR_WORDS = 4  # inside a pattern: "off the New South Wales coast"


class Phrase(NamedTuple):
    """The words around an anchor. `head` and `tail` hold their numbers, and one may be empty."""

    kind: str
    head: range
    tail: range
    values: dict[str, Any]  # by slot
    tags: Tags

    @property
    def distance(self) -> Amount | None:
        return self.values.get("distance")

    @property
    def point(self) -> str | None:
        """Of the compass."""
        slots = ("compass", "direction", "capitals", "side")
        return next(filter(None, map(self.values.get, slots)), None)

    @property
    def is_spelled(self) -> bool:
        """Whether its direction is in words."""
        return any(self.tags.starting("direction", at) for at in (*self.head, *self.tail))

    @property
    def is_personal(self) -> bool:
        """Whether it tells where someone is, not where something happened: "I live about …"."""
        tags = self.tags
        if not self.head:  # the verb comes last
            return any(tags.starting("writer", self.tail.stop + x) for x in range(4))
        at = self.head.start
        for _ in range(3):
            at = (tags.ending("about", at) or (at,))[0]
        return bool(tags.ending("writer", at))

    def span(self, words: range) -> tuple[int, int]:
        return self.tags.words[words[0]][0], self.tags.words[words[-1]][1]


def phrases_in(languages: Iterable[Tags]) -> list[Phrase]:
    """In text order. Of those that overlap, the longest alone is kept."""
    found: list[Phrase] = []
    for tags in languages:
        tag_distances(tags)
        slots = set(tags.runs)
        for pattern in tags.grammar.patterns:
            if pattern.needs <= slots:
                found += _matches(pattern, tags)
    found.sort(key=lambda x: (-len(x.head) - len(x.tail), x.kind != "none"))
    kept, taken = [], set[int]()
    for phrase in found:
        if taken.isdisjoint(words := (*phrase.head, *phrase.tail)):
            taken.update(words)
            kept.append(phrase)
    return sorted((x for x in kept if x.kind != "none"), key=lambda x: (x.head or x.tail).start)


def _matches(pattern: Pattern, tags: Tags) -> Iterator[Phrase]:
    kind, head, tail, _ = pattern
    slots, firsts, nothing = head or tail, set[int](), range(0)
    for slot in slots:
        firsts.update(tags.runs.get(slot.name, ()))
        if not slot.is_optional:
            break
    for first in sorted(firsts):
        for stop, values in _filled(slots, tags, first):
            words = range(first, stop)
            if not head:
                yield Phrase(kind, nothing, words, values, tags)
            elif not tail:
                yield Phrase(kind, words, nothing, values, tags)
            else:
                for after in range(stop + 1, stop + 1 + _MOST_ANCHOR_WORDS):
                    for end, more in _filled(tail, tags, after):
                        yield Phrase(kind, words, range(after, end), values | more, tags)


def _filled(slots: Sequence[Slot], tags: Tags, first: int) -> list[tuple[int, dict[str, Any]]]:
    """Where each way of filling the slots stops, and its values."""
    ways: list[tuple[int, dict[str, Any]]] = [(first, {})]
    for name, is_optional in slots:
        longer = [
            (stop, {**values, name: value})
            for at, values in ways
            for stop, value in tags.starting(name, at)
        ]
        if not (ways := longer + ways if is_optional else longer):
            break
    return ways

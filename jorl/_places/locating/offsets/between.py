"""Reads "between A and B", where both are linked and neither is a street."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from jorl._core.distance import distance_km
from jorl._core.results import Location
from jorl._places.locating.geodesy import centre
from jorl._places.locating.offsets.anchors import Anchors, is_area
from jorl._places.locating.offsets.placing import is_line, size_km
from jorl._places.locating.offsets.tagging import Tags
from jorl._places.locating.scene import Name

_LONGEST_JOINT = 10  # characters between the two names
_WORDS_TO_A_RELATION = 4
# Places farther apart than this are compared, or at odds, more often than a spot lies between them.
_FARTHEST_KM, _FARTHEST_WITH_HALFWAY_KM = 300, 1500


def neighbours(names: Sequence[Name]) -> list[int]:
    """The numbers of the linked names that follow another closely."""
    return [
        at
        for at, (a, b) in enumerate(pairwise(names), 1)
        if a.row >= 0 and b.row >= 0 and b.start - a.end <= _LONGEST_JOINT
    ]


def betweens(tags: Tags, names: Sequence[Name], anchors: Anchors) -> Iterator[Location]:
    starts = {word[0]: at for at, word in enumerate(tags.words)}
    ends = {word[1]: at + 1 for at, word in enumerate(tags.words)}
    for at in neighbours(names):
        nearby, a, b = names[max(0, at - 2) : at + 2], names[at - 1], names[at]
        if not _are_joined(tags, ends.get(a.end), a, b):
            continue
        if at > 1 and names[at - 2].row >= 0 and anchors.qualifier(names[at - 2], nearby) == a:
            a = names[at - 2]  # "Waco, TX and Dallas"
        first, stop = starts.get(a.start), ends.get(b.end)
        if first is None or stop is None or not (words := _framing(tags, first, stop)):
            continue
        halfway = tags.ending("halfway", words.start)
        one, other = (anchors.resolved(x, nearby, wants_town=True) for x in (a, b))
        if not (one and other) or any(is_area(x.link) or is_line(x.link) for x in (one, other)):
            continue
        points = [(x.link.lat, x.link.lon) for x in (one, other)]
        km, size = distance_km(*points), max(size_km(x.link) for x in (one, other))
        if size < km <= (_FARTHEST_WITH_HALFWAY_KM if halfway else _FARTHEST_KM):
            start = tags.words[halfway[0] if halfway else words.start][0]
            radius = km * (0.25 if halfway else 0.5) + size / 2
            middle = centre((x, 1) for x in points)
            yield Location(*middle, radius, start, tags.words[words[-1]][1], "between")


def _are_joined(tags: Tags, after: int | None, a: Name, b: Name) -> bool:
    joint = tags.text[a.end : b.start].strip(" #")
    if after is None:
        return False
    # Arabic's "and" is a prefix, which may be in the mention.
    if (joint or tags.word(after)[:1]) in tags.grammar.phrases("and"):
        return True
    runs = tags.starting("and", after)
    return any(not tags.text[tags.words[stop - 1][1] : b.start].strip(" #") for stop, _ in runs)


def _framing(tags: Tags, first: int, stop: int) -> range | None:
    """The pair's words with their "between", unless what is between them is no spot."""
    first -= tags.word(first - 1) == "#"
    if town := tags.ending("town", first):
        first = town[0]
    if before := tags.ending("between", first):
        first = before[0]
    elif after := tags.starting("between_after", stop):
        stop = max(after)[0]
    else:
        return None
    around = range(first - _WORDS_TO_A_RELATION, stop + _WORDS_TO_A_RELATION)
    is_relation = any(tags.starting("relation", at) for at in around if at < first or not before)
    return None if is_relation else range(first, stop)

"""Links a long text in overlapping pieces, each of which is told what the others settled.

A first pass takes notes: short excerpts, such as "in Paris, Texas, on". The second decodes each
piece between the notes that concern it, so the model weighs them as it would in one short text:

    some prose | senses given before | overlap, piece, overlap | senses given after, topics
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

from jorl._core.post import MAX_PIECE_LENGTH, Point, Post
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import haversine_km, name_key
from jorl._places.finders import Finder
from jorl._places.pipeline import Decoded

# In characters. A piece with its overlaps and notes stays under MAX_PIECE_LENGTH.
_PIECE = 8000
_OVERLAP = 1000  # a span's features reach 24 tokens each way
_PROSE = 200  # carries the language into a piece that is only a list of names
_NOTES_A_SIDE = 5000
_AROUND_A_NOTE = 24

_TOPICS = 8  # the most repeated names, which say what region the text is about
_AROUND_AN_AREA_KM = 25
_BREAK = "\n.\n"  # no name runs across it
# Where to cut, the best first: after a line, a sentence or a word.
_BOUNDARIES = tuple(map(re.compile, (r"\n", r"[.!?]\s|[。！？]", r"\s")))
# Between a place and its area: a comma, a bracket or a space, or "in" with up to two more words.
_JOINT = re.compile(r"[^\w.!?。\n]{0,8}(\w{1,2} (\w{1,12} ){0,2}#?)?")
# A name with no row has only the wording to show that an area is its own.
_PLAIN_JOINT = re.compile(r" ?[,、，،] ?| in ")


class _Note(NamedTuple):
    start: int
    end: int


def decode_in_pieces(
    finder: Finder,
    gazetteer: Gazetteer,
    text: str,
    near: Sequence[Point],
    allowed: bytes | None = None,
) -> Iterable[Decoded]:
    """As `finder.decode`, for a text of any length. A short one is decoded whole.

    A long one is decoded lazily, so that only one piece's rivals are Python objects: the finder is
    in use until the last mention is taken.
    """
    if len(text) <= MAX_PIECE_LENGTH:
        return finder.decode(text, near, allowed)
    return _in_pieces(lambda piece: finder.decode(piece, near, allowed), gazetteer, text)


def _in_pieces(
    decode_short: Callable[[str], list[Decoded]], gazetteer: Gazetteer, text: str
) -> Iterator[Decoded]:
    def decode(start: int, end: int, before: str = "", after: str = "") -> list[Decoded]:
        """The mentions that touch this piece, with their offsets in the whole text."""
        left = _boundary(text, start - 2 * _OVERLAP, start - _OVERLAP)
        right = _boundary(text, end + _OVERLAP, end + 2 * _OVERLAP)
        shift = left - len(before)
        found = decode_short(before + text[left:right] + after)
        return [
            (first + shift, last + shift, row, margin, rivals)
            for first, last, row, margin, rivals in found
            if start < last + shift <= right and first + shift < end
        ]

    bounds = list(pairwise(_cuts(text, _PIECE)))
    notes = _Notes(text, gazetteer)
    # Each piece is read a little past its end, so that a name and its area are seen together.
    names = [notes.take(decode(start, end + _OVERLAP // 2), start, end) for start, end in bounds]
    taken = 0
    for (start, end), own in zip(bounds, names, strict=True):
        for mention in decode(start, end, *notes.around(start, end, own)):
            if mention[0] >= taken:  # both pieces find a name that lies across their cut
                taken = mention[1]
                yield mention


def as_short_posts(posts: Iterable[Post]) -> Iterator[Post]:
    """The posts, with each long one cut into several, for learning from unlabeled text."""
    for post in posts:
        if len(post.text) <= MAX_PIECE_LENGTH:
            yield post
        else:
            for start, end in pairwise(_cuts(post.text, _PIECE)):
                yield replace(post, text=post.text[start:end])


class _Notes:
    """The excerpts of a text that bear on its other parts. Names are known by their keys."""

    def __init__(self, text: str, gazetteer: Gazetteer) -> None:
        self._text, self._gazetteer = text, gazetteer
        self._senses: dict[int, list[_Note]] = defaultdict(list)  # in the text's order
        self._first_uses: dict[int, _Note] = {}
        self._uses: Counter[int] = Counter()
        self._areas: dict[int, set[int]] = defaultdict(set)  # that give each name its senses
        self._prose = ""  # from the first piece, with no name in it

    def take(self, mentions: Sequence[Decoded], start: int, end: int) -> list[int]:
        """Note the mentions that start in a piece, and return their names."""
        if not start:
            bounds = [0, *(at for x in mentions for at in x[:2]), end]
            left, right = max(
                zip(bounds[::2], bounds[1::2], strict=True), key=lambda x: x[1] - x[0]
            )
            self._prose = self._text[left : min(right, left + _PROSE)]
        names = []
        for at, (first, last, row, _, _) in enumerate(mentions):
            if not start <= first < end:
                continue
            names.append(name := name_key(self._text[first:last]))
            is_bound = at + 1 < len(mentions) and self._is_bound(mentions[at], mentions[at + 1])
            if is_bound:
                self._senses[name].append(self._excerpt(mentions, at, at + 1))
                self._areas[name].add(name_key(self._text[slice(*mentions[at + 1][:2])]))
            if row >= 0:
                self._uses[name] += 1
                if name not in self._first_uses:
                    self._first_uses[name] = self._excerpt(mentions, at, at + is_bound)
        return list(dict.fromkeys(names))

    def around(self, start: int, end: int, names: Sequence[int]) -> tuple[str, str]:
        """What to read before and after a piece that has these names."""
        before, after = [], []
        # As in a short text, a name has the sense last given before it, else the first after it.
        for senses in filter(None, map(self._senses.get, names)):
            if earlier := bisect_left(senses, (start,)):
                before.append(senses[earlier - 1])
            elif senses[0].start >= end:
                after.append(senses[0])
        # The area of another of a name's senses would draw it away from the one that holds here.
        own = set(names).union(*(self._areas.get(name, ()) for name in names))
        topics = [self._first_uses[x] for x, _ in self._uses.most_common(_TOPICS) if x not in own]
        prose = self._prose if start else ""
        return (
            "".join(x + _BREAK for x in (prose, *self._texts(before)) if x),
            "".join(_BREAK + x for x in self._texts(after + topics)),
        )

    def _texts(self, notes: Sequence[_Note]) -> list[str]:
        """As many of the first notes as fit beside a piece, in the text's order."""
        sizes = accumulate(end - start + len(_BREAK) for start, end in notes)
        kept = notes[: bisect_left(list(sizes), _NOTES_A_SIDE)]
        return [self._text[start:end] for start, end in sorted(set(kept))]

    def _is_bound(self, place: Decoded, area: Decoded) -> bool:
        """Whether the second mention may say which place the first is, or that it has no row."""
        joint = _PLAIN_JOINT if place[2] < 0 else _JOINT
        if area[2] < 0 or not joint.fullmatch(self._text, place[1], area[0]):
            return False
        if place[2] < 0:
            return True
        inner, outer = map(self._gazetteer.stored_link, (place[2], area[2]))
        km = haversine_km(inner.lat, inner.lon, outer.lat, outer.lon)
        return place[2] != area[2] and (
            area[2] in self._gazetteer.ancestors(place[2])
            or km <= _AROUND_AN_AREA_KM + (outer.radius_km or 0)
        )

    def _excerpt(self, mentions: Sequence[Decoded], first: int, last: int) -> _Note:
        """These mentions with a few words on each side, and no part of another mention."""
        start, end = mentions[first][0], mentions[last][1]
        left = max(start - _AROUND_A_NOTE, mentions[first - 1][1] if first else 0)
        right = min(
            end + _AROUND_A_NOTE, *(x[0] for x in mentions[last + 1 : last + 2]), len(self._text)
        )
        return _Note(
            max(left, self._text.find(" ", left, start) + 1) if left else 0,
            space if (space := self._text.rfind(" ", end, right)) >= 0 else right,
        )


def _cuts(text: str, length: int) -> list[int]:
    """The bounds of pieces of about equal length, so that none is too short to judge."""
    count = ceil(len(text) / length)
    inner = (len(text) * at // count for at in range(1, count))
    return [0, *(_boundary(text, at, at + _OVERLAP) for at in inner), len(text)]


def _boundary(text: str, low: int, high: int) -> int:
    """The best place to cut in this range, or the end of the text that the range passes."""
    if low <= 0:
        return 0
    if high >= len(text):
        return len(text)
    found = (x.search(text, low, high) for x in _BOUNDARIES)
    return next((x.end() for x in found if x), low)

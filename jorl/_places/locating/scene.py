"""What the readers of coordinates, offsets and junctions are told of a post."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from jorl._core.post import Point
from jorl._core.results import Location


class Name(NamedTuple):
    """A mention, by its rows."""

    start: int
    end: int
    row: int  # or -1
    confidence: float
    rivals: Sequence[int]  # the other rows that it could mean, the likeliest first
    relevance: float  # the probability that the post is about this row; 0 with no row


class Scene(NamedTuple):
    text: str
    names: Sequence[Name]  # in text order
    main: Location | None  # what the names alone give
    near: Sequence[Point]
    allowed: bytes | None  # a byte for each row, 1 if `within` allows it
    # Links another text with this post's options, for a name that a mention has swallowed.
    link: Callable[[str], Sequence[Name]]

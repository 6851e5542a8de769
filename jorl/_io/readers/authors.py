"""Gives each post its author's other posts as context, the nearest in time first."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from math import inf
from typing import TypeVar

from jorl._core.post import CONTEXT_POSTS, MAX_PIECE_LENGTH, Post
from jorl._core.times import parse_time

WINDOW = 20_000  # posts before and after, so that memory stays flat
_COMPARED = 25  # of an author's posts on each side

AnyPost = TypeVar("AnyPost", bound=Post)


@dataclass(frozen=True, slots=True)
class _Seen:
    position: int
    seconds: float | None
    text: str

    def distance(self, other: "_Seen") -> tuple[float, int]:
        """A sort key for nearness: by time, then by position in the file."""
        seconds = (
            inf if self.seconds is None or other.seconds is None else other.seconds - self.seconds
        )
        return abs(seconds), abs(other.position - self.position)


@dataclass
class _Timeline:
    earlier: deque[_Seen] = field(default_factory=deque)
    later: deque[_Seen] = field(default_factory=deque)


def with_author_context(posts: Iterable[AnyPost]) -> Iterator[AnyPost]:
    """Fill in each post's context. One with no author, or with its own context, is unchanged."""
    timelines: defaultdict[str | None, _Timeline] = defaultdict(_Timeline)
    waiting: deque[AnyPost] = deque()
    past_authors: deque[str | None] = deque()

    def release() -> AnyPost:
        post = waiting.popleft()
        timeline = timelines[post.author]
        own = timeline.later.popleft()
        if post.author is not None and not post.context:
            sides = (islice(x, _COMPARED) for x in (reversed(timeline.earlier), timeline.later))
            others = sorted(chain(*sides), key=own.distance)
            post = replace(post, context=tuple(x.text for x in others[:CONTEXT_POSTS]))
        timeline.earlier.append(own)
        past_authors.append(post.author)
        if len(past_authors) > WINDOW:
            oldest = timelines[author := past_authors.popleft()]
            oldest.earlier.popleft()
            if not (oldest.earlier or oldest.later):
                del timelines[author]
        return post

    characters = 0
    for position, post in enumerate(posts):
        time = parse_time(post.time)
        seconds = time.timestamp() if time else None
        timelines[post.author].later.append(_Seen(position, seconds, post.text[:MAX_PIECE_LENGTH]))
        waiting.append(post)
        characters += len(post.text)
        while len(waiting) > WINDOW or characters > WINDOW * MAX_PIECE_LENGTH:
            characters -= len(waiting[0].text)
            yield release()
    while waiting:
        yield release()

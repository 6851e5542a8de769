"""The texts that are reviewed: each post once, however often it was copied."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import NamedTuple

from jorl._core.post import MAX_PIECE_LENGTH, Point, Post
from jorl._core.results import Mention
from jorl._io.escapes import unescaped

Span = tuple[int, int]

_PART_LENGTH = 2_000
# What differs between a post's copies: who passed it on, and their own short links.
_WRAPPING = re.compile(r"^(?:\W*+[RM]T[\s:]*+@\w++[\s:]*+)++|https?://\S++")
_UP_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


@dataclass(slots=True, eq=False)
class Passage:
    """A post, or a part of one that is too long to label, with the model's mentions."""

    post: Post
    mentions: tuple[Mention, ...]
    copies: int = 1

    @property
    def key(self) -> str:
        return post_key(self.post.text, self.post.near)

    def name_at(self, span: Span) -> str:
        return " ".join(unescaped(self.post.text[slice(*span)]).split())


class Use(NamedTuple):
    passage: Passage
    mention: Mention


def post_key(text: str, near: Point | None) -> str:
    """What a post is known by in the labels, the history and the page."""
    return digest(f"{near} {text}")


def digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=10).hexdigest()


def copy_key(passage: Passage) -> str:
    """Equal for copies that the model read alike, so that an answer on one holds for all."""
    words = " ".join(_WRAPPING.sub("", passage.post.text).split())
    return "\n".join([words, *(f"{x.text} {link_id(x)}" for x in passage.mentions)])


def link_id(mention: Mention) -> str | None:
    return mention.link.id if mention.link else None


def span_of(mention: Mention) -> Span:
    return mention.start, mention.end


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def passages_of(post: Post, mentions: Sequence[Mention]) -> Iterator[Passage]:
    """Training takes no text over a limit, so a longer post is cut between its mentions."""
    if len(post.text) <= MAX_PIECE_LENGTH:
        yield Passage(post, tuple(mentions))
        return
    starts, start = [x.start for x in mentions], 0
    while start < len(post.text):
        end = start + _PART_LENGTH
        if end < len(post.text) and (words := _UP_TO_LAST_SPACE.match(post.text, start, end)):
            end = words.end()
        inside = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        end = max(end, inside[-1].end) if inside else end
        moved = tuple(replace(x, start=x.start - start, end=x.end - start) for x in inside)
        yield Passage(replace(post, text=post.text[start:end]), moved)
        start = end

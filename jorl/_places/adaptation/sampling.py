"""A bounded sample of a collection's distinct posts."""

import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b

from jorl._core.post import Point, Post, checked_point
from jorl._places.pieces import as_short_posts

MOST_POSTS = 50_000
MOST_CHARACTERS = 10_000_000

# Copies of one post differ in their handles, links and numbers, and in where they are cut off.
_MARKUP = re.compile(rb"RT @\w+|@\w+|http\S*")
_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_COMPARED_LETTERS = 64
_LONGEST_TWEET = 320


@dataclass(frozen=True)
class Sample:
    posts: list[Post]
    read: int


def sample(posts: Iterable[Post]) -> Sample:
    """The posts whose wordings have the highest hashes, so the input's order does not matter."""
    kept: dict[bytes, tuple[str, Point | None, str | None]] = {}  # many will be dropped again
    heap: list[bytes] = []
    read, characters, cut = 0, 0, b""

    def counted() -> Iterator[Post]:
        nonlocal read
        for post in posts:
            read += 1
            yield post

    for post in as_short_posts(counted()):
        text = str.__str__(post.text)
        digest = _fingerprint(text)
        if digest <= cut:
            continue
        if (copy := kept.get(digest)) is None:
            heapq.heappush(heap, digest)
            characters += len(text)
        elif (len(text), text) > (len(copy[0]), copy[0]):
            characters += len(text) - len(copy[0])
        else:
            continue
        kept[digest] = text, checked_point(post.near), post.language
        while len(kept) > MOST_POSTS or characters > MOST_CHARACTERS:
            cut = heapq.heappop(heap)
            characters -= len(kept.pop(cut)[0])
    fields = map(kept.pop, sorted(kept))
    return Sample([Post(text, near=near, language=tag) for text, near, tag in fields], read)


def _fingerprint(text: str) -> bytes:
    # Only a tweet is cut off when it is passed on. Articles may well open alike.
    wording = _MARKUP.sub(b"", text.encode(errors="replace")).translate(None, _NO_LETTERS).lower()
    if len(text) <= _LONGEST_TWEET:
        start = wording[:_COMPARED_LETTERS]
        wording = start if start.isascii() else wording.decode()[:_COMPARED_LETTERS].encode()
    return blake2b(wording, digest_size=8).digest()

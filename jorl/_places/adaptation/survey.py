"""How posts use each word that could be a place. Shards survey apart, and their surveys merge."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import msgpack
import numpy as np
from numpy.typing import NDArray

from jorl._core.errors import JorlError
from jorl._core.post import Post, as_points
from jorl._kernel.core import hash_text
from jorl._places.expectation import Expectation, Expectations
from jorl._places.model import Model

NO_MENTION = -2  # as a use's row; -1 is a mention with no link

# This mirrors the struct in uses.pxi.
USE = np.dtype(
    [(name, "<u8") for name in ("key", "name", "before")]
    + [("margin", "<f4")]
    + [(name, "<i4") for name in ("row", "start", "end")]
    + [("case", "u1")]
    + [(name, "?") for name in ("follows_preposition", "in_hashtag", "is_settled")]
)


@dataclass(frozen=True)
class Survey:
    posts: int
    uses: NDArray[Any]
    post_of: NDArray[np.uint64]  # for each use, the hash of its post
    spellings: dict[int, str]  # by `spelling_keys`

    @classmethod
    def merged(cls, surveys: Iterable[Self]) -> Self:
        """The same whatever way the posts were split."""
        parts = list(surveys)
        uses = np.concatenate([np.empty(0, USE), *(x.uses for x in parts)])
        post_of = np.concatenate([np.empty(0, np.uint64), *(x.post_of for x in parts)])
        spellings: dict[int, str] = {}
        for key, text in (item for x in parts for item in x.spellings.items()):
            _keep_plainest(spellings, key, text)
        return cls.in_order(sum(x.posts for x in parts), uses, post_of, spellings)

    @classmethod
    def in_order(
        cls, posts: int, uses: NDArray[Any], post_of: NDArray[np.uint64], spellings: dict[int, str]
    ) -> Self:
        order = np.argsort(post_of, kind="stable")
        # `take` copies whole records, where indexing goes field by field.
        return cls(posts, uses.take(order), post_of[order], spellings)

    def pack(self) -> bytes:
        fields = self.posts, self.uses.tobytes(), self.post_of.tobytes(), [*self.spellings.items()]
        return bytes(msgpack.packb(fields))

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        posts, uses, post_of, spellings = msgpack.unpackb(data)
        return cls(posts, np.frombuffer(uses, USE), np.frombuffer(post_of, "<u8"), dict(spellings))


def spelling_keys(uses: NDArray[Any]) -> NDArray[np.uint64]:
    """One for each word in each case, as the kernel's priors have them."""
    return np.asarray(uses["key"] + uses["case"])


def _keep_plainest(spellings: dict[int, str], key: int, text: str) -> None:
    """Of one word's spellings, one is shown: "Fort Myers" and not "Fort #Myers"."""
    if text != (known := spellings.setdefault(key, text)):
        spellings[key] = min(text, known, key=_plainness)


def _plainness(spelling: str) -> tuple[bool, int, str]:
    return not spelling.replace(" ", "").isalnum(), -spelling.count(" "), spelling


def check_adaptable(model: Model) -> None:
    if model.pipeline:
        raise JorlError("Only a joint model adapts to a collection; this one is a pipeline.")


def survey(model: Model, posts: Iterable[Post], expected: Expectation | None = None) -> Survey:
    """Read the posts as the model would if it had never been adapted."""
    check_adaptable(model)
    decoder, expectations = replace(model, adaptation=None).decoder(), Expectations(model.lexicons)
    texts, packed = [], []
    for post in posts:
        decoder.expect(*expected or expectations.of_tag(post.language))
        texts.append(post.text)
        packed.append(decoder.uses(post.text, as_points(post.near)))
    uses = np.frombuffer(b"".join(packed), USE)
    numbers = np.repeat(np.arange(len(texts)), [len(x) // USE.itemsize for x in packed])
    spellings: dict[int, str] = {}
    spans = zip(numbers.tolist(), uses["start"].tolist(), uses["end"].tolist(), strict=True)
    written = (texts[number][start:end] for number, start, end in spans)
    for key, text in dict.fromkeys(zip(spelling_keys(uses).tolist(), written, strict=True)):
        _keep_plainest(spellings, key, text)
    hashes = np.array([hash_text(text) for text in texts], np.uint64)
    return Survey.in_order(len(texts), uses, hashes[numbers], spellings)

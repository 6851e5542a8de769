"""A batch of posts as a list for each field, which spares making an object for each post."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple, Self

from jorl._core.post import Post


class PostColumns(NamedTuple):
    """The fields of `Post` that linking places reads or passes on."""

    text: list[str]
    id: list[Any]
    near: list[Any]
    context: list[Any]
    author: list[Any]
    time: list[Any]
    language: list[Any]

    @classmethod
    def of(cls, posts: Sequence[Post]) -> Self:
        return cls(*(list(map(attrgetter(field), posts)) for field in cls._fields))

    def extend(self, more: "PostColumns") -> None:
        for column, values in zip(self, more, strict=True):
            column.extend(values)

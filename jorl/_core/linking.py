"""Input checks and batch handling that the place and entity linkers share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from jorl._core.errors import PostError
from jorl._core.post import Post, check_text, checked_point, post_from_fields
from jorl._core.results import Mention, Result, Target

DECIMALS = 3


def as_post(given: Any) -> Post:
    if isinstance(given, str):
        check_text(given)
        return Post(given)
    if not isinstance(given, Post):
        return post_from_fields(given if isinstance(given, Mapping) else {"text": given})
    check_text(given.text)
    return given


def check_options(min_confidence: float, alternatives: int) -> None:
    if not 0 <= min_confidence <= 1:
        raise PostError("the minimum confidence must be between 0 and 1")
    if alternatives < 0:
        raise PostError("the number of alternatives cannot be negative")


def result_of(post: Post, mentions: Iterable[Mention[Target]]) -> Result[Target]:
    near = checked_point(post.near)
    return Result(post.id, post.text, tuple(mentions), None, post.author, post.time, near)


def link_each(
    posts: Iterable[Any], link: Callable[[Post], Result[Target]]
) -> Iterator[Result[Target]]:
    """Link posts lazily. A post that cannot be linked gives a result with an error."""
    if isinstance(posts, str | Mapping):
        raise PostError("link_many takes a list of posts; use link for one")
    return (_link_or_refuse(given, link) for given in posts)


def valid_posts(posts: Iterable[Any]) -> Iterator[Post]:
    """Those that `link_each` would not refuse."""
    if isinstance(posts, str | Mapping):
        raise PostError("give a list of posts, not one")
    for given in posts:
        with suppress(PostError):
            post = as_post(given)
            checked_point(post.near)
            yield post


def _link_or_refuse(given: Any, link: Callable[[Post], Result[Target]]) -> Result[Target]:
    try:
        return link(as_post(given))
    except PostError as error:
        if isinstance(given, Mapping):
            id_, text = given.get("id"), given.get("text")
        else:
            id_, text = (given.id, given.text) if isinstance(given, Post) else (None, given)
        id_ = str(id_) if isinstance(id_, str | int) else None
        return Result(id_, text if isinstance(text, str) else "", (), str(error))

"""Input checks and batch handling that the place and entity linkers share."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from numbers import Real
from typing import Any

from jorl._core.errors import PostError
from jorl._core.post import (
    Post,
    check_text,
    checked_context,
    checked_id,
    checked_point,
    checked_post,
    ignored_fields,
)
from jorl._core.results import Mention, Result, Target
from jorl._core.tables.columns import with_position

DECIMALS = 3

_BATCH_POSTS = 512
_BATCH_CHARACTERS = 200_000


def as_post(given: Any, ignored: Counter[str] | None = None) -> Post:
    """The fields that are of no use are counted in `ignored`, or else warned of at once."""
    if isinstance(given, str):
        check_text(given)
        return Post(given)
    if isinstance(given, Post):
        check_text(given.text)
        return given
    post = checked_post(with_position(given) if isinstance(given, Mapping) else {"text": given})
    if post.ignored and ignored is not None:
        ignored.update(post.ignored)
    elif post.ignored:
        warn_of(Counter(post.ignored))
    return post


def warn_of(ignored: Counter[str]) -> None:
    for line in ignored_fields(ignored):
        warnings.warn(f"{line}.", stacklevel=3)


def _then_warning(results: Iterable[Any], ignored: Counter[str]) -> Iterator[Any]:
    yield from results
    warn_of(ignored)


def check_options(min_confidence: float, alternatives: int) -> None:
    if not 0 <= min_confidence <= 1:
        raise PostError("the minimum confidence must be between 0 and 1")
    if alternatives < 0:
        raise PostError("the number of alternatives cannot be negative")


def check_radius(max_radius: float | None) -> None:
    is_number = isinstance(max_radius, Real) and not isinstance(max_radius, bool)
    if max_radius is not None and not (is_number and max_radius > 0):
        raise PostError("the maximum radius must be a number of km over 0, such as 25 or 0.5")


def result_of(post: Post, mentions: Iterable[Mention[Target]]) -> Result[Target]:
    near = checked_point(post.near)
    return Result(post.id, post.text, tuple(mentions), None, post.author, post.time, near)


def link_each(
    posts: Iterable[Any], link: Callable[[Post], Result[Target]]
) -> Iterator[Result[Target]]:
    """Link posts lazily. A post that cannot be linked gives a result with an error."""
    if isinstance(posts, str | Mapping):
        raise PostError("link_many takes a list of posts; use link for one")
    ignored: Counter[str] = Counter()
    return _then_warning((_link_or_refuse(given, link, ignored) for given in posts), ignored)


def link_in_batches(
    posts: Iterable[Any],
    link: Callable[[Post], Result[Target]],
    link_posts: Callable[[Sequence[Post]], list[Result[Target]]],
    link_texts: Callable[[list[str]], list[Result[Target]]],
) -> Iterator[Result[Target]]:
    """As `link_each`. Only posts already in memory are read ahead, as a stream may be live."""
    ignored: Counter[str] = Counter()

    def linked(batch: list[Any]) -> Iterable[Result[Target]]:
        if {*map(type, batch)} == {str} and sum(map(len, batch)) <= _BATCH_CHARACTERS:
            return link_texts(batch)
        return _link_mixed(batch, link, link_posts, ignored)

    is_array = hasattr(posts, "__array__") and not isinstance(posts, str | Mapping)
    if type(posts) not in (list, tuple) and not is_array:
        return link_each(posts, link)
    return _then_warning(chain.from_iterable(map(linked, _batches(posts))), ignored)


def _batches(posts: Iterable[Any]) -> Iterator[list[Any]]:
    if isinstance(posts, list):  # by position, as the caller may add to it meanwhile
        at = 0
        while batch := posts[at : at + _BATCH_POSTS]:
            at += len(batch)
            yield batch
    else:
        rest = iter(posts)
        yield from iter(lambda: list(islice(rest, _BATCH_POSTS)), [])


def _link_mixed(
    batch: list[Any],
    link: Callable[[Post], Result[Target]],
    link_posts: Callable[[Sequence[Post]], list[Result[Target]]],
    ignored: Counter[str],
) -> Iterator[Result[Target]]:
    """A post that might be refused is linked alone."""
    posts: list[Post] = []
    characters = 0
    for given in batch:
        post = _plain_post(given, ignored)
        if post is not None:
            posts.append(post)
            characters += len(post.text)
        if post is None or characters > _BATCH_CHARACTERS:
            yield from link_posts(posts)
            posts, characters = [], 0
        if post is None:
            yield _link_or_refuse(given, link, ignored)
    yield from link_posts(posts)


def _plain_post(given: Any, ignored: Counter[str]) -> Post | None:
    with suppress(PostError):
        post = as_post(given, ignored)
        is_plain_point = post.near is None or isinstance(post.near, tuple | list)
        if is_plain_point and isinstance(post.context, tuple | list):
            checked_point(post.near)
            checked_context(post.context)
            return post
    return None


def valid_posts(posts: Iterable[Any]) -> Iterator[Post]:
    """Those that `link_each` would not refuse."""
    if isinstance(posts, str | Mapping):
        raise PostError("give a list of posts, not one")
    ignored: Counter[str] = Counter()
    for given in posts:
        with suppress(PostError):
            post = as_post(given, ignored)
            checked_point(post.near)
            yield post
    warn_of(ignored)


def _link_or_refuse(
    given: Any, link: Callable[[Post], Result[Target]], ignored: Counter[str]
) -> Result[Target]:
    try:
        return link(as_post(given, ignored))
    except PostError as error:
        if isinstance(given, Mapping):
            id_, text = given.get("id"), given.get("text")
        else:
            id_, text = (given.id, given.text) if isinstance(given, Post) else (None, given)
        try:
            id_ = checked_id(id_)
        except PostError:
            id_ = None
        return Result(id_, text if isinstance(text, str) else "", (), str(error))

"""Gives each post its author's latest earlier posts as context."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from jorl._posts.post import Post

_EARLIER_POSTS = 5
_REMEMBERED_AUTHORS = 100_000  # the most recent, so that memory stays flat


def with_author_context(posts: Iterable[Post]) -> Iterator[Post]:
    """A post with no author, or with a context of its own, stays as it is."""
    earlier: OrderedDict[str, tuple[str, ...]] = OrderedDict()
    for post in posts:
        if post.author is None:
            yield post
            continue
        texts = earlier.pop(post.author, ())
        yield replace(post, context=post.context or texts)
        earlier[post.author] = (post.text, *texts)[:_EARLIER_POSTS]
        if len(earlier) > _REMEMBERED_AUTHORS:
            earlier.popitem(last=False)

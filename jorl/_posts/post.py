from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from jorl._errors import PostError

MAX_POST_LENGTH = 25_000  # code points: the longest post that X allows
MAX_CONTEXT_POSTS = 20

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Post:
    """A text to link.

    `near` is a latitude and longitude that its places are probably close to. `context` holds
    other posts of its author, whose places count in the same way.
    """

    text: str
    id: str | None = None
    near: Point | None = None
    context: Sequence[str] = ()
    author: str | None = None


def post_from_fields(fields: Mapping[str, Any], default_id: str | None = None) -> Post:
    """A post from a JSON object with `text`, and perhaps `id`, `near`, `context` and `author`."""
    text, id_, author = fields.get("text"), fields.get("id"), fields.get("author")
    if not isinstance(text, str):
        raise PostError('a post needs a "text" field that is a string')
    if isinstance(id_, bool) or not isinstance(id_, str | int | None):
        raise PostError('"id" must be a string or a whole number')
    return Post(
        text,
        default_id if id_ is None else str(id_),
        checked_point(fields.get("near")),
        checked_context(fields.get("context")),
        str(author) if isinstance(author, str | int) else None,
    )


def checked_context(context: Any) -> tuple[str, ...]:
    """Texts, or objects with a text; one text alone is a list of one."""
    if not context:
        return ()
    posts = context if isinstance(context, list | tuple) else [context]
    texts = tuple(post.get("text") if isinstance(post, Mapping) else post for post in posts)
    if len(texts) > MAX_CONTEXT_POSTS or not all(isinstance(text, str) for text in texts):
        raise PostError(f'"context" must be a list of up to {MAX_CONTEXT_POSTS} texts')
    for text in texts:
        check_text(text)
    return cast(tuple[str, ...], texts)


def as_points(near: Point | None) -> tuple[Point, ...]:
    """`near` as the kernel takes it."""
    return (near,) if near else ()


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise PostError(f"a post's text must be a string, not {type(text).__name__}")
    if len(text) > MAX_POST_LENGTH:
        raise PostError(
            f"the post has {len(text):,} characters and the limit is {MAX_POST_LENGTH:,}"
        )


def checked_point(point: Any) -> Point | None:
    """A pair of numbers, or "LAT,LON"."""
    if point is None:
        return None
    try:
        lat, lon = map(float, point.split(",") if isinstance(point, str) else point)
        if abs(lat) <= 90 and abs(lon) <= 180:
            return lat, lon
    except (TypeError, ValueError, OverflowError):
        pass
    raise PostError("near must be a latitude (-90 to 90) and a longitude (-180 to 180)")

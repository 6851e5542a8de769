from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Self, cast

from jorl._core.errors import PostError
from jorl._core.times import standard_time

MAX_POST_LENGTH = 1_000_000  # code points
MAX_PIECE_LENGTH = 25_000  # what a model reads at once: the longest post that X allows
MAX_CONTEXT_POSTS = 20
CONTEXT_POSTS = 5  # of an author's other posts, as in section 3.1 of the thesis

_DETAILS = frozenset(("near", "context", "author", "time", "display_names"))

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Post:
    """A text to link.

    `near` is a latitude and longitude that its places are probably close to. `context` holds
    other posts of its author. `display_names` gives the names behind its handles, for entities.
    `language` is its platform's tag, such as "pt-BR": a hint, and ignored if unknown.
    `id`, `author`, `time` and `near` are passed on to its result.
    """

    text: str
    id: str | None = None
    near: Point | None = None
    context: Sequence[str] = ()
    author: str | None = None
    time: str | None = None
    display_names: Mapping[str, str] | None = field(default=None, hash=False)
    language: str | None = None


@dataclass(frozen=True, slots=True, init=False)
class FilePost(Post):
    """A post read from a file, with the other fields of its record."""

    columns: Mapping[str, object] | None = None  # of a table or of flat JSON
    urls: Sequence[str] = ()  # in full, where the text has short ones
    is_numbered: bool = False  # it has no id, and is known by its number in the file

    def __init__(
        self: Any,
        text: str,
        id: str | None = None,
        near: Point | None = None,
        context: Sequence[str] = (),
        author: str | None = None,
        time: str | None = None,
        display_names: Mapping[str, str] | None = None,
        language: str | None = None,
        columns: Mapping[str, object] | None = None,
        urls: Sequence[str] = (),
        is_numbered: bool = False,
    ) -> None:
        self.text, self.id, self.near = text, id, near
        self.context, self.author, self.time = context, author, time
        self.display_names, self.language = display_names, language
        self.columns, self.urls, self.is_numbered = columns, urls, is_numbered

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), _VALUES(self)  # several times faster than a dataclass's own way


_VALUES = attrgetter(*FilePost.__match_args__)
# Going round the guards of a frozen class would cost more than reading the post does.
for _guard in ("__setattr__", "__delattr__"):
    setattr(FilePost, _guard, getattr(object, _guard))


@dataclass(frozen=True, slots=True)
class NoPost:
    """A record in a platform's export that is not a post, such as a deletion."""

    kind: str


def post_from_fields(
    fields: Mapping[str, Any],
    default_id: str | None = None,
    columns: Mapping[str, object] | None = None,
    urls: Sequence[str] = (),
) -> FilePost:
    """Validate a JSON object's fields and make a post of them."""
    text, id_ = fields.get("text"), fields.get("id")
    if not isinstance(text, str):
        raise PostError('a post needs a "text" field that is a string')
    check_text(text)
    is_numbered = id_ is None
    if type(id_) is not str:
        if isinstance(id_, bool) or not isinstance(id_, str | int | None):
            raise PostError('"id" must be a string or a whole number')
        id_ = default_id if id_ is None else str(id_)
    language = fields.get("lang") or fields.get("language")
    if not isinstance(language, str) or not language:
        language = None
    if _DETAILS.isdisjoint(fields):
        return FilePost(
            text, id_, language=language, columns=columns, urls=urls, is_numbered=is_numbered
        )
    author = fields.get("author")
    return FilePost(
        text,
        id_,
        checked_point(fields.get("near")),
        checked_context(fields.get("context")),
        str(author) if isinstance(author, str | int) else None,
        standard_time(fields.get("time")),
        checked_names(fields.get("display_names")),
        language,
        columns,
        urls,
        is_numbered,
    )


def checked_names(names: Any) -> Mapping[str, str] | None:
    if not names:
        return None
    if not isinstance(names, Mapping) or not all(
        isinstance(text, str) for pair in names.items() for text in pair
    ):
        raise PostError('"display_names" must map handles to names')
    return names


def checked_context(context: Any) -> tuple[str, ...]:
    """Validate a context: texts, or objects with a text. A single one needs no list."""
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
    """`near` as the tuple of points that the kernel takes."""
    return (near,) if near else ()


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise PostError(f"a post's text must be a string, not {type(text).__name__}")
    if len(text) > MAX_POST_LENGTH:
        raise PostError(
            f"the post has {len(text):,} characters and the limit is {MAX_POST_LENGTH:,}"
        )


def checked_point(point: Any) -> Point | None:
    """Validate a latitude and longitude, given as a pair of numbers or as "LAT,LON"."""
    if point is None:
        return None
    try:
        lat, lon = map(float, point.split(",") if isinstance(point, str) else point)
        if abs(lat) <= 90 and abs(lon) <= 180:
            return lat, lon
    except (TypeError, ValueError, OverflowError):
        pass
    raise PostError("near must be a latitude (-90 to 90) and a longitude (-180 to 180)")

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any, Self, cast

from jorl._core.coordinates import is_unordered, parse_point, parse_position
from jorl._core.errors import PostError
from jorl._core.tables.missing import is_missing
from jorl._core.times import standard_time

MAX_POST_LENGTH = 1_000_000  # code points
MAX_PIECE_LENGTH = 25_000  # what a model reads at once: the longest post that X allows
MAX_CONTEXT_POSTS = 20
CONTEXT_POSTS = 5  # of an author's other posts, as in section 3.1 of the thesis

POSITION_FIELDS = ("lat", "lon", "lat_lon", "lon_lat", "position", "maybe_position")

_DETAILS = frozenset(("near", "context", "author", "time", "display_names", *POSITION_FIELDS))
# Decimals, degrees, WKT or WKB, as "Route 66", "24/7" and "10,000" have not.
_LIKE_A_POINT = re.compile(r"\d(\.\d| ?°|,\d+[; ])|POINT ?\(|^0101")
_LARGEST_EXACT_FLOAT = 2**53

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
    ignored: tuple[str, ...] = ()  # why some of its optional fields were of no use
    is_near_rough: bool = False  # `near` is the middle of a place that it is tagged with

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
        ignored: tuple[str, ...] = (),
        is_near_rough: bool = False,
    ) -> None:
        self.text, self.id, self.near = text, id, near
        self.context, self.author, self.time = context, author, time
        self.display_names, self.language = display_names, language
        self.columns, self.urls, self.is_numbered = columns, urls, is_numbered
        self.ignored, self.is_near_rough = ignored, is_near_rough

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
    """Make a post of a record's fields. Only its text can cost it the post."""
    text, id_ = fields.get("text"), fields.get("id")
    if not isinstance(text, str):
        raise PostError('a post needs a "text" field that is a string')
    check_text(text)
    ignored: list[str] = []
    if type(id_) is not str:
        id_ = _optional(checked_id, id_, ignored)
    if not (isinstance(language := fields.get("lang"), str) and language):
        language = fields.get("language")
    near, context, author, time, names = None, (), None, None, None
    if not _DETAILS.isdisjoint(fields):
        near = _position(fields, ignored)
        context = _optional(checked_context, fields.get("context"), ignored) or ()
        author = _optional(checked_id, fields.get("author"), [])  # a platform's may be an object
        time = standard_time(fields.get("time"))
        names = _optional(checked_names, fields.get("display_names"), ignored)
    return FilePost(
        text,
        default_id if id_ is None else id_,
        near,
        context,
        author,
        time,
        names,
        language if isinstance(language, str) and language else None,
        columns,
        urls,
        id_ is None,
        tuple(ignored),
    )


def checked_post(fields: Mapping[str, Any]) -> FilePost:
    """As `post_from_fields`, for a program's call, where a bad value of ours is an error."""
    post = post_from_fields(fields)
    if post.ignored:
        checks = {"id": checked_id, "near": checked_point, "context": checked_context}
        for name, check in (checks | {"display_names": checked_names}).items():
            if not is_missing(fields.get(name)):
                check(fields[name])
    return post


def _optional(check: Callable[[Any], Any], value: Any, ignored: list[str]) -> Any:
    try:
        return None if value is None else check(value)
    except ValueError as error:
        if not is_missing(value):
            ignored.append(str(error))
        return None


def _position(fields: Mapping[str, Any], ignored: list[str]) -> Point | None:
    point: Point | None = _optional(_near, fields.get("near"), ignored)
    if point is None and ("lat" in fields or "lon" in fields):
        cells = fields.get("lat"), fields.get("lon")
        point = _optional(lambda x: parse_point(*x), cells, ignored)
    if point is None and "lat_lon" in fields:
        point = _optional(parse_position, fields["lat_lon"], ignored)
    if point is None and "lon_lat" in fields:
        point = _optional(partial(parse_position, lon_first=True), fields["lon_lat"], ignored)
    if point is None and "position" in fields:
        point = _optional(_unnamed_pair, fields["position"], ignored)
    if point is None and may_be_point(cell := fields.get("maybe_position")):
        point = _optional(_unnamed_pair, cell, [])
    return point


def _unnamed_pair(cell: Any) -> Point | None:
    if is_unordered(cell):
        raise ValueError("a pair in brackets has no sure order; name its field lat_lon or lon_lat")
    return parse_position(cell)


def may_be_point(cell: object) -> bool:
    """For a column such as `location`, which mostly holds names."""
    return _LIKE_A_POINT.search(cell) is not None if isinstance(cell, str) else cell is not None


def _near(value: Any) -> Point | None:
    try:
        return checked_point(value)
    except PostError as error:
        try:
            return parse_position(value)
        except ValueError:
            raise error from None


def checked_id(value: Any) -> str | None:
    """An id as text. A data frame holds whole numbers as floats where some are missing."""
    if isinstance(value, bool | Mapping | list | tuple):
        raise PostError('"id" must be a string or a number')
    if not isinstance(value, str) and is_missing(value):
        return None
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT_FLOAT
    return str(int(value) if is_whole else value)


def checked_names(names: Any) -> Mapping[str, str] | None:
    if is_missing(names) or not names:
        return None
    if not isinstance(names, Mapping) or not all(
        isinstance(text, str) for pair in names.items() for text in pair
    ):
        raise PostError('"display_names" must map handles to names')
    return names


def checked_context(context: Any) -> tuple[str, ...]:
    """Validate a context: texts, or objects with a text. A single one needs no list."""
    context = context.tolist() if hasattr(context, "tolist") else context
    is_list = isinstance(context, list | tuple)
    if (not is_list and is_missing(context)) or not context:
        return ()
    posts = context if is_list else [context]
    texts = tuple(post.get("text") if isinstance(post, Mapping) else post for post in posts)
    if len(texts) > MAX_CONTEXT_POSTS or not all(isinstance(text, str) for text in texts):
        raise PostError(f'"context" must be a list of up to {MAX_CONTEXT_POSTS} texts')
    for text in texts:
        check_text(text)
    return cast(tuple[str, ...], texts)


def ignored_fields(counts: Mapping[str, int]) -> list[str]:
    """A line for each problem in the posts' `ignored`."""
    return [f"Posts read without one of their fields: {n:,} ({x})" for x, n in counts.items()]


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

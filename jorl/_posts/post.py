from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jorl._errors import PostError

MAX_POST_LENGTH = 25_000  # code points: the longest post that X allows

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Post:
    """A text to link. `near` is a latitude and longitude that its places are probably close to."""

    text: str
    id: str | None = None
    near: Point | None = None


def post_from_fields(fields: Mapping[str, Any], default_id: str | None = None) -> Post:
    """A post from a JSON object with `text`, and perhaps `id` and `near`."""
    text, id_, near = fields.get("text"), fields.get("id"), fields.get("near")
    if not isinstance(text, str):
        raise PostError('a post needs a "text" field that is a string')
    if isinstance(id_, bool) or not isinstance(id_, str | int | None):
        raise PostError('"id" must be a string or a whole number')
    return Post(text, default_id if id_ is None else str(id_), checked_point(near))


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

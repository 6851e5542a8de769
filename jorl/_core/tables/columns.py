"""Which column of a table, or key of an object, holds each field of a post."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from jorl._core.errors import PostError
from jorl._core.nested import dig
from jorl._core.post import Point, checked_point
from jorl._core.tables.headers import column_key, find_columns
from jorl._core.tables.rows import as_decimal

# Each field's usual column names. Of those that a record has, the first counts.
_USUAL = {
    "text": "full_text text",
    "id": "id_str id tweet_id post_id status_id message_id uri",
    "author": "author author_id username user_name screen_name user user_id handle",
    "time": "created_at createdat timestamp datetime posted_at time date",
    "date": "date",
    "lang": "lang language",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
    **{name: name for name in ("near", "context", "display_names")},
}
_CHOICES = {field: usual.split() for field, usual in _USUAL.items()}
# One of these is the text if it is the only one.
_LIKELY_TEXT = re.compile(
    r"(tweet|post|toot|message|(raw_?)?content|body|comment|caption)s?|\w+_(text|content)|\w+text"
)
_CLOCK = re.compile(r"\d\d?:\d\d|$")


class NamedFields(NamedTuple):
    """The user's own choice of columns. In JSON, a.b is the key b inside the key a."""

    text: str | None = None
    id: str | None = None


USUAL_FIELDS = NamedFields()


def usual_columns(header: tuple[str, ...]) -> dict[str, str]:
    """The column of each field that has one under a usual name."""
    return find_columns(header, _CHOICES)


@lru_cache(256)
def match_columns(header: tuple[str, ...], named: NamedFields) -> dict[str, str]:
    """The header's own spelling of each field's column."""
    keys, matched = list(map(column_key, header)), usual_columns(header)
    for field, name in (("text", named.text), ("id", named.id)):
        if name is not None:
            if name not in header and column_key(name) not in keys:
                raise PostError(f"there is no field {name!r} among {listed_names(header)}")
            matched[field] = name if name in header else header[keys.index(column_key(name))]
    if named.text is None or header.count(matched["text"]) > 1:
        texts = text_columns(header, matched.get("text"))
        if len(texts) != 1:
            problem = (
                f"{listed_names(texts)} could each be"
                if texts
                else f"none of {listed_names(header)} is"
            )
            raise PostError(f"{problem} the post's text; name one field with --text-field")
        matched["text"] = texts[0]
    return matched


def text_columns(header: tuple[str, ...], known: str | None = None) -> tuple[str, ...]:
    if known:
        return tuple(x for x in header if column_key(x) == column_key(known))
    keys = {x: column_key(x) for x in header}
    return tuple(x for x in header if keys[x] == "text" or _is_likely_text(keys[x]))


def is_sure_header(header: tuple[str, ...]) -> bool:
    """Whether the cells name a usual column outright, which "wow, great content" does not."""
    keys = set(map(column_key, header))
    return any(not keys.isdisjoint(_CHOICES[x]) for x in ("text", "id", "author", "time"))


def holds_text(record: Mapping[str, Any], named: NamedFields) -> bool:
    if named.text:
        return isinstance(record.get(named.text, dig(record, named.text)), str)
    return any(isinstance(record[key], str) for key in text_columns(tuple(record)))


def post_fields(record: Mapping[str, Any], named: NamedFields) -> dict[str, Any]:
    """The record under the names that `post_from_fields` reads. Empty cells count as absent."""
    for path in (named.text, named.id):
        if path and "." in path and path not in record and (value := dig(record, path)) is not None:
            record = {**record, path: value}
    matched = match_columns(tuple(record), named)
    fields = {x: record[name] for x, name in matched.items() if x == "text" or record[name] != ""}
    if "date" in fields and _CLOCK.match(clock := str(fields.get("time", ""))):
        fields["time"] = f"{fields['date']} {clock}"
    if "lat" in fields or "lon" in fields:
        fields["near"] = fields.get("near") or point_of_cells(fields.get("lat"), fields.get("lon"))
    return fields


def _is_likely_text(key: str) -> bool:
    return key != "context" and _LIKELY_TEXT.fullmatch(key) is not None


def point_of_cells(lat: object, lon: object) -> Point | None:
    """Exports write no position as NA, null or 0,0."""
    if type(lat) is float and type(lon) is float and abs(lat) <= 90 and abs(lon) <= 180:
        return (lat, lon) if lat or lon else None
    written = [as_decimal(str(x)) for x in (lat, lon)]
    if not any(digit in "123456789" for number in written for digit in number):
        return None
    try:
        return checked_point(written)
    except PostError:
        raise PostError("the latitude and longitude are not a point on the globe") from None


def listed_names(names: tuple[str, ...]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12]) + ", …" * (len(names) > 12) or "{}"

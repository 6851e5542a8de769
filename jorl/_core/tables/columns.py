"""Which column of a table, or key of an object, holds each field of a post."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from jorl._core.coordinates import LAT_LON_KEYS, LON_LAT_KEYS
from jorl._core.errors import PostError
from jorl._core.nested import dig
from jorl._core.post import POSITION_FIELDS
from jorl._core.tables.headers import column_key, find_columns
from jorl._core.tables.missing import is_missing

# Each field's usual column names. Of those that a record has, the first counts.
_USUAL = {
    "text": "full_text text",
    "id": "id_str id tweet_id post_id status_id message_id uri",
    "author": "author author_id username user_name screen_name user user_id handle",
    "time": "created_at createdat created_utc timestamp datetime date_time posted_at published_at "
    "time date",
    "date": "date",
    "lang": "lang language",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
    "lat_lon": LAT_LON_KEYS,
    "lon_lat": LON_LAT_KEYS,
    "position": "coordinates coords wkt",
    # These often hold a name, a rank or an outline.
    "maybe_position": "geometry geom the_geom point geolocation gps position location",
    **{name: name for name in ("near", "context", "display_names")},
}
_CHOICES = {field: usual.split() for field, usual in _USUAL.items()}
_POST_WORDS = "tweet|post|toot|message|msg|content|body|comment|caption"
# One of these is the text if it is the only one.
_PLAIN_TEXT = re.compile(
    rf"(full_)?text|{_POST_WORDS}|({_POST_WORDS}|status|review|self|raw|full|clean)_?(text|content)"
)
# So is one of these, but for a column that could as well be the text. A plural may be a count.
_POSSIBLE_TEXT = re.compile(
    r"(tweet|post|toot|message|content|comment|caption)s|\w+(text|_content)"
)
_TITLES = frozenset(("title", "headline", "description", "summary", "subject", "snippet", "story"))
_OTHERS_TEXT = re.compile(
    r"(^|_)(link|url|anchor|alt|flair|button|image|photo|media|search|query|quoted?|parent|"
    r"reply_to|bio|profile|has|is|con)_?(text|content)$"
)
_CLOCK = re.compile(r"\d\d?:\d\d")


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
        if len(texts) == 1 and not (named.text or is_plain_text(texts[0])):
            texts = tuple(x for x in header if x in texts or is_title(x))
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
    return tuple(x for x in header if _is_likely_text(column_key(x)))


def is_plain_text(name: str) -> bool:
    """Whether the name says outright that the column is the text, as "great content" does not."""
    return _PLAIN_TEXT.fullmatch(column_key(name)) is not None


def is_title(name: str) -> bool:
    return column_key(name) in _TITLES


def is_usual_name(name: str) -> bool:
    return is_plain_text(name) or any(column_key(name) in keys for keys in _CHOICES.values())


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
    if not is_missing(day := fields.get("date")):
        if is_missing(clock := fields.get("time")):
            fields["time"] = day
        elif _CLOCK.match(str(clock)):
            fields["time"] = f"{str(day).removesuffix(' 00:00:00')} {clock}"
    return fields


def with_position(record: Mapping[Any, Any]) -> Mapping[str, Any]:
    """A program's record, with its coordinates under the names that `post_from_fields` reads."""
    columns = _position_columns(tuple(record))
    if not columns:
        return record
    return {**record, "position": None, **{x: record[name] for x, name in columns.items()}}


@lru_cache(256)
def _position_columns(keys: tuple[Any, ...]) -> dict[str, str]:
    usual = usual_columns(tuple(key for key in keys if isinstance(key, str)))
    return {field: usual[field] for field in POSITION_FIELDS if field in usual}


def _is_likely_text(key: str) -> bool:
    is_like = _PLAIN_TEXT.fullmatch(key) or _POSSIBLE_TEXT.fullmatch(key)
    return bool(is_like) and not _OTHERS_TEXT.search(key)


def listed_names(names: tuple[str, ...]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12]) + ", …" * (len(names) > 12) or "{}"

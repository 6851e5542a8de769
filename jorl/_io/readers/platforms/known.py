"""Tells which platform a record is from, and gives its post's fields."""

from collections.abc import Iterable
from functools import lru_cache

from jorl._core.errors import PostError
from jorl._core.nested import is_nested
from jorl._core.post import NoPost
from jorl._core.tables.columns import NamedFields, holds_text, post_fields, usual_columns
from jorl._core.tables.headers import column_key
from jorl._io.readers.platforms import (
    bluesky,
    mastodon,
    reddit,
    snscrape,
    telegram,
    twarc_csv,
    x,
    zeeschuimer,
)
from jorl._io.readers.platforms.platform import PRIVATE, Fields, Platform
from jorl._io.readers.records import Record

# X is last, as its keys are the commonest.
PLATFORMS = (
    zeeschuimer.PLATFORM,
    reddit.PLATFORM,
    snscrape.PLATFORM,
    telegram.PLATFORM,
    bluesky.PLATFORM,
    mastodon.PLATFORM,
    twarc_csv.PLATFORM,
    x.PLATFORM,
)
PLATFORM_KEYS = frozenset(key for platform in PLATFORMS for key in platform.keys)

_TEXT = "jorl text"  # a key that no record has


def is_from_platform(record: Record) -> bool:
    try:
        return x.may_be_tweet(record) or _platform_fields(record) is not None
    except PostError:
        return True


def is_platform_row(header: Iterable[str]) -> bool:
    """Whether these columns are a platform's, even with no nested value."""
    return any(is_marked for _, is_marked, _ in _candidates(tuple(header)))


def record_fields(record: Record, named: NamedFields) -> Fields | NoPost:
    """The fields of any record's post."""
    try:
        found = _platform_fields(record)
    except PostError:
        if not named.text:
            raise
        found = None
    if isinstance(found, dict):
        return _with_own_fields(found, record, named)
    if found and (found is PRIVATE or not (named.text and holds_text(record, named))):
        return found
    own = post_fields(record, named)
    own["columns"] = record
    if not x.may_be_tweet(record):
        return own
    fields = own | x.tweet_fields(record) | ({"text": own["text"]} if named.text else {})
    return fields if x.SURE_TWEET_KEYS.isdisjoint(record) else fields | {"columns": None}


def _platform_fields(record: Record) -> Fields | NoPost | None:
    for platform, is_marked, spellings in _candidates(tuple(record)):
        if is_marked or is_nested(record):
            respelled = {usual: record[own] for usual, own in spellings}
            if found := platform.fields(record | respelled if respelled else record):
                return found
    return None


def _with_own_fields(fields: Fields, record: Record, named: NamedFields) -> Fields:
    """Add the fields that the user named, and a row's usual columns, such as `lat` and `lon`."""
    has_columns = "columns" in fields or not is_nested(record)
    if not (has_columns or named.text or named.id):
        return fields
    record = fields.get("columns", record)
    own = post_fields(record | {_TEXT: ""}, NamedFields(named.text or _TEXT, named.id))
    chosen = {field: own.get(field) for field in ("text", "id") if getattr(named, field)}
    if not has_columns:
        return fields | chosen
    # An empty field says that there is none, whatever the column holds.
    given = {
        key: None if value == "" else value for key, value in fields.items() if value is not None
    }
    return own | given | {"text": fields["text"], "columns": record} | chosen


@lru_cache(1024)
def _candidates(keys: tuple[str, ...]) -> list[tuple[Platform, bool, list[tuple[str, str]]]]:
    """The platforms to try, whether the keys have their marks, and the columns spelt otherwise."""
    spelt = {column_key(key): key for key in reversed(keys)}
    has_own_text = "text" in usual_columns(keys)
    candidates = []
    for platform in PLATFORMS:
        is_marked = (not has_own_text or "text" in platform.row_columns) and any(
            all(column_key(mark) in spelt for mark in marks) for marks in platform.row_marks
        )
        if is_marked or any(key in keys for key in platform.keys):
            others = (name for name in platform.row_columns if is_marked and name not in keys)
            spellings = [(name, own) for name in others if (own := spelt.get(column_key(name)))]
            candidates.append((platform, is_marked, spellings))
    return candidates

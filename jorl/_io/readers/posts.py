"""Streams the posts of a file, in whichever format its content shows."""

from collections.abc import Iterator
from io import BufferedReader
from itertools import count
from typing import Any

from jorl._core.errors import PostError
from jorl._core.opening import reading
from jorl._core.post import FilePost, NoPost, post_from_fields
from jorl._core.tables.columns import USUAL_FIELDS, NamedFields, holds_text, post_fields
from jorl._core.tables.lines import BadLine, filled_lines, read_text, whole_lines
from jorl._io.readers import bluesky, mastodon, x
from jorl._io.readers.json_records import is_json, json_records
from jorl._io.readers.post_tables import is_table, table_records

Item = FilePost | NoPost | BadLine
Record = dict[str, Any]

_LISTS = ("posts", "tweets", "orderedItems")
_ENVELOPE_KEYS = x.ENVELOPE_KEYS | {*_LISTS, "feed"}
_PLATFORM_KEYS = x.TWEET_KEYS | bluesky.KEYS | mastodon.KEYS


def read_posts(
    stream: BufferedReader, source: str, named: NamedFields = USUAL_FIELDS
) -> Iterator[Item]:
    """Read a stream's posts. One with no id gets its number in the file, counting bad ones."""
    with reading(source):
        numbers = map(str, count(1))
        for item in _records(stream, source, named):
            if isinstance(item, BadLine):
                next(numbers)
                yield item
                continue
            line, record = item
            for inner in unwrapped(record, named):
                try:
                    yield (
                        inner if isinstance(inner, NoPost) else post_of(inner, named, next(numbers))
                    )
                except PostError as error:
                    yield BadLine(source, line, str(error))


def _records(
    stream: BufferedReader, source: str, named: NamedFields
) -> Iterator[tuple[int, Record] | BadLine]:
    start, pieces = read_text(stream, source)
    if is_json(source, start):
        return json_records(pieces, source)
    if is_table(source, start, named):
        return table_records(whole_lines(pieces, source), source, named)
    lines = filled_lines(pieces, source)
    return (x if isinstance(x, BadLine) else (x[0], {"text": x[1]}) for x in lines)


def unwrapped(record: Record, named: NamedFields) -> list[Record | NoPost]:
    """The records inside an API response or other envelope, or else the record itself."""
    if "text" in record or _ENVELOPE_KEYS.isdisjoint(record) or holds_text(record, named):
        return [record]
    feed = [
        item["post"] for item in x.objects(record, "feed") if isinstance(item.get("post"), dict)
    ]
    listed = [
        item if isinstance(item, dict) else {"text": item}
        for key in _LISTS
        if isinstance(record.get(key), list)
        for item in record[key]
    ]
    return [*x.open_envelope(record), *feed, *listed] or [record]


def post_of(record: Record, named: NamedFields, number: str) -> FilePost | NoPost:
    if not is_from_platform(record):
        return post_from_fields(post_fields(record, named), number, record)
    fields = None if "text" in record else _other_platform(record)
    if isinstance(fields, NoPost):
        if not (named.text and holds_text(record, named)):
            return fields
        fields = None
    is_users_own = not fields and x.SURE_TWEET_KEYS.isdisjoint(record)
    if named.text or not fields:
        own, tweet = post_fields(record, named), x.tweet_fields(record)
        fields = own | tweet | ({"text": own["text"]} if named.text else {})
    elif named.id:
        fields["id"] = post_fields(record | {"text": ""}, named).get("id")
    return post_from_fields(
        fields, number, record if is_users_own else None, fields.get("urls", ())
    )


def is_from_platform(record: Record) -> bool:
    """Whether it has a platform's keys, and is nested as their records are."""
    return not _PLATFORM_KEYS.isdisjoint(record) and any(
        isinstance(value, dict | list) for value in record.values()
    )


def _other_platform(record: Record) -> Record | NoPost | None:
    return bluesky.bluesky_fields(record) or mastodon.mastodon_fields(record)

"""The tables that twarc-csv makes of X's v2 tweets: a column for each path, and escaped cells."""

import json
from contextlib import suppress
from typing import Any

from jorl._core.tables.missing import is_missing
from jorl._io.readers.platforms.platform import Fields, Platform
from jorl._io.readers.platforms.positions import box_centre, position
from jorl._io.readers.records import Record

# Its users choose the columns, so any one of these shows it.
_MARKS = (
    *("__twarc.version", "__twarc.retrieved_at", "note_tweet.text", "author.id", "author.username"),
    *("geo.coordinates.coordinates", "geo.geo.bbox", "geo.full_name", "entities.hashtags"),
    *("public_metrics.like_count", "public_metrics.retweet_count", "entities.urls"),
    "referenced_tweets.retweeted.id",
)


def _fields(record: Record) -> Fields | None:
    if not isinstance(record.get("text"), str) or not any(map(record.__contains__, _MARKS)):
        return None
    # With --json-encode-text or --json-encode-all, every string is in quotation marks.
    is_encoded = isinstance(_parsed(record.get("id") or record["text"]), str)
    row = {name: _unescaped(cell, is_encoded) for name, cell in record.items()}
    point = _parsed(row.get("geo.coordinates.coordinates"))
    return {
        "text": row["text"] if is_missing(whole := row.get("note_tweet.text")) else whole,
        "near": position(*point[::-1]) if isinstance(point, list) and len(point) == 2 else None,
        "around": box_centre(_parsed(row.get("geo.geo.bbox"))),
        "author": row.get("author_id") or row.get("author.id") or row.get("author.username"),
        "columns": row,
    }


def _unescaped(cell: Any, is_encoded: bool) -> Any:
    if not isinstance(cell, str):
        return cell
    if is_encoded and cell.startswith('"') and isinstance(text := _parsed(cell), str):
        return text
    return cell if cell.startswith(('["', "[{")) else cell.replace("\\n", "\n")


def _parsed(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if cell.startswith(('"', "[")) else None
    return None


PLATFORM = Platform(
    fields=_fields, row_marks=[("text", mark) for mark in _MARKS], row_columns=("text",)
)

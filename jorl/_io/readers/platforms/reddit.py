"""Reddit's submissions and comments: the dumps of Pushshift and Arctic Shift, and the APIs."""

import re

from jorl._core.nested import first, objects
from jorl._core.post import NoPost
from jorl._io.readers.platforms.platform import (
    GONE,
    NO_TEXT,
    PRIVATE,
    PROFILE,
    Contents,
    Fields,
    Platform,
    paragraphs,
)
from jorl._io.readers.records import Record

# What stands in for a text or an author, as in "[deleted by user]" and "[ Removed by Reddit ]".
_GONE = re.compile(r"\[ ?(deleted|removed)( by .{1,120})?\]", re.IGNORECASE)


def _fields(record: Record) -> Fields | NoPost:
    is_comment = record.get("body") and first(record, "parent_id", "link_id")
    parts = [
        None if is_comment else record.get("title"),  # beside a comment, it is its submission's
        first(record, "selftext", "body"),
        *(x.get("selftext") for x in objects(record, "crosspost_parent_list")[:1]),
    ]
    if not (text := paragraphs(*(part for part in parts if not _is_gone(part)))):
        return GONE if any(map(_is_gone, parts)) else NO_TEXT
    # Reddit escapes these three alone. More would spoil an address that has "&copy=1".
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    columns = record | {"text": text}  # which a mention's offsets count in
    fields = {"text": text, "time": record.get("created_utc"), "columns": columns}
    return fields | ({"author": ""} if _is_gone(record.get("author")) else {})


def _is_gone(text: object) -> bool:
    return isinstance(text, str) and _GONE.fullmatch(text) is not None


def _contents(record: Record) -> Contents | None:
    match record:
        case {"kind": "t1" | "t3", "data": dict(post)}:
            return [{x: post[x] for x in post if x != "replies"}, *objects(post, "replies")]
        case {"kind": "t4", "data": dict()}:
            return [PRIVATE]
        case {"kind": "more", "data": dict()}:
            return [NoPost("links to more comments")]
        case {"kind": "t2" | "t5" | "t6", "data": dict()}:
            return [PROFILE]
        case {"data": {"children": list()}} | {"json": {"data": {"things": list()}}}:
            return objects(record, "data.children", "json.data.things")
        case {"data": [{"subreddit": _} | {"created_utc": _} | {"selftext": _}, *_]}:
            return objects(record, "data")  # a search of Pushshift or Arctic Shift
    return None


PLATFORM = Platform(
    fields=_fields,
    row_marks=[
        ("title", "selftext"),
        *((text, mark) for text in ("title", "body") for mark in ("subreddit", "created_utc")),
    ],
    row_columns=("title", "selftext", "body", "parent_id", "link_id", "created_utc", "author"),
    contents=_contents,
    envelope_keys=("data", "json"),
    lists=("data", "data.children"),
)

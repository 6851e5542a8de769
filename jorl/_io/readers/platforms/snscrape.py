"""What `snscrape --jsonl` writes, and tables made of it. Its Reddit posts are read as Reddit's."""

import re
from typing import Any

from jorl._core.nested import first, objects
from jorl._core.post import NoPost
from jorl._io.readers.platforms.platform import GONE, NO_TEXT, PROFILE, Fields, Platform, paragraphs
from jorl._io.readers.platforms.positions import position
from jorl._io.readers.records import Record

# Tweets had `content` until it was renamed. `renderedContent` has links cut short.
_TEXTS = ("rawContent", "content", "renderedContent", "text")
_ORIGINALS = ("retweetedTweet", "toot", "repostedPost")
_NO_POSTS = {
    **dict.fromkeys(("TweetRef", "Tombstone"), GONE),
    **dict.fromkeys(("User", "Channel", "Community", "Trend"), PROFILE),
}


def _fields(record: Record) -> Fields | NoPost | None:
    module, _, kind = str(record.get("_type")).rpartition(".")
    if not module.startswith("snscrape."):
        is_tweet = "rawContent" in record or "renderedContent" in record
        if not is_tweet or "text" in record:
            return None
    elif kind in _NO_POSTS:
        return _NO_POSTS[kind]
    shown = next(iter(objects(record, *_ORIGINALS)), record)
    # On Weibo a repost has a comment of its own. Behind a content warning, `text` is the warning.
    comment = record.get("text") if shown is not record else None
    if not (text := paragraphs(comment, first(shown, *_TEXTS), shown.get("spoilerText"))):
        return NO_TEXT
    point = position(*(_inner(record, "coordinates", x) for x in ("latitude", "longitude")))
    place = _inner(record, "place", "type")
    return {
        "text": text,
        "id": first(record, "id", "url", "cleanUrl", "toot.id"),
        "author": _inner(record, "user", "id")
        or first(record, "user.uid", "user.account", "user.username", "username"),
        "time": first(record, "date", "createdAt", "toot.date"),
        "lang": shown.get("lang"),
        # A tagged tweet with no coordinates is given a corner of its place's box.
        "near": None if place else point,
        "around": None if place == "country" else point,
        "position": "",  # or a row's `coordinates` would be read again
        "display_names": {
            x["username"].lower(): x["displayname"]
            for x in objects(shown, "mentionedUsers")
            if isinstance(x.get("username"), str) and isinstance(x.get("displayname"), str)
        },
        "urls": [str(x.get("url")) for x in objects(record, "links")],
    }


def _inner(record: Record, name: str, key: str) -> Any:
    """A number or a word in an object, which a table may hold as Python prints it."""
    if isinstance(cell := record.get(name), str):
        found = re.search(rf"""\b{key}["']?[:=] ?["']?([\w.-]+)""", cell)
        return found and found[1]
    return first(record, f"{name}.{key}")


PLATFORM = Platform(
    fields=_fields,
    row_marks=[("_type",), ("rawContent",), ("renderedContent",)],
    row_columns=(
        *("_type", *_TEXTS, "id", "url", "date", "user", "user.id", "user.username", "username"),
        *("coordinates", "coordinates.latitude", "coordinates.longitude", "place", "place.type"),
    ),
)

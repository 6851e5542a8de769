"""Reads Bluesky's records: Jetstream events, and posts from its API."""

from typing import Any

from jorl._core.nested import dig
from jorl._core.post import NoPost

_POSTS = "app.bsky.feed.post"
_EVENT_KEYS = frozenset(("did", "collection", "record", "$type"))
KEYS = frozenset(("did", "commit", "payload", "record"))


def bluesky_fields(record: dict[str, Any]) -> dict[str, Any] | NoPost | None:
    """A Bluesky record's post fields, or None if the record is not Bluesky's."""
    match record:
        case {"uri": str(uri), "record": dict(shown)}:
            return _fields(shown, uri, dig(record, "author.did"))
        case {"commit": dict(event)} | {"payload": dict(event)} if (
            "did" in record or not _EVENT_KEYS.isdisjoint(event)
        ):
            author, post = event.get("did") or record.get("did"), event.get("record")
            if (event.get("collection") or dig(post, "$type")) != _POSTS:
                return NoPost("likes, follows and other events")
            if not isinstance(post, dict):
                return NoPost("deletions")
            key = event.get("rkey")
            return _fields(post, f"at://{author}/{_POSTS}/{key}" if key else None, author)
        case {"did": str(), "kind": str()}:
            return NoPost("likes, follows and other events")
    return None


def _fields(post: dict[str, Any], uri: str | None, author: object) -> dict[str, Any]:
    tags = post.get("langs")
    return {
        "text": post.get("text"),
        "id": uri,
        "author": author,
        "time": post.get("createdAt"),
        "lang": tags[0] if isinstance(tags, list) and len(tags) == 1 else None,
    }

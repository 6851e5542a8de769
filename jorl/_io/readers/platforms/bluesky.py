"""Reads Bluesky's records: Jetstream's events, and its API's feeds, threads and repositories."""

from typing import Any

from jorl._core.nested import dig, first, objects
from jorl._core.post import NoPost
from jorl._io.readers.platforms.platform import GONE, REPOSTED, Contents, Fields, Platform
from jorl._io.readers.records import Record

_POSTS = "app.bsky.feed.post"
_EVENT_KEYS = frozenset(("did", "collection", "record", "$type"))
_OTHER_EVENT = NoPost("likes, follows and other events")


def _fields(record: Record) -> Fields | NoPost | None:
    if "text" in record:
        return None
    match record:
        case {"uri": str(uri), "value": dict(post)} if uri.startswith("at://"):
            return _post_fields(post, uri, uri.split("/")[2])
        case {"uri": str(uri), "record": dict(post)}:
            return _post_fields(post, uri, dig(record, "author.did"))
        case {"commit": dict(event)} | {"payload": dict(event)} if (
            "did" in record or not _EVENT_KEYS.isdisjoint(event)
        ):
            author, made = event.get("did") or record.get("did"), event.get("record")
            if (event.get("collection") or dig(made, "$type")) != _POSTS:
                return _OTHER_EVENT
            if not isinstance(made, dict):
                return NoPost("deletions")
            key = event.get("rkey")
            return _post_fields(made, f"at://{author}/{_POSTS}/{key}" if key else None, author)
        case {"did": str(), "kind": str()}:
            return _OTHER_EVENT
    return None


def _post_fields(post: Record, uri: str | None, author: object) -> Fields | NoPost:
    if "text" not in post and uri and uri.startswith("at://") and f"/{_POSTS}/" not in uri:
        return _OTHER_EVENT
    tags = post.get("langs")
    return {
        "text": post.get("text"),
        "id": uri,
        "author": author,
        "time": first(post, "createdAt", "created_at"),  # the latter from the Python SDK
        "lang": tags[0] if isinstance(tags, list) and len(tags) == 1 else None,
    }


def _contents(record: Record) -> Contents | None:
    match record:
        case {"feed": list()}:
            nodes = objects(record, "feed")
        case {"thread": list()}:  # getPostThreadV2
            nodes = [node.get("value", node) for node in objects(record, "thread")]
        case {"thread": {"post": dict()} | {"uri": str()} as node}:
            nodes = [node]
        case {"post": {"uri": str(), "record": dict()} as post}:
            above, below = objects(record, "parent"), objects(record, "replies")
            if "#reasonRepost" in str(record.get("reason")):
                post = post | {REPOSTED: True}
            return [*map(_shown, above), post, *map(_shown, below)]
        case _:
            return None
    return list(map(_shown, nodes))


def _shown(node: Any) -> Record | NoPost:
    """An item of a feed or a thread, which may stand for a post that was not found or blocked."""
    match node:
        case {"post": {"uri": str(), "record": dict()}}:
            pass
        case {"post": dict(post)}:
            return post
        case {"uri": str()} | {"$type": str()} if "text" not in node and "record" not in node:
            return GONE
    return node if isinstance(node, dict) else {"text": node}


PLATFORM = Platform(
    fields=_fields,
    keys=("did", "commit", "payload", "record", "value"),
    contents=_contents,
    envelope_keys=("feed", "thread", "post"),
    lists=("feed", "thread"),
)

"""Zeeschuimer's captures, and 4CAT's exports of them: each site's own record, in a wrapper."""

from typing import Any

from jorl._core.errors import PostError
from jorl._core.nested import dig, first, objects
from jorl._core.post import NoPost
from jorl._io.readers.platforms import mastodon, x
from jorl._io.readers.platforms.platform import NO_TEXT, Fields, Platform, paragraphs
from jorl._io.readers.platforms.positions import position
from jorl._io.readers.records import Record

SITE_KEY = "source_platform"

_X = ("twitter", "x")
_INSTAGRAM = (
    "caption.text",
    "code shortcode id",
    "user.username owner.username",
    "taken_at taken_at_timestamp",
)
# The paths of each site's texts, which are joined, and the choices for its id, author and time.
_PATHS = {
    "tiktok": ("desc", "id", "author.uniqueId author", "createTime"),
    "tiktok-comments": ("text", "cid", "user.unique_id user.uid", "create_time"),
    "douyin": ("desc", "aweme_id awemeId", "author.uid authorInfo.uid", "create_time createTime"),
    "instagram": _INSTAGRAM,
    "threads": _INSTAGRAM,
    "linkedin": ("commentary.text.text", "updateMetadata.urn id", "actor.name.text", ""),
    "9gag": ("title description", "id", "creator.username", "creationTs"),
    "imgur": ("title description", "id", "account_id", "created_at"),
    "pinterest": (
        "title description body",
        "entityId id",
        "pinner.username",
        "created_at createdAt",
    ),
    "gab": ("c", "i id", "author_info.un author_info.username", "ca"),
}


def _fields(record: Record) -> Fields | NoPost | None:
    if not (captured := _captured(record)):
        return None
    site, data = captured
    # Truth Social, and Gab in part, give Mastodon's statuses.
    if found := (x.PLATFORM if site in _X else mastodon.PLATFORM).fields(data):
        return found
    if site not in _PATHS:
        example = "data.text" if SITE_KEY in record else "text"
        raise PostError(
            f"jorl does not know where this capture of {site[:30]!r} has its text; "
            f"give the path with --text-field, as in {example}"
        )
    texts, *choices = (paths.split() for paths in _PATHS[site])
    captions = (dig(edge, "node.text") for edge in objects(data, "edge_media_to_caption.edges"))
    text = paragraphs(*(dig(data, path) for path in texts), *captions)
    if not text:
        return NO_TEXT
    id_, author, time = (first(data, *paths) for paths in choices)
    return {
        "text": mastodon.plain_text(text) if site == "gab" else text,
        "id": id_ or record.get("item_id"),
        "author": author,
        "time": time,
        "around": position(dig(data, "location.lat"), dig(data, "location.lng")),
    }


def _captured(record: Record) -> tuple[str, Any] | None:
    """The site's name, without its domain's ending, and its record."""
    match record:
        case {"source_platform": str(site), "data": dict(data)} if "text" not in record:
            return site.partition(".")[0], data
        case {"__import_meta": {"source_platform": str(site)}}:
            return site.partition(".")[0], record
    return None


def _profile_location(record: Record) -> str | None:
    match _captured(record):
        case site, data if site in _X:
            return x.PLATFORM.profile_location(data)
        case "truthsocial" | "gab", data:
            return first(data, "account.location") or mastodon.PLATFORM.profile_location(data)
    return None


PLATFORM = Platform(
    fields=_fields, keys=(SITE_KEY, "__import_meta"), profile_location=_profile_location
)

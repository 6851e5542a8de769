"""Mastodon's statuses, from its API or an account's outbox. Their content is HTML."""

import re
from html import unescape
from typing import Any

from jorl._core.nested import dig
from jorl._core.post import NoPost

KEYS = frozenset(("account", "actor"))

# Servers write the content themselves, with "<" escaped wherever it opens no tag.
_BREAK = re.compile(r"<br\b[^<>]*>|</(li|blockquote|h\d)>", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"</p>\s*", re.IGNORECASE)
_LOCATION = re.compile(
    r"📍|\b(locat(ion|ed)|based|lives? in|living in|city|country|(wohn|stand)?ort|lieu|ville"
    r"|localisation|ubicaci[oó]n|localiza[cç][aã]o|locatie|woonplaats)\b",
    re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*>")


def mastodon_fields(record: dict[str, Any]) -> dict[str, Any] | NoPost | None:
    """A Mastodon record's post fields, or None if the record is not Mastodon's."""
    match record:
        case {"account": dict(account), "content": str(content)}:
            boosted = dig(record, "reblog.content")
            text = _plain(boosted if isinstance(boosted, str) else content)
            author, time = account.get("acct") or account.get("id"), record.get("created_at")
            tag = dig(record, "reblog.language") or record.get("language")
        case {"actor": author, "object": {"content": str(content)} as record}:
            text, time = _plain(content), record.get("published")
            versions = record.get("contentMap")  # by language
            tag = (
                next(iter(versions)) if isinstance(versions, dict) and len(versions) == 1 else None
            )
        case {"account": dict(), "type": str()} | {"actor": _, "object": _}:
            return NoPost("notifications and other activities")
        case _:
            return None
    return {"text": text, "id": record.get("id"), "author": author, "time": time, "lang": tag}


def profile_location(record: dict[str, Any]) -> str | None:
    """The profile field of a status's account, or of an account, whose label says "location"."""
    for path in ("account.fields", "fields", "attachment"):
        if isinstance(fields := dig(record, path), list):
            for field in fields:
                match field:
                    case {"name": str(label), "value": str(value)} if _LOCATION.search(label):
                        return _plain(value)
            return ""
    return None


def _plain(content: str) -> str:
    """Convert HTML to text. Tags leave no gap, so #<span>tag</span> stays one hashtag."""
    lines = _BREAK.sub("\n", _PARAGRAPH_END.sub("\n\n", content))
    return unescape(_TAG.sub("", lines)).strip()

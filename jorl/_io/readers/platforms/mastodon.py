"""Mastodon's statuses, from its API or an account's outbox. Their content is HTML."""

import re

from jorl._core.nested import dig, first
from jorl._core.post import NoPost
from jorl._io.readers.platforms.platform import PRIVATE, Fields, Platform, paragraphs
from jorl._io.readers.records import Record

# Servers write the content themselves, with "<" escaped wherever it opens no tag.
_BREAK = re.compile(r"<br\b[^<>]*>|</(li|blockquote|h\d)>", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"</p>\s*", re.IGNORECASE)
_LOCATION = re.compile(
    r"📍|\b(locat(ion|ed)|based|lives? in|living in|city|country|(wohn|stand)?ort|lieu|ville"
    r"|localisation|ubicaci[oó]n|localiza[cç][aã]o|locatie|woonplaats)\b",
    re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*>")
_OPEN = (None, "public", "unlisted")
_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def _fields(record: Record) -> Fields | NoPost | None:
    match record:
        case {"account": dict(), "content": str()} | {"spoiler_text": _, "content": str()}:
            fields = _status_fields(record)
        case {"actor": author, "object": {"content": str()} as note}:
            fields = _note_fields(note, author, record)
        case {"attributedTo": author, "content": str()}:
            fields = _note_fields(record, author, record)
        case {"account": dict(), "type": str()} | {"actor": _, "object": _}:
            fields = NoPost("notifications and other activities")
        case _:
            return None
    return None if record.get("text") and fields is not PRIVATE else fields


def _status_fields(status: Record) -> Fields | NoPost:
    if any(first(status, x) not in _OPEN for x in ("visibility", "reblog.visibility")):
        return PRIVATE
    content = first(status, "reblog.content", "content")
    return {
        "text": paragraphs(
            first(status, "reblog.spoiler_text", "spoiler_text"), plain_text(content)
        ),
        "id": status.get("id"),
        "author": first(status, "account.acct", "account.id"),
        "time": status.get("created_at"),
        "lang": first(status, "reblog.language", "language"),
    }


def _note_fields(note: Record, author: object, activity: Record) -> Fields | NoPost:
    if _is_private(note) or _is_private(activity):
        return PRIVATE
    versions = note.get("contentMap")  # by language
    return {
        "text": paragraphs(note.get("summary"), plain_text(note["content"])),
        "id": note.get("id"),
        "author": author,
        "time": note.get("published"),
        "lang": next(iter(versions)) if isinstance(versions, dict) and len(versions) == 1 else None,
    }


def _is_private(record: Record) -> bool:
    """Whether it names its audience, and that is not everyone."""
    audiences = [record[key] for key in ("to", "cc") if key in record]
    addressed = (x for each in audiences for x in (each if isinstance(each, list) else [each]))
    return bool(audiences) and not any(x in _EVERYONE for x in addressed)


def _profile_location(record: Record) -> str | None:
    """The profile field of a status's account, or of an account, whose label says "location"."""
    for path in ("account.fields", "fields", "attachment"):
        if isinstance(fields := dig(record, path), list):
            for field in fields:
                match field:
                    case {"name": str(label), "value": str(value)} if _LOCATION.search(label):
                        return plain_text(value)
            return ""
    return None


def plain_text(content: object) -> str:
    """Convert HTML to text. Tags leave no gap, so #<span>tag</span> stays one hashtag."""
    from html import unescape  # most runs start sooner without its table

    if not isinstance(content, str):
        return ""
    lines = _BREAK.sub("\n", _PARAGRAPH_END.sub("\n\n", content))
    return unescape(_TAG.sub("", lines)).strip()


PLATFORM = Platform(
    fields=_fields,
    keys=("account", "actor", "attributedTo"),
    row_marks=[("content", "spoiler_text")],
    row_columns=(
        *("content", "spoiler_text", "visibility", "account.acct", "account.id", "text"),
        *("reblog.content", "reblog.spoiler_text", "reblog.language"),
    ),
    profile_location=_profile_location,
)

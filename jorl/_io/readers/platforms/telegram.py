"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

from collections.abc import Iterator

from jorl._core.nested import dig, first, objects
from jorl._core.post import NoPost
from jorl._io.readers.platforms.platform import (
    EMPTY_PAGE,
    NO_TEXT,
    REPOSTED,
    Contents,
    Fields,
    Platform,
    paragraphs,
)
from jorl._io.readers.platforms.positions import position
from jorl._io.readers.records import Record

_CHAT = "jorl chat"  # a key that no record has
_CHATS = ("chats.list", "left_chats.list")
_PUBLIC_CHATS = ("public_channel", "public_supergroup")
_PRIVATE = NoPost("messages of private chats; export a chat alone to read it")


def _fields(message: Record) -> Fields | NoPost | None:
    if not _is_message(message):
        return None
    if message["type"] != "message":
        return NoPost("service messages")
    text = paragraphs(
        _joined(message.get("text")),
        *_rich_texts(message.get("rich_message")),
        _joined(dig(message, "poll.question")),
        message.get("place_name"),
        message.get("address"),
    )
    if not text:
        return NO_TEXT
    chat, point = dig(message, f"{_CHAT}.id"), message.get("location_information")
    return {
        "text": text,
        "id": f"{chat}/{message.get('id')}" if chat else message.get("id"),
        "author": first(message, "from_id", "from"),
        "time": first(message, "date_unixtime", "date"),  # `date` is in the exporter's own zone
        "near": position(dig(point, "latitude"), dig(point, "longitude")),
    }


def _is_message(record: Record) -> bool:
    is_dated = "date" in record or "date_unixtime" in record
    kind = record.get("type")
    return kind == "unsupported" or (is_dated and kind in ("message", "service"))


def _joined(text: object) -> str:
    """A text with links or styles is a list of strings and of objects with a text."""
    parts, waiting = [], [text]
    while waiting:
        match waiting.pop():
            case str(part):
                parts.append(part)
            case list(inner):
                waiting += reversed(inner)
            case {"text": styled}:
                waiting.append(styled)
    return "".join(parts)


def _rich_texts(blocks: object) -> Iterator[str]:
    """The texts of a rich message's headings, paragraphs, lists and tables."""
    waiting = [("", blocks)]
    while waiting:
        match waiting.pop():
            case "text", text:
                yield _joined(text)
            case _, list(inner):
                waiting += (("", x) for x in reversed(inner))
            case _, dict(block):
                waiting += reversed(block.items())


def _contents(record: Record) -> Contents | None:
    """A chat that was exported alone is read whatever its type, since the user chose it."""
    match record:
        case {"chats": {"list": list()}} | {"left_chats": {"list": list()}}:
            return [x for chat in objects(record, *_CHATS) for x in _of_account(chat)]
        case {"messages": [dict(message), *_]} if _is_message(message):
            return [_in_chat(x, None) for x in objects(record, "messages")]
    return None


def _of_account(chat: Record) -> Contents:
    """Each chat numbers its own messages, so their ids need the chat's."""
    if not (messages := objects(chat, "messages")):
        return [EMPTY_PAGE]
    if chat.get("type") not in _PUBLIC_CHATS:
        return [_PRIVATE] * len(messages)
    return [_in_chat(x, chat.get("id")) for x in messages]


def _in_chat(message: Record, chat_id: object) -> Record:
    """A forward from a deleted account has the key, but no name under it."""
    return message | {_CHAT: {"id": chat_id}, REPOSTED: "forwarded_from" in message}


PLATFORM = Platform(
    fields=_fields,
    keys=(_CHAT, "text_entities"),
    row_marks=[("type", "date_unixtime", "text")],
    row_columns=("type", "date_unixtime", "text", "from_id", "from"),
    contents=_contents,
    envelope_keys=("chats", "left_chats", "messages"),
    lists=("messages", *(f"{chats}.messages" for chats in _CHATS)),
)

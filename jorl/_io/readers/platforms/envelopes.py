"""Takes the posts out of an API's response, a thread, or an export that is one object."""

from collections.abc import Iterator

from jorl._core.post import NoPost
from jorl._core.tables.columns import NamedFields, holds_text
from jorl._io.readers.long_objects import Envelopes
from jorl._io.readers.platforms.known import PLATFORMS
from jorl._io.readers.platforms.platform import EMPTY_PAGE, Contents
from jorl._io.readers.platforms.zeeschuimer import SITE_KEY
from jorl._io.readers.records import Record

# Lists that several platforms have, and users' own files.
_LISTS = (
    *("posts", "tweets", "orderedItems", "records", "messages", "items", "results"),
    *("ancestors", "descendants"),
)
_KEYS = frozenset((*_LISTS, *(key for platform in PLATFORMS for key in platform.envelope_keys)))
_PATHS = frozenset(
    (*_LISTS, *(f"data.{key}" for key in _LISTS), *(path for x in PLATFORMS for path in x.lists))
)


def may_be_envelope(record: Record) -> bool:
    return (
        not _KEYS.isdisjoint(record)
        and "text" not in record
        and not (SITE_KEY in record and isinstance(record.get("data"), dict))
        and any(isinstance(record[key], dict | list) for key in _KEYS.intersection(record))
    )


def long_envelopes(named: NamedFields) -> Envelopes:
    return Envelopes(_PATHS, lambda head: "text" in head or holds_text(head, named), "includes")


def unwrapped(record: Record, named: NamedFields) -> Iterator[Record | NoPost]:
    """The records inside an envelope, however deep, or else the record itself."""
    waiting: list[Record | NoPost] = [record]
    while waiting:
        found = waiting.pop()
        if isinstance(found, NoPost) or (inside := _contents(found, named)) is None:
            yield found
        else:
            waiting += reversed(inside or [EMPTY_PAGE])


def _contents(record: Record, named: NamedFields) -> Contents | None:
    if not may_be_envelope(record) or holds_text(record, named):
        return None
    inside, keys = None, list(_LISTS)
    for platform in PLATFORMS:
        if (inside := platform.contents(record)) is not None:
            keys = [key for key in keys if key not in platform.envelope_keys]
            break
    if not (lists := [record[key] for key in keys if isinstance(record.get(key), list)]):
        return inside
    listed = (x if isinstance(x, dict) else {"text": x} for items in lists for x in items)
    return [*(inside or ()), *listed]

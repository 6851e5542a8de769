"""What the report takes from one result. Workers do this, so it is all plain values."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from jorl._core.results import Link, Location, Mention, Result
from jorl._core.times import parse_time
from jorl._io.escapes import unescaped

CONFIDENCE_STEPS = 1000  # as fine as the linker rounds

_LONGEST_WHOLE_TEXT = 2000
_PASSAGE_REACH = 150
_LONGEST_NAME = 80
_LONGEST_DETAIL = 300
_CACHED_LINKS = 8192
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))

# A mention's place as JSON, its words and its confidence in steps. An unlinked one's place is
# empty, and so are words that are just the place's name.
Named = tuple[str, str, int]
# A text in pieces. A mention is its position among the post's mentions, with its words.
Piece = str | tuple[int, str]


class Entry(NamedTuple):
    seconds: int | None
    has_unclear_time: bool
    is_cut: bool
    mentions: list[Named]
    text: bytes  # as JSON: its id, author and time, then its pieces


def of_mentions(result: Result) -> Entry | None:
    places = [(_place_json(x.link), x.link.name) if x.link else ("", "") for x in result.mentions]
    return _entry(result, list(zip(result.mentions, places, strict=True)))


def of_location(result: Result) -> Entry | None:
    """With its location as its one linked mention, as sure as the surest name in its words."""
    unlinked = [(x, ("", "")) for x in result.mentions if not x.link]
    if (spot := result.location) is None:
        return _entry(result, unlinked)

    def overlaps(mention: Mention) -> bool:
        return spot.start < mention.end and mention.start < spot.end

    words = result.text[spot.start : spot.end]
    names = [x for x in result.mentions if x.link and overlaps(x)]
    confidence = max((x.confidence for x in names), default=1.0)
    if spot.link and spot.method == "place":
        pin = _place_json(replace(spot.link, radius_km=spot.radius_km)), spot.link.name
    else:
        anchor = spot.link or next((x.link for x in names), None)
        pin = _spot_json(spot, _name(words), anchor), _name(words)
    located: Mention = Mention(spot.start, spot.end, words, confidence, None)
    mentions = [(located, pin), *(x for x in unlinked if not overlaps(x[0]))]
    return _entry(result, sorted(mentions, key=lambda x: x[0].start))


def shortened(pieces: Sequence[Piece], reach: int) -> list[Piece]:
    """Only the passages within `reach` characters of a mention."""
    kept = list(pieces)
    for at, piece in enumerate(pieces):
        if isinstance(piece, str):
            head = piece[:reach] if at else ""
            tail = piece[-reach:] if at < len(pieces) - 1 else ""
            if len(piece) > len(head) + len(tail) + reach // 2:
                kept[at] = " ".join(filter(None, (head, "[…]", tail)))
    return kept


def as_json(value: object) -> bytes:
    return _JSON.encode(value).encode(errors="replace")


def _entry(result: Result, mentions: list[tuple[Mention, tuple[str, str]]]) -> Entry | None:
    if not mentions:
        return None
    named = []
    for mention, (place, name) in mentions:
        words = _name(mention.text)
        steps = round(mention.confidence * CONFIDENCE_STEPS)
        named.append((place, "" if words == name else words, steps))
    time = parse_time(result.time)
    details = [x and x[:_LONGEST_DETAIL] for x in (result.id, result.author, result.time)]
    pieces = _pieces(result.text, [mention for mention, _ in mentions], named)
    return Entry(
        int(time.timestamp()) if time else None,
        bool(result.time) and not time,
        len(result.text) > _LONGEST_WHOLE_TEXT,
        named,
        as_json([*details, *pieces]),
    )


def _pieces(text: str, mentions: list[Mention], named: list[Named]) -> list[Piece]:
    """In pieces, as JavaScript's offsets differ. A long text keeps one passage for each name."""
    marked: Sequence[int] = range(len(mentions))
    if is_long := len(text) > _LONGEST_WHOLE_TEXT:
        surest = {named[x][0] or named[x][1]: x for x in sorted(marked, key=lambda x: named[x][2])}
        marked = sorted(surest.values())
    pieces: list[Piece] = []
    end = 0
    for at in marked:
        pieces += unescaped(text[end : mentions[at].start]), (at, unescaped(mentions[at].text))
        end = mentions[at].end
    pieces = [x for x in (*pieces, unescaped(text[end:])) if x]
    return shortened(pieces, _PASSAGE_REACH) if is_long else pieces


def _name(words: str) -> str:
    return " ".join(unescaped(words).split())[:_LONGEST_NAME]


@lru_cache(_CACHED_LINKS)
def _place_json(link: Link) -> str:
    return as_json(_fields(link)).decode()


def _spot_json(spot: Location, name: str, anchor: Link | None) -> str:
    """A point that is no row. It has the id and the areas of the row that it was measured from."""
    own = {"name": name, "kind": spot.method, "lat": spot.lat, "lon": spot.lon}
    fields = _fields(replace(anchor, address=None)) if anchor else {}
    return as_json(fields | own | {"radius_km": spot.radius_km, "method": spot.method}).decode()


def _fields(link: Link) -> dict[str, Any]:
    fields = link.to_dict()
    fields.pop("categories", None)
    return {
        name: value[:_LONGEST_DETAIL] if isinstance(value, str) and name != "id" else value
        for name, value in fields.items()
    }

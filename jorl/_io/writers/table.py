"""Writes CSV with a row for each mention, after the columns that its post came with."""

import csv
import json
import re
from codecs import getwriter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from jorl._core.errors import JorlError
from jorl._core.post import FilePost
from jorl._core.results import AREA_FIELDS, Article, Link, Mention, Result

MAX_COLUMNS = 1000

_MENTION_COLUMNS = ("mention", "start", "end", "confidence")
_PLACE_COLUMNS = (
    "place_id",
    "place_name",
    "kind",
    "country",
    "lat",
    "lon",
    "address",
    "categories",
)
_ENTITY_COLUMNS = ("type", "title", "url")
_LATER_ENTITY_COLUMNS = ("lat", "lon", "entity_id")
_CACHED_LINKS = 8192
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+([.,]\d+)?", re.ASCII)

Encoded = tuple[tuple[str, ...], str | None]  # a post's own columns, and its cells as JSON


def encode(keeps_every_post: bool, post: FilePost, result: Result[Any]) -> Encoded:
    own: Mapping[str, object] = post.columns or {
        "id": post.id,
        "text": post.text,
        "author": post.author,
        "time": post.time,
    }
    if post.columns and (post.is_numbered or post.id not in set(map(str, own.values()))):
        own = {"id" if "id" not in own else "jorl_id": post.id, **own}
    if not (result.mentions or keeps_every_post):
        return tuple(own), None
    mentions = list(map(_mention_cells, result.mentions)) or [([], "", [])]
    return tuple(own), json.dumps([{name: _cell(x) for name, x in own.items()}, mentions])


def write(is_entities: bool, posts: Iterable[Encoded], stream: BinaryIO) -> None:
    """Write the table. Rows are spooled to disk, as the last post may add a column."""
    own_columns: dict[str, None] = {}
    with TemporaryFile("w+") as waiting:
        for columns, cells in posts:
            own_columns |= dict.fromkeys(columns)
            if len(own_columns) > MAX_COLUMNS:
                raise JorlError(f"The posts have over {MAX_COLUMNS:,} columns; write JSON Lines.")
            if cells:
                print(cells, file=waiting)
        before, after = (
            (_ENTITY_COLUMNS, _LATER_ENTITY_COLUMNS)
            if is_entities
            else (_PLACE_COLUMNS, AREA_FIELDS)
        )
        added = (*_MENTION_COLUMNS, *before, "alternatives", *after)
        rows = csv.writer(getwriter("utf-8")(stream, "backslashreplace"))
        taken = {name.lower() for name in own_columns}
        rows.writerow([*map(_cell, own_columns), *(_unused(name, taken) for name in added)])
        waiting.seek(0)
        for own, mentions in map(json.loads, waiting):
            start = [own.get(name, "") for name in own_columns]
            for cells, others, areas in mentions:
                blanks = [""] * (len(_MENTION_COLUMNS) + len(before) - len(cells))
                rows.writerow([*start, *cells, *blanks, others, *(areas or [""] * len(after))])


def _mention_cells(mention: Mention[Link | Article]) -> tuple[list[str], str, list[str]]:
    """The cells before the alternatives, their own cell, and those after. `write` pads them."""
    link = mention.link
    areas: list[str] = []
    cells = list(map(_cell, (mention.text, mention.start, mention.end, mention.confidence)))
    if isinstance(link, Link):
        place, areas = _link_cells(link)
        cells += place
    elif mention.type:
        cells += map(_cell, (mention.type, link and link.name, link and link.url))
        areas = list(map(_cell, (link.lat, link.lon, link.id))) if link else []
    return cells, _cell("; ".join(other.link.id for other in mention.alternatives)), areas


@lru_cache(_CACHED_LINKS)
def _link_cells(link: Link) -> tuple[list[str], list[str]]:
    place = (link.id, link.name, link.kind, link.country, link.lat, link.lon, link.address)
    return (
        [_cell(value) for value in (*place, "; ".join(link.categories))],
        [_cell(getattr(link, name)) for name in AREA_FIELDS],
    )


def _cell(value: object) -> str:
    """Format a cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, int | float):
        return json.dumps(value)
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name = f"jorl_{name}"
    return name

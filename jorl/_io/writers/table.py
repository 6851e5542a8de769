"""Writes CSV with a row for each mention, after the columns that its post came with.

The Parquet writer takes the same rows from here, as values.
"""

import csv
import json
from codecs import getwriter
from collections.abc import Iterable, Mapping, Sequence, Sized
from datetime import date, time
from functools import lru_cache
from math import isfinite
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from jorl._core.errors import JorlError
from jorl._core.frames.added import Layout, LocatedRow, added_columns, located_row, unused_names
from jorl._core.post import MAX_PIECE_LENGTH, FilePost
from jorl._core.results import Article, Link, Mention, Result
from jorl._core.tables.formulas import guarded
from jorl._core.tables.typed_row import TypedRow

MAX_COLUMNS = 1000

_CACHED_LINKS = 8192

Encoded = tuple[tuple[str, ...], str | None]  # a post's own columns, and its cells as JSON
# A post's own cells, their Arrow schema if they have one, its length, and its rows' mentions.
Values = tuple[Mapping[str, object], Any, int, Sequence[Mention[Any] | LocatedRow | None]]


def own_cells(post: FilePost) -> Mapping[str, object]:
    """The columns that a post came with, after its id if that is none of them."""
    if not (own := post.columns):
        return {"id": post.id, "text": post.text, "author": post.author, "time": post.time}
    if post.is_numbered or post.id not in set(map(str, own.values())):
        return {"id" if "id" not in own else "jorl_id": post.id, **own}
    return own


def check_width(own_columns: Sized) -> None:
    if len(own_columns) > MAX_COLUMNS:
        raise JorlError(f"The posts have over {MAX_COLUMNS:,} columns; write JSON Lines.")


def encode(layout: Layout, keeps_every_post: bool, post: FilePost, result: Result[Any]) -> Encoded:
    own = own_cells(post)
    if not (result.mentions or keeps_every_post):
        return tuple(own), None
    mentions = [_mention_cells(layout, x) for x in result.mentions]
    mentions = mentions or [_link_cells(layout, None)]
    return tuple(own), json.dumps([{name: cell(x) for name, x in own.items()}, mentions])


def values(layout: Layout, keeps_every_post: bool, post: FilePost, result: Result[Any]) -> Values:
    """It needs no pyarrow, which workers thus never load."""
    schema = post.columns.schema if isinstance(post.columns, TypedRow) else None
    if layout == "locations":
        row = located_row(result) if result.location else None
        return own_cells(post), schema, len(post.text), [row]
    return own_cells(post), schema, len(post.text), result.mentions or [None] * keeps_every_post


def write(layout: Layout, posts: Iterable[Encoded], stream: BinaryIO) -> None:
    """Write the table. Rows are spooled to disk, as the last post may add a column."""
    own_columns: dict[str, None] = {}
    with TemporaryFile("w+", encoding="utf-8") as waiting:
        for columns, cells in posts:
            own_columns |= dict.fromkeys(columns)
            check_width(own_columns)
            if cells:
                print(cells, file=waiting)
        added = unused_names((column.name for column in added_columns(layout)), own_columns)
        rows = csv.writer(getwriter("utf-8")(stream, "backslashreplace"))
        rows.writerow([*map(cell, own_columns), *added])
        waiting.seek(0)
        for own, mentions in map(json.loads, waiting):
            start = [own.get(name, "") for name in own_columns]
            rows.writerow(start + mentions[0])
            # A long text stands in its first row alone, or the table would grow by its square.
            start = [x if len(x) <= MAX_PIECE_LENGTH + 1 else "" for x in start]
            rows.writerows(start + cells for cells in mentions[1:])


def _mention_cells(layout: Layout, mention: Mention[Any]) -> list[str]:
    cells = _link_cells(layout, mention.link)
    return [
        of_link if column.is_of_link else cell(column.cell(mention))
        for column, of_link in zip(added_columns(layout), cells, strict=True)
    ]


@lru_cache(_CACHED_LINKS)
def _link_cells(layout: Layout, link: Link | Article | None) -> list[str]:
    """A cell for each added column, blank where it is not the link's."""
    return [cell(x.cell(link)) if link and x.is_of_link else "" for x in added_columns(layout)]


def as_text(value: object) -> str:
    """JSON, but for a string, and for the values of Parquet's types that JSON lacks."""
    if isinstance(value, list | dict | int | float):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    if isinstance(value, date | time):
        return value.isoformat()
    return value.hex() if isinstance(value, bytes) else str(value)


def cell(value: object) -> str:
    """Format a cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if type(value) is int or (type(value) is float and isfinite(value)):
        return repr(value)  # as JSON has it, and sooner
    if isinstance(value, int | float):
        return json.dumps(value)
    if value is None:
        return ""
    return guarded(value if isinstance(value, str) else as_text(value))

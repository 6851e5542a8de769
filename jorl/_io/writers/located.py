"""Writes CSV and GeoJSON with one row a post: its own columns, then its location's.

Rows are spooled to disk, as the last post may add a column, or take the name of one of ours.
"""

import csv
import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import StringIO
from json.encoder import encode_basestring as quoted
from math import isfinite
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from jorl._core.frames.added import added_columns, located_row, unused_names
from jorl._core.post import FilePost
from jorl._core.results import Link, Result
from jorl._io.writers.table import as_text, cell, check_width, own_cells

_CACHED_LINKS = 8192
_CHUNK_CHARACTERS = 250_000
_CHARACTERS_AROUND_A_POST = 200
_COLUMNS = added_columns("locations")
_OF_LINK = [column.cell for column in _COLUMNS if column.is_of_link]

# The names of a post's own columns, its length, and what its format keeps of it.
Row = tuple[tuple[str, ...], int, Any]


def encode_csv(post: FilePost, result: Result) -> Row:
    """Its cells. With no location, they end after its own."""
    own = own_cells(post)
    cells: list[object] = list(map(cell, own.values()))
    if result.location:
        *spot, words, link = located_row(result)
        cells += *spot, cell(words), *_link_cells(link)
    return tuple(own), len(post.text), cells


def write_csv(posts: Iterable[Row], stream: BinaryIO) -> None:
    def write(rows: Iterable[list[object]]) -> None:
        csv.writer(text := StringIO()).writerows(rows)
        stream.write(text.getvalue().encode(errors="backslashreplace"))

    def aligned(names: tuple[str, ...], cells: list[object]) -> list[object]:
        if names != own:
            named = dict(zip(names, cells, strict=False))
            cells = [*map(named.get, own), *cells[len(names) :]]
        return cells if len(cells) > len(own) else cells + blanks

    blanks: list[object] = [""] * len(_COLUMNS)
    with _spooled(posts) as (own, chunks):
        write([[*map(cell, own), *unused_names((column.name for column in _COLUMNS), own)]])
        for chunk in chunks:
            write(aligned(names, cells) for names, _, cells in chunk)


def encode_geojson(post: FilePost, result: Result) -> Row:
    """As JSON: its id with its own properties, and the values for `write_geojson` to name."""
    own, members = own_cells(post), [quoted(str(post.id))]
    for name, value in own.items():
        # GDAL takes a property called "id" for the feature's own, which must not repeat.
        if name not in ("id", "jorl_id") or str(value) != post.id:
            members.append(f"{quoted(name)}: {_json(value)}")
    values = None
    if result.location:
        lat, lon, *others, link = located_row(result)
        values = lat, lon, *map(_json, others), *_link_json(link)
    return tuple(own), len(post.text), (", ".join(members), values)


def write_geojson(posts: Iterable[Row], stream: BinaryIO) -> None:
    def feature(members: str, values: tuple[Any, ...] | None) -> str:
        point, ours = "null", nulls
        if values:
            point = f'{{"type": "Point", "coordinates": [{values[1]}, {values[0]}]}}'
            ours = template % values
        properties = f'{{"{id_name}": {members}, {ours}}}'
        return f'{{"type": "Feature", "geometry": {point}, "properties": {properties}}}'

    with _spooled(posts) as (own, chunks):
        id_name, *added = unused_names(["post_id", *(column.name for column in _COLUMNS)], own)
        template = ", ".join(f'"{name}": %s' for name in added)
        nulls = template.replace("%s", "null")
        stream.write(b'{"type": "FeatureCollection", "features": [')
        for number, chunk in enumerate(chunks):
            features = ",\n".join(feature(*kept) for _, _, kept in chunk)
            stream.write((b",\n" if number else b"\n") + features.encode(errors="replace"))
        stream.write(b"\n]}\n")


@contextmanager
def _spooled(posts: Iterable[Row]) -> Iterator[tuple[tuple[str, ...], Iterator[list[Row]]]]:
    """Read all the rows. Yield the names of all their own columns, and the rows in chunks."""
    own: dict[str, None] = {}
    sizes = []
    with TemporaryFile() as waiting:
        for chunk in _chunks(posts):
            for names in dict.fromkeys(row[0] for row in chunk):
                own |= dict.fromkeys(names)
                check_width(own)
            sizes.append(waiting.write(pickle.dumps(chunk)))
        waiting.seek(0)
        yield tuple(own), map(pickle.loads, map(waiting.read, sizes))


def _chunks(posts: Iterable[Row]) -> Iterator[list[Row]]:
    chunk, size = [], 0
    for post in posts:
        chunk.append(post)
        if (size := size + post[1] + _CHARACTERS_AROUND_A_POST) > _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


@lru_cache(_CACHED_LINKS)
def _link_cells(link: Link | None) -> tuple[str, ...]:
    return tuple(cell(link and value(link)) for value in _OF_LINK)


@lru_cache(_CACHED_LINKS)
def _link_json(link: Link | None) -> tuple[str, ...]:
    return tuple(_json(link and value(link)) for value in _OF_LINK)


def _json(value: object) -> str:
    """As a map's table can hold it: NaN is null, and anything nested is text, as in CSV."""
    if isinstance(value, str):
        return quoted(value)
    if value is None or (isinstance(value, float) and not isfinite(value)):
        return "null"
    return cell(value) if isinstance(value, int | float) else quoted(as_text(value))

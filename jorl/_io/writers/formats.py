"""The output formats. Each has an encoder of one result, for any process, and a writer of all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

from jorl._core.errors import JorlError
from jorl._core.frames.added import Layout
from jorl._core.post import FilePost
from jorl._core.results import Result
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._io.writers import geojson, table
from jorl._io.writers.jsonl import json_line
from jorl._io.writers.text import highlighted


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    GEOJSON = "geojson"
    PARQUET = "parquet"
    HTML = "html"
    TEXT = "text"


_BY_ENDING = {
    ".csv": Format.CSV,
    ".geojson": Format.GEOJSON,
    ".parquet": Format.PARQUET,
    ".geoparquet": Format.PARQUET,
    ".html": Format.HTML,
    ".htm": Format.HTML,
}
# An output with such a name would not hold what the name promises.
_OTHER_ENDINGS = (
    ".tsv",
    ".xlsx",
    ".xls",
    ".gz",
    ".zip",
    ".kml",
    ".shp",
    ".gpkg",
    ".pdf",
    ".png",
)


@dataclass(frozen=True)
class Writer:
    encode: Callable[[FilePost, Result[Any]], Any]
    write: Callable[[Iterable[Any], BinaryIO], None]


@dataclass(frozen=True)
class Style:
    layout: Layout = "places"
    title: str = "Posts"
    has_colour: bool = False
    is_eager: bool = False  # flush after each result
    has_tiles: bool = False
    keeps_every_post: bool = False  # in a table, even one with no mention
    left_out: Callable[[], list[str]] = list  # called once all posts are read
    options: Mapping[str, object] = field(default_factory=dict)  # those that shape the results
    gazetteer: Callable[[], Gazetteer] | None = None  # for the names on the report's base map


def format_named_by(path: Path) -> Format:
    ending = path.suffix.lower()
    if ending in _OTHER_ENDINGS:
        raise JorlError(
            f"Cannot write {ending} files; name it .jsonl, .csv, .parquet, .geojson or .html."
        )
    return _BY_ENDING.get(ending, Format.JSONL)


def writer(format_: Format, style: Style) -> Writer:
    lines = partial(_write_lines, style.is_eager)
    match format_:
        case Format.JSONL:
            return Writer(lambda _, result: json_line(result), lines)
        case Format.TEXT:
            return Writer(lambda _, result: highlighted(result, style.has_colour).encode(), lines)
        case Format.CSV | Format.GEOJSON if style.layout == "locations":
            from jorl._io.writers import located

            if format_ == Format.CSV:
                return Writer(located.encode_csv, located.write_csv)
            return Writer(located.encode_geojson, located.write_geojson)
        case Format.CSV:
            return Writer(
                partial(table.encode, style.layout, style.keeps_every_post),
                partial(table.write, style.layout),
            )
        case Format.PARQUET:
            return Writer(
                partial(table.values, style.layout, style.keeps_every_post),
                partial(_write_parquet, style.layout),
            )
        case Format.GEOJSON if style.layout == "entities":
            return Writer(geojson.encode_entities, geojson.write)
        case Format.GEOJSON:
            return Writer(geojson.encode, geojson.write)
    if style.layout == "entities":
        from jorl._io.writers.entities_page import write_entities  # Jinja is slow to import

        return Writer(
            lambda _, result: result, partial(write_entities, style.title, style.left_out)
        )
    from jorl._io.writers.map_data import entries

    entry = entries.of_location if style.layout == "locations" else entries.of_mentions
    return Writer(lambda _, result: entry(result), partial(_write_map, style))


def _write_map(style: Style, entries: Iterable[Any], stream: BinaryIO) -> None:
    from jorl._io.writers.report import MapReport  # workers need neither Jinja nor numpy

    report = MapReport(
        style.title,
        style.layout == "locations",
        style.has_tiles,
        style.options,
        style.left_out,
        style.gazetteer and style.gazetteer(),
    )
    report.write(entries, stream)


def _write_parquet(layout: Layout, posts: Iterable[table.Values], stream: BinaryIO) -> None:
    if stream.isatty():
        raise JorlError("Parquet is not for a terminal; name a file with -o, or redirect it.")
    if find_spec("pyarrow") is None:
        raise JorlError("Writing Parquet needs pyarrow; install jorl with its `parquet` extra.")
    from jorl._io.writers import parquet

    parquet.write(layout, posts, stream)


def _write_lines(is_eager: bool, lines: Iterable[bytes], stream: BinaryIO) -> None:
    for line in lines:
        stream.write(line)
        if is_eager:
            stream.flush()

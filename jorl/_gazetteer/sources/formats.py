"""Detects a source's format from its first bytes, and reads it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain, count
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from jorl._core.errors import GazetteerError
from jorl._core.members import Member, open_members
from jorl._core.opening import PEEK_BYTES, reading, seekable
from jorl._gazetteer.sources.columns import Columns
from jorl._gazetteer.sources.features import read_geojson, read_parquet
from jorl._gazetteer.sources.files import read_file, text_lines
from jorl._gazetteer.sources.geonames import Outline, is_geonames
from jorl._gazetteer.sources.osm import read_overpass, read_pbf
from jorl._gazetteer.sources.pieces import with_streets
from jorl._gazetteer.sources.rows import Reading, Row
from jorl._gazetteer.sources.table import read_table

# A JSON document is parsed whole, at about ten times its size in memory.
MAX_JSON_CHARACTERS = 500_000_000


def read_source(
    path: Path, columns: Columns, id_prefix: str, encoding: str | None = None
) -> Iterator[Row]:
    """Read a source's rows. One with no id of its own gets `id_prefix` and its number."""
    with reading(path, GazetteerError):
        if path.exists() and not path.is_file():
            raise GazetteerError(f"{path} is not a file; name the files to read.")
    ids = (f"{id_prefix}{number}" for number in count(1))
    yield from with_streets(read_file(path, encoding, _Source(path, encoding, columns, ids).rows))


@dataclass(frozen=True)
class _Source:
    path: Path
    encoding: str | None
    columns: Columns
    ids: Iterator[str]

    def rows(self, member: Member) -> Iterator[Reading]:
        inner = member.name.removeprefix(str(self.path)).removeprefix("/")
        rows = self._rows(member)
        return ((f"{inner} {where}", row) for where, row in rows) if inner else rows

    def _rows(self, member: Member) -> Iterator[Reading]:
        start = member.raw.peek()[:32]
        if start.startswith(b"PAR1"):
            _require("pyarrow", "parquet", member.name)
            with seekable(member.raw) as file:
                yield from read_parquet(file, member.name, self.columns, self.ids)
        elif b"OSMHeader" in start:
            _require("osmium", "osm", member.name)
            yield from self._pbf_rows(member)
        else:
            yield from self._text_rows(member)

    def _pbf_rows(self, member: Member) -> Iterator[Reading]:
        if member.raw.seekable():  # it is the file on disk
            yield from read_pbf(self.path, member.name)
            return
        with TemporaryDirectory() as folder:
            with (unpacked := Path(folder, "unpacked")).open("wb") as copy:
                copyfileobj(member.raw, copy)
            yield from read_pbf(unpacked, member.name)

    def _text_rows(self, member: Member) -> Iterator[Reading]:
        lines = text_lines(member)
        start = lines.buffer.peek()[:PEEK_BYTES].decode("utf-8-sig", "replace")
        if start.lstrip().startswith(("<?xml", "<osm")):
            raise GazetteerError(
                f"{member.name} is XML; give OpenStreetMap data as PBF or Overpass JSON."
            )
        if start.lstrip().startswith(("{", "[", "\x1e")):
            yield from _read_json(lines, member.name, self.columns, self.ids)
        elif is_geonames(start):
            outline = Outline(lines)
            with open_members(self.path, self.encoding) as again:
                yield from outline.rows(text_lines(next(x for x in again if x.name == member.name)))
        else:
            yield from read_table(lines, member.name, self.columns, self.ids)


def _require(module: str, extra: str, source: str) -> None:
    if find_spec(module) is None:
        raise GazetteerError(
            f"Reading {source} needs {module}; install jorl with its `{extra}` extra."
        )


def _read_json(
    lines: TextIO, source: str, columns: Columns, ids: Iterator[str]
) -> Iterator[Reading]:
    documents = _documents(lines, source)
    first: Any = next(documents, [])
    if isinstance(first, dict) and isinstance(first.get("elements"), list):
        for answer in chain([first], documents):
            yield from read_overpass(answer, source)
    else:
        features = (x for document in chain([first], documents) for x in _features(document))
        yield from read_geojson(features, source, columns, ids)


def _features(document: Any) -> list[Any]:
    match document:
        case {"features": list(features)} | list(features):
            return features
    return [document]


def _documents(lines: TextIO, source: str) -> Iterator[Any]:
    """Parse one JSON document a line, as in GeoJSON sequences, or else the whole file as one."""
    above, is_sequence = 0, False
    while text := lines.readline(MAX_JSON_CHARACTERS + 1):
        if text := text.strip(" \t\r\n\x1e\ufeff"):
            try:
                document = _parsed(text, source, above)
            except GazetteerError:
                if is_sequence:
                    raise
                rest = lines.read(max(0, MAX_JSON_CHARACTERS - len(text)))
                document = _parsed(f"{text}\n{rest}", source, above)
            is_sequence = True
            yield document
        above += 1


def _parsed(text: str, source: str, lines_above: int) -> Any:
    if len(text) > MAX_JSON_CHARACTERS:
        raise GazetteerError(
            f"{source} is over {MAX_JSON_CHARACTERS:,} characters; write one feature a line."
        )
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = lines_above + error.lineno
        raise GazetteerError(
            f"{source}:{line}: not JSON ({error.msg}: column {error.colno})."
        ) from None
    except (ValueError, RecursionError):
        raise GazetteerError(f"{source} is nested too deeply or has too long a number.") from None

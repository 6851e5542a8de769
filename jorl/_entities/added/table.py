"""Reads a user's table of entities, as spreadsheets save it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from jorl._core.coordinates import parse_point, parse_position
from jorl._core.errors import JorlError
from jorl._core.members import Member, open_members, read_members
from jorl._core.tables.cells import list_items, plain_id
from jorl._core.tables.headers import Header, column_key, find_header
from jorl._core.tables.lines import Line
from jorl._core.tables.missing import is_missing_name
from jorl._core.tables.strict import strict_lines, strict_rows
from jorl._entities.added.entity import WEB_SCHEMES, AddedEntity
from jorl._entities.entity_types import type_called

_COLUMNS = {
    "name": "name full_name entity entity_name label",
    "id": "id entity_id identifier",
    "type": "type entity_type kind",
    "aliases": "aliases alias aka also_known_as other_names alternate_names alternative_names "
    "nickname nicknames abbreviation abbreviations acronym short_name",
    "handles": "handles handle twitter twitter_handle x_handle username screen_name account",
    "description": "description abstract about role",
    "url": "url website link",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
    "point": "coordinates coords geometry geom wkt lat_lon lat_lng lat_long latlon latlng",
}
_FIELD_OF = {key: name for name, keys in _COLUMNS.items() for key in keys.split()}
_MAY_REPEAT = ("aliases", "handles", "description")
_LONGEST_NAME = 200
_ODD_TYPES = "types that are none of person, organization, location and misc"
_BETWEEN_NAMES = re.compile(r"[;|\r\n]")
_COMMA = re.compile(r",(?!\s*(?:Inc|Jr|Sr|Ltd|LLC)\b)")
_HANDLE = re.compile(r"(?:(?:https?://)?(?:www\.)?(?:twitter|x)\.com/|'?@)?(\w+)/?(?:\?.*)?", re.I)
_BARE_ADDRESS = re.compile(r"[\w-]+(\.[\w-]+)+(/\S*)?")

Value = TypeVar("Value")


@dataclass
class EntityTable:
    path: Path
    encoding: str | None = None
    _unused: dict[str, None] = field(default_factory=dict)
    _doubts: dict[str, list[str]] = field(default_factory=dict)  # each with its cells
    _where: str = ""

    def rows(self) -> Iterator[tuple[str, AddedEntity]]:
        """Each entity, after its file and line."""
        with open_members(self.path, self.encoding) as found:
            yield from read_members(found, self._rows)

    def notes(self) -> list[str]:
        """What was left out or had to be guessed."""
        unused = [f"columns not used: {', '.join(self._unused)}"] if self._unused else []
        return unused + [f"{what}: {len(x):,} (first {x[0]})" for what, x in self._doubts.items()]

    def _rows(self, member: Member) -> Iterator[tuple[str, AddedEntity]]:
        lines = list(strict_lines(member))
        header = _header(lines, member.name)
        count = 0
        for number, cells in strict_rows(lines, header, member.name):
            origin = f"{member.name}:{number}"
            inner = member.name.removeprefix(str(self.path)).removeprefix("/")
            self._where = f"on line {number}" + f" of {inner}" * bool(inner)
            try:
                entity = self._entity(self._values(header.names, cells))
            except ValueError as problem:
                raise JorlError(f"{origin}: {problem}.") from None
            yield origin, entity
            count += 1
        if not count:
            raise JorlError(f"{member.name} has a header and no rows.")

    def _values(self, columns: list[str], cells: list[str]) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for column, cell in zip(columns, cells, strict=False):
            if not cell:
                continue
            if (name := _field(column)) is None:
                self._unused[column or "(unnamed)"] = None
            elif name != "name" and is_missing_name(cell):
                self._doubt("cells such as N/A that were taken as empty", cell)
            else:
                values.setdefault(name, []).append(cell)
        return values

    def _entity(self, values: dict[str, list[str]]) -> AddedEntity:
        one = {name: " ".join(" ".join(cells).split()) for name, cells in values.items()}
        if not (name := one.get("name")):
            raise ValueError("the name is empty")
        if not _is_name(name):
            raise ValueError(
                f"{name[:40]!r} is no name: it needs a letter or a digit, and at most "
                f"{_LONGEST_NAME} characters"
            )
        listed = [x for cell in values.get("aliases", ()) for x in self._names(cell, name)]
        aliases = [x for x in listed if not x.startswith(("@", "'@"))]
        handles = [x for x in listed if x not in aliases]
        for cell in values.get("handles", ()):
            items = list_items(cell)
            handles += filter(None, re.split(r"[\s,;|]+", cell) if items is None else items)
        written_point = ", ".join(one[x] for x in ("lat", "lon", "point") if x in one)
        point = self._optional(
            "coordinates that are no point", lambda _: _point(one), written_point
        )
        return AddedEntity(
            plain_id(one["id"]) if "id" in one else name,
            name,
            self._optional(_ODD_TYPES, type_called, one.get("type")),
            self._each("aliases that are no name", lambda x: x if _is_name(x) else None, aliases),
            self._each("handles with more than letters, digits and _", _handle, handles),
            one.get("description", ""),
            self._optional("urls that are no web address", _url, one.get("url")),
            *point or (None, None),
        )

    def _names(self, cell: str, name: str) -> list[str]:
        if (parts := list_items(cell)) is None:
            parts = _BETWEEN_NAMES.split(cell)
            is_inverted = " ".join(reversed(cell.split(","))).split() == name.split()  # "Doe, Jane"
            if len(parts) == 1 and not is_inverted and len(parts := _COMMA.split(cell)) > 1:
                self._doubt(
                    "cells whose commas were taken to part aliases; use ; to keep one", cell
                )
        return [" ".join(part.split()) for part in parts if not is_missing_name(part)]

    def _each(self, what: str, parse: Callable[[str], str | None], cells: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (self._optional(what, parse, x) for x in cells))))

    def _optional(
        self, what: str, parse: Callable[[str], Value | None], cell: str | None
    ) -> Value | None:
        """An entity is worth keeping without a detail that cannot be read."""
        value = parse(cell) if cell else None
        if cell and value is None:
            self._doubt(f"ignored {what}", cell)
        return value

    def _doubt(self, what: str, cell: str) -> None:
        self._doubts.setdefault(what, []).append(f"{self._where}: {cell[:40]!r}")


def _header(lines: list[Line], source: str) -> Header:
    header = find_header(lines, _unlikeness_to_a_header)
    if header is None:
        raise JorlError(f"{source} is empty.")
    fields = list(map(_field, header.names))
    if "name" not in fields:
        raise JorlError(
            f"{source} has no column called name (it has {header.line.strip()[:120]!r}); "
            "give it a header such as name,type,aliases,handles."
        )
    for name in _COLUMNS:
        if fields.count(name) > 1 and name not in _MAY_REPEAT:
            both = (x for x, field_ in zip(header.names, fields, strict=True) if field_ == name)
            raise JorlError(f"{source} has the columns {' and '.join(both)}; keep one.")
    return header


@lru_cache(1024)
def _field(column: str) -> str | None:
    """Columns may be numbered, as "Alias 2", or allow for several, as "Handle(s)"."""
    return _FIELD_OF.get(re.sub(r"_?(\d+|\(e?s\))$", "", column_key(column)))


def _unlikeness_to_a_header(names: list[str]) -> int:
    fields = set(map(_field, names)) - {None}
    return (2 if "name" not in fields else 0) + (len(fields) < 2)


def _is_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and any(map(str.isalnum, text))


def _handle(written: str) -> str | None:
    return match[1].lower() if (match := _HANDLE.fullmatch(written)) else None


def _url(cell: str) -> str | None:
    scheme, colon, rest = cell.partition(":")
    if (url := scheme.lower() + colon + rest).startswith(WEB_SCHEMES):
        return url
    return f"https://{cell}" if _BARE_ADDRESS.fullmatch(cell) else None


def _point(cells: dict[str, str]) -> tuple[float, float] | None:
    """A pair in square brackets may be GeoJSON's, with its longitude first, and so is not read."""
    position = None if cells.get("point", "").startswith("[") else cells.get("point")
    try:
        return parse_point(cells.get("lat"), cells.get("lon")) or parse_position(position)
    except ValueError:
        return None

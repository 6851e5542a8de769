"""Reads a user's table of entities, as spreadsheets save it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jorl._core.errors import JorlError
from jorl._core.opening import open_bytes, reading
from jorl._core.tables.headers import Header, column_key, find_header
from jorl._core.tables.lines import NOT_UTF_8, BadLine, Line, is_undecoded, read_text, whole_lines
from jorl._core.tables.rows import as_decimal, table_rows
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
}
_FIELD_OF = {key: name for name, keys in _COLUMNS.items() for key in keys.split()}
_MAY_REPEAT = ("aliases", "handles", "description")
_PLACEHOLDERS = frozenset(("-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "\\n"))
_LONGEST_NAME = 200
_BETWEEN_NAMES = re.compile(r"[;|\r\n]")
_COMMA = re.compile(r",(?!\s*(?:Inc|Jr|Sr|Ltd|LLC)\b)")
_HANDLE = re.compile(r"(?:(?:https?://)?(?:www\.)?(?:twitter|x)\.com/|'?@)?(\w+)/?(?:\?.*)?", re.I)
_BARE_ADDRESS = re.compile(r"[\w-]+(\.[\w-]+)+(/\S*)?")


@dataclass
class EntityTable:
    path: Path
    notes: list[str] = field(default_factory=list)  # what was left out or had to be guessed
    _cut_at_commas: list[int] = field(default_factory=list)
    _placeholders: list[int] = field(default_factory=list)

    def rows(self) -> Iterator[tuple[str, AddedEntity]]:
        """Each entity, after its file and line."""
        lines = self._lines()
        header = self._header(lines)
        fields = list(map(_field, header.names))
        unused: dict[str, None] = {}
        below = (line for line in lines if line[0] > header.number)
        count = 0
        for row in table_rows(below, str(self.path), header.separator, is_padded=True):
            if isinstance(row, BadLine):
                raise JorlError(f"{row}.")
            number, cells = row[0], [cell.strip() for cell in row[1]]
            origin = f"{self.path}:{number}"
            if any(cells[len(fields) :]):
                raise JorlError(
                    f"{origin}: more cells than the header's {len(fields)}; put quotation marks "
                    f"around a cell that holds {header.separator!r}."
                )
            if cells == header.names:  # files were joined
                continue
            values: dict[str, list[str]] = {}
            for column, name, cell in zip(header.names, fields, cells, strict=False):
                if not cell:
                    continue
                if name is None:
                    unused[column or "(unnamed)"] = None
                elif name not in ("name", "id") and cell.lower() in _PLACEHOLDERS:
                    self._placeholders.append(number)
                else:
                    values.setdefault(name, []).append(cell)
            try:
                yield origin, self._entity(values, number)
            except ValueError as problem:
                raise JorlError(f"{origin}: {problem}.") from None
            count += 1
        if not count:
            raise JorlError(f"{self.path} has a header and no rows.")
        if unused:
            self.notes.append(f"columns not used: {', '.join(unused)}")
        for what, numbers in (
            ("commas were taken to part aliases; use ; to keep one whole", self._cut_at_commas),
            ("cells such as N/A were taken as empty", self._placeholders),
        ):
            if numbers:
                self.notes.append(f"{what} (first on line {numbers[0]})")

    def _lines(self) -> list[Line]:
        lines = []
        with reading(self.path), open_bytes(self.path) as stream:
            for line in whole_lines(read_text(stream, str(self.path))[1], str(self.path)):
                if isinstance(line, BadLine):
                    raise JorlError(f"{line}.")
                if is_undecoded(line[1]):
                    raise JorlError(f"{self.path}:{line[0]}: {NOT_UTF_8}.")
                lines.append(line)
        return lines

    def _header(self, lines: list[Line]) -> Header:
        header = find_header(lines, _unlikeness_to_a_header)
        if header is None:
            raise JorlError(f"{self.path} is empty.")
        fields = list(map(_field, header.names))
        if "name" not in fields:
            raise JorlError(
                f"{self.path} has no column called name (it has {header.line.strip()[:120]!r}); "
                "give it a header such as name,type,aliases,handles."
            )
        for name in _COLUMNS:
            if fields.count(name) > 1 and name not in _MAY_REPEAT:
                both = (x for x, field_ in zip(header.names, fields, strict=True) if field_ == name)
                raise JorlError(f"{self.path} has the columns {' and '.join(both)}; keep one.")
        return header

    def _entity(self, values: dict[str, list[str]], number: int) -> AddedEntity:
        one = {name: " ".join(" ".join(cells).split()) for name, cells in values.items()}
        if not (name := one.get("name")):
            raise ValueError("the name is empty")
        listed = [x for cell in values.get("aliases", ()) for x in self._names(cell, name, number)]
        aliases = [x for x in listed if not x.startswith(("@", "'@"))]
        handles = [x for x in listed if x not in aliases]
        handles += filter(None, re.split(r"[\s,;|]+", one.get("handles", "")))
        for each in (name, *aliases):
            if len(each) > _LONGEST_NAME or not any(map(str.isalnum, each)):
                raise ValueError(
                    f"{each[:40]!r} is no name: it needs a letter or a digit, and at most "
                    f"{_LONGEST_NAME} characters"
                )
        if ("lat" in one) != ("lon" in one):
            raise ValueError("give both lat and lon, or neither")
        return AddedEntity(
            one.get("id", name),
            name,
            _type(one["type"]) if "type" in one else None,
            list(dict.fromkeys(aliases)),
            list(dict.fromkeys(map(_handle, handles))),
            one.get("description", ""),
            _url(one["url"]) if "url" in one else None,
            _degrees(one["lat"], "latitude", 90) if "lat" in one else None,
            _degrees(one["lon"], "longitude", 180) if "lon" in one else None,
        )

    def _names(self, cell: str, name: str, number: int) -> list[str]:
        parts = _BETWEEN_NAMES.split(cell)
        is_inverted = " ".join(reversed(cell.split(","))).split() == name.split()  # "Doe, Jane"
        if len(parts) == 1 and not is_inverted and len(parts := _COMMA.split(cell)) > 1:
            self._cut_at_commas.append(number)
        return [" ".join(part.split()) for part in parts if part.strip()]


def _field(column: str) -> str | None:
    """Columns may be numbered, as "Alias 2", or allow for several, as "Handle(s)"."""
    return _FIELD_OF.get(re.sub(r"_?(\d+|\(e?s\))$", "", column_key(column)))


def _unlikeness_to_a_header(names: list[str]) -> int:
    fields = set(map(_field, names)) - {None}
    return (2 if "name" not in fields else 0) + (len(fields) < 2)


def _type(cell: str) -> str:
    if type_ := type_called(cell):
        return type_
    raise ValueError(f"the type {cell[:40]!r} is none of person, organization, location and misc")


def _handle(written: str) -> str:
    if match := _HANDLE.fullmatch(written):
        return match[1].lower()
    raise ValueError(f"{written[:40]!r} is no handle; one has only letters, digits and _")


def _url(cell: str) -> str:
    scheme, colon, rest = cell.partition(":")
    if (url := scheme.lower() + colon + rest).startswith(WEB_SCHEMES):
        return url
    if _BARE_ADDRESS.fullmatch(cell):
        return f"https://{cell}"
    raise ValueError(f"the url {cell[:40]!r} does not start with https:// or http://")


def _degrees(cell: str, what: str, most: int) -> float:
    try:
        if abs(degrees := float(as_decimal(cell))) <= most:
            return degrees
    except ValueError:
        pass
    raise ValueError(f"the {what} {cell[:20]!r} is not a number from -{most} to {most}")

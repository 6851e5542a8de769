"""Reads profiles from a table with a header row."""

import csv
import io
import math
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from jorl._errors import GazetteerError
from jorl._files import READ_ERRORS, open_bytes, reason
from jorl._gazetteer.profile import Profile, kind_of

_REQUIRED = ("name", "lat", "lon")
_COLUMNS = (*_REQUIRED, "id", "category", "address", "popularity", "country", "aliases")
_SYNONYMS = {"latitude": "lat", "longitude": "lon", "lng": "lon", "long": "lon"}
_SEPARATORS = ",;\t|"
_LINES_BEFORE_HEADER = 20
_LISTED_PROBLEMS = 5
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' \xa0\u202f])\d{3}(\1\d{3})*")


def read_csv_profiles(path: Path) -> list[Profile]:
    """The usable rows. The others are named in one warning."""
    profiles: list[Profile] = []
    problems: list[str] = []
    line_of_id: dict[str, int] = {}
    for line, cells in _records(path):
        try:
            profile = _profile(cells, default_id=f"row:{len(profiles) + len(problems) + 1}")
        except ValueError as error:
            problems.append(f"line {line}: {error}")
            continue
        if line_of_id.setdefault(profile.id, line) != line:
            raise GazetteerError(
                f"{path}: lines {line_of_id[profile.id]} and {line} share the id "
                f"{profile.id!r}; give each row its own."
            )
        profiles.append(profile)
    listed = "; ".join(problems[:_LISTED_PROBLEMS])
    if not profiles:
        raise GazetteerError(f"{path} has no usable row ({listed or 'only a header'}).")
    if problems:
        total = len(profiles) + len(problems)
        warnings.warn(
            f"{path}: left out {len(problems):,} of {total:,} rows ({listed}).", stacklevel=2
        )
    return profiles


def _records(path: Path) -> Iterator[tuple[int, dict[str | None, str]]]:
    """Each row's line and cells. Cells beyond the header's are under None."""
    try:
        with io.TextIOWrapper(open_bytes(path), encoding="utf-8-sig", newline="") as lines:
            header_line, separator, header = _find_header(lines, path)
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            for row in rows:
                cells = [cell.strip() for cell in row]
                if any(cells) and list(map(_column_name, cells)) != header:
                    named: dict[str | None, str] = dict(zip(header, cells, strict=False))
                    yield header_line + rows.line_num, named | {None: "".join(cells[len(header) :])}
    except UnicodeDecodeError:
        raise GazetteerError(f"{path} is not UTF-8 text; save it as CSV UTF-8.") from None
    except csv.Error as error:
        line = header_line + rows.line_num
        raise GazetteerError(f"{path}:{line}: {error}; check the quotation marks.") from None
    except READ_ERRORS as error:
        raise GazetteerError(f"Cannot read the gazetteer {path}: {reason(error)}.") from None


def _find_header(lines: TextIO, path: Path) -> tuple[int, str, list[str]]:
    missing = list(_REQUIRED)
    first_lines = islice(
        iter(lambda: lines.readline(csv.field_size_limit()), ""), _LINES_BEFORE_HEADER
    )
    for number, line in enumerate(first_lines, 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            header = [_column_name(cell) for cell in cells]
            missing = min(missing, [name for name in _REQUIRED if name not in header], key=len)
            if missing:
                continue
            for name in _COLUMNS:
                if header.count(name) > 1:
                    raise GazetteerError(f"{path} has two {name} columns; remove one.")
            return number, separator, header
    raise GazetteerError(
        f"{path} has no column named {' or '.join(missing)}; a gazetteer is a CSV file whose "
        "header has name, lat and lon."
    )


def _column_name(cell: str) -> str:
    name = cell.strip().lower()
    return _SYNONYMS.get(name, name)


def _profile(cells: dict[str | None, str], default_id: str) -> Profile:
    if cells[None]:
        raise ValueError("more cells than the header, so quote any that holds the separator")
    if not any(character.isalnum() for character in cells.get("name", "")):
        raise ValueError("no name")
    categories = _listed(cells.get("category", ""))
    popularity = cells.get("popularity") or "0"
    if _GROUPED_THOUSANDS.fullmatch(popularity) and not re.fullmatch(r"\d+\.\d+", popularity):
        popularity = re.sub(r"\D", "", popularity)
    return Profile(
        id=cells.get("id") or default_id,
        name=cells["name"],
        lat=_number(cells.get("lat", ""), "lat", 90),
        lon=_number(cells.get("lon", ""), "lon", 180),
        kind=kind_of(categories),
        country=cells.get("country") or None,
        address=cells.get("address") or None,
        categories=categories,
        popularity=_number(popularity, "popularity", math.inf),
        aliases=list(_listed(cells.get("aliases", ""))),
    )


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[;|]", cell))))


def _number(cell: str, column: str, limit: float) -> float:
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError(f"{column} {cell[:30]!r} is not a number") from None
    if not abs(value) <= limit:
        raise ValueError(f"{column} {cell[:30]} is out of range")
    return value

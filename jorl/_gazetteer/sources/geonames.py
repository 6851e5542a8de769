"""GeoNames dumps: 19 columns between tabs, with no header and no quoting, often in a zip file."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import TextIO

from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.feature_codes import POLITICAL_ENTITIES, category_of, is_gone
from jorl._gazetteer.sources.fields import profile_from
from jorl._gazetteer.sources.rows import Dropped, Row
from jorl._gazetteer.sources.sizes import radius_of_members
from jorl._kernel.core import haversine_km

_COLUMNS = 19
_NAME, _CLASS, _CODE, _COUNTRY, _ADMIN1, _POPULATION = 1, 6, 7, 8, 10, 14
_ROW = re.compile(r"^ *\d+\t([^\t\n]*\t){3}[-\d.]+\t[-\d.]+\t[A-Z]?\t", re.MULTILINE)
_KNOWN_BY_SHORT_NAMES = ("airport", "station", "stadium", "university")
# How many of the country and admin codes name an area.
_DEPTH = dict.fromkeys(POLITICAL_ENTITIES, 1) | {"ADM1": 2, "ADM2": 3}
# Smaller divisions hold no row, as a link names two levels.
_DEPTH_OF_DIVISION = {"ADM3": 4, "ADM4": 5, "ADM5": 5}
# The countries whose first-level codes are those of ISO 3166-2.
_WITH_ISO_CODES = ("US", "CH", "BE", "ME", "GB")

Codes = tuple[str, ...]  # of a country, then of ever smaller divisions


def is_geonames(start: str) -> bool:
    """Whether the text is a GeoNames dump: some row has its layout, and there is no header."""
    return _ROW.search(start) is not None and "latitude\t" not in start.lower()


class Outline:
    """A dump's areas. They take a pass of their own, as one may come after the rows inside it,
    and holding those rows back would keep in memory even the ones that a filter drops.
    """

    def __init__(self, lines: TextIO) -> None:
        self._areas: dict[Codes, Profile] = {}
        self._area_on_line: dict[int, Profile] = {}
        # The population of each small division, by its name and codes; and those with such a town.
        self._divisions: dict[Codes, float] = {}
        self._towns: set[Codes] = set()
        self._km_to_towns: dict[Codes, array[float]] = defaultdict(lambda: array("f"))
        entities = []
        for number, line in enumerate(lines, 1):
            cells = _cells(line) if "\tA\t" in line else None
            if cells and cells[_CLASS] == "A" and isinstance(area := _profile(cells), Profile):
                if cells[_CODE] in POLITICAL_ENTITIES:
                    self._area_on_line[number] = area
                    entities.append((POLITICAL_ENTITIES.index(cells[_CODE]), area))
                elif depth := _DEPTH.get(cells[_CODE]):
                    self._areas[_codes(cells)[:depth]] = self._area_on_line[number] = area
                elif key := _division_key(cells):
                    self._divisions[key] = area.popularity
        for _, area in sorted(entities, key=lambda x: (x[0], -x[1].popularity)):
            if not area.country or self._areas.setdefault((area.country,), area) is not area:
                area.kind, area.categories = "region", ("region",)

    def rows(self, lines: TextIO) -> Iterator[Row]:
        """The rows of the same dump, each with its parent. Small divisions come last."""
        divisions = []
        for number, line in enumerate(lines, 1):
            if cells := _cells(line):
                row = self._area_on_line.get(number) or _profile(cells)
                if isinstance(row, Profile):
                    self._place(row, cells)
                    if key := _division_key(cells):
                        divisions.append((number, key, row))
                        continue
                yield f"line {number}", row
            elif line.strip():
                yield f"line {number}", Dropped(f"not {_COLUMNS} columns")
        twin = Dropped("a municipality that is listed as a town too", is_fault=False)
        for number, key, row in divisions:
            yield f"line {number}", twin if key in self._towns else row
        for codes, area in self._areas.items():
            area.radius_km = radius_of_members(self._km_to_towns[codes]) or area.radius_km

    def _place(self, row: Profile, cells: list[str]) -> None:
        codes = _codes(cells)
        depth = 4 if row.kind == "region" else _DEPTH.get(cells[_CODE], 4)
        depths = range(depth - 1, 0, -1)
        areas = {codes[:x]: self._areas[codes[:x]] for x in depths if codes[:x] in self._areas}
        row.parent = next(iter(areas.values()), None)
        if cells[_CLASS] == "P" and row.kind == "city":
            for key, area in areas.items():
                self._km_to_towns[key].append(haversine_km(area.lat, area.lon, row.lat, row.lon))
            for key in ((row.name, *codes), (row.name, *codes[:4])):
                if key in self._divisions:
                    self._towns.add(key)
                    row.popularity = row.popularity or self._divisions[key]


def _cells(line: str) -> list[str] | None:
    cells = line.rstrip("\r\n").split("\t")
    return cells if len(cells) >= _COLUMNS and line.strip() and not any(cells[_COLUMNS:]) else None


def _codes(cells: list[str]) -> Codes:
    return cells[_COUNTRY], *cells[_ADMIN1:_POPULATION]


def _division_key(cells: list[str]) -> Codes | None:
    depth = _DEPTH_OF_DIVISION.get(cells[_CODE])
    return (cells[_NAME].strip(), *_codes(cells)[:depth]) if depth else None


def _profile(cells: list[str]) -> Profile | Dropped:
    id_, name, _, others, lat, lon, class_, code, country = cells[: _COUNTRY + 1]
    if is_gone(code) or name.endswith("(historical)"):  # as the rows of the US say it
        return Dropped("historical", is_fault=False)
    category = category_of(class_, code)
    fields = {"id": f"geonames:{id_.strip()}", "name": name, "lat": lat, "lon": lon}
    # An abandoned town or a former country may still list the people that it had.
    population = "" if code in ("PPLQ", "PCLH") else cells[_POPULATION]
    details = {"category": category, "country": country, "popularity": population}
    details["population"] = population
    if code == "ADM1" and country in _WITH_ISO_CODES:
        details["area_code"] = f"{country}-{cells[_ADMIN1]}"
    row = profile_from({**fields, **details, "variants": others.split(",")}, "")
    if isinstance(row, Profile):
        row.is_minor = not row.popularity and category not in _KNOWN_BY_SHORT_NAMES
    return row

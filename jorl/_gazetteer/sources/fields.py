"""A profile from a flat record, whatever format the record came in."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from jorl._core.tables.cells import list_items, plain_id
from jorl._core.tables.missing import is_missing, is_missing_name
from jorl._core.tables.rows import as_decimal
from jorl._gazetteer.boxes import box_holds
from jorl._gazetteer.categories import category_key, kind_of
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.geometry import Circle
from jorl._gazetteer.sources.positions import position_of
from jorl._gazetteer.sources.rows import Doubt, Dropped, Row
from jorl._gazetteer.sources.sizes import estimated_radius_km
from jorl._gazetteer.sources.translated import add_other_names

_MAX_NAME_LENGTH = 500
_MAX_RADIUS_KM = 20_100  # half of the way around the Earth
_AROUND_NAMIBIA = (10, -30, 26, -16)
# Spreadsheets write true and false in their user's language.
_IS_CLOSED = {
    **dict.fromkeys(("true", "t", "yes", "y", "x", "closed", "permanently_closed"), True),
    **dict.fromkeys(("closed_permanently", "wahr", "vrai", "verdadero", "verdadeiro"), True),
    **dict.fromkeys(("false", "f", "no", "n", "open", "active", "operational"), False),
    **dict.fromkeys(("temporarily_closed", "closed_temporarily", "falsch", "faux", "falso"), False),
    **dict.fromkeys(("ja", "oui", "si", "sim"), True),
    **dict.fromkeys(("nein", "non", "nee"), False),
}
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)(?:-\d\d-\d\d)?")
_SHORT_DATE = re.compile(r"\d\d?([-/.])\w{1,3}\1\d\d")
_BETWEEN_ITEMS = re.compile(r"[;|\r\n]")
_BARE_COMMA = re.compile(r",(?!\s|\d{3}\b)")  # as programs join names; people add a space
_RATING_SCALE = re.compile(r"(/|out of) ?\d+$|stars?$|[%★]$")
_ISO_3166_2 = re.compile(r"[A-Z]{2}-[A-Z0-9]{1,3}")
_COUNTY_FIPS = re.compile(r"([0-9]{4,5})(\.0)?")  # as a spreadsheet may have left it
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' \xa0\u202f])\d{3}(\1\d{3})*")


def rows_from(where: str, fields: Mapping[str, Any], default_id: str) -> Iterator[Row]:
    """The record's profile, or why it has none; then the doubts about its cells."""
    record = _Record(fields)
    yield where, record.profile(default_id)
    for doubt in record.doubts.values():
        yield where, doubt


def profile_from(fields: Mapping[str, Any], default_id: str) -> Profile | Dropped:
    """As `rows_from`, for a publisher's data, whose odd cells are not the user's to mend."""
    return _Record(fields).profile(default_id)


def listed(value: object) -> list[str]:
    """The items of a list, or of a cell that holds several."""
    items = value
    if not isinstance(items, list) and (items := list_items(cell := _text(value))) is None:
        items = _BETWEEN_ITEMS.split(cell)
    return list(dict.fromkeys(x for x in map(_text, items) if not is_missing_name(x)))


@lru_cache(1024)  # a source's few categories recur in every row
def _items_of(cell: str) -> tuple[str, ...]:
    return tuple(listed(cell))


class _Record:
    """The fields of `USUAL_COLUMNS`, as text or JSON."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields
        self.doubts: dict[str, Doubt] = {}

    def profile(self, default_id: str) -> Profile | Dropped:
        name = _text(self._fields.get("name"))
        # None is a town in Piedmont.
        if not any(map(str.isalnum, name)) or (is_missing_name(name) and name != "None"):
            return Dropped("no name", repr(name[:30]) if name else "")
        if len(name) > _MAX_NAME_LENGTH:
            return Dropped(f"a name of over {_MAX_NAME_LENGTH} characters")
        if self._is_closed():
            return Dropped("closed", is_fault=False)
        if isinstance(at := position_of(self._fields), Dropped):
            return at
        # Foursquare gives a path: "Dining and Drinking > Cafe".
        categories = tuple(x.rpartition(" > ")[2] for x in self._listed("category"))
        handle = self._cell("handle").partition("?")[0].rstrip("/").rpartition("/")[2].lstrip("@")
        profile = Profile(
            id=plain_id(self._code("id", at)) or default_id,
            name=name,
            lat=at.lat,
            lon=at.lon,
            kind=kind_of(categories),
            country=self._code("country", at) or None,
            address=self._cell("address") or None,
            categories=categories,
            popularity=self._count("popularity") or 0,
            visitors=self._count("visitors"),
            rating=self._rating(),
            url=self._cell("url") or None,
            aliases=[*self._aliases(), *filter(None, [handle])],
            variants=self._listed("variants"),
        )
        translations = self._fields.get("translations") or ()  # pairs of a language and its names
        add_other_names(profile, ((code, x) for code, names in translations for x in listed(names)))
        profile.radius_km = self._own_radius_km() or at.radius_km or self._guessed_km(profile)
        profile.area_code = _area_code(self._cell("area_code").upper(), profile)
        return profile

    def _doubt(self, reason: str, field: str) -> None:
        cell = _text(self._fields[field])
        self.doubts.setdefault(reason, Doubt(reason, f"{field} {cell[:30]!r}"))

    def _cell(self, field: str) -> str:
        value = self._fields.get(field)
        if value is None or value == "" or not (text := _text(value)):
            return ""
        if is_missing_name(text) if field == "aliases" else is_missing(text):
            self._doubt("a cell such as NA, taken as empty", field)
            return ""
        return text

    def _code(self, field: str, at: Circle) -> str:
        is_namibia = self._fields.get(field) == "NA" and box_holds(_AROUND_NAMIBIA, at.lat, at.lon)
        return "NA" if is_namibia else self._cell(field)

    def _listed(self, field: str) -> list[str]:
        value = self._fields.get(field)
        if isinstance(value, list):
            return listed(value)
        return list(_items_of(cell)) if value and (cell := self._cell(field)) else []

    def _aliases(self) -> list[str]:
        names = self._listed("aliases")
        if names == [self._fields.get("aliases")] and "," in names[0]:
            if ", " not in names[0] or len(_BARE_COMMA.findall(names[0])) > names[0].count(", "):
                return listed(_BARE_COMMA.split(names[0]))
            self._doubt("a comma in its aliases, kept as one name; part names with ;", "aliases")
        return names

    def _is_closed(self) -> bool:
        if not (text := self._cell("closed")):
            return False
        if (is_closed := _IS_CLOSED.get(category_key(text))) is not None:
            return is_closed
        if year := _YEAR.search(text):  # databases write "never" as the year 0 or 9999
            return "0002" < year[0] <= date.today().isoformat()
        if math.isfinite(number := _number(text)):
            return number != 0
        if _SHORT_DATE.fullmatch(text):
            return True
        self._doubt("a `closed` that is no date, yes or no, taken as open", "closed")
        return False

    def _count(self, field: str) -> float | None:
        text = self._cell(field)
        return self._usable(self._amount(text), field, least=-math.inf) if text else None

    def _rating(self) -> float | None:
        if not (text := self._cell("rating").lower()):
            return None
        return self._usable(_number(_RATING_SCALE.sub("", text).strip()), "rating") or None

    def _own_radius_km(self) -> float | None:
        for field, unit, per_km in (("radius_km", "km", 1), ("radius_m", "m", 1000)):
            if text := self._cell(field).lower():
                text = text.removesuffix(unit).rstrip()
                # "1,250" is over a thousand metres, but "1.250" and "0,125" km are small.
                number = self._amount(text) if per_km > 1 else _number(text)
                if radius := self._usable(number / per_km, field, most=_MAX_RADIUS_KM):
                    return radius
        return None

    def _guessed_km(self, profile: Profile) -> float | None:
        is_popularity = self._fields.get("population") == self._fields.get("popularity")
        population = profile.popularity if is_popularity else self._count("population") or 0
        return estimated_radius_km(profile, population if 0 < population < 1e10 else None)

    def _usable(
        self, number: float, field: str, least: float = 0, most: float = math.inf
    ) -> float | None:
        if math.isfinite(number) and least <= number < most:
            return number
        self._doubt(f"a {field} that is no usable number, ignored", field)
        return None

    def _amount(self, text: str) -> float:
        """A number whose thousands may be grouped."""
        if _GROUPED_THOUSANDS.fullmatch(text):
            has_decimal_comma = "," in f"{self._fields.get('lat')}{self._fields.get('lon')}"
            if has_decimal_comma or text.count(".") != 1:
                text = re.sub(r"\D", "", text)
        return _number(text)


def _area_code(code: str, profile: Profile) -> str | None:
    """Only an area's own code counts: a list of towns may give each its county's."""
    if profile.kind == "state" and _ISO_3166_2.fullmatch(code):
        return code
    is_us_county = profile.kind == "county" and (profile.country or "US").upper() in ("US", "USA")
    return fips[1].zfill(5) if is_us_county and (fips := _COUNTY_FIPS.fullmatch(code)) else None


def _text(value: object) -> str:
    if isinstance(value, str):
        # JSON can spell half a surrogate pair, which no file could hold.
        return (value if value.isascii() else value.encode(errors="replace").decode()).strip()
    return "" if isinstance(value, dict | list) or is_missing(value) else str(value)


def _number(text: str) -> float:
    try:
        return float(as_decimal(text))
    except ValueError:
        return math.nan

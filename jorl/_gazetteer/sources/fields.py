"""A profile from a flat record, whatever format the record came in."""

import math
import re
import warnings
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from jorl._core.errors import GazetteerError
from jorl._core.tables.headers import column_key, find_columns
from jorl._core.tables.rows import as_decimal
from jorl._gazetteer.categories import kind_of
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.sizes import estimated_radius_km
from jorl._gazetteer.sources.translated import add_other_names

REQUIRED = ("name", "lat", "lon")
# Each field's usual column names. Of those that a table has, the first counts.
USUAL_COLUMNS = {
    "name": "name place_name venue_name poi_name title place venue",
    "lat": "lat latitude y",
    "lon": "lon longitude lng long x",
    "id": "id fsq_place_id fsq_id place_id venue_id poi_id geonameid osm_id",
    "category": "category categories fsq_category_labels type kind amenity",
    "address": "address street_address full_address addr",
    "popularity": "popularity visits checkins check_ins population reviews",
    "visitors": "visitors users",
    "rating": "rating stars average_rating avg_rating star_rating review_rating review_score",
    "population": "population",
    # A bare "radius" is as often in metres as in kilometres, so it has to be named.
    "radius_km": "radius_km radius_(km) radius_[km] radiuskm radius_in_km",
    "radius_m": "radius_m radius_(m) radius_[m] radius_meters radius_metres",
    "area_code": "iso_3166_2 iso3166_2 fips fips_code county_fips",
    "country": "country_code country",
    "aliases": "aliases alias alternate_names alternatenames alt_name",
    "handle": "twitter handle",
    "url": "url",
    "closed": "date_closed closed",
}
_MAX_NAME_LENGTH = 500
_MAX_RADIUS_KM = 20_100  # half of the way around the Earth
_BLANK = ("", "-", "na", "n/a", "nan", "null", "none")
_STILL_OPEN = ("", "false", "no", "n", "0", "0.0", "na", "n/a", "nan", "null", "none")
_RATING_SCALE = re.compile(r"(/|out of) ?\d+$|stars?$|[%★]$")
_ISO_3166_2 = re.compile(r"[A-Z]{2}-[A-Z0-9]{1,3}")
_COUNTY_FIPS = re.compile(r"([0-9]{4,5})(\.0)?")  # as a spreadsheet may have left it
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' \xa0\u202f])\d{3}(\1\d{3})*")


@dataclass(frozen=True, slots=True)
class Dropped:
    reason: str
    detail: str = ""
    is_fault: bool = True  # else a row that the source or the user meant to leave out


# Where in its source, such as "line 7", and what was there.
Row = tuple[str, Profile | Dropped]


class Columns:
    """Which column holds each field: the one that the user named, else a usual one."""

    def __init__(self, named: Mapping[str, str] | None = None) -> None:
        self._choices = {field: usual.split() for field, usual in USUAL_COLUMNS.items()}
        self._named = dict(named or {})
        for field, column in self._named.items():
            if field not in USUAL_COLUMNS:
                raise GazetteerError(
                    f"A place has no {field!r}; use one of {', '.join(USUAL_COLUMNS)}."
                )
            self._choices[field] = [column_key(column)]

    def match(self, header: Iterable[str]) -> dict[str, str]:
        """The header's own spelling of each field's column. Of two spellings, the last counts."""
        return find_columns(list(header)[::-1], self._choices)

    def missing(self, matched: Container[str]) -> list[str]:
        wanted = dict.fromkeys((*REQUIRED, *self._named))
        return [self._named.get(field, field) for field in wanted if field not in matched]


class _UnusableError(Exception):
    pass


def profile_from(fields: Mapping[str, Any], default_id: str) -> Profile | Dropped:
    """A profile from the fields of `USUAL_COLUMNS`, as text or JSON, or why there is none."""
    name = _text(fields.get("name"))
    if not any(map(str.isalnum, name)):
        return Dropped("no name")
    if len(name) > _MAX_NAME_LENGTH:
        return Dropped(f"a name of over {_MAX_NAME_LENGTH} characters")
    if _text(fields.get("closed")).lower() not in _STILL_OPEN:
        return Dropped("closed", is_fault=False)
    # Foursquare gives a path: "Dining and Drinking > Cafe".
    categories = tuple(x.rpartition(" > ")[2] for x in _listed(fields.get("category")))
    handle = _text(fields.get("handle")).rpartition("/")[2].lstrip("@")
    has_decimal_comma = "," in _text(fields.get("lat")) + _text(fields.get("lon"))
    try:
        profile = Profile(
            id=_text(fields.get("id")) or default_id,
            name=name,
            lat=_coordinate(fields.get("lat"), "lat", 90),
            lon=_coordinate(fields.get("lon"), "lon", 180),
            kind=kind_of(categories),
            country=_text(fields.get("country")) or None,
            address=_text(fields.get("address")) or None,
            categories=categories,
            popularity=_count(fields.get("popularity"), "popularity", has_decimal_comma) or 0,
            visitors=_count(fields.get("visitors"), "visitors", has_decimal_comma),
            rating=_rating(fields.get("rating")),
            url=_text(fields.get("url")) or None,
            aliases=[*_listed(fields.get("aliases")), *filter(None, [handle])],
            variants=_listed(fields.get("variants")),
        )
    except _UnusableError as error:
        return Dropped(*error.args)
    translations = fields.get("translations") or ()  # pairs of a language and its names
    add_other_names(profile, ((code, x) for code, names in translations for x in _listed(names)))
    profile.radius_km = _radius_km(fields, profile, has_decimal_comma)
    profile.area_code = _area_code(_text(fields.get("area_code")).upper(), profile)
    return profile


def _rating(value: object) -> float | None:
    text = _text(value).lower()
    if text in _BLANK:
        return None
    return _usable(_number(_RATING_SCALE.sub("", text).strip()), "rating")


def _radius_km(
    fields: Mapping[str, Any], profile: Profile, has_decimal_comma: bool
) -> float | None:
    """The source's own radius, else that of its shape, else an estimate."""
    for field, unit, per_km in (("radius_km", "km", 1), ("radius_m", "m", 1000)):
        if field in fields and (text := _text(fields[field]).lower()) not in _BLANK:
            text = text.removesuffix(unit).rstrip()
            # "1,250" is over a thousand metres, but "1.250" and "0,125" km are small.
            number = _amount(text, has_decimal_comma) if per_km > 1 else _number(text)
            if radius := _usable(number / per_km, "radius", _MAX_RADIUS_KM):
                return radius
    if radius := fields.get("shape_radius_km"):
        return float(radius)
    population = _amount(_text(fields.get("population")), has_decimal_comma)
    return estimated_radius_km(profile, population if 0 < population < 1e10 else None)


def _usable(number: float, what: str, limit: float = math.inf) -> float | None:
    """A place is worth keeping without this detail, so a bad value only gives a warning."""
    if 0 <= number < limit:
        return number or None
    warnings.warn(f"Some places' {what} is not a usable number, and is ignored.", stacklevel=1)
    return None


def _area_code(code: str, profile: Profile) -> str | None:
    """Only an area's own code counts: a list of towns may give each its county's."""
    if profile.kind == "state" and _ISO_3166_2.fullmatch(code):
        return code
    is_us_county = profile.kind == "county" and (profile.country or "US").upper() in ("US", "USA")
    return fips[1].zfill(5) if is_us_county and (fips := _COUNTY_FIPS.fullmatch(code)) else None


def _text(value: object) -> str:
    if value is None or isinstance(value, dict | list):
        return ""
    # JSON can spell half a surrogate pair, which no file could hold.
    return str(value).strip().encode(errors="replace").decode()


def _listed(value: object) -> list[str]:
    if not value:
        return []
    items = value if isinstance(value, list) else re.split(r"[;|]", _text(value))
    return list(dict.fromkeys(filter(None, map(_text, items))))


def _coordinate(value: object, field: str, limit: float) -> float:
    text = _text(value)
    if not text:
        raise _UnusableError("no coordinates")
    number = _number(text)
    if not abs(number) <= limit:
        raise _UnusableError("impossible coordinates", f"{field} {text[:30]!r}")
    return number


def _count(value: object, field: str, has_decimal_comma: bool) -> float | None:
    text = _text(value)
    if not text:
        return None
    if not math.isfinite(number := _amount(text, has_decimal_comma)):
        raise _UnusableError(f"{field} is not a number", repr(text[:30]))
    return number


def _amount(text: str, has_decimal_comma: bool) -> float:
    """A number whose thousands may be grouped."""
    if _GROUPED_THOUSANDS.fullmatch(text) and (has_decimal_comma or text.count(".") != 1):
        text = re.sub(r"\D", "", text)
    return _number(text)


def _number(text: str) -> float:
    try:
        return float(as_decimal(text))
    except ValueError:
        return math.nan

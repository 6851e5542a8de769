"""Which column of a source holds each field of a place."""

from collections.abc import Container, Iterable, Mapping

from jorl._core.coordinates import LAT_LON_KEYS, LON_LAT_KEYS
from jorl._core.errors import GazetteerError
from jorl._core.tables.headers import column_key, find_columns

REQUIRED = ("name", "lat", "lon")
# The fields that hold both coordinates. The first two say in which order.
POSITIONS = ("lat_lon", "lon_lat", "position")
# Each field's usual column names. Of those that a table has, the first counts.
USUAL_COLUMNS = {
    "name": "name place_name venue_name poi_name title place venue",
    "lat": "lat latitude y",
    "lon": "lon longitude lng long x",
    "lat_lon": LAT_LON_KEYS,
    "lon_lat": LON_LAT_KEYS,
    "position": "geometry geom the_geom wkt wkt_geom wkb_geometry coordinates coordinate coords "
    "coord geo_point_2d geo_point geopoint geolocation gps point position location",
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
    "closed": "date_closed closed is_closed permanently_closed",
}


class Columns:
    """Which column holds each field: the one that the user named, else a usual one."""

    def __init__(self, named: Mapping[str, str] | None = None) -> None:
        self._choices = {field: usual.split() for field, usual in USUAL_COLUMNS.items()}
        self._named = dict(named or {})
        if not self._named.keys().isdisjoint(POSITIONS):
            self._choices |= {field: [] for field in ("lat", "lon", *POSITIONS)}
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
        has_position = any(field in matched for field in POSITIONS)
        wanted = dict.fromkeys((*(["name"] if has_position else REQUIRED), *self._named))
        return [self._named.get(field, field) for field in wanted if field not in matched]


def missing_columns(source: str, missing: list[str], header: str) -> GazetteerError:
    return GazetteerError(
        f"{source} has no column named {' or '.join(missing)} (it has {header[:120]!r}); name its "
        "columns as in `jorl gazetteer build --column name=Title`."
    )

"""Ratings, radii, area codes and kinds, as each source gives them."""

import pytest

from jorl._gazetteer.sources.columns import Columns
from jorl._gazetteer.sources.fields import profile_from
from jorl._gazetteer.sources.geometry import Circle
from tests.gazetteer.sources.support import built, write
from tests.gazetteer.sources.test_formats import overpass, pbf


def place(**fields):
    return profile_from({"name": "Mill", "lat": "1", "lon": "2", **fields}, "1")


@pytest.mark.parametrize(
    ("written", "rating"),
    [(4.5, 4.5), ("4,5", 4.5), ("4.5 / 5", 4.5), ("4 Stars", 4), ("N/A", None), ("0", None)],
)
def test_ratings_as_people_write_them(written, rating):
    assert place(rating=written).rating == rating


@pytest.mark.parametrize("field", ["rating", "radius_km", "radius_m"])
@pytest.mark.parametrize("written", ["good", "-3", "inf", "1e999"])
def test_a_bad_detail_keeps_its_row(field, written):
    assert place(**{field: written}) == place()


@pytest.mark.parametrize(
    ("column", "cell", "named"),
    [
        ("Radius (km)", "1,25", {}),
        ("RADIUS_KM", "1.250", {}),
        ("radius_km", "1.25 km", {}),
        ("radius_m", "1,250", {}),
        ("radius", "1250", {"radius_m": "radius"}),
    ],
)
def test_a_tables_own_radius_and_rating(tmp_path, column, cell, named):
    table = f"name;lat;lon;Stars;{column}\nMill;1;2;4.5;{cell}\nInn;1;2;2;\nPub;1;2;;\n"
    rows, gazetteer, _ = built(write(tmp_path, "a.csv", table), columns=Columns(named))
    assert [x.radius_km for x in rows.values()] == [1.25, None, None]
    assert gazetteer.ratings[0] > gazetteer.ratings[1] > gazetteer.ratings[2] == 0


def test_a_radius_comes_from_the_best_evidence():
    evidence = {"radius_km": 7, "shape": Circle(1, 2, 9), "population": "1,000,000"}
    radii = [place(category="town", **dict([*evidence.items()][at:])).radius_km for at in range(4)]
    assert radii == [7, 9, 14.6, 2.5]
    assert place(category="town", popularity=1_000_000).radius_km == 2.5
    assert place(population=1_000_000).radius_km == 14.6
    assert place(category="country", population=1_000_000).radius_km is None


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"category": "state", "area_code": "ca-ab"}, "CA-AB"),
        ({"category": "state", "area_code": "Québec"}, None),
        ({"category": "county", "area_code": 1001}, "01001"),
        ({"category": "county", "area_code": "1001.0", "country": "US"}, "01001"),
        ({"category": "county", "area_code": "09162", "country": "DE"}, None),
        ({"category": "county", "area_code": "GB-KEN"}, None),
        ({"category": "town", "area_code": "01001"}, None),
    ],
)
def test_only_an_areas_own_code_is_kept(fields, code):
    assert place(**fields).area_code == code


def test_geonames(tmp_path):
    def line(id_, class_, code, lat=45, population=0):
        cells = [id_, f"P{id_}", "", "", lat, -69, class_, code, "US", "", "ME", "019", "", ""]
        return "\t".join(map(str, [*cells, population, "", 0, "UTC", "2020-01-01"])) + "\n"

    towns = [line(10 + at, "P", "PPL", 45 + at / 10, 30_000) for at in range(11)]
    others = [line(1, "A", "ADM1"), line(2, "P", "PPLX"), line(3, "P", "PPL", lat=10)]
    rows, _, _ = built(write(tmp_path, "US.txt", "".join([*others, *towns])))
    state, section, town = (rows[f"geonames:{id_}"] for id_ in (1, 2, 10))
    assert state.radius_km == 111.2  # the stray town does not stretch it
    assert (section.kind, section.radius_km) == ("neighbourhood", 1)
    assert (town.radius_km, town.admin1, town.admin1_code) == (2.5, "P1", "US-ME")


@pytest.mark.parametrize("source", [pbf, overpass])
def test_openstreetmap_ways_are_measured_and_a_street_covers_its_pieces(tmp_path, source):
    rows, _, _ = built(source(tmp_path))
    assert [rows[f"osm:way/{x}"].radius_km for x in (3, 1)] == [0.25, 0.32]


def test_openstreetmap_areas(tmp_path):
    boundary = {"type": "boundary", "boundary": "administrative"}
    tags = [
        {**boundary, "admin_level": "4", "ISO3166-2": "CA-AB"},
        {**boundary, "admin_level": "10"},
        *({"place": x} for x in ("suburb", "quarter", "neighbourhood")),
    ]
    bounds = {"minlat": 0, "maxlat": 2, "minlon": 0, "maxlon": 0}
    elements = [
        {"type": "relation", "id": at, "bounds": bounds, "tags": {"name": f"Area {at}", **x}}
        for at, x in enumerate(tags)
    ]
    state, *others = built(write(tmp_path, "a.json", {"elements": elements}))[0].values()
    assert (state.admin1_code, state.radius_km) == ("CA-AB", 111.2)
    assert [x.kind for x in others] == ["neighbourhood"] * 4

import csv
import io
import json

import geopandas
import pytest

from jorl import Link
from jorl._core.post import FilePost
from jorl._core.results import LocatedResult, Location
from jorl._io.writers.formats import Format, Style, writer

TOWN = Link("t", "=Town", "city", "CA", 51, -114, admin1="Alberta", radius_km=3)
TEXT = '-10 km west of "Town",\n<b>'
POSTS = [
    ({"text": TEXT}, Location(51.5, -115.0, 4.0, 0, len(TEXT), "offset", TOWN)),
    ({"text": "nothing", "n": float("nan")}, None),
    ({"LAT": "own", "text": "1.5, 2.5"}, Location(1.5, 2.5, 0.1, 0, 8, "coordinates")),
]


def written(format_, posts=POSTS):
    chosen, stream = writer(format_, Style("locations")), io.BytesIO()
    pieces = (
        chosen.encode(
            FilePost(own["text"], str(number), columns=own, is_numbered=True),
            LocatedResult(str(number), own["text"], (), location=location),
        )
        for number, (own, location) in enumerate(posts, 1)
    )
    chosen.write(pieces, stream)
    return stream.getvalue()


def test_csv_has_a_row_a_post_though_the_last_adds_a_column():
    header, *rows = csv.reader(io.StringIO(written(Format.CSV).decode(), newline=""))
    assert header[:11] == [
        *("id", "text", "n", "LAT", "jorl_lat", "lon", "radius_km", "method", "start", "end"),
        "location",
    ]
    offset, none, point = (dict(zip(header, row, strict=True)) for row in rows)
    assert (offset["jorl_lat"], offset["LAT"], offset["admin1"]) == ("51.5", "", "Alberta")
    assert (offset["location"], offset["place_name"]) == (f"'{TEXT}", "'=Town")
    assert {none[name] for name in header[3:]} == {""}
    assert (point["LAT"], point["text"], point["start"]) == ("own", "1.5, 2.5", "0")


def test_geojson_keeps_our_names_apart_from_any_posts_own():
    features = json.loads(written(Format.GEOJSON), parse_constant=pytest.fail)["features"]
    points = [x["geometry"] and x["geometry"]["coordinates"] for x in features]
    assert points == [[-115, 51.5], None, [2.5, 1.5]]
    offset, none, point = (x["properties"] for x in features)
    assert list(offset)[:3] == ["post_id", "text", "jorl_lat"] and offset["location"] == TEXT
    assert (none["post_id"], none["method"], none["n"]) == ("2", None, None)
    assert (point["LAT"], point["jorl_lat"], point["place_id"]) == ("own", 1.5, None)


def test_parquets_geometry_is_the_location_and_not_its_link():
    table = geopandas.read_parquet(io.BytesIO(written(Format.PARQUET)))
    assert [x and (x.x, x.y) for x in table.geometry] == [(-115, 51.5), None, (2.5, 1.5)]
    assert table["place_id"].isna().tolist() == [False, True, True]


@pytest.mark.parametrize("count", [0, 3000])
def test_no_posts_and_several_chunks(count):
    posts = POSTS[1:] * count
    assert len(json.loads(written(Format.GEOJSON, posts))["features"]) == len(posts)
    assert written(Format.CSV, posts).count(b"\r\n") == 1 + len(posts)


def test_text_and_a_notebook_show_it():
    shown = written(Format.TEXT).decode()
    assert "offset  51.5000, -115.0000  within 4 km" in shown and "=> no location" in shown
    html = LocatedResult("1", TEXT, (), location=POSTS[0][1])._repr_html_()
    assert "within 4 km" in html and html.count("&lt;b&gt;") == 2
    assert "No location" in LocatedResult("1", TEXT, ())._repr_html_()

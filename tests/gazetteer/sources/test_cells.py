"""Cells as databases, data frames and people write them."""

import csv
import io

import pytest

from jorl import GazetteerError, Linker
from tests.gazetteer.sources.support import built, ids_named, write
from tests.support import jorl


def table(folder, *records):
    """A CSV of places, each a mill at 47.1, 9.5 unless it says otherwise."""
    records = [{"name": "Old Mill", "lat": 47.1, "lon": 9.5} | record for record in records]
    columns = {key for record in records for key, value in record.items() if value is not None}
    writer = csv.DictWriter(text := io.StringIO(), sorted(columns), extrasaction="ignore")
    writer.writeheader()
    writer.writerows(records)
    return write(folder, "places.csv", text.getvalue())


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["", "f", "FALSE", "no", "0", "0.0", "open", "\\N", "NaT", "-", "FALSCH"], 11),
        (["0000-00-00", "9999-12-31", "Temporarily closed", "on Mondays"], 4),
        (["t", "TRUE", "yes", "1", "Closed", "2020-01-01", "5 Jan 2020", "1/5/20", "43831"], 0),
    ],
)
def test_closed(tmp_path, cells, count):
    rows, _, report = built(table(tmp_path, {}, *({"closed": cell} for cell in cells)))
    assert (len(rows) - 1, report.dropped["closed"]) == (count, len(cells) - count)


@pytest.mark.parametrize(
    "cell",
    [
        "Molino Viejo; Joe's",
        "Molino Viejo\nJoe's|NA",
        "Molino Viejo,Joe's",
        "['Molino Viejo', \"Joe's\"]",
        "['Molino Viejo' 'Joe\\'s']",
        '["Molino Vi\\u00e9jo", "Joe\'s", null]',
        "[Molino Viejo, Joe's]",
        '{"Molino Viejo",Joe\'s,NULL}',
        'c("Molino Viejo", "Joe\'s")',
    ],
)
def test_a_list_in_a_cell(tmp_path, cell):
    _, gazetteer, _ = built(table(tmp_path, {"aliases": cell}))
    plain = built(table(tmp_path, {"aliases": "Molino Viejo;Joe's"}))[1]
    assert ids_named(gazetteer, "Molino Viejo") == ids_named(gazetteer, "Joe's") == ["row:1"]
    assert gazetteer.keys == plain.keys


@pytest.mark.parametrize("cell", ["NA", "\\N", "None", "#N/A", "nan"])
def test_a_placeholder_is_empty_in_any_column(tmp_path, cell):
    columns = "id aliases category address country population rating handle url name_es closed"
    rows, gazetteer, report = built(table(tmp_path, dict.fromkeys(columns.split(), cell)))
    plain_rows, plain, _ = built(table(tmp_path, {}))
    assert (rows, gazetteer.keys, report.doubted.total()) == (plain_rows, plain.keys, 1)


def test_words_that_look_like_placeholders(tmp_path):
    windhoek = {"name": "Windhoek", "country": "NA", "lat": -22.6, "lon": 17.1}
    names = ({"name": name} for name in ("Nan", "None", "NULL", "\\N"))
    rows, _, report = built(table(tmp_path, windhoek, *names))
    assert [(x.name, x.country) for x in rows.values()] == [
        *(("Windhoek", "NA"), ("Nan", None), ("None", None))
    ]
    assert report.dropped == {"no name": 2}


def test_an_id_that_a_data_frame_made_a_float(tmp_path):
    rows, _, _ = built(table(tmp_path, *({"id": x} for x in ("1.0", "1.5", "007", "NaN"))))
    assert list(rows) == ["1", "1.5", "007", "row:4"]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        *(("population", "NA"), ("population", "about 500"), ("visitors", "many")),
        *(("rating", "good"), ("radius_km", "-3"), ("closed", "maybe"), ("aliases", "Mill, Inn")),
    ],
)
def test_an_odd_cell_keeps_its_row_and_warns_once_with_a_count(tmp_path, column, cell):
    path = table(tmp_path, {column: cell}, {column: cell, "name": "New Inn"})
    with pytest.warns(UserWarning, match=rf"kept rows: 2 with .*line 2: .*{cell}") as warned:
        linker = Linker.load(gazetteers=path)
    assert len(warned) == 1
    assert linker.link("lunch at Old Mill").mentions[0].link.id == "row:1"


@pytest.mark.parametrize(
    "cells",
    [
        {"lat": "47.1°", "lon": "9.5°"},
        {"lat": "47.1 N", "lon": "9°30'E"},
        {"lat": "NA", "lon": "NA", "location": "(47.1, 9.5)"},
        {"location": "by the river"},
        *(
            {"lat": None, "lon": None, column: cell}
            for column, cell in [
                ("Coordinates", "47.1, 9.5"),
                ("Lat/Long", "[47.1, 9.5]"),
                ("lon_lat", "9.5 47.1"),
                ("WKT", "POINT (9.5 47.1)"),
                ("geom", "0101000020E61000000000000000002340CDCCCCCCCC8C4740"),
                ("geometry", '{"type": "Point", "coordinates": [9.5, 47.1]}'),
                ("geometry", "POLYGON ((9 47, 10 47, 10 47.2, 9 47.2, 9 47))"),
            ]
        ),
    ],
    ids=str,
)
def test_coordinates(tmp_path, cells):
    (row,) = built(table(tmp_path, cells))[0].values()
    assert (row.lat, row.lon) == (47.1, 9.5)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("[9.5, 47.1]", "unknown order.*lat_lon or lon_lat"),
        ("SRID=3857;POINT(9 47)", "convert it to EPSG:4326"),
        ("POLYGON ((9 47, 10 47, 10", "cut off"),
        ("POLYGON ((9, 47))", "no pair of numbers"),
        ("POINT (0 0)", "no coordinates"),
    ],
)
def test_a_position_that_cannot_be_read_names_the_cause(tmp_path, cell, message):
    with pytest.raises(GazetteerError, match=message):
        built(table(tmp_path, {"lat": None, "lon": None, "coordinates": cell}))


def test_a_row_at_0_0_is_nowhere(tmp_path):
    rows, _, report = built(table(tmp_path, {"lat": 0, "lon": "0.0"}, {"lat": 0}))
    assert list(rows) == ["row:2"]
    assert report.reasons() == ["1 no coordinates (line 2: 0,0 stands for none)"]


def test_linking_reports_rows_that_were_dropped_on_purpose(tmp_path):
    path = table(tmp_path, {}, {"name": "New Inn", "closed": "t"})
    done = jorl("link", "--gazetteer", path, "--text", "at Old Mill")
    assert (done.returncode, done.stderr) == (0, f"jorl: {path}: left out rows: 1 closed.\n")

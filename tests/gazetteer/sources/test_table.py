import gzip

import pytest

from jorl import GazetteerError, Linker
from jorl._gazetteer.sources.columns import Columns
from jorl._gazetteer.sources.filters import Filters
from tests.gazetteer.sources.support import built, write

CLEAN = "name,lat,lon\nCafé Luna,1.5,-2.25\nOld Mill,3,4\n"


def places(path, **options):
    return [(x.id, x.name, x.lat, x.lon) for x in built(path, **options)[0].values()]


EXPECTED = [("row:1", "Café Luna", 1.5, -2.25), ("row:2", "Old Mill", 3, 4)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("name,lat,lon", "Place Name, Latitude, LNG"),
        "Our places,,\n\n" + CLEAN.replace("\nOld", "\n,,\n\nOld"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert places(write(tmp_path, "places.csv", content)) == EXPECTED


def test_a_point_groups_thousands_where_a_comma_marks_decimals(tmp_path):
    path = write(tmp_path, "p.csv", "name;lat;lon;visits\nMill;1,5;2,5;5.000\nPond;1,6;2,5;40\n")
    assert [x[1] for x in places(path, filters=Filters(min_popularity=100))] == ["Mill"]


def test_a_tsv_name_may_open_with_a_quotation_mark(tmp_path):
    path = write(tmp_path, "p.tsv", 'name\tlat\tlon\n"Open\t1\t1\nNext\t2\t2\n')
    assert [x[1] for x in places(path)] == ['"Open', "Next"]


def test_gzipped(tmp_path):
    assert places(write(tmp_path, "places.tsv.gz", gzip.compress(CLEAN.encode()))) == EXPECTED


def test_columns_named_by_the_user_beat_the_usual_ones(tmp_path):
    path = write(tmp_path, "p.csv", "Ort,N,E,name\nCafé Luna,1.5,-2.25,x\nOld Mill,3,4,y\n")
    assert places(path, columns=Columns({"name": "ort", "lat": "N", "lon": "E"})) == EXPECTED
    with pytest.raises(GazetteerError, match="no column named Gäste"):
        places(write(tmp_path, "p.csv", CLEAN), columns=Columns({"popularity": "Gäste"}))


def test_bad_rows_are_counted_by_reason_with_their_lines(tmp_path):
    path = write(tmp_path, "p.csv", CLEAN + ",1,1\nPole,95,0\nNowhere,nan,0\nLost,,\nA,B,1,2\n")
    assert built(path)[2].reasons() == [
        "2 no coordinates (line 6; line 7)",
        "1 no name (line 4)",
        "1 impossible coordinates (line 5: lat '95', lon '0')",
        "1 more cells than the header (line 8: quote each separator in a cell)",
    ]
    with pytest.warns(UserWarning, match="left out rows: 2 no coordinates"):
        Linker.load(gazetteers=path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name,lat\nMill,1\n", "no column named lon"),
        ("name,lat,lon\n", "holds no place"),
        ("name,lat,lon\nMill,100,1\n", "No row .* is left: 1 impossible"),
        ("name,location,Breite,Länge\nMill,High Street,1,2\n", "name the columns of lat and lon"),
        ("name,lat,lon,Name\n", "two Name columns"),
        ("id,name,lat,lon\n7,A,1,1\n7,B,2,2\n", "line 2 and line 3 share the id '7'"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "an image"),
        (CLEAN + '"Open,1,1\nNext,2,2\nLast",3,3\n', ":4: .*quot"),
        (CLEAN + '"Open,1,1\n', ":4: .*quotation marks"),
    ],
)
def test_an_unusable_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(GazetteerError, match=message):
        built(write(tmp_path, "places.csv", content))

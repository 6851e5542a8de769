import pytest

from jorl import GazetteerError
from jorl._gazetteer.csv_source import read_csv_profiles

CLEAN = "name,lat,lon\nCafé Luna,1.5,-2.25\nOld Mill,3,4\n"


def read(tmp_path, content):
    path = tmp_path / "places.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_csv_profiles(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("name,lat,lon", "Name, Latitude, LNG"),
        "Our places,,\n\n" + CLEAN.replace("\nOld", "\n,,\n\nOld"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert [(x.id, x.name, x.lat, x.lon) for x in read(tmp_path, content)] == [
        ("row:1", "Café Luna", 1.5, -2.25),
        ("row:2", "Old Mill", 3, 4),
    ]


def test_bad_rows_are_named_and_the_rest_kept(tmp_path):
    with pytest.warns(UserWarning, match="2 of 4 rows.*line 4: no name; line 5: lat 95"):
        assert len(read(tmp_path, CLEAN + ",1,1\nPole,95,0\n")) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,lat\nMill,1\n", "no column named lon"),
        ("name,lat,lon\n", "no usable row"),
        ("id,name,lat,lon\n7,A,1,1\n7,B,2,2\n", "lines 2 and 3 share the id '7'"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN + '"Open,1,1\n', "quotation marks"),
    ],
)
def test_an_unusable_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(GazetteerError, match=message):
        read(tmp_path, content)

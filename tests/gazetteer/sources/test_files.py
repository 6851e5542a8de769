"""Sources, blocklists and aliases in the containers and encodings that users have."""

import bz2
import json
import lzma

import pytest

from jorl import GazetteerError
from jorl._gazetteer.gazetteer import Gazetteer
from tests.gazetteer.fetching.mirror import zipped
from tests.gazetteer.sources.support import built, geonames_line, ids_named, write
from tests.gazetteer.sources.test_formats import pbf
from tests.support import jorl, workbook

pytestmark = pytest.mark.filterwarnings("ignore:.*read as Windows-1252")

HEADER, CAFE, MILL = ["name", "lat", "lon"], ["Café Luna", 1.5, 2], ["Old Mill", 3, 4]
TABLE = "name,lat,lon\nCafé Luna,1.5,2\nOld Mill,3,4\n"
SAVED = {
    "cp1252": TABLE.encode("cp1252"),
    "utf-16": TABLE.replace(",", "\t").encode("utf-16"),
    "utf-16 json": json.dumps([dict(zip(HEADER, x, strict=True)) for x in (CAFE, MILL)]).encode(
        "utf-16"
    ),
    "bzip2": bz2.compress(TABLE.encode("cp1252")),
    "xz": lzma.compress(TABLE.encode()),
    "zip": zipped({"README.txt": "Hello", "places.csv": TABLE}),
    "workbook": workbook(Places=[["Our places"], [], HEADER, CAFE, MILL]),
    "two sheets": workbook(North=[HEADER, CAFE], South=[HEADER, MILL]),
    "zipped workbook": zipped({"a.xlsx": workbook(Places=[HEADER, CAFE, MILL])}),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_source_however_it_is_saved(tmp_path, how):
    rows, _, _ = built(write(tmp_path, "places", SAVED[how]))
    assert {id_: [x.name, x.lat, x.lon] for id_, x in rows.items()} == {
        "row:1": CAFE,
        "row:2": MILL,
    }


def test_a_zip_may_hold_several_formats(tmp_path):
    dumps = {f"{at}.txt": geonames_line(at, f"Town {at}", "P.PPL", "ZZ") for at in (1, 2)}
    path = write(tmp_path, "all.zip", zipped({**dumps, "town.pbf": pbf(tmp_path).read_bytes()}))
    assert {"geonames:1", "geonames:2", "osm:way/3"} < set(built(path)[0])


def test_a_sheet_of_notes_is_passed_over_unless_it_is_the_only_one(tmp_path):
    notes = [["Ask the clerk"]]
    path = write(tmp_path, "a.xlsx", workbook(Notes=notes, Places=[HEADER, MILL, ["Lost"]]))
    with pytest.warns(UserWarning, match=r"Left out: .*Notes"):
        assert built(path)[2].reasons() == ["1 no coordinates (Places.csv line 3)"]
    with pytest.raises(GazetteerError, match=r"Notes.* has no column named name"):
        built(write(tmp_path, "a.xlsx", workbook(Notes=notes)))


def test_a_named_encoding_holds_for_every_file_of_a_build(tmp_path):
    files = {
        "places": "name,lat,lon\nСтарая мельница,1,2\nНовый мост,3,4\n",
        "aliases": "Мельничка,Старая мельница\n",
        "blocklist": "Новый мост\n",
    }
    places, aliases, blocklist = (write(tmp_path, x, files[x].encode("cp1251")) for x in files)
    options = ["--aliases", aliases, "--blocklist", blocklist, "--encoding", "cp1251"]
    done = jorl("gazetteer", "build", places, *options, "-o", tmp_path / "g")
    assert "Kept 1 of 2 rows" in done.stderr
    assert ids_named(Gazetteer.load(tmp_path / "g"), "Мельничка") == ["row:1"]


PLACES = 'id,name,lat,lon\n1,Café Luna,1,2\n2,"Boise, ID",3,4\n3,Old Mill,5,6\n4,Old Mill,7,8\n'


@pytest.mark.parametrize(
    ("content", "left"),
    [
        ("name\nCafé Luna\n3\n", "24"),
        ("id,name\n1,Café Luna\n3,Old Mill\n", "24"),
        ("Boise ID\n\nName;Reason\nCafé Luna;shut\nOld Mill;\n", "2"),
        ("reason,id,name\nshut,1.0,\njunk,NA,Old Mill\n", "2"),
        ('"id"\n"1"\n"3"\n', "24"),
        ("1,,\r\n3,,\r\n", "24"),
        ("Boise, ID\nCafé Luna\nParis, Texas\n", "34"),
        ("1\nGrove, Place\n3\n", "24"),
        ("# name, why\n1\n", "234"),
        ("Café Luna\n".encode("cp1252"), "234"),
        pytest.param(workbook(Blocked=[["id", "why"], [1, "shut"]]), "234", id="workbook"),
    ],
)
def test_blocklists(tmp_path, content, left):
    blocklist = write(tmp_path, "blocklist", content)
    assert "".join(built(write(tmp_path, "p.csv", PLACES), blocklist=blocklist)[0]) == left


def test_entries_that_block_no_row_are_counted(tmp_path):
    blocklist = write(tmp_path, "blocklist", "name\n1\n3,shut\n")
    (note,) = built(write(tmp_path, "p.csv", PLACES), blocklist=blocklist)[2].notes
    assert "1 of 2 entries" in note
    assert "'3,shut'" in note


@pytest.mark.parametrize(
    "content",
    [
        "venue_id,aliases\n1.0,\"['Moon Bar', 'Lunita']\"\n3,NA\n",
        workbook(Names=[["Place", "Nickname"], ["Café Luna", "Moon Bar; Lunita"]]),
    ],
    ids=["data frame", "workbook"],
)
def test_aliases(tmp_path, content):
    aliases = write(tmp_path, "aliases", content)
    _, gazetteer, report = built(write(tmp_path, "p.csv", PLACES), aliases=aliases)
    assert [ids_named(gazetteer, x) for x in ("Moon Bar", "Lunita", "NA")] == [["1"], ["1"], []]
    assert not report.bad_lines

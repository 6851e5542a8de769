import gzip

import pytest

from jorl import GazetteerError
from tests.gazetteer.fetching.mirror import zipped
from tests.gazetteer.sources.support import built, ids_named, write
from tests.gazetteer.sources.support import geonames_line as line

DUMP = "".join(
    [
        line(1, "Millbrook", "A.ADM4", "ZZ.02.7.a.x", population=900),
        line(2, "Millbrook", "P.PPL", "ZZ.02.7.a.x"),
        line(3, "Millbrook", "P.PPL", "ZZ.02.7.a.y", lat=1.6, population=40),
        line(4, "Twin Valleys", "A.ADM4", "ZZ.02.7.a.y"),
        line(5, "Old Upland", "A.ADM1H", "ZZ.02"),
        line(6, "Lost Mill", "P.PPLH", "ZZ.02"),
        line(7, "Hill School (historical)", "S.SCH", "ZZ.02"),
        line(8, "Dustville", "P.PPLQ", "ZZ.02", population=50_000),
        line(9, "Hendricks Lake", "H.LK", "ZZ.02", lat=30),
        line(10, "Lake County", "A.ADM2", "ZZ.02.7"),
        line(11, "Upland", "A.ADM1", "ZZ.02"),
    ]
)


@pytest.mark.parametrize(
    "content",
    [DUMP, gzip.compress(DUMP.encode()), zipped({"readme.txt": "Hello", "ZZ.txt": DUMP})],
    ids=["plain", "gzipped", "zipped"],
)
def test_a_dump_keeps_what_exists_once(tmp_path, content):
    rows, _, report = built(write(tmp_path, "ZZ", content))
    assert {int(id_[9:]): (x.kind, x.admin1, x.admin2) for id_, x in rows.items()} == {
        **dict.fromkeys((2, 3, 4), ("city", "Upland", "Lake County")),
        8: ("poi", "Upland", None),
        9: ("water", "Upland", None),
        10: ("county", "Upland", "Lake County"),
        11: ("state", "Upland", None),
    }
    assert report.reasons() == ["3 historical", "1 a municipality that is listed as a town too"]


def test_a_town_with_no_population_ranks_by_its_municipalitys(tmp_path):
    _, gazetteer, _ = built(write(tmp_path, "ZZ.txt", DUMP))
    assert ids_named(gazetteer, "Millbrook") == ["geonames:2", "geonames:3"]


def test_a_minor_feature_of_a_large_country_needs_its_whole_name(tmp_path):
    far_off = line(12, "Okonkwo Ridge Airport", "S.AIRP", "ZZ.02", lat=40)
    _, gazetteer, _ = built(write(tmp_path, "ZZ.txt", DUMP + far_off))
    assert ids_named(gazetteer, "Hendricks Lake") == ["geonames:9"]
    assert ids_named(gazetteer, "Hendricks") == []
    assert ids_named(gazetteer, "Okonkwo") == ["geonames:12"]


def test_a_damaged_zip_file_is_refused(tmp_path):
    damaged = zipped({"ZZ.txt": DUMP}).replace(b"Dustville", b"Rustville")
    with pytest.raises(GazetteerError, match="cut off or damaged"):
        built(write(tmp_path, "ZZ.zip", damaged))


@pytest.mark.parametrize(
    ("feature", "kind"),
    [
        *(("P.PPLW", "city"), ("P.PPLCH", "city"), ("A.PCLH", "region"), ("A.TERR", "country")),
        *(("L.RGNH", "region"), ("L.RGNE", "region"), ("A.ZNB", "region"), ("A.PRSH", "poi")),
        *(("T.ISLT", "island"), ("H.GLCR", "terrain"), ("L.OAS", "terrain"), ("H.WLL", "poi")),
        *(("S.AIRB", "airport"), ("R.OILP", "poi"), ("R.RR", "poi"), ("R.RD", "street")),
    ],
)
def test_feature_codes(tmp_path, feature, kind):
    rows, _, _ = built(write(tmp_path, "ZZ.txt", line(1, "Zed", feature, "ZZ.00")))
    assert rows["geonames:1"].kind == kind


@pytest.mark.parametrize("feature", ["A.TERR", "A.PCLIX", "A.PCLH"])
@pytest.mark.parametrize("order", [1, -1])
def test_only_the_country_itself_holds_its_towns(tmp_path, feature, order):
    lines = [
        line(1, "Zedland", "A.PCLI", "ZZ.00"),
        line(2, "Outer Zed", feature, "ZZ.00", population=5),
        line(3, "Millbrook", "P.PPL", "ZZ.02"),
    ]
    rows, _, _ = built(write(tmp_path, "ZZ.txt", "".join(lines[::order])))
    assert (rows["geonames:2"].kind, rows["geonames:3"].country_name) == ("region", "Zedland")

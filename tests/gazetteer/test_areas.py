"""Where a link lies, from the gazetteer's rows to each output."""

import csv
import io
import json
import math
import struct
from dataclasses import replace

import pytest

from jorl import BundleError, Linker
from jorl._core.results import AREA_FIELDS
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.profile import Profile
from jorl._io.writers.text import describe
from tests.support import jorl, json_lines

COUNTRY = Profile("us", "United States", 39, -98, "country", "US")
STATE = Profile("al", "Alabama", 33, -87, "state", "US", area_code="US-AL", parent=COUNTRY)
COUNTY = Profile("au", "Autauga County", 32, -87, "county", "US", area_code="01001", parent=STATE)
DISTRICT = Profile("di", "Ninth District", 32, -87, "county", "US", parent=COUNTY)
TOWN = Profile("pr", "Prattville", 32.5, -86.5, "city", "US", radius_km=4.1, parent=DISTRICT)
TERRITORY = Profile("gu", "Guam", 13, 145, "country", "GU", parent=COUNTRY)
PROFILES = [COUNTRY, STATE, COUNTY, DISTRICT, TOWN, TERRITORY, Profile("re", "Lone Reef", 0, 0)]
IN_COUNTY = ("United States", "Alabama", "Autauga County", "US-AL", "01001")
TOWN_AREAS = dict(zip(AREA_FIELDS, (*IN_COUNTY, 4.1), strict=True))


@pytest.fixture(scope="module")
def gazetteer():
    return compile_gazetteer(PROFILES)


@pytest.fixture
def written(gazetteer, tmp_path):
    gazetteer.save(tmp_path / "g")
    text = "Flooding in Prattville. Shelter open at Maple Grove Elementary School"
    options = ("--gazetteer", tmp_path / "g", "--text", text)
    return lambda format_: jorl("link", *options, "--format", format_).stdout


@pytest.mark.parametrize(
    ("profile", "areas"),
    [
        (COUNTRY, IN_COUNTY[:1]),
        (STATE, ("United States", "Alabama", "US-AL")),
        (COUNTY, IN_COUNTY),
        (DISTRICT, IN_COUNTY),
        (TOWN, (*IN_COUNTY, 4.1)),
        (TERRITORY, ("Guam",)),
        (PROFILES[-1], ()),
    ],
)
def test_a_link_ends_with_the_areas_that_are_known(gazetteer, profile, areas):
    assert tuple(gazetteer.stored_link(PROFILES.index(profile)).to_dict().values())[6:] == areas


def test_a_file_with_no_codes_or_radii_still_gives_names(gazetteer):
    link = replace(gazetteer, radii=b"", area_codes=b"").link(PROFILES.index(TOWN))
    assert [getattr(link, x) for x in AREA_FIELDS] == [*IN_COUNTY[:3], None, None, 1.0]


def test_the_built_in_gazetteer_names_areas(linker):
    link = linker.link("snow in Bangor, Maine").mentions[0].link
    assert (link.country_name, link.admin1, link.admin2) == (
        *("United States", "Maine", "Penobscot County"),
    )


def test_json_lines(written):
    assert json_lines(written("jsonl"))[0]["mentions"][0]["link"].items() >= TOWN_AREAS.items()


def test_csv_adds_its_columns_last_and_keeps_leading_zeros(written):
    header, town, unlinked = csv.reader(io.StringIO(written("csv")))
    assert header[-7:] == ["alternatives", *AREA_FIELDS]
    assert town[-7:] == ["", *IN_COUNTY, "4.1"]
    assert (len(unlinked), unlinked[-15:]) == (len(header), [""] * 15)


def test_geojson_features_all_have_the_same_properties(written):
    town, unlinked = (x["properties"] for x in json.loads(written("geojson"))["features"])
    assert list(town.items())[-6:] == list(TOWN_AREAS.items())
    assert list(unlinked.items())[-6:] == [(name, None) for name in AREA_FIELDS]


def test_text_does_not_put_an_area_inside_itself(gazetteer):
    assert [describe(gazetteer.link(row)).partition("  ")[0] for row in (1, 2, 4)] == [
        "Alabama (state, US)",
        "Autauga County (county, Alabama, US)",
        "Prattville (city, Autauga County, Alabama, US)",
    ]


@pytest.mark.parametrize("array", ["radii", "area_codes"])
@pytest.mark.parametrize("value", [b"US-AL\0" * 2, "x" * 6 * len(PROFILES), None, [], 7])
def test_an_array_of_the_wrong_size_or_type_is_refused(gazetteer, tmp_path, array, value):
    replace(gazetteer, **{array: value}).save(tmp_path / "g")
    with pytest.raises(BundleError, match="no usable gazetteer"):
        Gazetteer.load(tmp_path / "g")


@pytest.mark.parametrize(
    ("array", "item"),
    [
        *(("radii", struct.pack("<f", x)) for x in (math.nan, math.inf, -1)),
        ("area_codes", b"\xff" * 6),
    ],
)
def test_an_impossible_value_is_an_error(gazetteer, tmp_path, array, item):
    replace(gazetteer, **{array: item * len(PROFILES)}).save(tmp_path / "g")
    with pytest.raises(BundleError):
        Linker.load(gazetteers=tmp_path / "g").link("Flooding in Prattville")

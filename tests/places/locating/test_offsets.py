import csv

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.locating.offsets import CASES, is_right
from jorl import Linker
from jorl._core.distance import distance_km
from jorl._kernel.core import rough_words
from jorl._places.locating.geodesy import bearing_to
from jorl._places.locating.offsets.grammar import LANGUAGES, grammar_of
from jorl._places.locating.offsets.phrases import phrases_in
from jorl._places.locating.offsets.tagging import Tags
from recipes.coasts import land

LINES = [x for x in CASES.read_text("utf-8").splitlines() if not x.startswith("#")]
ROWS = csv.DictReader(LINES, delimiter="\t", quoting=csv.QUOTE_NONE)
TUNING_CASES = [(x["text"], x["answer"]) for x in ROWS if x["half"] == "tune"]


@pytest.fixture(scope="module")
def dry():
    return land()


def offset(linker, text, **options):
    location = linker.link(text, locate=True, **options).location
    return location if location and location.method != "place" else None


def phrase(code, text):
    (found,) = phrases_in([Tags(text, rough_words(text), grammar_of(code))])
    return found


@pytest.mark.parametrize(("text", "answer"), TUNING_CASES)
def test_model_labelled_cases(linker, dry, text, answer):
    assert is_right(offset(linker, text), answer, dry)


@pytest.mark.parametrize(
    ("code", "text", "km", "point"),
    [
        ("en", "two hundred and fifty km west of X", 250, "W"),
        ("en", "twenty-five km north north-east of X", 25, "NNE"),
        ("en", "a quarter of a mile N.E. of X", 0.402, "NE"),
        ("en", "a mile and a half west, southwest of X", 2.414, "WSW"),
        ("en", "1/2 km S of X", 0.5, "S"),
        ("en", "1.125 km S of X", 1.125, "S"),
        ("en", "20 miles (32 km) north of X", 32.18, "N"),
        ("en", "M 4 - 6km E of X", 6, "E"),
        ("en", "4-6km E of X", 5, "E"),
        ("en", "500 m from X", 0.5, None),
        ("en", "1½ km S of X", 1.5, "S"),
        ("en", "¾ km S of X", 0.75, "S"),
        ("en", "15k north of X", 15, "N"),
        ("en", "two hours north of X", 160, "N"),
        ("en", "2 NNW X", 3.218, "NNW"),
        ("de", "3 km nördl. von X", 3, "N"),
        ("es", "1.200 km al O de X", 1200, "W"),
        ("es", "treinta y cinco km al NO de X", 35, "NW"),
        ("de", "1,5 km NO von X", 1.5, "NE"),
        ("nl", "8 km ZZO van X", 8, "SSE"),
        ("fr", "une vingtaine de km au sud-ouest de X", 20, "SW"),
        ("ru", "в 1 200 км к северо-западу от X", 1200, "NW"),
        ("ar", "٢٥ كم شمال شرق X", 25, "NE"),
        ("id", "dua ratus km tenggara X", 200, "SE"),
        ("ja", "Xの西北西三十五キロ", 35, "WNW"),
    ],
)
def test_distances_and_directions(code, text, km, point):
    found = phrase(code, text)
    assert (found.distance.value, found.point) == (pytest.approx(km, rel=1e-3), point)


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_slot_of_a_pattern_can_be_filled(code):
    grammar, derived = grammar_of(code), {"distance", "compass", "capitals", "part"}
    slots = {slot.name for x in grammar.patterns for slot in x.head + x.tail}
    assert [x for x in slots - derived if not grammar.phrases(x)] == []


@pytest.mark.parametrize(
    "text",
    [
        "31km NW of Nikolski, Alaska",
        "20 miles north of Lima, Montana",
        "9 miles WNW of QUILL CITY, KS",
        "20 miles north of Mexico",
        "an hour from Dallas",
        "Highway closed for about two hours west of Calgary",
        "Car rescued off Central Park",
        "Kanye West of Chicago has a new album",
        "3 SW Houston homes flooded",
        "Boat sinks off the coast of Birmingham, England",
        "Festival kicks off Sydney summer",
        "20m north of Leeds",
        "south of the Dublin branch",
        "3000 miles from Boston",
        "quake off the coast of Colorado",
        "quake off the coast of the US",
        "flights between London and Paris",
        "Corrí los 10 km de Madrid",
    ],
)
def test_no_offset(linker, text):
    assert offset(linker, text) is None


@pytest.mark.parametrize(
    ("text", "words", "anchor"),
    [
        ("eye was @30km Southwest of Dumaguete City", "30km Southwest of Dumaguete City", "PH"),
        ("Fire North of Fresno still growing", "North of Fresno", "US"),
        ("Blast Hits Grain Plant North of Waco, say police", "North of Waco", "US"),
        ("Fire 30 km south of Buenos Aires", "30 km south of Buenos Aires", "AR"),
        ("Gempa 45 km barat daya Pangandaran", "45 km barat daya Pangandaran", "ID"),
        ("Yacht overturns off Santa Cruz", "overturns off Santa Cruz", "US"),
        ("Fire 10 km west of Cochrane today", "10 km west of Cochrane", "CA"),
        ("Hail 20 miles north of Paris, Texas", "20 miles north of Paris", "US"),
        ("Quake in Costa Rica, 98 miles from San Jose", "98 miles from San Jose", "CR"),
    ],
)
def test_the_anchor_and_the_words(linker, text, words, anchor):
    location = offset(linker, text)
    assert (text[location.start : location.end], location.link.country) == (words, anchor)


@pytest.mark.parametrize(
    ("text", "anchor"),
    [
        ("Bomb 60 km north of the Iraqi capital, Baghdad", "Baghdad"),
        ("Flood 30 km south of the northern city of Mosul", "Mosul"),
        ("Bomba a 60 km al norte de la capital iraquí, Bagdad", "Baghdad"),
    ],
)
def test_the_anchor_may_follow_its_description(linker, text, anchor):
    assert offset(linker, text).link.name == anchor


@pytest.mark.parametrize(
    ("text", "point"),
    [("Fire 10 km east of Camp Alpha", (-16.8, -179.916)), ("Fire just outside Camp Alpha", None)],
)
def test_a_list_of_places_with_no_kinds_or_sizes(tmp_path, text, point):
    path = tmp_path / "places.csv"
    path.write_text("name,lat,lon\nCamp Alpha,-16.8,179.99\n")
    location = offset(Linker.load(gazetteers=[path]), text)
    assert (location.lat, location.lon) == pytest.approx(point or (-16.8, 179.99), abs=0.001)


def test_only_a_quake_is_taken_to_be_on_the_trench_side(linker):
    assert offset(linker, "Boat sinks off the coast of Guatemala").radius_km > 300


def test_the_anchor_is_within_the_area_asked_for(linker):
    assert offset(linker, "Hail 20 miles north of Paris", within="US").link.country == "US"


def test_an_offset_crosses_the_date_line(linker):
    location = offset(linker, "Quake 900 km east of Suva, Fiji")
    start, end = (location.link.lat, location.link.lon), (location.lat, location.lon)
    assert location.lon < -170
    assert (distance_km(start, end), bearing_to(start, end)) == pytest.approx((900, 90), abs=0.1)


def test_a_finer_compass_gives_a_smaller_radius(linker):
    radii = [offset(linker, f"Quake 63 km {x} of Waco").radius_km for x in ("NNE", "NE", "N")]
    assert radii[0] < radii[1] < radii[2]


def test_offsets_that_agree_are_combined_and_others_ignored(linker):
    first = "Quake 40km north of Bologna"
    alone = offset(linker, first)
    assert offset(linker, f"{first} and 60km east of Parma, Italy").lon < alone.lon
    assert offset(linker, f"{first} and 60km south of Naples, Italy") == alone


@pytest.mark.parametrize(
    ("text", "truth", "most_km"),
    [
        ("Quake off the Pacific coast of Guatemala", (13.99, -91.9), 200),
        ("Quake off Guatemala's Caribbean coast", (15.95, -88.5), 150),
        ("Boat sinks off the Atlantic coast of Florida", (28.5, -80.2), 500),
        ("Boat sinks off Florida's Gulf coast", (27.9, -83.2), 600),
        ("Quake off the east coast of Japan", (38.3, 142.4), 1100),
        ("Quake off the coast of northern Chile", (-19.6, -70.8), 1200),
        ("Quake off the coast of Mexico near Acapulco", (16.6, -100), 350),
        ("Quake off the coast of Ecuador", (0.4, -80.3), 400),
        ("Quake off the coast of Guatemala", (13.99, -91.9), 200),
        ("Boat sinks off Colombia's Pacific coast", (4, -77.8), 550),
        ("Quake off the coast of Mexico", (15.7, -96.5), 1600),
        ("Ship sinks off the Pacific coast of Canada", (50, -128.5), 800),
        ("Ship sinks off the west coast of Greenland", (69, -55), 1500),
        ("Ship sinks off the west coast of Canada", (50, -128.5), 800),
        ("Ship sinks off the west coast of the US", (36, -122.5), 1300),
        ("Ship sinks off the Mediterranean coast of Morocco", (35.5, -4), 350),
        ("Quake off the coast of Chile", (-36.1, -72.9), 2300),
        ("Quake off northern Chile", (-19.6, -70.8), 1200),
        ("Beben vor der Ostküste Japans", (38.3, 142.4), 1100),
        ("Naufragio a 20 millas de la costa de Almería", (36.5, -2.5), 60),
        ("Boat capsizes off Lampedusa", (35.4, 12.5), 50),
    ],
)
def test_coasts(linker, dry, text, truth, most_km):
    location = offset(linker, text)
    assert not shapely.contains_xy(dry, location.lon, location.lat)
    assert distance_km((location.lat, location.lon), truth) <= location.radius_km <= most_km


PIECES = [
    *"0 5 1,5 . , - / ( ) @ # ' ° ٣ ５ km m miles half a north N of from off the coast".split(),  # noqa: SIM905
    *"between and Waco Dallas Chile City lat lon 44.1234 の 北 沖 東京 間 と al de 'in".split(),  # noqa: SIM905
    *["5 km north of", "off the coast of", "just outside", "\n"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([" ", ""]))
def test_any_text_gives_a_sound_location_or_none(linker, pieces, gap):
    text = gap.join(pieces)
    if location := linker.link(text, locate=True).location:
        assert abs(location.lat) <= 90 and abs(location.lon) <= 180 and location.radius_km > 0
        assert 0 <= location.start < location.end <= len(text)

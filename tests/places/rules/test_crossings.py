"""Crossings are read from the text, and obey the rules all the same."""

import pytest

from jorl import Linker
from jorl._places.rules.rule import UNLISTED, Rule
from tests.gazetteer.streets.support import feature, geojson, linker_of, metres_from

STREETS = {"Elm Street": 0, "York Street": 800}
AVENUES = {"Oak Avenue": 0, "Ash Avenue": 600}


@pytest.fixture(scope="module")
def locate(tmp_path_factory):
    features = [feature(x, (north, -100), (north, 1000)) for x, north in STREETS.items()]
    features += [feature(x, (-100, east), (1000, east)) for x, east in AVENUES.items()]
    model = linker_of(geojson(tmp_path_factory.mktemp("city"), *features))._model
    ids = {name: id_ for id_, name in model.gazetteer.ids_and_names()}

    def locate(text, rules):
        ruled = model.with_rules(Rule(name, ids.get(x, x)) for name, x in rules.items())
        return Linker(ruled).link(text, locate=True).location

    return locate


@pytest.mark.parametrize(
    ("text", "rules", "north", "east"),
    [
        ("crash at Elm St and Oak Ave", {"Elm St": "York Street"}, 800, 0),
        ("crash at Elm St and Oak Ave", {"Elm St": "Elm Street"}, 0, 0),
        ("crash at the Strip and Ash Ave", {"the Strip": "York Street"}, 800, 600),
        ("crash at Zorbu & Quux", {"Zorbu": "Elm Street", "Quux": "Ash Avenue"}, 0, 600),
        ("crash at York St and Oak Ave", {"York": None, "Oak": "Ash Avenue"}, 800, 0),
        ("the Strip is shut between Oak Ave and Ash Ave", {"the Strip": "York Street"}, 800, 300),
    ],
)
def test_a_rule_says_which_street_a_name_is(locate, text, rules, north, east):
    location = locate(text, rules)
    assert location.method in ("junction", "between")
    assert metres_from(location, north, east) < 30


@pytest.mark.parametrize("before", ["", "It rained all day. " * 1000], ids=["short", "long"])
@pytest.mark.parametrize(
    "rules", [{"Elm St": None}, {"Elm St": UNLISTED}, {"Elm St & Oak Ave": None}]
)
def test_a_name_that_is_ruled_out_makes_no_crossing(locate, before, rules):
    text = before + "Dinner at Elm St & Oak Ave"
    assert locate(text, {}).method == "junction"
    location = locate(text, rules)
    assert location is None or location.method == "place"

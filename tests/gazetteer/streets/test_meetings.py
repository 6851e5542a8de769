"""Which streets a source gives, and where they meet."""

import random
import struct
from itertools import combinations

import numpy as np
import osmium
import pytest
from shapely import LineString

from jorl._gazetteer.sources.building import Build
from jorl._gazetteer.streets.intersections import intersections
from tests.gazetteer.sources.support import built, write
from tests.gazetteer.streets.support import (
    crossings,
    feature,
    geojson,
    linker_of,
    metres_from,
    overpass,
    point,
    spot,
    way,
)

ELM = way("Elm Street", (0, -500), (0, 0), (0, 500))
OAK = way("Oak Avenue", (-500, 0), (0, 0), (500, 0))
RING = ((20, 0), (0, 20), (-20, 0), (0, -20), (20, 0))
MOTORWAY = way(None, (0, -2000), (0, -300), (0, 300), (0, 2000), highway="motorway", ref="I 35")


def meeting(source):
    return crossings(Build([source]).run()[0])


@pytest.mark.parametrize("has_geometry", [False, True])
def test_streets_meet_at_a_node_and_not_at_a_bridge(tmp_path, has_geometry):
    bridge = way("High Road", (-500, 0, 1), (0, 0, 1), (300, 300), bridge="yes")
    source = overpass(tmp_path, ELM, OAK, bridge, has_geometry=has_geometry)
    assert meeting(source) == [("Elm Street", "Oak Avenue")]


def test_an_extract_keeps_its_unnamed_roundabouts(tmp_path):
    ways = [
        way("Elm Street", (0, -500), (0, -20)),
        way("Oak Avenue", (20, 0), (500, 0)),
        way(None, *RING, junction="roundabout"),
    ]
    ids = {x: at for at, x in enumerate({x: 0 for corners, _ in ways for x in corners}, 1)}
    with osmium.SimpleWriter(source := tmp_path / "map.osm.pbf") as writer:
        for corner, id_ in ids.items():
            writer.add_node(osmium.osm.mutable.Node(id=id_, location=point(*corner)[::-1]))
        for id_, (corners, tags) in enumerate(ways, 1):
            writer.add_way(
                osmium.osm.mutable.Way(id=id_, nodes=[ids[x] for x in corners], tags=tags)
            )
    assert metres_from(spot(linker_of(source), "Elm St at Oak Ave"), 0, 0) < 5


def test_ramps_join_a_numbered_road_to_the_street_above_it(tmp_path):
    source = overpass(
        tmp_path,
        MOTORWAY,
        way("Oak Avenue", (-500, 0), (-100, 0), (100, 0), (500, 0), bridge="yes"),
        way(None, (0, -300), (100, 0), highway="motorway_link"),
        way(None, (-100, 0), (0, 300), highway="motorway_link"),
        way("Ash Avenue", (-500, 400), (500, 400), bridge="yes"),
    )
    assert meeting(source) == [("I 35", "Oak Avenue")]
    location = spot(linker_of(source), "I-35 at Oak Ave")
    assert metres_from(location, 0, 0) < 5
    assert 0.2 < location.radius_km < 0.4


def test_a_ramp_may_reach_the_street_by_a_frontage_road(tmp_path):
    source = overpass(
        tmp_path,
        MOTORWAY,
        way("Oak Avenue", (-500, 0), (60, 0), (500, 0)),
        way("North Frontage Road", (60, -900), (60, -200), (60, 0)),
        way(None, (0, -300), (60, -200), highway="motorway_link"),
    )
    assert ("I 35", "Oak Avenue") in meeting(source)


def test_dual_carriageways_give_one_street_and_one_crossing(tmp_path):
    sides = (-15, 15)
    ways = [way("Elm Street", (y, -500), (y, -15), (y, 15), (y, 500)) for y in sides]
    ways += [way("Oak Avenue", (-500, x), (-15, x), (15, x), (500, x)) for x in sides]
    source = overpass(tmp_path, *ways)
    assert meeting(source) == [("Elm Street", "Oak Avenue")]
    assert metres_from(spot(linker_of(source), "Elm St & Oak Ave"), 0, 0) < 2


def test_a_roads_number_does_not_meet_its_own_name(tmp_path):
    halves = [
        way("Elm Street", (0, -500), (0, 0), highway="primary", ref="B 27;16"),
        way("Ash Street", (0, 0), (0, 500), highway="primary", ref="B 27;16"),
    ]
    assert meeting(overpass(tmp_path, *halves, OAK)) == [
        ("Ash Street", "Elm Street"),
        *((x, "Oak Avenue") for x in ("Ash Street", "B 27", "Elm Street")),
        ("Oak Avenue", "Route 16"),
    ]


def test_a_river_meets_the_streets_that_bridge_it(tmp_path):
    river = way("Brazos River", (-500, 200), (500, 200), highway=None, waterway="river")
    linker = linker_of(overpass(tmp_path, ELM, OAK, river))
    assert metres_from(spot(linker, "Elm St at the Brazos River"), 0, 200) < 5
    assert not spot(linker, "Oak Ave at the Brazos River")


def test_blocks_are_joined_and_namesakes_are_not(tmp_path):
    blocks = [
        feature("Elm St", (0, x), (0, x + 100))
        for x in (0, 300, 100, 900, 200, *range(400, 900, 100))
    ]
    rows, _, report = built(geojson(tmp_path, *blocks, feature("Elm St", (2000, 0), (2000, 100))))
    long, short = rows.values()
    assert (long.kind, long.radius_km, short.radius_km) == ("street", 0.51, 0.06)
    assert metres_from(long, 0, 500) < 1
    assert report.dropped == {"another piece of a street or river": 9}


def test_a_ring_roads_point_lies_on_it(tmp_path):
    rows, _, _ = built(
        geojson(tmp_path, feature("Ring Rd", (0, 0), (0, 800), (800, 800), (800, 0), (0, 0)))
    )
    assert metres_from(rows["row:1"], 400, 400) == pytest.approx(400, abs=2)


def test_centrelines_meet_with_or_without_a_shared_point(tmp_path):
    source = geojson(
        tmp_path,
        feature("Elm St", (0, -500), (0, 500)),
        feature("Across Ave", (-100, 0), (100, 0), type="Collector"),
        feature("Short Ave", (3, 100), (100, 100)),
        feature("Apart Ave", (40, 200), (100, 200)),
        feature("Bridge Ave", (-100, 300), (100, 300), bridge="yes"),
        feature("Next St", (0, 500), (0, 900)),
        feature("Red Line", (-100, 400), (100, 400), category="railway"),
    )
    assert meeting(source) == [
        ("Across Ave", "Elm St"),
        ("Elm St", "Next St"),
        ("Elm St", "Short Ave"),
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "MULTILINESTRING ((10 49.99, 10 50.01), (10 50.01, 10 50.02))",
        struct.pack("<BII4d", 1, 2, 2, 10, 49.99, 10, 50.01).hex(),
    ],
)
def test_lines_in_a_table(tmp_path, cell):
    table = f'name,wkt\nElm St,"LINESTRING (9.99 50, 10.01 50)"\nOak Ave,"{cell}"\n'
    assert meeting(write(tmp_path, "map.csv", table)) == [("Elm St", "Oak Ave")]


def test_a_drawn_motorway_meets_what_it_crosses_with_no_bridge(tmp_path):
    linker = linker_of(
        geojson(
            tmp_path,
            feature("I-35", (0, -500), (0, 500), highway="motorway"),
            feature("Oak Ave", (-100, 0), (100, 0), highway="primary"),
            feature("Ash Ave", (-100, 300), (100, 300), highway="primary", bridge="yes"),
        )
    )
    assert spot(linker, "I-35 at Oak Ave").radius_km == 0.25
    assert not spot(linker, "I-35 at Ash Ave")


@pytest.mark.parametrize(
    ("name", "properties", "is_street"),
    [
        ("Larch Loop", {"category": "hiking trail"}, False),
        ("Nova", {"category": "Gas Pipeline"}, False),
        ("Crosstown", {"route": "bus"}, False),
        ("Alpha", {"man_made": "pipeline"}, False),
        ("Keystone Pipeline", {}, False),
        ("Pipeline Road", {"category": "truck route", "route": "US 24"}, True),
        ("Elm", {"highway": "residential", "railway": "abandoned"}, True),
    ],
)
def test_only_streets_are_joined_and_a_lost_id_is_told(tmp_path, name, properties, is_street):
    halves = (feature(name, (0, x), (0, x + 100), id=f"a{x}", **properties) for x in (0, 100))
    rows, _, report = built(geojson(tmp_path, *halves))
    kinds = {id_: row.kind for id_, row in rows.items()}
    assert kinds == ({"a0": "street"} if is_street else {"a0": "poi", "a100": "poi"})
    assert ("a100 is part of a0" in "".join(report.reasons())) == is_street


def test_streets_meet_at_the_date_line(tmp_path):
    lines = ("179.999 -16.8, -179.997 -16.8", "-179.999 -16.801, -179.999 -16.799")
    table = 'name,wkt\nElm St,"LINESTRING ({})"\nOak Ave,"LINESTRING ({})"\n'.format(*lines)
    location = spot(linker_of(write(tmp_path, "map.csv", table)), "Elm St at Oak Ave")
    assert (location.lat, location.lon, location.radius_km) == (-16.8, -179.999, 0.05)


def test_the_grid_finds_the_intersections_that_shapely_does():
    rng = random.Random(1)
    lines = [
        np.array([(rng.uniform(0, 0.03), rng.uniform(0, 0.03)) for _ in "ab"]) for _ in range(40)
    ]
    found = {tuple(sorted(pair)) for *pair, _ in intersections(lines)}
    crossing = {
        x
        for x in combinations(range(40), 2)
        if LineString(lines[x[0]]).crosses(LineString(lines[x[1]]))
    }
    assert found <= crossing
    assert len(found) > 0.97 * len(crossing)  # the rest run along each other

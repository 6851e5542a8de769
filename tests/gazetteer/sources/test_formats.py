import json
import struct

import osmium
import pyarrow
import pytest
from pyarrow import parquet

from jorl import GazetteerError, Link
from jorl._gazetteer.sources.columns import Columns
from tests.gazetteer.sources.support import built, ids_named, write

FEATURES = [
    {
        "type": "Feature",
        "id": 7,
        "geometry": {"type": "Point", "coordinates": [20, 10]},
        "properties": {"Name": "Old Mill", "category": "museum"},
    },
    {
        "type": "Feature",
        "geometry": {"type": "Polygon", "coordinates": [[[179, 0], [-177, 0], [179, 2], [179, 0]]]},
        "properties": {"name": "Dateline Reef"},
    },
    {"type": "Feature", "geometry": None, "properties": {"name": "Nowhere"}},
]
OVERTURE = {
    "id": "gers-1",
    "names": {
        "primary": "Harbour Noodle House",
        "common": {"fr": "Nouilles du Port"},
        "rules": [{"variant": "short", "value": "Noodles HQ"}],
    },
    "categories": {"primary": "noodle_restaurant"},
    "addresses": [{"freeform": "4 Quay Street", "country": "NZ"}],
    "operating_status": "open",
}
NOODLES = Link(
    "gers-1",
    "Harbour Noodle House",
    "poi",
    "NZ",
    10,
    20,
    "4 Quay Street",
    ("noodle_restaurant",),
    radius_km=0.1,
)


@pytest.mark.parametrize(
    "content",
    [
        {"type": "FeatureCollection", "features": FEATURES},
        "\ufeff" + json.dumps({"features": FEATURES}),
        "".join(f"\x1e{json.dumps(x)}\r\n\r\n" for x in FEATURES),
        FEATURES,
    ],
)
def test_geojson(tmp_path, content):
    rows, _, report = built(write(tmp_path, "places.json", content))
    assert list(rows.values()) == [
        Link("7", "Old Mill", "poi", None, 10, 20, categories=("museum",), radius_km=0.3),
        Link("row:2", "Dateline Reef", "poi", None, 1, -179, radius_km=248.6),
    ]
    assert report.reasons() == ["1 no coordinates (feature 3)"]


@pytest.mark.parametrize("as_parquet", [False, True])
def test_overture(tmp_path, as_parquet):
    records = [OVERTURE, OVERTURE | {"id": "gers-2", "operating_status": "permanently_closed"}]
    point = {"type": "Point", "coordinates": [20, 10]}
    path = write(tmp_path, "places", [{"geometry": point, "properties": x} for x in records])
    if as_parquet:
        table = pyarrow.Table.from_pylist(
            [x | {"geometry": struct.pack("<BIdd", 1, 1, 20, 10)} for x in records]
        )
        names = pyarrow.struct(
            [
                ("primary", pyarrow.string()),
                ("common", pyarrow.map_(pyarrow.string(), pyarrow.string())),
                table["names"].type.field("rules"),
            ]
        )
        column = pyarrow.array([x["names"] for x in records], names)
        parquet.write_table(table.drop_columns("names").append_column("names", column), path)
    rows, gazetteer, report = built(path)
    assert (rows, report.dropped) == ({"gers-1": NOODLES}, {"closed": 1})
    assert (
        ids_named(gazetteer, "noodles hq") == ids_named(gazetteer, "nouilles du port") == ["gers-1"]
    )


def test_foursquare(tmp_path):
    table = {
        "fsq_place_id": ["a", "b", "c"],
        "name": ["Blue Door", "Gone", "Lost"],
        "latitude": [10.0, 10.0, None],
        "longitude": [20.0, 20.0, None],
        "date_closed": [None, "2020-01-01", None],
        "twitter": ["bd_coffee", None, None],
        "fsq_category_labels": [["Dining and Drinking > Café"], None, None],
    }
    parquet.write_table(pyarrow.table(table), tmp_path / "places.parquet")
    rows, gazetteer, report = built(tmp_path / "places.parquet")
    assert rows == {
        "a": Link("a", "Blue Door", "poi", None, 10, 20, categories=("Café",), radius_km=0.1)
    }
    assert report.dropped == {"closed": 1, "no coordinates": 1}
    assert ids_named(gazetteer, "@bd_coffee") == ["a"]


def test_geonames_keeps_the_hierarchy(tmp_path):
    def line(id_, name, class_, code, admin1, others=""):
        cells = [
            id_,
            name,
            name,
            others,
            "1.5",
            "2.5",
            class_,
            code,
            "ZZ",
            "",
            admin1,
            "",
            "",
            "",
            "10",
        ]
        return "\t".join([*cells, "", "0", "UTC", "2020-01-01"]) + "\n"

    lines = [
        line("1", '"Mill" Town', "P", "PPL", "02", "Moulinville"),
        line("2", "Upland", "A", "ADM1", "02"),
        line("3", "Zedland", "A", "PCLI", "00"),
        "4\tcut off\n",
    ]
    rows, gazetteer, report = built(write(tmp_path, "ZZ.txt", "".join(lines)))
    assert [(x.name, x.kind) for x in rows.values()] == [
        *(('"Mill" Town', "city"), ("Upland", "state"), ("Zedland", "country"))
    ]
    assert gazetteer.ancestors(0) == [1, 2]
    assert ids_named(gazetteer, "moulinville") == ["geonames:1"]
    assert report.reasons() == ["1 not 19 columns (line 4)"]


NODES = {
    1: (
        10.0,
        20.0,
        {
            "name": "Corner Market",
            "shop": "supermarket",
            "brand": "Spar",
            "old_name": "Hill Stores",
            "addr:street": "Mill Road",
            "addr:housenumber": "3",
        },
    ),
    2: (10.002, 20.0, {}),
    3: (10.002, 20.004, {}),
    4: (10.0, 20.004, {"amenity": "bench"}),
}
WAYS = {
    1: ([1, 2], {"name": "Mill Road", "highway": "residential"}),
    2: ([2, 3], {"name": "Mill Road", "highway": "residential"}),
    3: ([1, 2, 3, 4, 1], {"name": "Town Green", "leisure": "park"}),
    4: ([3, 4], {"name": "Coast Line", "railway": "rail"}),
    5: ([2, 3, 4, 2], {}),
}
CASTLE = {"name": "Old Keep", "historic": "castle", "type": "multipolygon"}


def pbf(tmp_path):
    with osmium.SimpleWriter(tmp_path / "town.osm.pbf") as writer:
        for id_, (lat, lon, tags) in NODES.items():
            writer.add_node(osmium.osm.mutable.Node(id=id_, location=(lon, lat), tags=tags))
        for id_, (nodes, tags) in WAYS.items():
            writer.add_way(osmium.osm.mutable.Way(id=id_, nodes=nodes, tags=tags))
        writer.add_relation(
            osmium.osm.mutable.Relation(id=1, members=[("w", 5, "outer")], tags=CASTLE)
        )
    return tmp_path / "town.osm.pbf"


def overpass(tmp_path):
    elements = [
        *(
            {"type": "node", "id": i, "lat": lat, "lon": lon, "tags": x}
            for i, (lat, lon, x) in NODES.items()
        ),
        *({"type": "way", "id": i, "nodes": nodes, "tags": x} for i, (nodes, x) in WAYS.items()),
        {"type": "relation", "id": 1, "center": {"lat": 10.001, "lon": 20.002}, "tags": CASTLE},
    ]
    return write(tmp_path, "town.json", {"version": 0.6, "elements": elements})


@pytest.mark.parametrize("source", [pbf, overpass])
def test_openstreetmap(tmp_path, source):
    rows, gazetteer, report = built(source(tmp_path))
    assert [(x.id, x.kind, x.lat, x.lon, x.address) for x in rows.values()] == [
        ("osm:node/1", "poi", 10, 20, "3 Mill Road"),
        ("osm:way/3", "poi", 10.001, 20.002, None),
        ("osm:relation/1", "poi", 10.001, 20.002, None),
        ("osm:way/1", "street", 10.002, 20.002, None),
    ]
    assert ids_named(gazetteer, "spar") == ids_named(gazetteer, "hill stores") == ["osm:node/1"]
    assert (
        report.dropped["not a place"] == report.dropped["another piece of a street or river"] == 1
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"features": [\n{"a": 1},\n', "places:3: not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ({"elements": [], "remark": "runtime error: Query timed out"}, "incomplete"),
        ({"elements": [{"id": 1}]}, "Overpass would not write"),
        (b"PAR1 cut off", "cut off or damaged"),
        (b"\0\0\0\x0d\n\x09OSMHeader\x18", "cut off or damaged"),
        ('<?xml version="1.0"?><osm/>', "is XML"),
    ],
    ids=range(7),
)
def test_a_damaged_source_names_the_cause(tmp_path, content, message):
    with pytest.raises(GazetteerError, match=message):
        built(write(tmp_path, "places", content))


def test_geojson_with_a_null_id_or_without_a_named_property(tmp_path):
    feature = FEATURES[0] | {"properties": {"id": None, "name": "Mill", "visits": 3}}
    source = write(tmp_path, "places.json", [feature])
    assert list(built(source)[0]) == ["7"]
    with pytest.raises(GazetteerError, match="Visitz"):
        built(source, columns=Columns({"popularity": "Visitz"}))

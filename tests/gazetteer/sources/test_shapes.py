"""A shape's point lies on it, whatever format it came in."""

import struct

import osmium
import pyarrow
import pytest
from pyarrow import parquet

from tests.gazetteer.sources.support import built, write


def square(west, south, side):
    east, north = west + side, south + side
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


# Rings of (lon, lat), and what holds for a point inside them.
SHAPES = {
    "horseshoe": (
        [
            [
                (10, 10),
                (15, 10),
                (15, 15),
                (14, 15),
                (14, 11),
                (11, 11),
                (11, 15),
                (10, 15),
                (10, 10),
            ]
        ],
        lambda x, y: 10 < x < 15 and 10 < y < 15 and not (11 <= x <= 14 and y >= 11),
    ),
    "ring": (
        [square(10, 10, 5), square(11, 11, 3)],
        lambda x, y: 2.5 > max(abs(x - 12.5), abs(y - 12.5)) > 1.5,
    ),
    "islands": (
        [square(10, 10, 0.02), square(30, 30, 0.01)],
        lambda x, y: 10 < x < 10.02 and 10 < y < 10.02,
    ),
    "across the date line": (
        [square(178, 10, 1), square(-177, 10, 2)],
        lambda x, y: -177 < x < -175 and 10 < y < 12,
    ),
}
TAGS = {"name": "Green", "leisure": "park", "type": "multipolygon"}


def halves(rings):
    """OpenStreetMap draws a ring in several ways, in either direction."""
    return [way for ring in rings for way in (ring[:3], ring[:1:-1])]


def geojson(folder, rings):
    geometry = {"type": "MultiPolygon", "coordinates": [rings]}
    return write(folder, "a.json", [{"geometry": geometry, "properties": TAGS}])


def wkt(folder, rings):
    listed = ", ".join("(" + ", ".join(f"{x} {y}" for x, y in ring) + ")" for ring in rings)
    return write(folder, "a.csv", f'WKT,name\n"MULTIPOLYGON (({listed}))",Green\n')


def geoparquet(folder, rings):
    wkb = struct.pack("<BIIBII", 1, 6, 1, 1, 3, len(rings))
    for ring in rings:
        wkb += struct.pack("<I", len(ring)) + b"".join(struct.pack("<dd", *x) for x in ring)
    parquet.write_table(pyarrow.table({"name": ["Green"], "geometry": [wkb]}), folder / "a")
    return folder / "a"


def overpass(folder, rings):
    drawn = ([{"lat": y, "lon": x} for x, y in way] for way in halves(rings))
    members = [{"type": "way", "ref": 1, "role": "outer", "geometry": way} for way in drawn]
    relation = {"type": "relation", "id": 1, "members": members, "tags": TAGS}
    return write(folder, "a.json", {"elements": [relation]})


def pbf(folder, rings):
    points, ways = list({point for ring in rings for point in ring}), halves(rings)
    with osmium.SimpleWriter(folder / "a.osm.pbf") as writer:
        for id_, point in enumerate(points, 1):
            writer.add_node(osmium.osm.mutable.Node(id=id_, location=point))
        for id_, way in enumerate(ways, 1):
            writer.add_way(osmium.osm.mutable.Way(id=id_, nodes=[points.index(x) + 1 for x in way]))
        members = [("w", at + 1, "outer") for at in range(len(ways))]
        writer.add_relation(osmium.osm.mutable.Relation(id=1, members=members, tags=TAGS))
    return folder / "a.osm.pbf"


@pytest.mark.parametrize("source", [geojson, wkt, geoparquet, overpass, pbf])
@pytest.mark.parametrize("shape", SHAPES)
def test_an_areas_point_is_inside_it(tmp_path, source, shape):
    rings, is_inside = SHAPES[shape]
    (row,) = built(source(tmp_path, rings))[0].values()
    assert is_inside(row.lon, row.lat)


@pytest.mark.parametrize("source", [geojson, wkt, overpass, pbf])
def test_a_bent_lines_point_is_on_it(tmp_path, source):
    line = [(10, 10), (10, 12), (14, 12), (14, 10)]
    (row,) = built(source(tmp_path, [line]))[0].values()
    assert (row.lon, row.lat) == (12, 12)


@pytest.mark.parametrize(
    ("geometry", "point"),
    [
        ({"type": "Point", "coordinates": [4, 3]}, (3, 4)),
        ({"type": "Point", "coordinates": []}, (1, 2)),
        ({"type": "Polygon", "coordinates": [square(430_000, 433_000, 50)]}, (1, 2)),
    ],
)
def test_lat_and_lon_stand_in_for_an_unusable_geometry(tmp_path, geometry, point):
    feature = {"geometry": geometry, "properties": {"name": "Mill", "lat": 1, "lon": 2}}
    (row,) = built(write(tmp_path, "places.geojson", feature))[0].values()
    assert (row.lat, row.lon) == point

import struct
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from jorl._core.coordinates import parse_point, parse_position
from jorl._core.tables.missing import is_missing

NORTH_EAST, SOUTH_WEST = (47.1, 9.5), (-47.1, -9.5)
WRITTEN = [
    ("47.1", "9.5", NORTH_EAST),
    ("+47.1", "4.75e0", (47.1, 4.75)),
    ("47,1", "9,5", NORTH_EAST),
    ("47.1°", "9.5º", NORTH_EAST),
    ("47.1 N", "9.5 E", NORTH_EAST),
    ("47.1s", "9.5w", SOUTH_WEST),
    ("N 47.1", "E 9.5", NORTH_EAST),
    ("S47,1°", "W9,5°", SOUTH_WEST),
    ("47.1° South", "9.5° West", SOUTH_WEST),
    ("−47.1", "–9.5", SOUTH_WEST),
    ("-47.1° S", "-9.5° E", SOUTH_WEST),
    ("9.5 E", "47.1 N", NORTH_EAST),
    ("47°6'0\"N", "9°30'0\"E", NORTH_EAST),
    ("47° 06′ 00″ S", "9° 30′ 00″ W", SOUTH_WEST),
    ("47°05'60''", "9°29'60,0''", NORTH_EAST),
    ("47 deg 6' 0.00\" N", "9 deg 30' 0.00\" E", NORTH_EAST),
    ("N 47° 06.000", "E 009° 30.000", NORTH_EAST),
    ("47:06:00", "9:30:00", NORTH_EAST),
    ("47 06 00 S", "9 30 00 W", SOUTH_WEST),
    ("-0°30'", "-0°6'", (-0.5, -0.1)),
    ("－４７．１", "－９．５", SOUTH_WEST),
    ("0", "9.5", (0, 9.5)),
]


@pytest.mark.parametrize(
    ("lat", "lon", "point"),
    [
        *WRITTEN,
        (47.1, 9.5, NORTH_EAST),
        (47, np.int64(9), (47, 9)),
        (Decimal("47.1"), np.float32(9.5), NORTH_EAST),
        ("'-47.1", " -9.5\xa0", SOUTH_WEST),
    ],
)
def test_two_cells(lat, lon, point):
    assert parse_point(lat, lon) == pytest.approx(point)


@pytest.mark.parametrize("shape", ["{}, {}", "{} {}", "({}, {})", "[{};{}]", "{} / {}", "{},{}"])
@pytest.mark.parametrize(("lat", "lon", "point"), [x for x in WRITTEN if "e0" not in x[1]])
def test_both_in_one_cell(shape, lat, lon, point):
    assert parse_position(shape.format(lat, lon)) == pytest.approx(point)


@pytest.mark.parametrize(
    "cell",
    [
        "47.1N9.5E",
        "N47.1E9.5",
        "geo:47.1,9.5",
        "['47.1', '9.5']",
        "POINT (9.5 47.1)",
        "Point(9.5 47.1)",
        "POINT Z (9.5 47.1 455)",
        "SRID=4326;POINT(9.5 47.1)",
        '{"type": "Point", "coordinates": [9.5, 47.1, 455]}',
        "{'type': 'Point', 'coordinates': (9.5, 47.1)}",
        "{'longitude': 9.5, 'latitude': 47.1}",
        {"type": "Point", "coordinates": np.array([9.5, 47.1])},
        {"Lat": "47.1", "Lng": "9.5"},
        SimpleNamespace(__geo_interface__={"type": "Point", "coordinates": (9.5, 47.1)}),
        [47.1, 9.5],
        np.array([47.1, 9.5]),
        struct.pack(">BIdd", 0, 1, 9.5, 47.1),
        struct.pack("<BIddd", 1, 1001, 9.5, 47.1, 455),
        struct.pack("<BIIdd", 1, 0x2000_0001, 4326, 9.5, 47.1).hex(),
    ],
)
def test_one_cell_as_programs_write_it(cell):
    assert parse_position(cell) == pytest.approx(NORTH_EAST)


@pytest.mark.parametrize(
    "cell",
    [
        *(None, "", " ", "NA", "n/a", "NaN", "NULL", "None", "\\N", "#N/A", "NaT", "-", "<NA>"),
        *(float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT"), Decimal("NaN")),
    ],
)
def test_missing_cells(cell):
    assert is_missing(cell)
    assert parse_point(cell, cell) is None
    assert parse_position(cell) is None


@pytest.mark.parametrize("cell", [0, 0.0, False, "0", "no", "Nantes", [], np.array([1, 2])])
def test_cells_that_are_not_missing(cell):
    assert not is_missing(cell)


@pytest.mark.parametrize(
    "cell", ["0,0", "(0.0, 0.0)", "POINT (0 0)", "POINT EMPTY", "[]", "(nan, nan)", ",", [], {}]
)
def test_no_position(cell):
    assert parse_position(cell) is None


@pytest.mark.parametrize(
    ("lat", "lon"),
    [
        *((91.0, 9.5), ("47.1", "181"), ("inf", "9"), ("4_7", "9"), (True, True), ([47], [9])),
        *(("47.1", ""), (float("nan"), 9.5), ("47.1 E", "9.5"), ("47.1 N", "9.5 N")),
        *(("47°61'", "9°"), ("47.5°6'", "9°"), ("47 6", "9 30"), ("N 47 S", "9")),
        ("47.1 N", "9.5 O"),  # east in German, west in Spanish
        ("47.123.456", "9.123.456"),
    ],
)
def test_two_cells_that_are_no_point(lat, lon):
    with pytest.raises(ValueError, match="itude"):
        parse_point(lat, lon)


@pytest.mark.parametrize(
    "cell",
    [
        *("Leeds", "47.1", "47,1,9", "47.1, 9.5, 3", "9 30 E", "147.1, 9.5", "{", "{1}", "'", 47.1),
        *("LINESTRING (9 47, 10 48)", "SRID=3857;POINT(9 47)", "POINT (500000 5200000)", b"\1"),
        *({"type": "Polygon", "coordinates": [[[9, 47]]]}, {"name": "Leeds"}, [1, 2, 3]),
        struct.pack("<BIIdd", 1, 2, 1, 9.5, 47.1),
        pytest.param("1 " * 10_000, id="long"),
    ],
)
def test_one_cell_that_is_no_point(cell):
    with pytest.raises(ValueError, match="point"):
        parse_position(cell)

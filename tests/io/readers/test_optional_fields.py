"""A field that is not the text never costs a post, in a file, a list or a frame."""

import warnings

import numpy as np
import pandas as pd
import pytest

from jorl import Linker
from jorl._core.linking import as_post
from tests.support import jorl, json_lines, read

POSITIONS = [
    {"lat": 47.1, "lon": 9.5},
    {"Latitude": "47.1°", "Longitude": "9.5°"},
    {"lat": "47.1 N", "lng": "9,5 E"},
    {"lat": "47°6'0\"N", "long": "9°30'0\"E"},
    {"coordinates": "47.1, 9.5"},
    {"lat_lon": [47.1, 9.5]},
    {"lonlat": [9.5, 47.1]},
    {"Lat/Lon": "(47.1, 9.5)"},
    {"geometry": "POINT (9.5 47.1)"},
    {"location": "47.1 N 9.5 E"},
    {"near": "POINT(9.5 47.1)"},
    {"lat": "NA", "lon": None, "wkt": "POINT (9.5 47.1)"},
]
USELESS = [
    {"lat": 47.1},
    {"lat": 47.1, "lon": ""},
    {"lat": 91, "lon": 9.5},
    {"lat": "north", "lon": "east"},
    {"coordinates": [9.5, 47.1]},
]
ABSENT = [
    {"lat": "NA", "lon": "NA"},
    {"lat": 0, "lon": 0},
    {"location": "Route 66"},
    {"geometry": "LINESTRING (1 2, 3 4)"},
    {"near": float("nan"), "context": float("nan"), "time": float("nan")},
]


@pytest.fixture(scope="module")
def linker():
    return Linker.load()


@pytest.mark.parametrize("fields", POSITIONS)
def test_coordinates_act_as_near(linker, fields):
    record = {"text": "a", **fields}
    assert [x.near for x in [*read([record]), *linker.link_many([record])]] == [(47.1, 9.5)] * 2


@pytest.mark.parametrize("fields", [*USELESS, {"near": [200, 0]}, {"context": [1]}, {"id": {}}])
def test_a_useless_field_is_noted_and_the_post_kept(fields):
    (post,) = read([{"text": "a", **fields}])
    assert (post.text, post.near, post.id, len(post.ignored)) == ("a", None, "1", 1)


@pytest.mark.parametrize("fields", ABSENT)
def test_an_absent_field_is_no_problem(linker, fields):
    record = {"text": "a", **fields}
    with warnings.catch_warnings(action="error"):
        (post,), (result,) = read([record]), linker.link_many([record])
    assert (post.near, post.ignored, result.near, result.error) == (None, (), None, None)


@pytest.mark.parametrize("kind", [list, iter])
@pytest.mark.parametrize("fields", USELESS)
def test_the_library_warns_once_with_a_count(linker, fields, kind):
    with pytest.warns(UserWarning, match="without one of their fields: 3 ") as caught:
        results = list(linker.link_many(kind([{"text": "Flood in Leeds", **fields}] * 3)))
    assert [len(x.mentions) for x in results] == [1] * 3 and len(caught) == 1


def test_a_frame_keeps_its_rows(linker):
    frame = pd.DataFrame({"text": "Flood in Leeds", "lat": [53.8, 53.8, 91], "lon": [None, 0, 0]})
    with pytest.warns(UserWarning, match="without one of their fields: 1 "):
        assert list(linker.link_frame(frame)["mention"]) == ["Leeds"] * 3


@pytest.mark.parametrize("options", [[], ["--format", "geojson"], ["--jobs", 2]])
def test_the_command_warns_once_with_a_count(options):
    done = jorl("link", *options, stdin="id,text,lat,lon\n" + "1,Flood in Leeds,53.8,\n" * 40)
    assert done.returncode == 0 and done.stdout.count('"Flood in Leeds"') == 40
    assert done.stderr.count("fields: 40 (the longitude is missing)") == 1


@pytest.mark.parametrize(
    ("given", "id_"),
    [(1.0, "1"), (np.int64(7), "7"), (np.float64(7), "7"), (1.5, "1.5"), (np.nan, None)],
)
def test_an_id_may_be_any_number(linker, given, id_):
    (result,) = linker.link_many([{"text": "a", "id": given, "author": given}])
    assert (result.id, result.author, result.error) == (id_, id_, None)


def test_a_files_id_may_be_a_float():
    done = jorl("link", stdin='{"id": 1.0, "text": "a"}\n{"id": 2e0, "text": "b"}\n')
    assert [x["id"] for x in json_lines(done.stdout)] == ["1", "2"]


@pytest.mark.parametrize(
    ("day", "clock", "time"),
    [
        ("2024-01-05", "NA", "2024-01-05T00:00:00Z"),
        ("2024-01-05 00:00:00", "10:00", "2024-01-05T10:00:00Z"),
        (None, "10:00", "10:00"),
    ],
)
def test_a_date_and_a_time_are_joined_where_both_are_given(day, clock, time):
    assert [x.time for x in read([{"text": "a", "date": day, "time": clock}])] == [time]


@pytest.mark.parametrize("field", ["id", "lang", "context", "display_names", "near", "lat", "time"])
def test_pandas_missing_value_is_none_in_any_field(field):
    assert as_post({"text": "hi", field: pd.NA}) == as_post({"text": "hi"})

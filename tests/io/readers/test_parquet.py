"""Parquet as input."""

import csv
import io
import json
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow.parquet import read_table, write_table

from jorl import JorlError
from jorl._core.tables.lines import BadLine
from tests.support import ROOT, jorl, json_lines, read

TIME = datetime(2024, 1, 31, 10, tzinfo=UTC)
TABLE = pa.table(
    {
        "id": pa.array([2**64 - 1, 7], pa.uint64()),
        "text": ["snow in Oslo", None],
        "created_at": pa.array([TIME, None], pa.timestamp("ns", "Europe/Oslo")),
        "day": [date(2024, 1, 31), None],
        "price": [Decimal("1.50"), None],
        "raw": [b"\xff\0", None],
        "more": [{"tags": ["a"], "seen": TIME}, None],
        "city": pa.array(["Lima, Peru", None]).dictionary_encode(),
    }
)


def packed(columns, **options):
    data = io.BytesIO()
    write_table(pa.table(columns), data, **options)
    return data.getvalue()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    (path := tmp_path_factory.mktemp("parquet") / "posts").write_bytes(packed(TABLE))
    return path


def test_the_content_decides_and_each_post_keeps_its_row():
    first, second = read(packed(TABLE))
    assert (first.id, first.time) == (str(2**64 - 1), "2024-01-31T10:00:00Z")
    assert (second.id, second.text, second.time) == ("7", "", None)
    assert [first.columns, second.columns] == TABLE.to_pylist()
    assert first.columns.schema.names == second.columns.schema.names == TABLE.schema.names


def test_rows_are_numbered_across_batches_and_groups():
    texts = list(map(str, range(1, 2501)))
    assert [x.id for x in read(packed({"text": texts}, row_group_size=700))] == texts


@pytest.mark.parametrize(
    ("columns", "field", "value"),
    [
        ({"id": [12.0]}, "id", "12"),
        ({"id": [float("nan")]}, "id", "1"),
        ({"id": [Decimal(10**30)]}, "id", str(10**30)),
        ({"id": [b"a1"]}, "id", "a1"),
        ({"id": [b"\xff\1"]}, "id", "ff01"),
        ({"user_id": [12.0]}, "author", "12"),
        ({"text": ["é\n".encode()]}, "text", "é\n"),
        ({"text": [float("nan")]}, "text", ""),
        ({"date": [date(2024, 1, 31)]}, "time", "2024-01-31T00:00:00Z"),
        ({"date": [TIME.date()], "time": [TIME.time()]}, "time", "2024-01-31T10:00:00Z"),
        ({"timestamp": [float("nan")]}, "time", None),
        ({"timestamp": [1706695200.0]}, "time", "2024-01-31T10:00:00Z"),
        ({"time": pa.array([2**38], pa.timestamp("s"))}, "time", "10680-07-14 06:09:04.000"),
        ({"lat": [Decimal("1.5")], "lon": [-2.0]}, "near", (1.5, -2)),
        ({"lat": [float("nan")], "lon": [None]}, "near", None),
        ({"context": [["a", "b"]]}, "context", ("a", "b")),
        (
            {"display_names": pa.array([[("a", "Ann")]], pa.map_(pa.string(), pa.string()))},
            "display_names",
            {"a": "Ann"},
        ),
        ({"extended_tweet": [{"full_text": "all"}]}, "text", "all"),
    ],
)
def test_a_typed_cell_gives_its_field(columns, field, value):
    (post,) = read(packed({"text": ["hi"], **columns}))
    assert getattr(post, field) == value and list(post.columns) == list({"text": 0, **columns})


def test_named_fields_reach_into_structs_that_may_be_null():
    items = read(packed({"a": [{"b": "hi", "n": 4}, None]}), text="a.b", id="a.n")
    assert [(x.id, x.text) for x in items] == [("4", "hi"), ("2", "")]


def test_a_bad_row_is_named_and_the_rest_read():
    texts = pa.array([b"a", b"caf\xe9", b"b"]).view(pa.string())
    first, bad, last = read(packed({"text": texts}))
    assert (first.text, last.text) == ("a", "b")
    assert isinstance(bad, BadLine) and str(bad).startswith("posts:2: it is not UTF-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (packed(TABLE)[:-20], "cut off"),
        (b"PAR1" + bytes(60) + packed(TABLE)[64:], "damaged"),
        (b"", "cut off"),
        (packed({"words": ["a"]}), "none of 'words' is the post's text"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_read_names_the_cause(content, message):
    with pytest.raises(JorlError, match=f"a.parquet.*{message}"):
        read(content, "a.parquet")


def test_the_missing_extra_is_named(monkeypatch):
    content = packed(TABLE)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(JorlError, match="`parquet` extra"):
        read(content)


def test_it_may_come_from_a_pipe(path):
    command = [sys.executable, "-m", "jorl", "link"]
    done = subprocess.run(command, input=path.read_bytes(), capture_output=True, cwd=ROOT)
    assert done.returncode == 0 and len(done.stdout.splitlines()) == len(TABLE)


def test_the_values_come_through_to_csv(path):
    (row,) = csv.DictReader(jorl("link", path, "--format", "csv").stdout.splitlines())
    assert [row[name] for name in ("id", "created_at", "day", "price", "raw")] == [
        *(str(2**64 - 1), "2024-01-31T11:00:00+01:00", "2024-01-31", "1.50", "ff00")
    ]
    assert json.loads(row["more"]) == {"tags": ["a"], "seen": "2024-01-31T10:00:00+00:00"}


def test_the_id_and_time_come_through_to_geojson_and_the_report(path):
    (feature,) = json.loads(jorl("link", path, "--format", "geojson").stdout)["features"]
    expected = {"post_id": str(2**64 - 1), "time": "2024-01-31T10:00:00Z"}
    assert feature["properties"].items() >= expected.items()
    assert (
        f'"{2**64 - 1}",null,"2024-01-31T10:00:00Z"'
        in jorl("link", path, "--format", "html").stdout
    )


def test_workers_keep_the_types_for_parquet(path, tmp_path):
    jorl("link", path, "--jobs", 2, "-o", tmp_path / "out.parquet")
    written = read_table(tmp_path / "out.parquet").select(TABLE.schema.names)
    assert written.schema.types == read_table(path).schema.types
    assert written.to_pylist() == TABLE.to_pylist()[:1]


def test_geocode_finds_the_place_column(path):
    results = json_lines(jorl("geocode", path).stdout)
    assert [(x["text"], len(x["mentions"])) for x in results] == [("Lima, Peru", 1), ("", 0)]
    assert "no field 'a.b'" in jorl("geocode", path, "--text-field", "a.b").stderr

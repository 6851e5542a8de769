import csv
import io
import json
import os
import pickle
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import geopandas
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import ParquetFile, read_table, write_table

from jorl import JorlError
from jorl._core.post import MAX_PIECE_LENGTH, FilePost
from jorl._core.tables.typed_row import TypedRow
from jorl._io.writers import parquet
from jorl._io.writers.formats import Format, Style, writer
from tests.support import ROOT, jorl

EXPORT = ROOT / "examples" / "export.csv"


def written(linker, rows, format_=Format.PARQUET):
    """The output for these own columns, whose pieces come as from another process."""
    chosen, stream = writer(format_, Style()), io.BytesIO()
    posts = [FilePost(row["text"], str(row["id"]), columns=row) for row in rows]
    pieces = [chosen.encode(post, linker.link(post)) for post in posts]
    chosen.write((pickle.loads(pickle.dumps(piece)) for piece in pieces), stream)
    return io.BytesIO(stream.getvalue())


def typed_rows(table):
    schema = table.schema
    return [TypedRow(row, schema) for row in table.to_pylist()]


def as_csv(table):
    rows = table.drop_columns("geometry").to_pylist()
    return [[(name, "" if x is None else str(x)) for name, x in row.items()] for row in rows]


@pytest.mark.parametrize("command", ["link", "geocode", "entities"])
def test_it_is_the_csv_table_with_points(tmp_path, kb, command):
    (posts := tmp_path / "posts.csv").write_text(
        "id,text\n007,Houston\n8,so what\n9,Barack Obama at Maple Grove Elementary School\n"
    )
    arguments = [command, posts, "--alternatives", 1, *(["--kb", kb] * (command == "entities"))]
    assert jorl(*arguments, "-o", tmp_path / "out.parquet").returncode == 0
    expected = csv.DictReader(jorl(*arguments, "--format", "csv").stdout.splitlines())
    assert as_csv(read_table(tmp_path / "out.parquet")) == [list(x.items()) for x in expected]
    frame = geopandas.read_parquet(tmp_path / "out.parquet")
    assert frame.crs == "OGC:CRS84" and round(frame.geometry.x[0]) == -95
    assert frame.geometry.x.equals(frame["lon"]) and frame.geometry.y.equals(frame["lat"])
    assert frame.geometry.isna().any()


def test_it_is_the_table_of_link_frame_in_a_pipe_and_with_jobs(linker):
    command = [sys.executable, "-m", "jorl", "link", EXPORT, "--format", "parquet", "--jobs", "2"]
    table = read_table(io.BytesIO(subprocess.check_output(command, cwd=ROOT)))
    rows = list(csv.DictReader(EXPORT.read_text("utf-8").splitlines()))
    assert table.drop_columns("geometry").equals(linker.link_frame(pa.Table.from_pylist(rows)))


def test_no_posts_give_a_file_that_opens(tmp_path):
    jorl("link", "-o", tmp_path / "out.parquet")
    frame = geopandas.read_parquet(tmp_path / "out.parquet")
    assert frame.empty and frame["start"].dtype == "int64"


@pytest.mark.parametrize("characters", [1, 10**6])
@pytest.mark.parametrize(
    ("cells", "type_", "expected"),
    [
        ([1, None, 2**63 - 1], pa.int64(), None),
        ([1, 2.5], pa.float64(), None),
        ([True, None], pa.bool_(), None),
        ([None, None], pa.string(), None),
        ([[], ["a"]], pa.list_(pa.string()), None),
        (["=1", ""], pa.string(), None),
        ([1, "a"], pa.string(), ["1", "a"]),
        ([True, 1], pa.string(), ["true", "1"]),
        ([2**53 + 1, 0.5], pa.string(), [str(2**53 + 1), "0.5"]),
        ([1, 2**64], pa.string(), ["1", str(2**64)]),
        ([["a"], [1], {"é": {}}], pa.string(), ['["a"]', "[1]", '{"é": {}}']),
        (["a\ud83d"], pa.string(), ["a?"]),
        ([["\ud83d"]], pa.list_(pa.string()), [["?"]]),
    ],
)
def test_a_json_column_has_its_values_type(linker, monkeypatch, characters, cells, type_, expected):
    monkeypatch.setattr(parquet, "_CHUNK_CHARACTERS", characters)
    rows = [{"id": 1, "text": "in Oslo", "x": cell} for cell in cells]
    column = read_table(written(linker, rows))["x"]
    assert (column.type, column.to_pylist()) == (type_, expected or cells)


def test_a_late_post_with_no_mention_still_adds_its_column(linker, monkeypatch):
    monkeypatch.setattr(parquet, "_CHUNK_CHARACTERS", 1)
    rows = [{"id": 1, "text": "in Oslo"}, {"id": 2, "text": "so what", "likes": 3}]
    column = read_table(written(linker, rows))["likes"]
    assert (column.type, column.to_pylist()) == (pa.int64(), [None])


TYPED = pa.table(
    {
        "id": pa.array([1, 2], pa.uint8()),
        "text": pa.array(["so what", "snow in Oslo and Lima"], pa.large_string()),
        "tag": pa.array(["a", "b"]).dictionary_encode(),
        "at": pa.array([None, datetime(2024, 1, 1, tzinfo=UTC)], pa.timestamp("ms", "+01:00")),
        "day": [None, date(2024, 1, 2)],
        "lasted": [None, timedelta(seconds=5)],
        "price": [None, Decimal("-2.50")],
        "score": pa.array([None, 0.5], pa.float32()),
        "raw": [None, b"\xff"],
        "user": [None, {"since": [date(2020, 1, 1)]}],
        "counts": pa.array([None, {"a": 1}], pa.map_(pa.string(), pa.int8())),
    }
)


def test_typed_columns_keep_their_types(linker):
    table = read_table(written(linker, typed_rows(TYPED))).select(range(TYPED.num_columns))
    assert table.schema == TYPED.schema
    assert table.to_pylist() == TYPED.to_pylist()[1:] * 2


def test_parquet_to_parquet_is_link_frame(linker, tmp_path):
    tensor = pa.fixed_shape_tensor(pa.int8(), [1, 2], permutation=[0, 1])
    posts = TYPED.append_column(
        pa.field("nanoseconds", pa.timestamp("ns"), nullable=False),
        pa.array([1, 2], "timestamp[ns]"),
    ).append_column("image", tensor.wrap_array(pa.array([[1, 2], [3, 4]], tensor.storage_type)))
    write_table(posts, source := tmp_path / "posts.parquet")
    jorl("link", source, "-o", tmp_path / "out.parquet", "--jobs", 2)
    table = read_table(tmp_path / "out.parquet").drop_columns("geometry")
    expected = linker.link_frame(read_table(source))
    assert table.schema == expected.schema and table.to_pylist() == expected.to_pylist()


def test_categories_claim_no_order_that_they_have_lost(linker):
    sizes = pd.Categorical(["l", "s"], ["s", "l"], ordered=True)
    rows = typed_rows(pa.table({"id": [1, 2], "text": ["in Oslo"] * 2, "size": sizes}))
    column = pd.read_parquet(written(linker, rows))["size"]
    assert list(column) == ["l", "s"] and not column.cat.ordered


def test_a_required_column_may_be_missing_from_another_input(linker):
    first = pa.table({"id": [1], "text": ["in Oslo"]})
    second = first.append_column(pa.field("n", pa.int64(), nullable=False), [[1]])
    table = read_table(written(linker, typed_rows(second) + typed_rows(first)))
    assert table["n"].to_pylist() == [1, None]


def test_typed_columns_are_text_in_csv(linker):
    rows = csv.reader(io.TextIOWrapper(written(linker, typed_rows(TYPED), Format.CSV), "utf-8"))
    assert list(rows)[1][3:11] == [
        *("2024-01-01T01:00:00+01:00", "2024-01-02", "0:00:05", "-2.50", "0.5", "ff"),
        *('{"since": ["2020-01-01"]}', '[["a", 1]]'),
    ]


def test_inputs_of_different_types_share_one(linker):
    first = pa.table(
        {"id": pa.array([1], pa.int8()), "text": ["in Oslo"], "at": [date(2024, 1, 2)]}
    )
    second = pa.table({"id": [1000], "text": ["in Lima"], "at": ["noon"]})
    table = read_table(written(linker, typed_rows(first) + typed_rows(second)))
    assert table.select(["id", "at"]).to_pydict() == {"id": [1, 1000], "at": ["2024-01-02", "noon"]}


def test_inputs_that_no_type_holds_are_refused(linker):
    tables = [pa.table({"id": [1], "text": ["in Oslo"], "n": [x]}) for x in (2**60 + 1, 0.5)]
    with pytest.raises(JorlError, match="column 'n' as double"):
        written(linker, [row for table in tables for row in typed_rows(table)])


def test_an_own_geometry_and_the_types_of_pandas_stay(linker):
    columns = {"id": [1, 2], "text": ["in Oslo"] * 2, "likes": pd.array([None, 3], "Int64")}
    points = geopandas.points_from_xy([1, 2], [3, 4], crs=3857)
    geopandas.GeoDataFrame(columns, geometry=points).to_parquet(stored := io.BytesIO())
    frame = geopandas.read_parquet(written(linker, typed_rows(read_table(stored))))
    assert (frame.active_geometry_name, frame.crs) == ("jorl_geometry", "OGC:CRS84")
    assert (frame["geometry"].crs, list(frame["geometry"].x)) == (points.crs, [1, 2])
    assert frame["likes"].dtype == "Int64"


def test_even_one_posts_rows_are_split_into_row_groups(linker, monkeypatch):
    monkeypatch.setattr(parquet, "_CHUNK_CHARACTERS", 2000)
    monkeypatch.setattr(parquet, "_ROW_GROUP_BYTES", 5000)
    stored = ParquetFile(written(linker, [{"id": 1, "text": "It snows in Oslo. " * 50}]))
    assert stored.read()["start"].to_pylist() == list(range(12, 900, 18))
    assert stored.num_row_groups >= 8
    assert json.loads(stored.metadata.metadata[b"geo"]) == {
        "version": "1.1.0",
        "primary_column": "geometry",
        "columns": {"geometry": {"encoding": "WKB", "geometry_types": ["Point"]}},
    }


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_is_refused():
    command = [sys.executable, "-m", "jorl", "link", "--text", "in Oslo", "--format", "parquet"]
    ours, theirs = os.openpty()
    with os.fdopen(ours, "rb"), os.fdopen(theirs, "wb") as terminal:
        done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True, cwd=ROOT)
    assert done.returncode and "not for a terminal" in done.stderr


def test_a_missing_extra_is_named(linker, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(JorlError, match="its `parquet` extra"):
        written(linker, [])


def test_a_long_text_stands_in_its_first_row_alone(linker):
    long = "Floods in Oslo, in Lima and in Houston." + " It rained." * (MAX_PIECE_LENGTH // 10)
    short = long[:MAX_PIECE_LENGTH]
    posts = pa.table({"id": [1, 2], "text": [long, short], "raw": [{"body": long}, {"body": "a"}]})
    posts = posts.cast(pa.schema([field.with_nullable(False) for field in posts.schema]))
    table = read_table(written(linker, typed_rows(posts)))
    assert table["id"].to_pylist() == [1, 1, 1, 2, 2, 2] and not table.field("id").nullable
    assert table["text"].to_pylist() == [long, None, None, short, short, short]
    assert table["raw"].to_pylist() == [{"body": long}, None, None, *[{"body": "a"}] * 3]

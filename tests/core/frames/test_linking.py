import csv
import gc
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import geopandas
import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from jorl import EntityLinker, PostError
from jorl._core.frames import joining, linking
from jorl._core.post import MAX_PIECE_LENGTH, MAX_POST_LENGTH
from tests.support import ROOT, jorl

pytestmark = pytest.mark.filterwarnings("error")

each_kind = pytest.mark.parametrize(
    "make",
    [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch],
    ids=["pandas", "polars", "lazy", "table", "batch"],
)
POSTS = {
    "id": [1, 2, 3, 4, 5, 6],
    "text": [
        "roads closed in Portland",
        "roads closed in Portland",
        "nothing here",
        None,
        "Shelter open at Maple Grove Elementary School in Houston",
        "inondations à Londres",
    ],
    "Latitude": [44.8, 0.0, None, None, None, None],
    "lon": [-68.8, 0.0, None, None, None, None],
    "lang": ["en", None, "und", "en", "", "fr"],
}


def arrow(frame):
    if isinstance(frame, pa.RecordBatch):
        return pa.table(frame)
    if isinstance(frame, pd.DataFrame):
        return pa.Table.from_pandas(frame, preserve_index=False)
    return nw.from_native(frame).lazy().collect().to_arrow()


def as_csv(frame):
    rows = arrow(frame).to_pylist()
    return [[(x, "" if row[x] is None else str(row[x])) for x in row] for row in rows]


def by_command(tmp_path, posts, *arguments):
    pd.DataFrame(posts).to_csv(tmp_path / "posts.csv", index=False)
    done = jorl(*arguments, tmp_path / "posts.csv", "--format", "csv")
    return [list(row.items()) for row in csv.DictReader(done.stdout.splitlines())]


@each_kind
def test_a_frame_gives_the_commands_table(linker, tmp_path, monkeypatch, make):
    monkeypatch.setattr(linking, "_BATCH_ROWS", 4)
    frame = make(POSTS)
    mentions = linker.link_frame(frame, alternatives=2)
    assert type(mentions) is type(frame)
    assert as_csv(mentions) == by_command(tmp_path, POSTS, "link", "--alternatives", 2)
    assert arrow(mentions)["admin1"].to_pylist()[:3] == ["Maine", "Oregon", None]


@each_kind
def test_entities_give_the_commands_table(kb, tmp_path, make):
    posts = {"id": ["a", "b"], "text": ["Barack Obama met Zed Quux in Chicago", "so what"]}
    mentions = EntityLinker.load(kb).link_frame(make(posts))
    assert as_csv(mentions) == by_command(tmp_path, posts, "entities", "--kb", kb)
    assert arrow(mentions)["title"][0].as_py() == "Barack Obama"


@each_kind
def test_the_schema_does_not_depend_on_what_is_found(linker, make):
    def schema(frame):
        return arrow(linker.link_frame(frame)).schema.remove_metadata()

    full = make({"text": ["snow in Oslo"]})
    assert schema(make({"text": ["nothing here"]})) == schema(full[:0]) == schema(full)
    types = dict(zip(schema(full).names, map(str, schema(full).types), strict=True))
    assert (types["start"], types["lat"], types["radius_km"]) == ("int64", "double", "double")
    assert types["admin2_code"].endswith("string") and types["address"].endswith("string")


def test_pandas_keeps_its_types_index_and_names(linker):
    frame = pd.DataFrame(
        {
            "text": pd.Categorical(["=snow in Oslo and Lima", None, "rain in Paris"]),
            "size": pd.Categorical(["s", "l", "l"], ["s", "m", "l"], ordered=True),
            "likes": pd.array([None, 1, 2**60 + 1], "Int64"),
            "at": pd.date_range("2024-01-01", periods=3, tz="Asia/Tokyo", unit="ns"),
            7: [["a"], {"b": 1}, None],
        }
    ).set_axis(pd.Index(["x", "y", "x"], name="key"))
    frame.attrs["source"] = "export"
    before = frame.copy()
    mentions = linker.link_frame(frame)
    pd.testing.assert_frame_equal(
        mentions.iloc[:, :5], frame.iloc[[0, 0, 2]], check_column_type=False
    )
    pd.testing.assert_frame_equal(frame, before)
    assert list(mentions["mention"]) == ["Oslo", "Lima", "Paris"]
    assert mentions.attrs == frame.attrs


@pytest.mark.parametrize("text_type", [pa.string(), pa.large_string(), pa.string_view()], ids=str)
@pytest.mark.parametrize("make", [pa.table, pl.DataFrame], ids=["table", "polars"])
def test_arrow_and_polars_keep_their_types(linker, monkeypatch, make, text_type):
    monkeypatch.setattr(joining, "_CHUNK_ROWS", 3)
    part = pa.table(
        {
            "text": pa.array([None, "snow in Oslo and Lima"], text_type),
            "tag": pa.array(["a", "b"]).dictionary_encode(),
            "at": pa.array([None, datetime(2024, 1, 1, tzinfo=UTC)], pa.timestamp("ns", "CET")),
            "price": [Decimal("1.50"), Decimal("2.25")],
            "user": [None, {"names": ["ann"]}],
            "*": pa.array([1, 2], pa.uint8()),
        },
        metadata={"source": "export"},
    )
    frame = make(pa.concat_tables([part, part]))
    own, mentions = arrow(frame), arrow(linker.link_frame(frame))
    assert mentions.select(range(6)).schema.equals(own.schema, check_metadata=True)
    assert mentions.select(range(6)).to_pylist() == own.to_pylist()[1:2] * 4


def test_a_geodataframe_stays_one(linker):
    points = geopandas.points_from_xy([1, 2], [3, 4], crs=3857)
    frame = geopandas.GeoDataFrame({"text": ["hello", "in Oslo"], "at": points}, geometry="at")
    mentions = linker.link_frame(frame)
    assert (mentions.crs, list(mentions.geometry.x)) == (frame.crs, [2])


@pytest.mark.parametrize(
    ("series", "kind", "name"),
    [
        (pd.Series(["in Oslo"]), pd.DataFrame, "text"),
        (pl.Series("body", ["in Oslo"]), pl.DataFrame, "body"),
        (pa.chunked_array([["in Oslo"]]), pa.Table, "text"),
    ],
)
def test_a_series_is_a_frame_of_one_column(linker, series, kind, name):
    mentions = linker.link_frame(series)
    assert type(mentions) is kind
    assert as_csv(mentions)[0][:2] == [(name, "in Oslo"), ("mention", "Oslo")]


@pytest.mark.parametrize(
    ("frame", "text"),
    [
        (pd.DataFrame([[1, "in Oslo"]]), 1),
        (pd.DataFrame({"Text": ["in Oslo"]}), "text"),
        (pd.DataFrame({"text": ["in Lima"], "TEXT": ["in Oslo"]}), "TEXT"),
        (pd.DataFrame({("post", "text"): ["in Oslo"]}), ("post", "text")),
        (pd.DataFrame({"text": pd.array(["in Oslo", None], "string[pyarrow]")}), "text"),
        (pd.DataFrame({"text": [np.str_("in Oslo"), None, np.nan, pd.NA]}, dtype=object), "text"),
    ],
)
def test_the_text_is_found(linker, frame, text):
    assert list(linker.link_frame(frame, text)["mention"]) == ["Oslo"]


@each_kind
@pytest.mark.parametrize("nothing", [None, float("nan")])
def test_a_column_with_no_text_at_all_is_no_error(linker, make, nothing):
    assert arrow(linker.link_frame(make({"text": [nothing] * 2}))).num_rows == 0


def test_added_columns_give_way(linker):
    mentions = linker.link_frame(pl.DataFrame({"text": ["in Oslo"], "END": 1, "jorl_end": 2}))
    assert mentions.select("END", "jorl_end", "jorl_jorl_end").row(0) == (1, 2, 7)


@pytest.mark.parametrize("make", [pa.table, pl.DataFrame, lambda x: pa.table(x).to_pandas()])
@pytest.mark.parametrize(
    "hint",
    [
        {"near": ["44.8,-68.8", ""]},
        {"near": [[44.8, -68.8], None]},
        {"lat": ["44,8", "NA"], "lng": ["-68,8", "NA"]},
        {"context": [["snow in Bangor, Maine"], []]},
    ],
)
def test_a_rows_hints_count(linker, make, hint):
    mentions = linker.link_frame(make({"text": ["roads closed in Portland"] * 2, **hint}))
    assert arrow(mentions)["admin1"].to_pylist() == ["Maine", "Oregon"]


@pytest.mark.parametrize(
    "names",
    [
        pa.array([{"bo44": "Barack Obama"}, {"ann": "Ann"}]),
        pa.array([{"bo44": "Barack Obama"}, {}], pa.map_(pa.string(), pa.string())),
    ],
)
def test_display_names_count(kb, names):
    frame = pa.table({"text": ["I met @bo44 today", "so what"], "display_names": names})
    assert EntityLinker.load(kb).link_frame(frame)["title"].to_pylist() == ["Barack Obama"]


def test_refused_rows_are_named_in_one_warning_and_the_rest_go_on(linker, monkeypatch):
    monkeypatch.setattr(linking, "_BATCH_ROWS", 2)
    texts = ["a" * (MAX_POST_LENGTH + 1), "in Oslo", {"text": "in Lima"}, 6, 5]
    frame = pd.DataFrame({"text": texts})
    problems = r"linked: 4\..*row 0: .*limit.*row 2: .*not dict.*row 3: .*not int; …"
    with pytest.warns(UserWarning, match=problems) as caught:
        assert list(linker.link_frame(frame)["mention"]) == ["Oslo"]
    assert [warning.filename for warning in caught] == [__file__]


def test_half_a_surrogate_pair_is_no_error(linker):
    frame = pd.DataFrame({"text": ["flooding in New \ud83d York and Oslo\ud83d"]}, dtype=object)
    assert "Oslo" in list(linker.link_frame(frame)["place_name"])


def test_a_lazy_frame_is_linked_before_the_rest_of_its_query(linker):
    frame = pl.LazyFrame({"text": ["hello", "snow in Oslo and Lima", "rain in Paris"]})
    query = linker.link_frame(frame).filter(pl.col("country") != "NO").select("mention").head(1)
    assert query.collect().rows() == query.collect(engine="streaming").rows() == [("Lima",)]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (pd.DataFrame({"body": ["a"]}), {}, "no column 'text' among 'body'"),
        (pl.LazyFrame({"body": ["a"]}), {}, "no column 'text' among 'body'"),
        (pl.DataFrame({"text": [1]}), {}, "holds Int64, not text"),
        (pa.table({"text": [b"a"]}), {}, "holds Binary, not text"),
        (pd.DataFrame([["a", 1, 2]], columns=["text", "n", "n"]), {}, "same name"),
        (pa.table([["a"], ["b"]], names=["text", "text"]), {}, "same name"),
        (["in Oslo"], {}, "not builtins.list; use link_many"),
        (pd.DataFrame({"text": []}), {"min_confidence": 2}, "between 0 and 1"),
    ],
)
def test_what_cannot_be_linked_says_why(linker, frame, options, message):
    with pytest.raises(PostError, match=message):
        linker.link_frame(frame, **options)


def test_the_garbage_collector_is_left_as_it_was(linker):
    def interrupted(posts):
        if posts:
            raise KeyboardInterrupt

    frame = pa.table({"text": ["in Oslo"]})
    with pytest.raises(KeyboardInterrupt):
        linking.link_frame(frame, "text", interrupted, "places")
    assert gc.isenabled()
    gc.disable()
    try:
        linker.link_frame(frame)
        assert not gc.isenabled()
    finally:
        gc.enable()


def run_without(module, code):
    code = f"import sys; sys.modules[{module!r}] = None; import jorl; {code}"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)


def test_a_missing_extra_is_named():
    done = run_without("narwhals", "jorl.Linker.load().link_frame(None)")
    assert done.stderr.endswith(
        "link_frame needs narwhals; install jorl with its `frames` extra.\n"
    )


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_pyarrow_is_not_needed(library):
    frame = f"__import__({library!r}).DataFrame({{'text': ['in Oslo', None]}})"
    done = run_without("pyarrow", f"print(*jorl.Linker.load().link_frame({frame})['country'])")
    assert (done.stdout, done.stderr) == ("NO\n", "")


LONG = "Floods in Oslo, in Lima and in Houston." + " It rained." * (MAX_PIECE_LENGTH // 10)


@each_kind
def test_a_long_text_stands_in_its_first_row_alone(linker, monkeypatch, make):
    monkeypatch.setattr(joining, "_CHUNK_ROWS", 2)
    short = LONG[:MAX_PIECE_LENGTH]
    posts = {"text": [LONG, short, LONG], "id": [1, 2, 3], "parts": [[LONG], ["a"], ["b"]]}
    frame = make(posts)
    mentions = arrow(linker.link_frame(frame))
    assert mentions.schema.types[:3] == arrow(frame).schema.types
    assert mentions["mention"].to_pylist() == ["Oslo", "Lima", "Houston"] * 3
    assert mentions["id"].to_pylist() == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert mentions["text"].to_pylist() == [LONG, None, None, *[short] * 3, LONG, None, None]
    assert mentions["parts"].to_pylist() == [[LONG], None, None, *[["a"]] * 3, *[["b"]] * 3]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_long_text_keeps_its_type_and_index_in_pandas(linker, dtype):
    texts = linker.link_frame(pd.Series([LONG, LONG], ["a", "a"], dtype))["text"]
    assert texts.dtype == dtype and list(texts.index) == ["a"] * 6
    assert list(texts.isna()) == [False, True, True] * 2


@pytest.mark.parametrize("type_", [pa.string(), pa.string_view()])
def test_a_long_texts_column_becomes_nullable_in_arrow(linker, type_):
    posts = pa.table([[LONG]], schema=pa.schema([pa.field("text", type_, nullable=False)]))
    mentions = linker.link_frame(posts)
    assert mentions.field("text") == pa.field("text", type_)
    assert mentions["text"].to_pylist() == [LONG, None, None]


@each_kind
@pytest.mark.parametrize("texts", [["so what", "Flooding in Houston, Texas", None], [""], []])
def test_locate_gives_one_row_a_post_with_types_that_never_vary(linker, make, texts):
    def located(texts):
        given = make({"text": ["a", *texts], "method": ["own"] * (1 + len(texts))})[1:]
        frame = linker.link_frame(given, locate=True)
        frame = pa.Table.from_batches([frame]) if isinstance(frame, pa.RecordBatch) else frame
        return nw.from_native(frame).lazy().collect()

    frame = located(texts)
    assert frame.schema == located(["snow in Oslo"]).schema and frame.schema["start"] == nw.Int64
    assert frame.columns[:6] == ["text", "method", "lat", "lon", "radius_km", "jorl_method"]
    words = frame.to_arrow()["location"].to_pylist()
    assert words == ["Houston" if text and "Houston" in text else None for text in texts]


def test_a_refused_row_stays_in_a_located_frame(linker):
    given = pd.DataFrame({"text": [5, "snow in Oslo"]}, index=["a", "b"])
    with pytest.warns(UserWarning, match="row 0"):
        frame = linker.link_frame(given, locate=True)
    assert frame["lat"].isna().to_dict() == {"a": True, "b": False}

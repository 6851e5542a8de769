"""The kernel's own JSON is the text of `json.dumps`."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jorl import Linker
from jorl._core.post import MAX_PIECE_LENGTH
from jorl._core.tables.columns import USUAL_FIELDS
from jorl._io.batches import linked
from jorl._io.direct import direct_lines
from jorl._io.readers.posts import read_parts
from jorl._places.linker import bound_batch
from tests.support import FIXTURES, json_lines, stored_model

ANY_TEXT = st.text(st.characters() | st.sampled_from('"\\\b\f\n\r\t\x7f\x00\ud800\U0001f30d'))
TEXTS = st.lists(ANY_TEXT | st.sampled_from([" in São Paulo ", " Paris, Texas ", " 東京都で"])).map(
    "".join
)
FIELDS = {
    "id": [ANY_TEXT, st.integers(), st.none() | st.integers() | ANY_TEXT],
    "author": [ANY_TEXT, st.integers(), st.none() | st.booleans()],
    "created_at": [st.just("2024-01-31T10:00:00Z"), st.just(1706695200), ANY_TEXT],
    "lang": [st.sampled_from(["es", "ja", "", "xx"]), st.none()],
    "near": [st.just([33.66, -95.55])],
    "context": [st.just(["back home in Texas"])],
}


def batch_of(records):
    content = "".join(f"{json.dumps(x)}\n" for x in records).encode()
    return list(read_parts(io.BufferedReader(io.BytesIO(content)), "posts.jsonl", USUAL_FIELDS))


def assert_same(link, records):
    _, _, results = linked(batch_of(records), link)
    lines, counts = direct_lines(link)(batch_of(records))
    assert lines == [f"{json.dumps(x.to_dict())}\n".encode() for x in results]
    assert counts == [len(x.mentions) for x in results]
    return sum(counts)


@settings(max_examples=150)
@given(st.data())
def test_any_text_and_fields(linker, data):
    names = data.draw(st.sets(st.sampled_from(sorted(FIELDS))))
    fields = {name: data.draw(st.sampled_from(FIELDS[name])) for name in sorted(names)}
    records = st.lists(st.fixed_dictionaries({"text": TEXTS, **fields}), min_size=1, max_size=4)
    assert_same(bound_batch(linker), data.draw(records))


@pytest.mark.parametrize(
    "options", [{}, {"min_confidence": 0.8}, {"within": "US"}, {"near": "Paris, France"}]
)
def test_varied_posts_with_options(linker, options):
    posts = json_lines((FIXTURES / "varied-posts.jsonl").read_text(encoding="utf-8"))
    records = [{"id": x["id"], "text": x["text"]} for x in posts]
    assert assert_same(bound_batch(linker, **options), records) > 50


def test_a_platforms_flat_records_take_no_short_cut(linker):
    records = [{"id": "a", "title": "Moving to Tucson", "selftext": "from Boise"}] * 3
    assert assert_same(bound_batch(linker), records) == 6


def test_long_texts_and_a_pipelines_mentions_are_written_the_same(linker):
    long = {"text": "Flooding in Houston. " * (MAX_PIECE_LENGTH // 20)}
    assert assert_same(bound_batch(linker), [{"text": "fire in Leeds"}, long]) > 1000
    pipeline = Linker(stored_model("format-1/pipeline.jorl.gz"))
    name = pipeline._model.gazetteer.link(0).name
    assert assert_same(bound_batch(pipeline), [{"text": f"dinner at {name} tonight"}]) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"locate": True},
        {"max_radius": 50},
        {"locate": True, "max_radius": 9, "min_confidence": 0.7},
    ],
)
def test_locations_are_written_the_same(linker, options):
    texts = ["Tornado in Moore, OK", "no place", "Floods in Leeds and York", "10 km west of Leeds"]
    records = [{"text": text, "author": "a" * at} for at, text in enumerate(texts)]
    assert assert_same(bound_batch(linker, **options), records) > 1


def test_what_it_cannot_write_is_left_to_the_writer(linker):
    plain = [{"text": "flooding in Houston"}] * 3
    for link, records in (
        (bound_batch(linker), [*plain, {"text": 7}]),
        (bound_batch(linker, alternatives=1), plain),
    ):
        assert direct_lines(link)(batch_of(records)) is None

"""Files of text, JSON and tables, as people save them."""

import gzip
import io
import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jorl import JorlError
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.columns import NamedFields
from jorl._core.tables.lines import MAX_RECORD_LENGTH, BadLine
from jorl._io.readers.posts import Block, items_of, read_parts
from tests.support import read

POSTS = [{"id": "007", "text": 'a }{ "b",\nc'}, {"id": "8", "text": "café"}]
EXPECTED = [("007", 'a }{ "b",\nc'), ("8", "café")]
CSV = 'id,text\n007,"a }{ ""b"",\nc"\n8,café\n'


def posts(items):
    return [str(x) if isinstance(x, BadLine) else (x.id, x.text) for x in items]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "content",
    [
        "\n".join(map(json.dumps, POSTS)),
        "\ufeff\r\n" + "\r\n\r\n".join(map(json.dumps, POSTS)).replace('"text"', '"Text"'),
        "".join(map(json.dumps, POSTS)),
        "\n".join(json.dumps(x, indent=2) for x in POSTS),
        json.dumps(POSTS),
        json.dumps(POSTS, indent="\t"),
        json.dumps({"posts": POSTS}),
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": x} for x in POSTS], indent=2),
        CSV,
        "\ufeff" + CSV.replace("id,text", "Tweet ID,Content"),
        CSV.replace("id,", "id;").replace("7,", "7;").replace("8,", "8;"),
        CSV.replace("id,", "id\t").replace("7,", "7\t").replace("8,", "8\t"),
        CSV.replace("id,", "id, ").replace("7,", "7, ").replace("8,", "8, "),
        "Tweets\n\n" + CSV.replace("8,", ",\n\nid,text\n8,"),
    ],
)
def test_the_content_alone_decides(content, pack):
    assert posts(read(pack(content.encode()))) == EXPECTED


def test_a_line_of_text_is_a_post_whose_id_is_its_number():
    lines = ["{braces} first", "[breaking] ok, text me", "well, message, sent"]
    assert posts(read("\r\n\n".join(lines))) == list(zip("123", lines, strict=True))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b'{"text": "cut', "not JSON"),
        (b'{"text":', "not JSON"),
        (b"oops", "not JSON"),
        (b"[1, 2]", "expected a JSON object"),
        (b'{"words": "x"}', "--text-field"),
        (b'{"text": 5}', "a string"),
        (b'{"text": "caf\x81"}', "not UTF-8"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b'{"text": "' + b"x" * 1_000_001 + b'"}', "limit is 1,000,000"),
        (b'{"text": "' + b"x" * MAX_RECORD_LENGTH + b'"}', "over 16,000,000"),
    ],
    ids=range(10),
)
def test_a_bad_line_is_named_and_the_rest_read(line, problem):
    first, bad, last = posts(read(b'{"text": "a"}\n' + line + b'\n{"text": "b"}', "in.jsonl"))
    assert bad.startswith("in.jsonl:2: ") and problem in bad
    assert (first, last) == (("1", "a"), ("3", "b"))


@pytest.mark.parametrize(
    "write",
    [json.dumps, lambda x: json.dumps(x, indent=1), lambda x: "".join(map(json.dumps, x))],
)
def test_reading_goes_on_after_a_damaged_object(write):
    records = [{"text": text, "more": [{"n": 1}, {"n": 2}]} for text in ("a", "BAD", "b")]
    first, bad, last = posts(read(write(records).replace('"BAD"', "BAD")))
    assert (first, last) == (("1", "a"), ("3", "b")) and "characters are left out" in bad


def test_an_array_that_is_cut_off_says_so():
    assert "cut off" in posts(read('[{"text": "a"},'))[1]


@given(st.lists(st.text(max_size=30), min_size=1, max_size=5), st.integers(65_000, 66_000))
def test_a_piece_may_end_anywhere_in_an_object(texts, padding):
    records = [{"text": text, "x": [True, None, -1.5e3]} for text in texts * 8]
    items = read(json.dumps([{"text": "", "x": "y" * padding}, *records]))
    assert [x.text for x in items[1:]] == texts * 8


@given(st.lists(st.sampled_from([*'{}[]",:\n\r\t;\\\0é1 ', "text", '"text":', "null", "id"])))
def test_no_content_gives_anything_but_items_or_a_clear_error(pieces):
    for name in ("posts", "posts.csv", "posts.json"):
        try:
            assert all(
                isinstance(x, BadLine) or x.id is not None for x in read("".join(pieces), name)
            )
        except JorlError as error:
            assert name in str(error)


def test_a_table_keeps_author_time_and_position():
    header = "Date;Time;Username;Tweet;Latitude;Longitude\n"
    first, second = read(
        header + "2024-01-31;10:00;ann;hi;1,5;-2\n01/02/2024;;bob;yo;NA;NA", "a.csv"
    )
    assert (first.author, first.time, first.near) == ("ann", "2024-01-31T10:00:00Z", (1.5, -2))
    assert (second.time, second.near, second.columns["Username"]) == ("01/02/2024", None, "bob")


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("key,words", "none of 'key', 'words' is"),
        ("body,message", "could each be"),
        ("text,Text", "could each be"),
    ],
)
def test_an_unclear_text_column_is_asked_for(header, message):
    with pytest.raises(JorlError, match=f"{message}.*--text-field"):
        read(f"{header}\n1,hi\n", "a.csv")
    first, second = header.split(",")
    assert posts(read(f"{header}\n9,hi\n", text=second, id=first)) == [("9", "hi")]


def test_named_fields_reach_into_json():
    assert posts(read([{"a": {"b": "hi", "n": 4}}], text="a.b", id="a.n")) == [("4", "hi")]


@pytest.mark.parametrize(
    ("record", "field"),
    [
        ({"payload": {"text": "hi"}}, "payload.text"),
        ({"data": {"body": "hi"}}, "data.body"),
        ({"words": "hi", "errors": []}, "words"),
        ({"content": "hi", "errors": []}, None),
        ({"content": "hi", "commit": {"sha": "a"}}, None),
        ({"content": "hi", "user": {"name": "ann"}}, None),
        ({"text": "hi", "coordinates": [1, 2]}, None),
    ],
)
def test_a_users_own_json_is_not_taken_for_a_platforms(record, field):
    (post,) = read([record], text=field)
    assert (post.text, post.columns) == ("hi", record)


@pytest.mark.parametrize(("name", "header"), [("a.txt", []), ("a.csv", ["text"])])
@pytest.mark.parametrize("first", [0, 2])
def test_a_post_that_looks_like_a_header_stays_a_post(name, header, first):
    lines = ["snow", "rain", "wow, great content", "floods, stay safe", "fog", "hail"][first:]
    assert [x.text for x in read("\n".join(header + lines), name)] == lines


def test_a_quotation_mark_in_an_unquoted_tsv_is_text():
    texts = ['"Help" she said', '"open', "next", 'close"']
    rows = "".join(f"{text}\t{at}\n" for at, text in enumerate(texts))
    assert [x.text for x in read("text\tid\n" + rows, "a.tsv")] == texts


def test_bad_rows_of_a_table_are_named():
    assert posts(read('id,text\n1,a,b\n2,"open\n3,x\n4,"y" z\n5,ok\n', "a.csv")) == [
        "a.csv:2: more cells than the header; quote each separator",
        "a.csv:3: check the row's quotation marks; lines 3 to 5 are left out",
        ("5", "ok"),
    ]


def read_in_steps(content, name, step):
    """The items, where the bytes arrive `step` at a time and each block goes through a pickle."""
    data = io.BytesIO(content)

    class Trickle(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            return data.readinto(memoryview(buffer)[:step])

    parts = list(read_parts(io.BufferedReader(Trickle(), PEEK_BYTES), name, NamedFields()))
    for block in (part for part in parts if isinstance(part, Block)):
        block.records.pack()
    return list(map(repr, items_of(pickle.loads(pickle.dumps(part)) for part in parts)))


RECORDS = st.fixed_dictionaries(
    {"text": st.sampled_from(["a", "", "é}{", "\ud83d", None])},
    optional={
        "id": st.sampled_from(["7", "", None, 0, 2**70, 1.5, True]),
        "user": st.sampled_from(["ann", "", 0, None, 1.5, {"id": 3}]),
        "time": st.sampled_from(["2024-01-31 10:00:00", "", 1700000000, None]),
        "lang": st.sampled_from(["es", "", 3]),
        "n": st.floats(),
    },
)
JSON_LINES = RECORDS.map(lambda x: json.dumps(x).encode()) | st.sampled_from(
    [b'{"data": [{"text": "a"}, {"text": "b"}]}', b'{"limit": {}}', b'{"text": "a"}{"text": "b"}']
)
ROWS = st.sampled_from([b"1,a", b",b", b'2,"c\nd"', b"id,text", b" , ", b"3", b"4,e,f", b'5,"g'])
DAMAGE = st.sampled_from([b"", b"\xe9", b"\xef\xbb\xbf6,h", b"{", b"[", b"\r"])


@pytest.mark.parametrize(
    ("name", "top", "lines"),
    [
        ("a.jsonl", b"", JSON_LINES),
        ("a.csv", b"id,text\n" + b"0,z\n" * 20, ROWS),
        ("a.txt", b"z\n", st.sampled_from([b"a", b" b ", b" ", "é".encode()])),
    ],
    ids=["json", "csv", "text"],
)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(data=st.data(), ending=st.sampled_from([b"\n", b"\r\n"]))
def test_lines_read_together_give_what_they_give_one_by_one(name, top, lines, data, ending):
    body = data.draw(st.lists(st.one_of(lines, lines, lines, DAMAGE), min_size=5))
    content = top + ending.join(body)
    assert read_in_steps(content, name, PEEK_BYTES) == read_in_steps(content, name, 1)


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("2024-01-31 10:00:00.123456789+00:00", "2024-01-31T10:00:00Z"),
        ("2024-01-31T10:00:00+01:00", "2024-01-31T09:00:00Z"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10T20:19:24Z"),
        ("Wed Oct 10 20:19:24 +0100 2018", "2018-10-10T19:19:24Z"),
        ("2024-02-31T10:00:00Z", "2024-02-31T10:00:00Z"),
        ("Wed Feb 30 20:19:24 +0000 2018", "Wed Feb 30 20:19:24 +0000 2018"),
    ],
)
def test_a_time_is_given_in_utc_or_else_as_written(written, standard):
    assert [x.time for x in read([{"text": "a", "time": written}] * 2)] == [standard] * 2

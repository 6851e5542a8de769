import io

import pytest

from jorl import Post
from jorl._posts.labeled import read_labeled
from jorl._posts.lines import MAX_LINE_LENGTH
from jorl._posts.readers import read_posts


def read(data, name="posts"):
    return list(read_posts(io.BytesIO(data), name))


@pytest.mark.parametrize(
    "data",
    [
        b'{"id": "7", "text": "hi"}',
        b'\xef\xbb\xbf{"id": 7, "text": "hi"}\r\n',
        b'\n \n{"ID": "7", "Text": "hi"}\n\n',
    ],
)
def test_json_lines_as_people_save_them(data):
    assert read(data) == [Post("hi", "7")]


def test_a_line_of_text_is_a_post_whose_id_is_its_number():
    assert read(b"{braces} first\r\n\nsecond") == [Post("{braces} first", "1"), Post("second", "3")]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b'{"text": "cut', "not a line of JSON"),
        (b"[1]", "expected a JSON object"),
        (b'{"body": "x"}', '"text" field'),
        (b'{"text": "x", "near": [200, 0]}', "latitude"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"text": "' + b"x" * 25_001 + b'"}', "limit is 25,000"),
        (b"x" * (2 * MAX_LINE_LENGTH + 5), "line is over"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named_and_the_rest_read(line, problem):
    first, bad, last = read(b'{"text": "a"}\n' + line + b'\n{"text": "b"}', "in.jsonl")
    assert str(bad).startswith("in.jsonl:2: ") and problem in bad.problem
    assert (first, last) == (Post("a", "1"), Post("b", "3"))


@pytest.mark.parametrize(
    ("mentions", "problem"),
    [
        ("null", '"mentions" list'),
        ('[{"start": 2, "end": 99}]', "does not fit"),
        ('[{"start": "0", "end": 2}]', "whole numbers"),
        ('[{"start": 0, "end": 4}, {"start": 3, "end": 6}]', "overlap"),
        ('[{"start": 0, "end": 4, "link": {"lat": 1}}]', "a link must"),
    ],
)
def test_a_bad_label_is_named_with_its_line(tmp_path, mentions, problem):
    path = tmp_path / "gold.jsonl"
    path.write_text(f'\n{{"text": "in Oslo", "mentions": {mentions}}}')
    (bad,) = read_labeled(path)
    assert bad.number == 2 and problem in bad.problem

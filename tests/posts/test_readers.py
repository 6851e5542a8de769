import io

import pytest

from jorl import Post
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
        (b'{"text": "x", "context": [1]}', '"context" must'),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"text": "' + b"x" * 25_001 + b'"}', "limit is 25,000"),
        (b"x" * (2 * MAX_LINE_LENGTH + 5), "line is over"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_named_and_the_rest_read(line, problem):
    first, bad, last = read(b'{"text": "a"}\n' + line + b'\n{"text": "b"}', "in.jsonl")
    assert str(bad).startswith("in.jsonl:2: ") and problem in bad.problem
    assert (first, last) == (Post("a", "1"), Post("b", "3"))

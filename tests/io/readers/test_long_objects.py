"""An export that is one JSON object, over the limit of a record."""

import io
import json
from itertools import islice

import pytest

from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.columns import USUAL_FIELDS
from jorl._core.tables.lines import MAX_RECORD_LENGTH
from jorl._io.readers import json_scanner
from jorl._io.readers.posts import items_of, read_parts
from tests.io.readers.exports import SUBMISSION, chat, message, shown
from tests.support import read

LIMIT = 2 * PEEK_BYTES
TEXTS = [f'{number} "]}} \\ é ' + "x" * 997 for number in range(3 * LIMIT // 1000)]
MESSAGES = list(map(message, TEXTS))
POSTS = [{"text": text, "n": 12345678} for text in TEXTS]
INDENTS = pytest.mark.parametrize("indent", [None, 1])


def activity(text, to="as:Public"):
    return {"type": "Create", "actor": "ann", "object": {"to": [to], "content": text}}


@pytest.fixture
def read_split(monkeypatch):
    def read_split(content):
        monkeypatch.setattr(json_scanner, "MAX_RECORD_LENGTH", LIMIT)
        return read(content)

    return read_split


@INDENTS
@pytest.mark.parametrize(
    "export",
    [
        {
            "@context": ["a", {}],
            "orderedItems": [*map(activity, TEXTS), activity("a", "bob")],
            "n": 1,
        },
        chat(*MESSAGES),
        {
            "contacts": {"list": [{"first_name": "Bob"}] * 500},
            "chats": {
                "about": "chats",
                "list": [
                    chat(message("a")),
                    chat(*MESSAGES, number=2),
                    chat(),
                    chat(*MESSAGES, kind="personal_chat"),
                    chat(message("b"), number=3),
                ],
            },
            "left_chats": {"list": [chat(message("c"), number=4)]},
        },
        {"includes": {"users": [{"id": "1"}]}, "data": POSTS, "meta": {"result_count": 1}},
        {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": SUBMISSION}] * 2000}},
        [{"posts": TEXTS}, {"data": {"results": POSTS}}],
    ],
    ids=range(6),
)
def test_its_parts_give_what_the_whole_would(read_split, export, indent):
    content = json.dumps(export, indent=indent) + '\n{"text": "next"}\n{"text": "last"}\n'
    whole = read(content)
    assert len(whole) > len(TEXTS) and read_split(content) == whole


@INDENTS
@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (json.dumps('"]\\' * LIMIT).encode(), "over 16,000,000"),
        (json.dumps([[1]] * LIMIT).encode(), "over 16,000,000"),
        (b"oops", "not JSON"),
    ],
    ids=range(3),
)
def test_a_bad_post_costs_only_itself(read_split, indent, damage, problem):
    export = json.dumps({"posts": [*POSTS, {"text": "BAD"}, {"text": "last"}]}, indent=indent)
    *before, bad, last = shown(read_split(export.encode().replace(b'"BAD"', damage)))
    assert (before, last) == (TEXTS, "last") and problem in bad


@INDENTS
@pytest.mark.parametrize("cut", [1, 3, 500])
def test_a_file_that_is_cut_off_says_so(read_split, indent, cut):
    *posts, bad = shown(read_split(json.dumps({"posts": POSTS}, indent=indent)[:-cut]))
    assert posts in (TEXTS, TEXTS[:-1]) and "cut off" in bad


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        ({"unknown": POSTS}, "over 16,000,000 characters, in 'unknown'"),
        ({"text": "a post", "items": POSTS}, "over 16,000,000"),
        (dict.fromkeys(TEXTS, 1), "no list of posts"),
    ],
    ids=range(3),
)
def test_any_other_object_is_one_bad_line(read_split, record, problem):
    bad, last = shown(read_split([record, {"text": "last"}]))
    assert problem in bad and last == "last"


def test_what_comes_too_late_for_the_posts_is_reported(read_split):
    assert "without 'includes'" in shown(read_split([{"data": POSTS, "includes": {}}]))[-1]


def test_posts_come_before_an_endless_outbox_is_read():
    item = json.dumps(activity(TEXTS[0])).encode() + b","

    class Endless(io.RawIOBase):
        given = 0

        def readable(self):
            return True

        def readinto(self, buffer):
            data = item * 7 if self.given else b'{"orderedItems": ['
            buffer[: len(data)] = data
            self.given += len(data)
            assert self.given < 2 * MAX_RECORD_LENGTH
            return len(data)

    count = int(1.5 * MAX_RECORD_LENGTH / len(item))
    posts = items_of(
        read_parts(io.BufferedReader(Endless(), PEEK_BYTES), "outbox.json", USUAL_FIELDS)
    )
    assert shown(islice(posts, count)) == TEXTS[:1] * count

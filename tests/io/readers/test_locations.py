import io
import json

import pytest

from jorl import JorlError
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.columns import NamedFields
from jorl._core.tables.lines import BadLine
from jorl._io.readers.locations import read_locations
from jorl._io.readers.platforms.platform import PRIVATE
from tests.io.readers.exports import SCRAPED, SUBMISSION, capture, chat, message, site_tweet


def read(content, name="input", **named):
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    stream = io.BufferedReader(io.BytesIO(content.encode()), PEEK_BYTES)
    return list(read_locations(stream, name, NamedFields(**named)))


def texts(*arguments, **named):
    return [post.text for post in read(*arguments, **named)]


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("Leeds, UK\n\nKansas City, MO\n", "a.txt", ["Leeds, UK", "", "Kansas City, MO"]),
        ("Cork, County\nOslo\n", "input", ["Cork, County", "Oslo"]),
        ('location\nLeeds, UK\n\n""\nOslo\n', "input", ["Leeds, UK", "", "", "Oslo"]),
        ("name,City\nAnn,Oslo\n", "input", ["Oslo"]),
        ("text,User Location\nhi from Rome,Oslo\nhi,\n,\n", "a.csv", ["Oslo", ""]),
        ("\ufeffLocations\n\nID;PLACE\n1;Leeds, UK\n", "a.csv", ["Leeds, UK"]),
        ("country,city,state\nUS,Salem,OR\nPeru,,\n", "a.csv", ["Salem, OR, US", "Peru"]),
        ("id\tbilling_city\n1\tOslo\n", "a.tsv", ["Oslo"]),
        ([{"location": "Oslo"}, {"location": None}, {"id": 3}], "a.jsonl", ["Oslo", "", ""]),
        ([{"id": 1, "text": "Oslo"}], "a.jsonl", ["Oslo"]),
        ([{"place": "Oslo", "value": [1]}], "a.jsonl", ["Oslo"]),
        ("title,selftext,city\na,b,Oslo\n", "a.csv", ["Oslo"]),
        ('["Oslo", ""]', "a.json", ["Oslo", ""]),
    ],
)
def test_every_record_gives_a_string(content, name, expected):
    assert texts(content, name) == expected


def test_named_field():
    assert texts("location,Born In\nOslo,Lima\n", text="born in") == ["Lima"]
    assert texts([{"a": {"b": "Lima"}}, {"a": None}], text="a.b") == ["Lima", ""]


def test_profiles_and_not_posts():
    tweet = {"id_str": "1", "text": "in Rome", "place": {"name": "Rome"}}
    page = {
        "data": [{"id": "3", "text": "in Rome", "author_id": "9"}],
        "includes": {"users": [{"id": "9", "location": "Lima"}]},
    }
    fields = [{"name": "Pronouns", "value": "he"}, {"name": "Location", "value": "<p>Bonn</p>"}]
    records = [
        tweet | {"user": {"id_str": "7", "location": "Oslo"}},
        tweet | {"id_str": "2", "user": {"id_str": "8"}},
        page,
        {"id": "4", "content": "in Rome", "account": {"acct": "ann", "fields": fields}},
        {"data": [{"id": "5", "username": "bo", "location": "Pune"}]},
    ]
    assert [(x.id, x.author, x.text) for x in read(records)] == [
        ("1", "7", "Oslo"),
        ("2", "8", ""),
        ("3", "9", "Lima"),
        ("4", "ann", "Bonn"),
        ("5", "bo", "Pune"),
    ]


@pytest.mark.parametrize(
    "record",
    [
        capture(site_tweet(legacy={"screen_name": "ann", "location": "Oslo"})),
        capture(site_tweet(core={"screen_name": "ann"}, location={"location": "Oslo"})),
        SCRAPED | {"user": {"id": 7, "location": "Oslo"}},
        {
            "id_str": "11",
            "text": "in Rome",
            "user": {"id_str": "7", "location": "Oslo"},
            "place": {"bounding_box": {"coordinates": [[[12, 41]]]}},
        },
    ],
)
def test_a_scrapers_profiles(record):
    assert [(x.id, x.author, x.text, x.near) for x in read([record])] == [("11", "7", "Oslo", None)]


def test_a_private_post_is_left_out():
    account = {"fields": [{"name": "Location", "value": "Bonn"}]}
    assert read([{"content": "hi", "account": account, "visibility": "direct"}]) == [PRIVATE]


@pytest.mark.parametrize(
    ("content", "name", "named"),
    [
        ("name,age\nAnn,3\n", "a.csv", {}),
        ("from_city,to_city\nOslo,Lima\n", "a.csv", {}),
        ("location\nOslo\n", "a.csv", {"text": "town"}),
        ([{"location": "Oslo"}], "a.jsonl", {"text": "town"}),
        ([{"id_str": "1", "text": "in Rome", "entities": {}}], "a.jsonl", {}),
        ([chat(message("in Rome", address="Rome"))], "a.json", {}),
        ([SUBMISSION], "a.jsonl", {}),
        ([capture({"caption": {"text": "a"}, "location": {}}, "instagram.com")], "a.jsonl", {}),
    ],
)
def test_no_place_column_is_an_error(content, name, named):
    with pytest.raises(JorlError, match="--text-field"):
        read(content, name, **named)


def test_bad_records_are_named():
    items = read([{"location": {"x": 1}}, {"location": "x" * 1_000_001}, {"location": "Oslo"}])
    assert [isinstance(x, BadLine) for x in items] == [True, True, False]
    assert items[2].id == "3"

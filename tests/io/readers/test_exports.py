"""Look-alikes of what Reddit, Telegram Desktop, Zeeschuimer and snscrape export."""

import copy
import json
import random

import pytest

from jorl._core.post import FilePost, NoPost
from jorl._core.tables.lines import BadLine
from tests.io.readers.exports import (
    SCRAPED,
    SECONDS,
    SUBMISSION,
    TIME,
    capture,
    chat,
    message,
    shown,
    site_tweet,
)
from tests.support import read

COMMENT = {"id": "11", "author": "ann", "created_utc": str(SECONDS), "body": "body"}
GONE, NO_TEXT = "(deleted or hidden posts)", "(photos and other posts with no text)"


def details(record, **named):
    """Lines after the first are read by another way, so there are three."""
    (found,) = {(x.id, x.text, x.author, x.time) for x in read([record] * 3, **named)}
    return found


def thing(kind, **data):
    return {"kind": kind, "data": data}


def listing(*children):
    return thing("Listing", children=list(children))


REDDIT = [
    (SUBMISSION, "title\n\nbody"),
    (SUBMISSION | {"created_utc": float(SECONDS), "media": {}, "user": {}}, "title\n\nbody"),
    ({key.upper(): value for key, value in SUBMISSION.items()}, "title\n\nbody"),
    (SUBMISSION | {"selftext": "", "crosspost_parent_list": [SUBMISSION]}, "title\n\nbody"),
    (SUBMISSION | {"selftext": "[removed]"}, "title"),
    (SUBMISSION | {"selftext": None}, "title"),
    (SUBMISSION | {"title": "[deleted by user]"}, "body"),
    (COMMENT | {"author_flair_text": "flair"}, "body"),
    (COMMENT | {"title": "its submission's", "parent_id": "t3_1"}, "body"),
    (COMMENT | {"body": "&gt; A&amp;M &amp;lt; a?b&copy=1"}, "> A&M &lt; a?b&copy=1"),
    ({"data": [SUBMISSION], "metadata": {}}, "title\n\nbody"),
    ({"data": [thing("t1", **COMMENT)]}, "body"),
    (listing(thing("t3", **SUBMISSION)), "title\n\nbody"),
]


@pytest.mark.parametrize(("record", "text"), REDDIT)
def test_reddit(record, text):
    assert details(record) == ("11", text, "ann", TIME)


def test_what_reddit_deleted_is_neither_a_text_nor_an_author():
    records = [COMMENT | {"body": x} for x in ("[deleted]", "[removed]", "[ Removed by Reddit ]")]
    assert shown(read(records)) == [GONE] * 3
    assert details(COMMENT | {"author": "[deleted]"}) == ("11", "body", None, TIME)


def test_a_reddit_thread_is_read_with_its_replies():
    def comment(body, *replies):
        return thing("t1", **COMMENT | {"body": body}, replies=listing(*replies) if replies else "")

    comments = listing(comment("a", comment("b", comment("c")), thing("more")), comment("d"))
    thread = [listing(thing("t3", **SUBMISSION)), comments, thing("t4", body="secret")]
    assert shown(read(json.dumps(thread))) == [
        *("title\n\nbody", "a", "b", "c", "(links to more comments)", "d", "(private posts)")
    ]


def test_a_row_keeps_its_columns_and_the_users_choices():
    row = SUBMISSION | {"lat": "1.5", "lon": "2.5"}
    assert [(x.near, x.columns) for x in read([row])] == [
        ((1.5, 2.5), row | {"text": "title\n\nbody"})
    ]
    assert details(row, text="title", id="subreddit") == ("news", "title", "ann", TIME)
    assert shown(read([row | {"text": "cleaned"}])) == ["cleaned"]


def test_reddit_in_parquet(tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    table = pyarrow.Table.from_pylist([SUBMISSION, SUBMISSION | {"selftext": None}])
    pytest.importorskip("pyarrow.parquet").write_table(table, tmp_path / "a.parquet")
    assert shown(read((tmp_path / "a.parquet").read_bytes())) == ["title\n\nbody", "title"]


STYLED = ["in ", {"type": "bold", "text": "Ri"}, "ga"]
TELEGRAM = [
    (message("in Riga"), "in Riga"),
    (message(STYLED), "in Riga"),
    (message("", poll={"question": "in Riga?"}), "in Riga?"),
    (message("", place_name="Zoo", address="Riga"), "Zoo\n\nRiga"),
    (
        message(None, rich_message={"blocks": [{"text": {"text": STYLED}}, {"text": "b"}]}),
        "in Riga\n\nb",
    ),
]


@pytest.mark.parametrize(("record", "text"), TELEGRAM)
def test_telegram(record, text):
    assert details(chat(record)) == details(record) == ("11", text, "user7", TIME)


def test_telegrams_other_messages():
    venue = message("here", location_information={"latitude": 1.5, "longitude": 2.5})
    old = {"id": 2, "type": "message", "date": "2024-01-31T10:00:00", "from": "Ann", "text": "a"}
    service, photo = message("", type="service"), message("", photo="1.jpg")
    items = read([chat(service, photo, venue, old, kind="private_group")])
    assert shown(items) == ["(service messages)", NO_TEXT, "here", "a"]
    assert (items[2].near, items[3].author, items[3].time) == ((1.5, 2.5), "Ann", TIME)


def test_of_a_telegram_account_only_public_chats_are_read():
    kinds = ["personal_chat", "saved_messages", "private_supergroup", None, "public_supergroup"]
    account = {
        "about": "Here is the data you requested.",
        "contacts": {"list": [{"first_name": "Bob"}]},
        "chats": {"list": [chat(message("a"), kind=kind) for kind in kinds]},
        "left_chats": {"list": [chat(message("b"), number=2)]},
    }
    items = read(json.dumps(account, indent=1))
    assert all("private chats" in x for x in shown(items[:4]))
    assert [(x.id, x.text) for x in items[4:]] == [("1/11", "a"), ("2/11", "b")]


LONG = site_tweet("cut…") | {"note_tweet": {"note_tweet_results": {"result": {"text": "whole"}}}}
LIMITED = {"__typename": "TweetWithVisibilityResults", "tweet": LONG | {"rest_id": "5"}}
RETWEET = site_tweet("RT…")
RETWEET["legacy"]["retweeted_status_result"] = {"result": LIMITED}
CAPTURES = [
    capture(site_tweet(legacy={"screen_name": "ann"})),
    capture(site_tweet(core={"screen_name": "ann"}) | {"quoted_status_result": {"result": LONG}}),
    capture(LONG),
    capture(LIMITED | {"tweet": LONG}),
    capture(RETWEET),
    capture({"type": "adaptive", "legacy": site_tweet()["legacy"], "user": {"id_str": "7"}}),
    LONG,
    LONG | {"__import_meta": {"source_platform": "twitter.com"}},
    capture(
        {"id": "11", "desc": "whole", "author": {"uniqueId": "7"}, "createTime": SECONDS},
        "tiktok.com",
    ),
    capture(
        {"cid": "11", "text": "whole", "user": {"uid": "7"}, "create_time": SECONDS},
        "tiktok-comments",
    ),
    capture(
        {
            "code": "11",
            "caption": {"text": "whole"},
            "user": {"username": "7"},
            "taken_at": SECONDS,
        },
        "threads.net",
    ),
    capture(
        {
            "shortcode": "11",
            "edge_media_to_caption": {"edges": [{"node": {"text": "whole"}}]},
            "owner": {"username": "7"},
            "taken_at_timestamp": SECONDS,
        },
        "instagram.com",
    ),
    capture(
        {"id": "11", "content": "<p>whole</p>", "account": {"acct": "7"}, "created_at": TIME},
        "truthsocial.com",
    ),
    capture({"i": "11", "c": "<p>whole</p>", "author_info": {"un": "7"}, "ca": TIME}, "gab.com"),
]


@pytest.mark.parametrize("record", CAPTURES)
def test_zeeschuimer(record):
    assert details(record) == ("11", "whole", "7", TIME)


def test_captures_with_no_text_to_read():
    unknown = capture({"note": {"words": "hi"}}, "other.example")
    records = [capture({"__typename": "TweetTombstone"}), capture({}, "instagram.com"), unknown]
    gone, empty, bad = shown(read(records))
    assert (gone, empty) == (GONE, NO_TEXT) and "'other'" in bad and "--text-field" in bad
    assert shown(read([unknown], text="data.note.words")) == ["hi"]


def scraped(kind, **fields):
    return {"_type": f"snscrape.modules.{kind}", "date": TIME, **fields}


TOOT = scraped("mastodon.Toot", id="11", text="warning", spoilerText="whole")
SCRAPES = [
    (SCRAPED, "whole", "7"),
    (SCRAPED | {"content": "whole"}, "whole", "7"),
    (SCRAPED | {"rawContent": "RT…", "retweetedTweet": SCRAPED | {"id": 5}}, "whole", "7"),
    ({"id": 11, "date": TIME, "content": "whole", "renderedContent": "cut…"}, "whole", None),
    (SCRAPED | {"user": "{'_type': 'User', 'username': 'ann', 'id': 7}"}, "whole", "7"),
    (scraped("telegram.TelegramPost", url="11", content="whole", outlinks=[]), "whole", None),
    (scraped("instagram.InstagramPost", url="11", content="whole", username="7"), "whole", "7"),
    (scraped("reddit.Submission", id="11", title="a", selftext="b", author="7"), "a\n\nb", "7"),
    (scraped("mastodon.Boost", toot=TOOT, user={"account": "7"}), "warning\n\nwhole", "7"),
    (scraped("weibo.Post", id="11", text="a", repostedPost={"text": "b"}), "a\n\nb", None),
]


@pytest.mark.parametrize(("record", "text", "author"), SCRAPES)
def test_snscrape(record, text, author):
    assert details(record) == ("11", text, author, TIME)


@pytest.mark.parametrize(
    ("fields", "near"),
    [
        ({"coordinates": {"longitude": -2.5, "latitude": 1.5}}, (1.5, -2.5)),
        ({"coordinates": "Coordinates(longitude=-2.5, latitude=1.5)"}, (1.5, -2.5)),
        ({"coordinates.longitude": "-2.5", "coordinates.latitude": "1.5"}, (1.5, -2.5)),
        ({"coordinates": {"longitude": 2, "latitude": 1}, "place": {"type": "city"}}, (1, 2)),
        ({"coordinates": {"longitude": -179, "latitude": 13}, "place": {"type": "country"}}, None),
        (
            {
                "user": "",
                "coordinates": "{'longitude': -179, 'latitude': 13}",
                "place": "{'type': 'country'}",
            },
            None,
        ),
    ],
)
def test_snscrapes_coordinates(fields, near):
    assert [(x.near, x.ignored) for x in read([SCRAPED | fields])] == [(near, ())]


def test_snscrapes_records_that_are_no_posts():
    records = [scraped("twitter.User", id=1), scraped("twitter.Tombstone", text="Gone")] * 2
    assert shown(read(records)) == ["(profiles and other records)", GONE] * 2


def test_any_value_may_have_another_type():
    def places(value):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    records = [*CAPTURES, *(x[0] for x in REDDIT + SCRAPES), *(chat(x[0]) for x in TELEGRAM)]
    choose, damaged = random.Random(0).choice, []
    for record in map(copy.deepcopy, records * 40):
        holder, key = choose(list(places(record)))
        holder[key] = choose([None, "", "x", 5, 1.5, True, [], [[]], [5], {}, {"text": {}}])
        damaged.append(record)
    assert set(map(type, read(damaged))) == {FilePost, NoPost, BadLine}

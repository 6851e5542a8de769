"""Look-alikes of what X, Bluesky and Mastodon export."""

import pytest

from jorl import Post
from jorl._core.post import NoPost
from jorl._core.times import standard_time
from jorl._io.readers import authors
from tests.io.readers.exports import shown
from tests.support import read

WHOLE, TIME = "the whole text for @city", "2024-01-31T10:00:00Z"
POINT = {"type": "Point", "coordinates": [2.5, 1.5]}
V1 = {
    "id": 1.1e18,
    "id_str": "11",
    "created_at": "Wed Jan 31 10:00:00 +0000 2024",
    "user": {"id_str": "7", "screen_name": "ann"},
    "coordinates": POINT,
    "entities": {"user_mentions": [{"screen_name": "City", "name": "The City"}]},
}
V2 = {
    "id": "11",
    "text": "cut…",
    "author_id": "7",
    "created_at": "2024-01-31T10:00:00.000Z",
    "geo": {"coordinates": POINT},
}
USERS = [{"username": "City", "name": "The City"}, {"username": "other", "name": "Other"}]
RETWEETED = {"type": "retweeted", "id": "5"}


@pytest.mark.parametrize(
    "record",
    [
        V1 | {"text": "cut…", "extended_tweet": {"full_text": WHOLE}},
        V1 | {"full_text": WHOLE},
        V1
        | {
            "text": "RT…",
            "retweeted_status": {"text": "c…", "extended_tweet": {"full_text": WHOLE}},
        },
        {"tweet": V1 | {"full_text": WHOLE}},
        {"statuses": [V1 | {"full_text": WHOLE}]},
        {"data": V2 | {"note_tweet": {"text": WHOLE}}, "includes": {"users": USERS}},
        {"data": [V2 | {"note_post": {"text": WHOLE}}], "includes": {"users": USERS}},
        {
            "data": [V2 | {"referenced_tweets": [{"type": "quoted", "id": "4"}, RETWEETED]}],
            "includes": {
                "users": USERS,
                "tweets": [{"id": "4", "text": "no"}, {"id": "5", "text": WHOLE}],
            },
        },
        {
            "data": [V2 | {"referenced_posts": [RETWEETED]}],
            "includes": {"users": USERS, "posts": [{"id": "5", "text": WHOLE}]},
        },
        V2
        | {"referenced_tweets": [RETWEETED | {"text": WHOLE}], "entities": {"mentions": USERS[:1]}},
    ],
)
def test_x(record):
    (post,) = read([record])
    assert (post.id, post.text, post.author, post.time) == ("11", WHOLE, "7", TIME)
    assert (post.near, post.display_names) == ((1.5, 2.5), {"city": "The City"})


EVENT = {
    "collection": "app.bsky.feed.post",
    "rkey": "k",
    "record": {"text": "hi", "createdAt": TIME},
}
LISTED = {"uri": "at://did:a/app.bsky.feed.post/k", "cid": "c", "value": EVENT["record"]}
VIEW = {"uri": LISTED["uri"], "author": {"did": "did:a"}, "record": EVENT["record"]}


@pytest.mark.parametrize(
    "record",
    [
        {"did": "did:a", "kind": "commit", "commit": EVENT},
        {"payload": EVENT | {"did": "did:a"}},
        LISTED,
        {"records": [LISTED], "cursor": "k"},
        {"posts": [VIEW], "hitsTotal": 1},
        {"post": VIEW},
        {"thread": [{"uri": VIEW["uri"], "depth": 0, "value": {"post": VIEW}}]},
        {
            "feed": [
                {
                    "post": {
                        "uri": "at://did:a/app.bsky.feed.post/k",
                        "author": {"did": "did:a"},
                        "record": EVENT["record"],
                    }
                }
            ]
        },
    ],
)
def test_bluesky(record):
    (post,) = read([record])
    assert (post.id, post.text) == ("at://did:a/app.bsky.feed.post/k", "hi")
    assert (post.author, post.time) == ("did:a", TIME)


HTML = '<p>rain in <a href="x">#<span>Oslo</span></a><br />a &lt;b&gt; &amp; c</p><p>more</p>'
STATUS = {"id": "3", "created_at": TIME, "account": {"acct": "ann"}, "reblog": None}


@pytest.mark.parametrize(
    "record",
    [
        STATUS | {"content": HTML},
        STATUS | {"content": "", "reblog": {"content": HTML}},
        {
            "orderedItems": [
                {"actor": "ann", "object": {"id": "3", "published": TIME, "content": HTML}}
            ]
        },
    ],
)
def test_mastodon(record):
    (post,) = read([record])
    assert (post.id, post.author, post.time) == ("3", "ann", TIME)
    assert post.text == "rain in #Oslo\na <b> & c\n\nmore"


@pytest.mark.parametrize(
    "record",
    [
        {"errors": [{"title": "operational-disconnect"}]},
        {"meta": {"result_count": 0}},
        {"delete": {"status": {"id": 1}}},
        {"did": "d", "kind": "identity", "identity": {}},
        {"did": "d", "commit": EVENT | {"collection": "app.bsky.feed.like"}},
        {"did": "d", "commit": {"collection": "app.bsky.feed.post", "operation": "delete"}},
        {"type": "follow", "account": {}},
    ],
)
def test_records_that_are_not_posts(record):
    assert [type(x) for x in read([record])] == [NoPost]


@pytest.mark.parametrize(
    "page",
    [
        {"data": []},
        {"statuses": [], "search_metadata": {}},
        {"accounts": [], "statuses": [], "hashtags": []},
        {"ancestors": [], "descendants": []},
        {"type": "OrderedCollection", "orderedItems": []},
        {"feed": []},
        {"posts": [], "cursor": "c"},
        {"records": []},
        {"kind": "Listing", "data": {"after": None, "children": []}},
        {"name": "Alerts", "type": "public_channel", "id": 1, "messages": []},
    ],
)
def test_an_empty_page_is_no_bad_line(page):
    assert read([page]) == [NoPost("pages with no post")]


def test_a_list_of_posts_may_have_any_usual_name():
    pages = [{key: [{"content": key}], "errors": []} for key in ("items", "results", "messages")]
    assert shown(read(pages)) == ["items", "results", "messages"]


def v1_tag(west, south, east, north):
    ring = [[west, south], [west, north], [east, north], [east, south]]
    return {"place": {"bounding_box": {"type": "Polygon", "coordinates": [ring]}}}


TAG, PLACE = v1_tag(10, 50, 11, 52), {"id": "p", "geo": {"bbox": [10, 50, 11, 52]}}
TWEET, TAGGED = {"id_str": "1", "text": "a"}, {"id": "5", "text": "a", "geo": {"place_id": "p"}}


@pytest.mark.parametrize(
    ("record", "near"),
    [
        (TWEET | TAG, (51, 10.5)),
        ({"text": "a"} | TAG, (51, 10.5)),
        (TWEET | {"retweeted_status": TWEET | TAG}, (51, 10.5)),
        (TWEET | v1_tag("10", "50", "10", "50"), (50, 10)),
        ({"data": [TAGGED], "includes": {"places": [PLACE]}}, (51, 10.5)),
        (TAGGED | {"geo": {"place_id": "p"} | PLACE}, (51, 10.5)),
        (
            {
                "data": {"id": "6", "text": "RT", "referenced_tweets": [RETWEETED]},
                "includes": {"tweets": [TAGGED], "places": [PLACE]},
            },
            (51, 10.5),
        ),
        (TWEET | TAG | {"coordinates": POINT}, (1.5, 2.5)),
        (TWEET | TAG | {"geo": {"type": "Point", "coordinates": [1.5, 2.5]}}, (1.5, 2.5)),
        (TWEET | TAG | {"lat": 1.5, "lon": 2.5}, (1.5, 2.5)),
        (TWEET | TAG | {"coordinates": POINT | {"coordinates": [0, 0]}}, (51, 10.5)),
        (TAGGED | {"geo": {"geo": {"bbox": [177, -20, -175, -16]}}}, (-18, -179)),
        (TWEET | v1_tag(-179, -20, 177, -16), (-18, 179)),
        (TWEET | v1_tag(-141, 42, -53, 83), None),
        (TWEET | v1_tag(-179.2, 13.2, 179.9, 71.4), None),
        (TWEET | v1_tag(10, 50, 11, "x"), None),
        (TWEET | {"place": {"bounding_box": None}}, None),
        ({"data": [TAGGED]}, None),
    ],
)
def test_a_place_tag_acts_as_near(record, near):
    assert [(x.near, x.ignored) for x in read([record] * 3)] == [(near, ())] * 3


def bluesky_node(text, **more):
    uri = f"at://did:a/app.bsky.feed.post/{text}"
    return {"post": {"uri": uri, "author": {"did": "did:a"}, "record": {"text": text}}, **more}


def test_a_bluesky_thread_is_read_from_its_root_down():
    thread = bluesky_node(
        "c",
        parent=bluesky_node("b", parent=bluesky_node("a", parent={"uri": "u", "notFound": True})),
        replies=[
            bluesky_node("d", replies=[bluesky_node("e", replies=[])]),
            {"uri": "u", "blocked": True, "author": {"did": "did:b"}},
            bluesky_node("f"),
        ],
    )
    gone = "(deleted or hidden posts)"
    assert shown(read([{"thread": thread}])) == [gone, *"abcde", gone, "f"]


def test_a_bluesky_repository_holds_more_than_posts():
    like = {"uri": "at://did:a/app.bsky.feed.like/k", "value": {"subject": {}}}
    assert shown(read([{"records": [like]}])) == ["(likes, follows and other events)"]


PUBLIC, FOLLOWERS = "https://www.w3.org/ns/activitystreams#Public", "https://a.example/followers"


def outbox(**note):
    return {"orderedItems": [{"actor": "ann", "object": {"content": "<p>hi</p>", **note}}]}


def status(**more):
    return STATUS | {"content": "<p>hi</p>", "spoiler_text": "", "visibility": "public"} | more


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (outbox(to=[PUBLIC], cc=[FOLLOWERS], summary=None), "hi"),
        (outbox(to=[FOLLOWERS], cc=[PUBLIC]), "hi"),
        (outbox(to="as:Public", summary="Flood in <Leeds>"), "Flood in <Leeds>\n\nhi"),
        (outbox(to=[FOLLOWERS], cc=[]), "(private posts)"),
        (outbox(to=["https://b.example/bob"], cc=[]), "(private posts)"),
        (outbox(to=[], cc=[]), "(private posts)"),
        ({"actor": "ann", "to": [FOLLOWERS], "object": {"content": "hi"}}, "(private posts)"),
        ({"attributedTo": "ann", "to": [FOLLOWERS], "content": "hi"}, "(private posts)"),
        (status(visibility="unlisted", spoiler_text="Flood"), "Flood\n\nhi"),
        (status(content="", reblog=status(spoiler_text="Flood")), "Flood\n\nhi"),
        ({"descendants": [status(text=None)]}, "hi"),
        (status(visibility="private"), "(private posts)"),
        (status(visibility="direct", text="hi"), "(private posts)"),
        (status(content="", reblog=status(visibility="private")), "(private posts)"),
        ({"content": "hi", "spoiler_text": "", "visibility": "direct"}, "(private posts)"),
    ],
)
def test_mastodons_private_posts_are_left_out_and_its_warnings_read(record, expected):
    assert shown(read([record] * 3)) == [expected] * 3


def test_naming_the_text_field_does_not_reveal_a_private_post():
    assert shown(read([status(visibility="direct")], text="content")) == ["(private posts)"]


@pytest.mark.parametrize(
    "written",
    [
        1706695200,
        "1706695200000",
        "2024/01/31 10:00",
        "2024-01-31T11:00+01:00",
        "Wed, 31 Jan 2024 10:00:00 GMT",
        "Jan 31, 2024 10:00 a.m.",
        "January 31, 2024 at 07:00PM +0900",
        "Jan 31, 2024 12:00 AM -1000",
        "Wed Jan 31 2024 19:00:00 GMT+0900 (Japan Standard Time)",
    ],
)
def test_times(written):
    assert standard_time(written) == TIME


def test_a_time_in_an_unknown_zone_stays_as_written():
    assert standard_time("31 Jan 2024 10:00 CET") == "31 Jan 2024 10:00 CET"


def test_an_authors_context_is_the_five_nearest_in_time():
    hours = [12, 1, 23, 11, 14, 9, 16, 7]
    posts = [Post(str(x), author="ann", time=f"2024-01-31T{x:02}:00Z") for x in hours]
    first, *_, other = authors.with_author_context([*posts, Post("x", author="bob")])
    assert (first.context, other.context) == (("11", "14", "9", "16", "7"), ())


def test_context_is_gathered_within_a_window(monkeypatch):
    monkeypatch.setattr(authors, "WINDOW", 2)
    posts = [Post(str(at), author=author) for at, author in enumerate("aabcda")]
    assert [x.context for x in authors.with_author_context(posts)] == [
        ("1",),
        ("0",),
        (),
        (),
        (),
        (),
    ]

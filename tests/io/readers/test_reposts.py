import io
import json

import pytest

from jorl._core.post import FilePost
from jorl._io.batches import Work
from jorl._io.readers.files import PostFiles
from jorl._io.readers.locations import read_locations
from jorl._io.readers.platforms.platform import REPOST
from jorl._io.readers.posts import items_of
from jorl._io.run import Run, encoding
from jorl._io.writers.formats import Format, Style
from jorl._places.linker import bound_batch
from tests.io.readers.exports import SCRAPED, SUBMISSION, capture, chat, message, site_tweet
from tests.support import json_lines

TWEET = {"id_str": "1", "text": "a", "user": {"id": 1}}
STATUS = {"account": {}, "content": "a", "reblog": None, "reblogged": True}
SKEET = {"post": {"uri": "at://a/app.bsky.feed.post/1", "record": {"text": "a"}}}
WEIBO = {"_type": "snscrape.modules.weibo.Post", "repostedPost": {"text": "a"}}


def parts(content, name="posts", **options):
    text = content if isinstance(content, str) else json.dumps(content)
    stream = io.BufferedReader(io.BytesIO(text.encode()))
    return PostFiles(drops_reposts=True, **options).only(stream, name)


def on_the_site(**more):
    tweet = site_tweet()
    return capture(tweet | {"legacy": tweet["legacy"] | more})


def v2(kind):
    return {"data": [{"id": "1", "text": "a", "referenced_tweets": [{"type": kind, "id": "2"}]}]}


def feed(reason):
    return {"feed": [SKEET | {"reason": {"$type": f"app.bsky.feed.defs#{reason}"}}]}


PAIRS = {
    "v1.1": (TWEET | {"retweeted_status": TWEET}, TWEET | {"quoted_status": TWEET}),
    "v2": (v2("retweeted"), v2("quoted")),
    "archive": (
        {"tweet": {"id_str": "1", "full_text": "RT @a: b", "retweeted": False}},
        {"tweet": {"id_str": "1", "full_text": "b", "retweeted": True}},
    ),
    "site": (
        on_the_site(retweeted_status_result={"result": site_tweet()}),
        on_the_site(quoted_status_id_str="2"),
    ),
    "snscrape": (SCRAPED | {"retweetedTweet": SCRAPED}, SCRAPED | {"retweetedTweet": None}),
    "weibo": (WEIBO | {"text": "转发微博"}, WEIBO | {"text": "so sad"}),
    "mastodon": (STATUS | {"reblog": STATUS}, STATUS),
    "bluesky": (feed("reasonRepost"), feed("reasonPin")),
    "telegram": (chat(message("a", forwarded_from="Ann")), chat(message("a"))),
    "telegram, deleted": (chat(message("a", forwarded_from=None)), chat(message("a"))),
    "reddit": (SUBMISSION | {"crosspost_parent": "t3_a"}, SUBMISSION | {"num_crossposts": 3}),
}


@pytest.mark.parametrize("platform", PAIRS)
def test_a_platforms_own_mark(platform):
    (repost,), (own,) = (items_of(parts(record)) for record in PAIRS[platform])
    assert repost == REPOST and isinstance(own, FilePost)


@pytest.mark.parametrize(
    ("column", "repost", "own"),
    [
        ("is_retweet", "TRUE", "FALSE"),
        ("isRetweet", "1", "0"),
        ("retweet", "True", "1"),
        ("Tweet Type", "Retweet", "Quote"),
        ("retweeted_status_id", "8.9e+17", "NaN"),
        ("referenced_tweets.retweeted.id", "5", ""),
        ("referenced_tweets", "[{'type': 'retweeted'}]", "[{'type': 'replied_to'}]"),
    ],
)
def test_a_tables_column(column, repost, own):
    table = f"text,{column}\n" + f"a,{repost}\nb,{own}\n" * 20
    ids = [x == REPOST or x.id for x in items_of(parts(table, "a.csv"))]
    assert ids == [number % 2 == 1 or str(number) for number in range(1, 41)]


@pytest.mark.parametrize(
    "text", ["RT @a: b", "rt@a b", " MT @a b", "RT: @a b", "RT “@a: b”", '"RT @a: b"']
)
def test_a_text_that_opens_as_a_repost(text):
    assert list(items_of(parts({"text": text}))) == [REPOST]


@pytest.mark.parametrize("text", ["Wow RT @a: b", "RT if you care", "Mt Hood @a", "RT @ 5pm", ""])
def test_a_text_with_words_of_its_own(text):
    assert [x.text for x in items_of(parts({"text": text}))] == [text]


def test_geocoding_goes_by_the_post_and_not_by_the_location():
    table = "text,location\nRT @a: b,Oslo\nb,RT @home\n"
    repost, own = items_of(parts(table, "a.csv", read=read_locations))
    assert (repost, own.id) == (REPOST, "2")


@pytest.mark.parametrize("has_points", [False, True])
def test_the_direct_way_is_kept_and_counts_them(linker, monkeypatch, has_points):
    monkeypatch.setattr("jorl._io.batches.linked", None)
    more = {"lat": 1, "lon": 2} if has_points else {}
    records = [{"text": "RT @a: Oslo"}, {"text": "snow in Oslo"}, {"text": "x"}] * 30
    marked = [x | more | {"is_retweet": x["text"] == "x"} for x in records]
    work, run = Work(lambda: bound_batch(linker), Format.JSONL, Style(), True), Run(print)
    with encoding(work) as encode:
        lines = b"".join(run.count(encode(parts("\n".join(map(json.dumps, marked))))))
    assert [x["id"] for x in json_lines(lines)] == list(map(str, range(2, 90, 3)))
    assert (run.posts, run.remarks()) == (30, ["Reposts left out: 60"])

"""Look-alikes of exported records, which several tests need."""

from jorl._core.post import FilePost, NoPost

TIME, SECONDS = "2024-01-31T10:00:00Z", 1706695200
SUBMISSION = {
    "id": "11",
    "author": "ann",
    "created_utc": SECONDS,
    "subreddit": "news",
    "title": "title",
    "selftext": "body",
    "link_flair_text": "flair",
}
SCRAPED = {
    "_type": "snscrape.modules.twitter.Tweet",
    "id": 11,
    "date": TIME,
    "rawContent": "whole",
    "renderedContent": "cut…",
    "user": {"username": "ann", "id": 7},
    "coordinates": None,
    "place": None,
}


def message(text, **more):
    times = {"date": "2024-01-31T13:00:00", "date_unixtime": str(SECONDS)}
    return {"id": 11, "type": "message", **times, "from_id": "user7", "text": text} | more


def chat(*messages, kind="public_channel", number=1):
    return {"name": "Alerts", "type": kind, "id": number, "messages": list(messages)}


def site_tweet(text="whole", **user):
    legacy = {"id_str": "11", "full_text": text, "created_at": "Wed Jan 31 10:00:00 +0000 2024"}
    core = {"user_results": {"result": {"rest_id": "7", **user}}}
    return {"__typename": "Tweet", "rest_id": "11", "core": core, "legacy": legacy}


def capture(data, site="twitter.com"):
    return {"id": 1, "timestamp_collected": 1725960000000, "source_platform": site, "data": data}


def shown(items):
    """Each post's text, the kind of what is no post in brackets, and each bad line's message."""
    return [
        x.text if isinstance(x, FilePost) else f"({x.kind})" if isinstance(x, NoPost) else str(x)
        for x in items
    ]

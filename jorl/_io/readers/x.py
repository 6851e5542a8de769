"""Reads X's formats: v1.1, v2, twarc2's pages and flattened tweets, and archives."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jorl._core.errors import PostError
from jorl._core.nested import dig
from jorl._core.post import NoPost, checked_point

Fields = dict[str, Any]

# The newer v2 specification says "post" where the older says "tweet".
_LONG_TEXTS = ("note_tweet.text", "note_post.text", "extended_tweet.full_text", "full_text", "text")
_REFERENCES = ("referenced_tweets", "referenced_posts")
_MENTIONS = ("entities.user_mentions", "extended_tweet.entities.user_mentions", "entities.mentions")
# v2 has only the id in every shape, and one author must look the same in all of them.
_AUTHORS = ("author_id", "user.id_str", "user.id", "user.screen_name")
_HANDLE = re.compile(r"@(\w+)")
_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "warning"}
SURE_TWEET_KEYS = frozenset(
    (
        *("id_str", "entities", "extended_tweet", "retweeted_status", "note_tweet", "note_post"),
        *("__twarc", *_REFERENCES),
    )
)
TWEET_KEYS = SURE_TWEET_KEYS | {"geo", "coordinates", "user"}
ENVELOPE_KEYS = frozenset(("data", "errors", "meta", "statuses", "tweet", *_NOTICES))


def open_envelope(record: Fields) -> Iterator[Fields | NoPost]:
    """The tweets of a page, a stream's message or an archive's entry, flattened."""
    match record:
        case {"data": [_, *_] as tweets} | {"statuses": list(tweets)}:
            pass
        case {"data": dict(tweet)} | {"tweet": dict(tweet)}:
            tweets = [tweet]
        case {"errors": list()} | {"meta": {"result_count": 0}} | {"data": []}:
            yield NoPost("pages with no post")
            return
        case _:
            if any(isinstance(record.get(key), dict) for key in _NOTICES):
                yield NoPost("notices")
            return
    included = {
        x["id"]: x
        for x in objects(record, "includes.tweets", "includes.posts")
        if isinstance(x.get("id"), str)
    }
    names = _display_names(objects(record, "includes.users"))
    for tweet in tweets:
        if not isinstance(tweet, dict):
            tweet = {"text": tweet}
        references = [x | included.get(str(x.get("id")), {}) for x in objects(tweet, *_REFERENCES)]
        yield tweet | {"referenced_tweets": references, "referenced_posts": [], "names": names}


def tweet_fields(tweet: Fields) -> Fields:
    """The post fields nested in a tweet. A retweet's text is that of its original."""
    originals = [
        *objects(tweet, "retweeted_status"),
        *(x for x in objects(tweet, *_REFERENCES) if x.get("type") in ("retweeted", "reposted")),
    ]
    tweets = [*originals[:1], tweet]
    names = _display_names([user for x in tweets for user in objects(x, *_MENTIONS)])
    fields = {
        "text": next(filter(None, (dig(x, path) for x in tweets for path in _LONG_TEXTS)), None),
        "author": next(filter(None, (dig(tweet, x) for x in _AUTHORS)), None),
        "lang": next(filter(None, (x.get("lang") for x in tweets)), None),
        "near": _position(tweet),
        "display_names": _mentioned(tweet.get("names"), tweets) | names,
        "urls": [str(x.get("expanded_url")) for x in objects(tweet, "entities.urls")],
    }
    return {name: value for name, value in fields.items() if value}


def objects(record: Fields, *paths: str) -> list[Fields]:
    """The objects at these paths, alone or in lists. Other values are skipped."""
    values = (dig(record, path) for path in paths)
    lists = (value if isinstance(value, list) else [value] for value in values)
    return [x for items in lists for x in items if isinstance(x, dict)]


def _display_names(users: list[Fields]) -> dict[str, str]:
    pairs = ((x.get("username") or x.get("screen_name"), x.get("name")) for x in users)
    return {a.lower(): b for a, b in pairs if isinstance(a, str) and isinstance(b, str)}


def _mentioned(names: Any, tweets: list[Fields]) -> dict[str, str]:
    """The display names, out of a page's, of the handles that these tweets mention."""
    if not isinstance(names, dict):
        return {}
    texts = (str(dig(x, path) or "") for x in tweets for path in _LONG_TEXTS)
    return {x: names[x] for x in _HANDLE.findall(" ".join(texts).lower()) if x in names}


def _position(tweet: Fields) -> tuple[float, float] | None:
    match dig(tweet, "coordinates.coordinates") or dig(tweet, "geo.coordinates.coordinates"):
        case [lon, lat]:
            with suppress(PostError):
                point = checked_point((lat, lon))
                return point if point != (0, 0) else None
    return None

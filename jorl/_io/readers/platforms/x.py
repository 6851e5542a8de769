"""Reads X's formats: v1.1, v2, twarc2's pages and flattened tweets, archives, and the site's."""

import re
from typing import Any

from jorl._core.nested import dig, first, is_nested, objects
from jorl._core.post import NoPost, Point
from jorl._io.readers.platforms.platform import GONE, Contents, Fields, Platform
from jorl._io.readers.platforms.positions import box_centre, position
from jorl._io.readers.records import Record

# The newer v2 specification says "post" where the older says "tweet".
_LONG_TEXTS = ("note_tweet.text", "note_post.text", "extended_tweet.full_text", "full_text", "text")
_REFERENCES = ("referenced_tweets", "referenced_posts")
_MENTIONS = ("entities.user_mentions", "extended_tweet.entities.user_mentions", "entities.mentions")
# v2 has only the id in every shape, and one author must look the same in all of them.
_AUTHORS = ("author_id", "user.id_str", "user.id", "user.screen_name")
_BOXES = ("place.bounding_box.coordinates", "geo.geo.bbox")
_HANDLE = re.compile(r"@(\w+)")
_NOTICES = ("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "warning")
SURE_TWEET_KEYS = frozenset(
    (
        *("id_str", "entities", "extended_tweet", "retweeted_status", "note_tweet", "note_post"),
        *("__twarc", *_REFERENCES),
    )
)
_TWEET_KEYS = SURE_TWEET_KEYS | {"geo", "coordinates", "user"}


def may_be_tweet(record: Record) -> bool:
    """Whether it has a tweet's keys and is nested, as users' own records may be too."""
    if _TWEET_KEYS.isdisjoint(record):
        return "place" in record and dig(record, "place.bounding_box") is not None
    return is_nested(record)


def tweet_fields(tweet: Record) -> Fields:
    """The post fields nested in a tweet. A retweet's text is that of its original."""
    originals = [
        *objects(tweet, "retweeted_status"),
        *(x for x in objects(tweet, *_REFERENCES) if x.get("type") in ("retweeted", "reposted")),
    ][:1]
    tweets = [*originals, tweet]
    names = _display_names([user for x in tweets for user in objects(x, *_MENTIONS)])
    fields = {
        "text": next(filter(None, (first(x, *_LONG_TEXTS) for x in tweets)), None),
        "author": first(tweet, *_AUTHORS),
        "lang": next(filter(None, (x.get("lang") for x in tweets)), None),
        "near": _position(tweet),
        "around": _tagged(tweet) or next((_position(x) or _tagged(x) for x in originals), None),
        "display_names": _mentioned(tweet.get("names"), tweets) | names,
        "urls": [str(x.get("expanded_url")) for x in objects(tweet, "entities.urls")],
    }
    return {name: value for name, value in fields.items() if value}


def _contents(record: Record) -> Contents | None:
    """The tweets of a page, a stream's message or an archive's entry, flattened."""
    match record:
        case {"data": list(tweets)} | {"statuses": list(tweets)}:
            pass
        case {"data": dict(tweet)} | {"tweet": dict(tweet)}:
            tweets = [tweet]
        case {"errors": list()} | {"meta": {"result_count": 0}}:
            return []
        case _:
            is_notice = any(isinstance(record.get(key), dict) for key in _NOTICES)
            return [NoPost("notices")] if is_notice else None
    places, users = _by_id(record, "includes.places"), _by_id(record, "includes.users")
    included = _by_id(record, "includes.tweets", "includes.posts")
    names = _display_names(objects(record, "includes.users"))

    def placed(tweet: Record) -> Record:
        match tweet:
            case {"geo": {"place_id": str(id_)} as geo} if id_ in places:
                return tweet | {"geo": places[id_] | geo}
        return tweet

    def flattened(tweet: Record) -> Record:
        references = objects(tweet, *_REFERENCES)
        whole = [x | placed(included.get(str(x.get("id")), {})) for x in references]
        added = {"referenced_tweets": whole, "referenced_posts": [], "names": names}
        if author := users.get(str(tweet.get("author_id"))):
            added["author"] = author
        return placed(tweet) | added

    return [flattened(x if isinstance(x, dict) else {"text": x}) for x in tweets]


def _by_id(record: Record, *paths: str) -> dict[str, Any]:
    return {str(x["id"]): x for x in objects(record, *paths) if x.get("id") is not None}


def _site_fields(result: Record) -> Fields | NoPost | None:
    """Of a tweet as the site's own pages get it, with v1.1's fields under "legacy"."""
    if result.get("__typename") in ("TweetTombstone", "TweetUnavailable"):
        return GONE
    tweet = _from_site(result)
    if "full_text" not in tweet:
        return None
    original = _from_site(dig(tweet, "retweeted_status_result.result"))
    fields = tweet_fields(tweet | {"retweeted_status": original or tweet.get("retweeted_status")})
    return {"text": "", "id": tweet["id_str"], "time": tweet.get("created_at")} | fields


def _from_site(result: Any) -> Record:
    """The tweet as v1.1 has it. One with limited visibility is a level further down."""
    result = dig(result, "tweet") or result
    if not isinstance(legacy := dig(result, "legacy"), dict):
        return {}
    user = first(result, "core.user_results.result", "user")
    user = user if isinstance(user, dict) else {}
    note = dig(result, "note_tweet.note_tweet_results.result")
    return legacy | {
        "id_str": first(result, "rest_id", "legacy.id_str", "id"),
        "note_tweet": note,
        "extended_tweet": {"entities": dig(note, "entity_set")},
        "user": {
            "id_str": first(user, "rest_id", "id_str") or legacy.get("user_id_str"),
            "screen_name": first(user, "core.screen_name", "legacy.screen_name", "screen_name"),
            "location": first(user, "location.location", "legacy.location", "location"),
        },
    }


def _site_location(result: Record) -> str | None:
    if not (tweet := _from_site(result)):
        return None
    return location if isinstance(location := tweet["user"]["location"], str) else ""


def _display_names(users: list[Record]) -> dict[str, str]:
    pairs = ((x.get("username") or x.get("screen_name"), x.get("name")) for x in users)
    return {a.lower(): b for a, b in pairs if isinstance(a, str) and isinstance(b, str)}


def _mentioned(names: Any, tweets: list[Record]) -> dict[str, str]:
    """The display names, out of a page's, of the handles that these tweets mention."""
    if not isinstance(names, dict):
        return {}
    texts = (str(dig(x, path) or "") for x in tweets for path in _LONG_TEXTS)
    return {x: names[x] for x in _HANDLE.findall(" ".join(texts).lower()) if x in names}


def _position(tweet: Record) -> Point | None:
    match tweet:
        case (
            {"coordinates": {"coordinates": [lon, lat]}}
            | {"geo": {"coordinates": {"coordinates": [lon, lat]}}}
            | {"id_str": _, "geo": {"coordinates": [lat, lon]}}  # v1.1's older field
        ):
            return position(lat, lon)
    return None


def _tagged(tweet: Record) -> Point | None:
    return box_centre(first(tweet, *_BOXES)) if tweet.get("place") or tweet.get("geo") else None


# The API's tweets are not in `fields`: `tweet_fields` adds to a record's usual columns.
PLATFORM = Platform(
    fields=_site_fields,
    keys=(*_TWEET_KEYS, "place", "legacy", "__typename"),
    contents=_contents,
    envelope_keys=("data", "errors", "meta", "statuses", "tweet", *_NOTICES),
    lists=("data", "statuses"),
    profile_location=_site_location,
)

"""Tells a repost, which has no words of its own, by its platform's marks or by its text."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from jorl._core.nested import dig
from jorl._core.tables.headers import column_key
from jorl._core.tables.missing import is_missing
from jorl._io.readers.platforms.platform import REPOSTED

_TEXT = r"""(?i)[\s\ufeff\u200b-\u200f"“'#]*+[RM]T[\s:"“-]*+[@＠]\w"""
_REFERENCE = r"""\btype["']?[:=] ?["']?re(tweet|post)ed\b"""
_YES = frozenset(("true", "t", "yes", "y"))
_NOTHING = frozenset(("false", "f", "no", "0", "0.0", "-1", "[]", "{}"))
_KINDS = frozenset(
    ("retweet", "retweeted", "rt", "repost", "reposted", "reblog", "boost", "announce")
)
_WEIBOS_OWN_WORDS = ("", "转发微博", "轉發微博", "Repost")


def _is_true(value: Any) -> bool:
    return str(value).strip().lower() in _YES


def _is_true_or_1(value: Any) -> bool:
    return _is_true(value) or str(value).strip() in ("1", "1.0")


def _is_given(value: Any) -> bool:
    if isinstance(value, dict):  # Parquet's struct of nulls is no post
        return any(x is not None for x in value.values())
    if isinstance(value, list):
        return bool(value)
    return not is_missing(value) and str(value).strip().lower() not in _NOTHING


def _is_true_or_post(value: Any) -> bool:
    """For a name that may also head a count."""
    is_object = isinstance(value, dict) or (isinstance(value, str) and value.startswith("{"))
    return _is_given(value) if is_object else _is_true(value)


def _is_kind(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() in _KINDS


def _refers_to_original(value: Any) -> bool:
    """Of X's v2 references, which a table holds as text. A quote or a reply has them too."""
    if isinstance(value, str):
        return re.search(_REFERENCE, value) is not None
    return isinstance(value, list) and any(_is_kind(dig(x, "type")) for x in value)


def _is_blueskys_reason(value: Any) -> bool:
    return "#reasonRepost" in str(value)


def _holds_repost(value: Any) -> bool:
    """Only to a fixed depth: below it are quoted posts."""
    levels = (value, dig(value, "tweet"), dig(value, "legacy"), dig(value, "tweet.legacy"))
    return any(
        test is not _holds_repost and level[key] and test(level[key])
        for level in levels
        if isinstance(level, dict)
        for key, test in _tests(tuple(level))
    )


_SHARED = ("retweet", "rt", "repost", "reblog", "boost", "forward", "forwarded", "crosspost")
_ORIGINALS = """
retweetedstatus retweetedstatusid retweetedstatusidstr retweetedstatusresult retweetedtweet
retweetedtweetid retweetedid retweetid retweetstatusid retweettweetid retweeteduserid
retweetedusername retweetedscreenname retweetscreenname referencedtweetsretweetedid reblogid
reblogofid crosspostparent crosspostparentlist forwardedfrom forwardfrom fwdfrom forwardedurl"""
# By a key's name in lower case, with no separators.
_TESTS: dict[str, Callable[[Any], bool]] = {
    **{f"is{name}": _is_true_or_1 for name in _SHARED},
    # Not "retweeted" or "reblogged", which say that whoever fetched the post has shared it.
    **dict.fromkeys(("retweet", "repost", "reblog", "forwarded"), _is_true_or_post),
    **dict.fromkeys(_ORIGINALS.split(), _is_given),
    **dict.fromkeys(("type", "tweettype", "posttype", "referencetype"), _is_kind),
    **dict.fromkeys(("sourcetweettype", "engagementtype", "referencedtweetstype"), _is_kind),
    **dict.fromkeys(("referencedtweets", "referencedposts"), _refers_to_original),
    **dict.fromkeys(("reason", "reason$type"), _is_blueskys_reason),
    # The wrappers of Zeeschuimer and of X's own pages.
    **dict.fromkeys(("data", "tweet", "legacy"), _holds_repost),
}


def is_repost(record: Mapping[str, Any], text: object) -> bool:
    return (isinstance(text, str) and _opens_as_repost()(text) is not None) or is_marked(record)


def are_reposts(records: list[dict[str, Any]], texts: list[str]) -> list[bool]:
    """As `is_repost`, for records that all have the same keys."""
    found = list(map(bool, map(_opens_as_repost(), texts)))
    if _tests(keys := tuple(records[0])) or "_type" in keys:
        return [by_text or is_marked(x) for by_text, x in zip(found, records, strict=True)]
    return found


def is_marked(record: Mapping[str, Any]) -> bool:
    for key, test in _tests(tuple(record)):
        if (value := record[key]) and test(value):
            return True
    return "_type" in record and _is_snscrapes(record)


def _is_snscrapes(record: Mapping[str, Any]) -> bool:
    """A Weibo repost may have a comment of its own."""
    is_bare = str(record.get("text") or "").strip() in _WEIBOS_OWN_WORDS
    is_boost = record["_type"] == "snscrape.modules.mastodon.Boost"
    return is_boost or (is_bare and _is_given(record.get("repostedPost")))


@lru_cache(1024)
def _tests(keys: tuple[str, ...]) -> list[tuple[str, Callable[[Any], bool]]]:
    tests = ((key, _TESTS.get(column_key(key).replace("_", ""))) for key in keys)
    return [(key, test) for key, test in tests if test] + [(REPOSTED, bool)] * (REPOSTED in keys)


@cache
def _opens_as_repost() -> Callable[[str], object]:
    return re.compile(_TEXT).match

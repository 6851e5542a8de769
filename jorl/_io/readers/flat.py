"""A short cut from the most common records to their posts.

It gives what `record_fields` and `post_from_fields` give, and leaves to them whatever is unusual.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter

from jorl._core.errors import PostError
from jorl._core.nested import is_nested
from jorl._core.post import MAX_POST_LENGTH, FilePost, may_be_point
from jorl._core.post_columns import PostColumns
from jorl._core.tables.columns import NamedFields, match_columns
from jorl._core.times import standard_time
from jorl._io.readers.platforms.known import PLATFORM_KEYS, is_platform_row
from jorl._io.readers.records import Record

Maker = Callable[[Record, int], FilePost | None]

_SIMPLE_FIELDS = frozenset(("text", "id", "author", "time", "lang", "maybe_position"))


def flat_columns(
    records: list[Record], first_number: int, named: NamedFields
) -> PostColumns | None:
    """The fields of records that are all alike, and all of the plainest kind."""
    keys, count = tuple(records[0]), len(records)
    matched = _simple_columns(keys, named)
    if matched is None or not all(map(keys.__eq__, map(tuple, records))):
        return None
    if not PLATFORM_KEYS.isdisjoint(keys) and any(map(is_nested, records)):
        return None
    given = {field: list(map(itemgetter(key), records)) for field, key in matched.items()}
    if any(map(may_be_point, given.pop("maybe_position", ()))):
        return None
    for field, values in given.items():
        kinds = set(map(type, values))
        if kinds == {int} and field in ("id", "author"):
            given[field] = list(map(str, values))
        elif kinds != {str} or (field != "text" and "" in values):
            return None
    if max(map(len, given["text"])) > MAX_POST_LENGTH:
        return None
    nothing = [None] * count
    return PostColumns(
        given["text"],
        given.get("id") or list(map(str, range(first_number, first_number + count))),
        nothing,
        nothing,
        given.get("author", nothing),
        list(map(standard_time, given["time"])) if "time" in given else nothing,
        given.get("lang", nothing),
    )


@lru_cache(256)
def _simple_columns(keys: tuple[str, ...], named: NamedFields) -> dict[str, str] | None:
    if is_platform_row(keys) or any(name and "." in name and name not in keys for name in named):
        return None
    try:
        matched = match_columns(keys, named)
    except PostError:
        return None
    return matched if _SIMPLE_FIELDS.issuperset(matched) else None


@lru_cache(256)
def flat_maker(keys: tuple[str, ...], named: NamedFields) -> Maker | None:
    """What makes the post of a record with these keys, given its number in the file."""
    if (matched := _simple_columns(keys, named)) is None:
        return None
    text_key, id_key = matched["text"], matched.get("id")
    author_key, time_key, language_key = map(matched.get, ("author", "time", "lang"))
    position_key = matched.get("maybe_position")
    has_details = not {"text", "id"}.issuperset(matched)
    may_be_platforms = not PLATFORM_KEYS.isdisjoint(keys)

    def make(record: Record, number: int) -> FilePost | None:
        text, id_ = record[text_key], None if id_key is None else record[id_key]
        if type(text) is not str or len(text) > MAX_POST_LENGTH:
            return None
        if may_be_platforms and is_nested(record):
            return None
        is_numbered = False
        if type(id_) is not str or not id_:
            is_numbered = id_ is None or id_ == ""
            if not (is_numbered or type(id_) is int):
                return None
            id_ = str(number if is_numbered else id_)
        author = time = language = None
        if has_details:
            if position_key and may_be_point(record[position_key]):
                return None
            if author_key and (given := record[author_key]) is not None:
                if type(given) is not str and type(given) is not int:
                    return None
                author = str(given) or None
            if time_key:
                if isinstance(given := record[time_key], float):  # in Parquet, NaN is no time
                    return None
                time = standard_time(given)
            if language_key and isinstance(given := record[language_key], str):
                language = given or None
        return FilePost(text, id_, None, (), author, time, None, language, record, (), is_numbered)

    return make

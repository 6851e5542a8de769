"""The word lists of each language's streets.toml, as one table. A post's language is not asked."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from jorl._core.package_data import data_file
from jorl._kernel.core import StreetWords, TermClass

LANGUAGES = ("en", "de", "nl", "es", "pt", "fr", "it", "id", "tr", "ru", "ar", "ja")

# A term's classes, as plain numbers: those of the kernel, then those of the lists.
NUMERAL, ORDINAL = int(TermClass.IS_NUMERAL), int(TermClass.IS_ORDINAL)
CAPITALISED, MARK = int(TermClass.IS_CAPITALISED), int(TermClass.IS_MARK)
ATTACHED, GLUED = int(TermClass.IS_ATTACHED), int(TermClass.GLUED_TYPE)
AFTER_HYPHEN, AFTER_STOP = int(TermClass.AFTER_HYPHEN), int(TermClass.AFTER_STOP)
AFFIX, JOINER = int(TermClass.NAME_AFFIX), int(TermClass.JOINS_STREETS)
CORNER, FILLER = int(TermClass.SAYS_CORNER), int(TermClass.IS_FILLER)
AND, SLASH, WITH = int(TermClass.SAYS_AND), int(TermClass.SAYS_SLASH), int(TermClass.SAYS_WITH)
AT, NEAR, TO = int(TermClass.SAYS_AT), int(TermClass.SAYS_NEAR), int(TermClass.SAYS_TO)
TYPE_AFTER, TYPE_BEFORE, PLURAL, ANY_ROUTE, ROUTE, DIRECTION = (1 << x for x in range(20, 26))
BETWEEN, FROM, ON, ARTICLE, TRAVEL, LISTED = (1 << x for x in range(26, 32))

_CLASSES_OF_GROUPS = {
    "types_after": TYPE_AFTER | AFFIX,
    "types_before": TYPE_BEFORE | AFFIX,
    "plural_types": PLURAL | AFFIX,
    "any_route": ANY_ROUTE | ROUTE | AFFIX,
    "routes": ROUTE | FILLER,
    "directions": DIRECTION | AFFIX,
    "spellings": LISTED,
}
_CLASSES_OF_LISTS = {
    "glued_types": GLUED,
    "case_endings": int(TermClass.CASE_ENDING),
    "ordinal_suffixes": int(TermClass.ORDINAL_SUFFIX),
    "and": AND | JOINER,
    "slash": SLASH | JOINER,
    "with": WITH | JOINER,
    "at": AT | JOINER,
    "near": NEAR | JOINER,
    "corner": CORNER | JOINER,
    "between": BETWEEN | JOINER,
    "from": FROM | JOINER,
    "to": TO | JOINER,
    "on": ON | JOINER,
    "articles": ARTICLE | FILLER,
    "travel": TRAVEL | FILLER,
}
# The classes have no bits left for these, so they are looked up by their hashes.
_OTHER_LISTS = (
    "meet",
    "only_direct",
    "clause_starts",
    "between_after",
    "in",
    "prefixes",
    "both",
    "sides",
    "months",
    "usual_names",
    "events",
)
_COMPASS = "nsew"


class Term(NamedTuple):
    start: int
    end: int
    hash: int
    classes: int


@cache
def street_words() -> StreetWords:
    return StreetWords(x for lists in _lists() for x in _phrases(lists))


@cache
def hashes_of(list_name: str) -> frozenset[int]:
    """Those of the terms in a list, in any language."""
    phrases = (x for lists in _lists() for x in _items(lists.get(list_name, "")))
    return frozenset(map(hash_of, phrases))


def is_among(phrase: str, list_name: str) -> bool:
    terms = street_words().terms(phrase)
    return len(terms) == 1 and terms[0][2] in hashes_of(list_name)


@cache
def hash_of(phrase: str) -> int:
    return street_words().terms(phrase)[0][2]


@cache
def compass_points() -> dict[int, int]:
    """By a direction's hash, a bit for each of north, south, east and west that it holds."""
    points = (*_COMPASS, "ne", "nw", "se", "sw")
    return {hash_of(point): sum(1 << _COMPASS.index(x) for x in point) for point in points}


@cache
def km_a_unit() -> dict[int, float]:
    """By the unit's hash."""
    units = (item for lists in _lists() for item in lists.get("units", {}).items())
    return {hash_of(unit): km for spellings, km in units for unit in _items(spellings)}


def type_code(term: Term) -> int:
    """What a gazetteer stores of a type. It is never 0, which stands for none."""
    return term.hash % 0xFFFF + 1


def _lists() -> Iterator[dict[str, Any]]:
    return (data_file(f"_languages/{code}/streets.toml") for code in LANGUAGES)


def _items(listed: str) -> list[str]:
    return [item.strip() for item in listed.split(",")] if listed else []


def _phrases(lists: dict[str, Any]) -> Iterator[tuple[str, str, int]]:
    for name, classes in _CLASSES_OF_GROUPS.items():
        for group in map(_items, lists.get(name, ())):
            spellings = group[1:] if classes & PLURAL else group  # it starts with the singular
            yield from ((x, group[0], classes) for x in spellings)
    for name, classes in _CLASSES_OF_LISTS.items():
        yield from ((x, "", classes) for x in _items(lists.get(name, "")))
    for name in _OTHER_LISTS:
        yield from ((x, "", LISTED) for x in _items(lists.get(name, "")))
    yield from ((x, str(number), NUMERAL | ORDINAL | LISTED) for x, number in _ordinals(lists))


def _ordinals(lists: dict[str, Any]) -> Iterator[tuple[str, int]]:
    first = list(enumerate(_items(lists.get("ordinals", "")), 1))
    yield from ((word, number) for number, word in first)
    for tens, word in enumerate(_items(lists.get("ordinal_tens", "")), 2):
        yield word, 10 * tens
    for tens, word in enumerate(_items(lists.get("tens", "")), 2):
        yield from ((f"{word} {unit}", 10 * tens + number) for number, unit in first[:9])

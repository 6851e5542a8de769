"""Tells an article's type from its title and the definition that opens its abstract."""

import re
from collections.abc import Sequence
from functools import cache

from jorl._core.package_data import data_file
from jorl._kernel.core import WordClass
from jorl._languages.words import is_function_word, word_classes

# A base stores a type as one more than its position here, and 0 for unknown.
TYPES = PERSON, LOCATION, ORGANIZATION, MISC = "PERSON", "LOCATION", "ORGANIZATION", "MISC"

_LISTS = "_entities/entity_types.toml"
_OPENING_CHARACTERS = 800
_LONGEST_PERSONAL_NAME = 3  # words
_LONGEST_DEFINITION = 12  # words
_LABELS = {
    **dict.fromkeys(("per", "people", "individual", "human", "official"), PERSON),
    **dict.fromkeys(("loc", "location", "gpe"), LOCATION),
    **dict.fromkeys(("org", "ngo", "nonprofit", "non-profit", "media", "utility"), ORGANIZATION),
    **dict.fromkeys(("misc", "miscellaneous", "other", "thing"), MISC),
}
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_COPULA = re.compile(
    r"\b(?:is|was|are|were) "
    r"(?:(?:one|any|(?:the|a) (?:\w+ )?(?:name|type|kind|version)) (?:of|for) )?"
    r"(?:the |an? )?"
)
_WORD = re.compile(r"[^\W_]+|[.;:](?= |$)")
# Function words that a noun phrase may hold: "the world's most visited city".
_GOES_ON = frozenset(("and", "or", "s", "most", "the", "a", "an", "only", "all", "also", "off"))
_LIFE = re.compile(r"\([^()]*(\bborn\b|\b\d{4}\b[^()]{0,40}[-–—][^()]{0,30}\d, ?\d{4}\b)")
_QUALIFIER = re.compile(r"(.+) \((.+)\)")
_DATED = re.compile(r"\d{4}\b|.*, \d{4}$")
_END_OF_HEAD = re.compile(r" (?:of|for|in|at|on|to) ")
_NAME_WORD = re.compile(r"[A-Z]\.|[^\W\d_a-z][\w'’-]+")


def article_type(title: str, abstract: str = "") -> str | None:
    """None if neither says."""
    name, qualifier = split_title(title)
    opening = abstract[:_OPENING_CHARACTERS]
    phrase = definition(opening)
    return (
        _head_type(_words(qualifier)[-2:], last_only=True)
        or (MISC if _DATED.match(name) else None)
        or (PERSON if _LIFE.search(opening[: len(title) + 150]) else None)
        # A capital mostly marks a name, which defines nothing: "a Major League pitcher".
        or _head_type([x if x.islower() else "" for x in phrase])
        or name_type(name)
        or _head_type([x.lower() for x in phrase], last_only=True)
    )


def split_title(title: str) -> tuple[str, str]:
    """Its name, and the qualifier in brackets if it has one."""
    match = _QUALIFIER.fullmatch(title)
    return (match[1], match[2]) if match else (title, "")


def definition(abstract: str) -> list[str]:
    """The noun phrase after the first "is a", up to a preposition or a clause."""
    plain = _BRACKETED.sub(" ", _BRACKETED.sub(" ", abstract))
    if not (copula := _COPULA.search(plain)):
        return []
    phrase: list[str] = []
    words, heads = _WORD.findall(plain[copula.end() :].replace("U.S.", "US")), _heads()
    for at, word in enumerate(words[:_LONGEST_DEFINITION]):
        if word in ".;:" or (is_function_word(word) and word not in _GOES_ON):
            break
        if (
            word.endswith(("ed", "ing"))
            and _head_type(phrase, last_only=True)
            and word not in heads
        ):
            following = words[at + 1 : at + 2]
            # A participle ends it ("a town serving the army"), but not in "a car racing team".
            if word.endswith("ed") or not following or following[0] not in heads:
                break
        phrase.append(word)
    return phrase


def name_type(name: str) -> str | None:
    """By the name alone: "University of Oslo", "Mojave River", "Leeds F.C.", "Ken Fletcher"."""
    first, *rest = _END_OF_HEAD.split(name.partition(", ")[0], maxsplit=1)
    written, words = first.split(), _words(first)
    if not words or (len(words) == 1 and not rest):
        return None
    last = _head_type(_words(name.partition(", ")[0]), last_only=True)
    if rest and last in (ORGANIZATION, MISC):
        return last  # "Republic of Ireland national football team"
    found = _head_type(words, last_only=True)
    if (
        word_classes().get(words[0]) == WordClass.GIVEN_NAME
        and len(words) <= _LONGEST_PERSONAL_NAME
        and not (rest or ", " in name)
        and all(map(_NAME_WORD.fullmatch, written))
    ):
        if found in (None, PERSON):
            return PERSON
        if len(words) == 2 and found != ORGANIZATION:
            return None  # "Ken Hill" may be either
    if found not in (None, PERSON):  # "Burger King" and "Governor of Ohio" are no people
        return found
    openers = data_file(_LISTS)["openers"]
    return next((x for x in TYPES if words[0] in openers[x]), None)


def type_called(label: str) -> str | None:
    """The type that a user means by a label such as "ORG", "People" or "government agency"."""
    words = _words(label.replace("_", " "))
    for word in words[-1:]:
        if found := _LABELS.get(word) or _heads().get(word.removesuffix("s")):
            return _head_type(words, last_only=True) or found
    return _head_type(words)


def _words(name: str) -> list[str]:
    return name.lower().replace(".", "").replace(",", "").split()


def _head_type(words: Sequence[str], *, last_only: bool = False) -> str | None:
    """The type of the last listed noun: "rock band" and "football club manager" end in theirs."""
    heads = _heads()
    for at in range(len(words))[: -2 if last_only else None : -1]:
        word = words[at]
        singular = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
        pair = f"{words[at - 1]} {word}" if at else ""
        if found := heads.get(pair) or heads.get(word):
            return found
        if found := heads.get(pair.removesuffix("s")) or heads.get(singular):
            return None if found == PERSON else found  # several people are no person
    return None


@cache
def _heads() -> dict[str, str]:
    lists = data_file(_LISTS)
    return {
        head: type_
        for type_ in TYPES
        for head in (*lists["nouns"][type_].split(), *lists["pairs"][type_])
    }

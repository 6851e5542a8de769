"""The surface forms of a profile: the mapping dictionary and the POI inventory of section 5.1."""

import re
from collections.abc import Iterator

from jorl._gazetteer.profile import KINDS, Profile
from jorl._kernel.core import Form, Kind, WordClass
from jorl._text.words import is_generic_word, name_words, other_spellings, word_classes

_MAX_WORDS = 10  # no span is longer
# A town's part names it ("Rio", "Vegas") only if the town is well known.
_PROMINENCE_FOR_TOWN_PARTS = 72
_QUALIFIER = re.compile(r"[(\[,@]| [-–|] ")
_FUNCTION_CLASSES = (WordClass.FUNCTION, WordClass.CONNECTOR, WordClass.PREPOSITION)


def surface_forms(profile: Profile, prominence: int) -> Iterator[tuple[list[str], Form]]:
    """Each way to write the place, as folded words, the most trusted first."""
    name = name_words(profile.name)
    unqualified = name_words(_QUALIFIER.split(profile.name, maxsplit=1)[0]) or name
    for words in spellings(name):
        yield words, Form.NAME
    others = [name_words(alias) for alias in profile.aliases]
    if unqualified != name:
        others.append(unqualified)
    if len(unqualified) > 1 and unqualified[0] == "the":
        others.append(unqualified[1:])
    for other in others:
        for words in spellings(other):
            yield words, Form.ALIAS
    for code in profile.codes:
        yield ["".join(name_words(code))], Form.CODE
    for variant in profile.variants:
        yield name_words(variant), Form.VARIANT
    kind = KINDS[profile.kind][0]
    if kind > Kind.CITY or (kind == Kind.CITY and prominence >= _PROMINENCE_FOR_TOWN_PARTS):
        for part in _partial_names(unqualified):
            yield part, Form.PARTIAL
    if kind >= Kind.STATION and prominence:
        initials = [word[0] for word in unqualified if not _is_function_word(word)]
        if 3 <= len(initials) <= 5 and "".join(initials).isalpha():
            yield ["".join(initials)], Form.INITIALS


def spellings(words: list[str]) -> Iterator[list[str]]:
    """The words as given, then with one of them spelled another way: "st paul", "lot 1"."""
    yield words
    if 1 < len(words) <= _MAX_WORDS:
        for at, word in enumerate(words):
            for other in other_spellings().get(word, ()):
                yield [*words[:at], other, *words[at + 1 :]]


def _partial_names(words: list[str]) -> Iterator[list[str]]:
    """Starts and ends of a name that hold a word of its own."""
    if len(words) > _MAX_WORDS:
        return
    for cut in range(1, len(words)):
        for part in (words[:cut], words[cut:]):
            distinctive = any(
                len(word) > 2 and not word.isdigit() and not is_generic_word(word) for word in part
            )
            if distinctive and not _is_function_word(part[0]) and not _is_function_word(part[-1]):
                yield from spellings(part)


def _is_function_word(word: str) -> bool:
    return word_classes().get(word) in _FUNCTION_CLASSES

"""The surface forms of a profile: the mapping dictionary and the POI inventory of section 5.1."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from jorl._gazetteer.profile import Profile
from jorl._kernel.core import Form, Kind, WordClass
from jorl._languages.words import (
    is_function_word,
    is_generic_word,
    name_words,
    other_spellings,
    word_classes,
)

Words = list[str]

_MAX_WORDS = 10  # no span is longer
# In a wide gazetteer a town's part names it ("Rio", "Vegas") only if the town is well known.
_PROMINENCE_FOR_TOWN_PARTS = 72
# The shorter an abbreviation, the better known a place must be to have it.
_PROMINENCE_FOR_INITIALS = 30
_PROMINENCE_FOR_SHORTEST_FORMS = 60
_CLIPPED_LETTERS = 4
_NAMES_OF_A_TYPE_WORD = 20
_QUALIFIER = re.compile(r"[(\[,@（،]| [-–|] ")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")


class Namer:
    """Generates a place's surface forms. Type words, such as "park", may be dropped or moved."""

    def __init__(self, profiles: Iterable[Profile], is_local: bool) -> None:
        self._is_local = is_local
        self._type_words = {
            word
            for word, listed in word_classes().items()
            if WordClass.AREA_WORD <= listed <= WordClass.VENUE_WORD
        }
        if is_local:
            self._learn_type_words({tuple(_unqualified(x.name)) for x in profiles})

    def _learn_type_words(self, names: set[tuple[str, ...]]) -> None:
        """Add the type words of this gazetteer, such as "Bahnhof".

        They end many names or come just before a closing type word, and start few.
        """
        first = Counter(name[0] for name in names if name)
        for _ in range(2):
            closing: Counter[str] = Counter()
            for name in names:
                closing.update(
                    name[1:][-2:] if name and name[-1] in self._type_words else name[1:][-1:]
                )
            self._type_words.update(
                word
                for word, count in closing.items()
                if count >= max(_NAMES_OF_A_TYPE_WORD, 5 * first[word]) and word.isalpha()
                if len(word) > 2 and not is_function_word(word)
            )

    def forms(self, profile: Profile, kind: Kind, prominence: int) -> Iterator[tuple[Words, Form]]:
        """Each way to write the place, as folded words, the most trusted first."""
        name = name_words(profile.name)
        plain = _unqualified(profile.name) or name
        others = [name_words(alias) for alias in profile.aliases]
        if plain != name:
            others.append(plain)
        if len(plain) > 1 and plain[0] == "the":
            plain = plain[1:]
            others.append(plain)
        is_obscure = kind >= Kind.VENUE and not profile.popularity
        for words, form in ((name, Form.NAME), *((other, Form.ALIAS) for other in others)):
            is_generic = is_obscure and all(map(self._is_generic, words))
            yield from _spelled([words], Form.GENERIC if is_generic else form)
        yield from ((["".join(name_words(code))], Form.CODE) for code in profile.codes)
        yield from ((name_words(variant), Form.VARIANT) for variant in profile.variants)
        has_parts = (
            self._is_local
            or kind > Kind.CITY
            or (kind == Kind.CITY and prominence >= _PROMINENCE_FOR_TOWN_PARTS)
        )
        if has_parts and not profile.is_fully_named and 0 < len(plain) <= _MAX_WORDS:
            loose = self._loose_forms(profile.name, plain, kind, prominence)
            # Somewhere in a large country, a creek or a school is named after every surname.
            is_whole = profile.is_minor and not self._is_local
            yield from (x for x in loose if not is_whole or x[1] == Form.REARRANGED)

    def _loose_forms(
        self, written: str, name: Words, kind: Kind, prominence: int
    ) -> Iterator[tuple[Words, Form]]:
        cores = list(self._cores(name, kind))
        if kind != Kind.FIXTURE:
            yield from _spelled(self._rearranged(name, cores), Form.REARRANGED)
            yield from _spelled(cores, Form.CORE)
        yield from _spelled(self._parts(_unqualified(_CAMEL_CASE.sub(" ", written))), Form.PARTIAL)
        if prominence < _PROMINENCE_FOR_INITIALS or not (self._is_local or kind >= Kind.STATION):
            return
        if written.upper() == written.lower():  # a script with no capitals makes no initials
            return
        has_shortest = self._is_local and prominence >= _PROMINENCE_FOR_SHORTEST_FORMS
        for words in (name, *cores[-1:]) if kind == Kind.STATION else (name,):
            initials = "".join(word[0] for word in words if not is_function_word(word))
            if (2 if has_shortest else 3) <= len(initials) <= 5 and initials.isalpha():
                yield [initials], Form.INITIALS
        if has_shortest and len(name[0]) > _CLIPPED_LETTERS + 2 and not self._is_generic(name[0]):
            yield [name[0][:_CLIPPED_LETTERS]], Form.CLIPPED

    def _cores(self, name: Words, kind: Kind) -> Iterator[Words]:
        """The name as it loses its closing type words: "Finsbury Park", then "Finsbury"."""
        while len(name) > 1 and name[-1] in self._type_words:
            name = name[:-1]
            # A station may be called after a place whose own name is generic: "City Hall".
            if self._stands_alone(name) or (kind == Kind.STATION and len(name) > 1):
                yield name

    def _rearranged(self, name: Words, cores: list[Words]) -> Iterator[Words]:
        if not self._stands_alone(name):
            return
        for core in cores:
            for type_word in name[len(core) :]:
                yield [*core, type_word]
                yield [type_word, *core]
        if name[0] in self._type_words and len(name) > 1:
            yield [*name[1 + is_function_word(name[1]) :], name[0]]
        for at, word in enumerate(name[1:-1], 1):
            if word == "of" and name[at - 1] in self._type_words:
                yield [*name[at + 1 + (name[at + 1] == "the") :], *name[:at]]

    def _parts(self, name: Words) -> Iterator[Words]:
        for cut in range(1, len(name)):
            yield from filter(self._stands_alone, (name[:cut], name[cut:]))

    def _stands_alone(self, part: Words) -> bool:
        if is_function_word(part[0]) or is_function_word(part[-1]):
            return False
        return any(len(x) > 2 and not x.isdigit() and not self._is_generic(x) for x in part)

    def _is_generic(self, word: str) -> bool:
        return word in self._type_words or is_generic_word(word)


def spellings(words: Words) -> Iterator[Words]:
    """The words as given, then with one of them spelled another way: "st paul", "lot 1"."""
    yield words
    if 1 < len(words) <= _MAX_WORDS:
        for at, word in enumerate(words):
            for other in other_spellings().get(word, ()):
                yield [*words[:at], other, *words[at + 1 :]]


def _spelled(names: Iterable[Words], form: Form) -> Iterator[tuple[Words, Form]]:
    return ((words, form) for name in names for words in spellings(name))


def unqualified(name: str) -> str:
    """The name up to its bracket, comma or dash."""
    return _QUALIFIER.split(name, maxsplit=1)[0]


def _unqualified(name: str) -> Words:
    return name_words(unqualified(name))

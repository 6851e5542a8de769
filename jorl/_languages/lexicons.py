"""What a model stores of its languages other than English."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self, TypedDict

from jorl._core.arrays import Array
from jorl._core.spec import Spec, check_spec
from jorl._kernel import core

ENGLISH = "en"
_NAMES: tuple[Literal["name"], Literal["code"]] = ("name", "code")


class Grammar(TypedDict):
    """The rules of a `words.toml`, which docs/languages.md describes."""

    code: str
    name: str
    codes: list[str]  # others that mean it
    scripts: list[str]
    countries: list[str]
    only_known_names: bool
    capitalises_nouns: bool
    has_compounds: bool
    place_word_comes_last: bool
    has_apostrophe_suffixes: bool
    elisions: list[str]
    endings: dict[str, list[str]]
    prefixes: dict[str, list[str]]


@dataclass(frozen=True, repr=False)
class Lexicons:
    entries: Array  # as lexicons.pxi lays them out
    listings: list[tuple[str, int]]  # an English gloss or "", and a word class
    languages: list[Grammar]  # English first
    spec: Spec

    def __post_init__(self) -> None:
        check_spec(self.spec)
        if self._numbers[ENGLISH] != 0:
            raise ValueError("the languages are malformed")

    @property
    def codes(self) -> list[str]:
        return [language["code"] for language in self.languages]

    def number_of(self, tag: str) -> int | None:
        """The language that a code or a name means, in any case and with any region: "pt-BR"."""
        return self._numbers.get(re.split("[-_]", tag.strip().lower(), maxsplit=1)[0])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        numbered = list(enumerate(self.languages))
        others = {x: number for number, language in numbered for x in language["codes"]}
        return others | {x[key].lower(): number for number, x in numbered for key in _NAMES}

    def opened(self) -> Self:
        """A copy in which the languages with no folder may have any name, as the others may."""
        languages = [x.copy() for x in self.languages]
        for language in languages:
            language["only_known_names"] = False
        return replace(self, languages=languages)

    def compiled(
        self, places: core.Places, country_of: Callable[[int], str | None]
    ) -> core.Lexicons:
        folding = core.Folding(self.spec["folding"])
        return core.Lexicons(
            self.entries, self.listings, self.languages, folding, places, country_of
        )

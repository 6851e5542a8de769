"""What each word stands for as a feature: its English gloss, and its classes."""

import tomllib
from collections import defaultdict
from pathlib import Path

from jorl._core.package_data import data_file
from jorl._kernel.core import WordClass, rough_words
from jorl._languages import __file__ as languages_file
from jorl._languages.words import word_classes

_ROLES = Path(__file__).with_name("roles.toml")
_JOINING = ", & amp ; / and or"
_NEARBY = "near outside nearby beside"


def key_of(word: str) -> int | None:
    """None unless the kernel takes it for one word."""
    keys = rough_words(word)
    return keys[0][2] if len(keys) == 1 else None


class Words:
    """By the kernel's keys. Where languages share a spelling, English comes first."""

    def __init__(self) -> None:
        self.spellings: dict[int, str] = {}
        self._glosses: dict[int, int] = {}
        self._classes: dict[int, list[str]] = defaultdict(list)
        for word, listed in word_classes().items():
            if (key := self.note(word)) and listed != WordClass.GIVEN_NAME:
                self._classes[key].append(listed.name)
        english = set(self.spellings)
        for path in sorted(Path(languages_file).parent.glob("*/words.toml")):
            glosses = data_file(f"_languages/{path.parent.name}/words.toml").get("glosses", {})
            for gloss, words in glosses.items():
                for key in map(self.note, words.split()):
                    if key and key not in english and (meaning := self.note(gloss)):
                        self._glosses.setdefault(key, meaning)
        for role, words in tomllib.loads(_ROLES.read_text(encoding="utf-8")).items():
            for key in filter(None, map(self.note, words.split())):
                self._classes[key].append(role)

    def note(self, word: str) -> int | None:
        if key := key_of(word):
            self.spellings.setdefault(key, word.lower())
        return key

    def gloss(self, key: int) -> int:
        return self._glosses.get(key, key)

    def classes(self, key: int) -> set[str]:
        return {*self._classes.get(key, ()), *self._classes.get(self.gloss(key), ())}

    def roles(self) -> dict[str, str]:
        """The words of each `WordRole`, in all languages."""
        return {
            "JOINS_NAMES": self._with_glossed(_JOINING),
            "MEANS_NEAR": self._with_glossed(_NEARBY),
        }

    def _with_glossed(self, english: str) -> str:
        meanings = set(map(key_of, english.split()))
        glossed = [self.spellings[key] for key, gloss in self._glosses.items() if gloss in meanings]
        return " ".join((english, *sorted(glossed)))

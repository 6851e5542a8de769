"""Reads the folders of `jorl/_languages`."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jorl._languages
from jorl._kernel.core import WordClass, fold, squeeze
from jorl._languages.lexicons import ENGLISH, Grammar
from jorl._languages.words import word_classes

FOLDERS = Path(jorl._languages.__file__).parent

Listing = tuple[str, WordClass]  # an English gloss or "", and a class


@dataclass(frozen=True)
class Folder:
    grammar: Grammar
    listed: dict[str, Listing]  # by folded word
    frequencies: list[str]  # the wordfreq lists that it is made from

    @property
    def code(self) -> str:
        return self.grammar["code"]

    def words_of(self, word_class: WordClass) -> set[str]:
        return {word for word, (_, listed) in self.listed.items() if listed == word_class}

    @cached_property
    def endings(self) -> list[tuple[str, str]]:
        """Each with one of its dictionary forms' endings, folded."""
        return _pairs(self.grammar["endings"])

    @cached_property
    def prefixes(self) -> list[tuple[str, str]]:
        return _pairs(self.grammar["prefixes"])


def plain(word: str) -> str:
    return squeeze(fold(word))


def _pairs(affixes: dict[str, list[str]]) -> list[tuple[str, str]]:
    return [(plain(affix), plain(base)) for affix, bases in affixes.items() for base in bases]


def read_folders(root: Path = FOLDERS) -> list[Folder]:
    """English first."""
    paths = sorted(root.glob("*/words.toml"), key=lambda x: (x.parent.name != ENGLISH, x))
    folders = list(map(_read_folder, paths))
    own = {folder.code for folder in folders}
    for folder in folders:
        # A language that has gained a folder is no longer one of the others.
        folder.frequencies[:] = (x for x in folder.frequencies if x == folder.code or x not in own)
    return folders


def _read_folder(path: Path) -> Folder:
    fields, code = tomllib.loads(path.read_text(encoding="utf-8")), path.parent.name
    frequencies = fields.get("frequencies", code).split()
    grammar = Grammar(
        code=code,
        name=fields["name"],
        codes=[*frequencies, *fields.get("codes", "").split()],
        scripts=[script.lower() for script in fields["scripts"]],
        countries=fields.get("countries", "").split(),
        only_known_names=fields.get("only_known_names", False),
        capitalises_nouns=fields.get("capitalises_nouns", False),
        has_compounds=fields.get("has_compounds", False),
        place_word_comes_last=fields.get("place_word_comes_last", False),
        has_apostrophe_suffixes=fields.get("has_apostrophe_suffixes", False),
        elisions=fields.get("elisions", "").split(),
        endings=fields.get("endings", {}),
        prefixes=fields.get("prefixes", {}),
    )
    listed: dict[str, Listing] = {}
    for gloss, words in fields.get("glosses", {}).items():
        if gloss not in word_classes():
            raise SystemExit(f"{path}: the gloss {gloss!r} is in no class of en/words.toml.")
        for word in words.split():
            listed.setdefault(plain(word), (gloss, word_classes()[gloss]))
    for name, words in fields.get("classes", {}).items() if code != ENGLISH else ():
        for word in words.split():
            listed.setdefault(plain(word), ("", WordClass[name.upper()]))
    return Folder(grammar, _with_prefixes(listed, grammar) | listed, frequencies)


def _with_prefixes(listed: dict[str, Listing], grammar: Grammar) -> dict[str, Listing]:
    """A place word is still one behind a prefix: "بمحافظة"."""
    return {
        plain(prefix) + word.removeprefix(plain(base)): listing
        for word, listing in listed.items()
        if WordClass.AREA_WORD <= listing[1] <= WordClass.DIRECTION and len(word) > 2
        for prefix, bases in grammar["prefixes"].items()
        for base in bases
        if word.startswith(plain(base))
    }

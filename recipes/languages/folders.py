"""Reads the folders of `jorl/_languages`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from wordfreq import available_languages

import jorl._languages
from jorl._kernel.core import WordClass, fold, squeeze
from jorl._languages.lexicons import ENGLISH, Grammar
from jorl._languages.words import word_classes

FOLDERS = Path(jorl._languages.__file__).parent

_TAKING_PREFIXES = (
    *(WordClass.AREA_WORD, WordClass.STREET_WORD, WordClass.NATURE_WORD, WordClass.VENUE_WORD),
    *(WordClass.DIRECTION, WordClass.STORM, WordClass.EVENT_WORD),
)

Listing = tuple[str, WordClass]  # an English gloss or "", and a class


class _WordsFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    scripts: list[str]
    countries: str = ""
    codes: str = ""
    frequencies: str = ""
    only_known_names: bool = False
    capitalises_nouns: bool = False
    has_compounds: bool = False
    place_word_comes_last: bool = False
    has_apostrophe_suffixes: bool = False
    elisions: str = ""
    endings: dict[str, list[str]] = {}
    prefixes: dict[str, list[str]] = {}
    glosses: dict[str, str] = {}
    classes: dict[str, str] = {}
    spellings: list[str] = []  # of English names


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
    try:
        file = msgspec.toml.decode(path.read_bytes(), type=_WordsFile)
    except msgspec.MsgspecError as error:
        raise SystemExit(f"{path}: {error}") from None
    code = path.parent.name
    frequencies = (file.frequencies or code).split()
    for what, names, known in (
        ("wordfreq has no language", frequencies, available_languages()),
        ("en/words.toml does not list the gloss", file.glosses, word_classes()),
        ("there is no class", map(str.upper, file.classes), WordClass.__members__),
    ):
        if unknown := [name for name in names if name not in known]:
            raise SystemExit(f"{path}: {what} {unknown[0]!r}.")
    grammar = Grammar(
        code=code,
        name=file.name,
        codes=[*frequencies, *file.codes.split()],
        scripts=[script.lower() for script in file.scripts],
        countries=file.countries.split(),
        only_known_names=file.only_known_names,
        capitalises_nouns=file.capitalises_nouns,
        has_compounds=file.has_compounds,
        place_word_comes_last=file.place_word_comes_last,
        has_apostrophe_suffixes=file.has_apostrophe_suffixes,
        elisions=file.elisions.split(),
        endings=file.endings,
        prefixes=file.prefixes,
    )
    lists = [(words, (gloss, word_classes()[gloss])) for gloss, words in file.glosses.items()]
    # English words have their classes among its own statistics.
    if code != ENGLISH:
        lists += ((words, ("", WordClass[name.upper()])) for name, words in file.classes.items())
    listed: dict[str, Listing] = {}
    for words, listing in lists:
        for word in words.split():
            listed.setdefault(plain(word), listing)
    return Folder(grammar, _with_prefixes(listed, grammar) | listed, frequencies)


def _with_prefixes(listed: dict[str, Listing], grammar: Grammar) -> dict[str, Listing]:
    """A word for a place or an event is still one behind a prefix: "بمحافظة"."""
    return {
        plain(prefix) + word.removeprefix(plain(base)): listing
        for word, listing in listed.items()
        if listing[1] in _TAKING_PREFIXES and len(word) > 2
        for prefix, bases in grammar["prefixes"].items()
        for base in bases
        if word.startswith(plain(base))
    }

"""Packs the languages' folders and word frequencies into the table that the kernel reads."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from jorl._core import newest_specs
from jorl._kernel.core import WordClass, hash_text, letter_hash, script_of
from jorl._languages.lexicons import ENGLISH, Lexicons
from recipes.languages.folders import Folder, Listing
from recipes.languages.frequencies import letter_zipfs, word_zipfs

# The rarest words that are kept, on the Zipf scale. The table is read at every start.
_LEAST_ZIPF = 3.0
_LEAST_ZIPF_TO_SPLIT_BY = 2.6
_LEAST_ZIPF_OF_UNLISTED = 4.0
_LEAST_ZIPF_OF_LETTERS = 3.5
_ZIPF_OF_LISTED = 3.0
# The best of thirty languages beats one, unless it is held back.
_HANDICAP_OF_UNLISTED = 0.35
# By length: any two or three ASCII letters are a common word in one of them.
_HANDICAP_OF_SHORT_WORDS = {1: 1.5, 2: 1.3, 3: 0.8}
_MOST_LISTINGS = 1023
_PAYLOAD_BITS = 24

NameLevelsOf = Callable[[Folder, Sequence[str]], list[int]]


def build_lexicons(folders: Sequence[Folder], name_levels: NameLevelsOf) -> Lexicons:
    listings = sorted({x for folder in folders for x in folder.listed.values()})
    if len(listings) > _MOST_LISTINGS:
        raise SystemExit(f"The languages use {len(listings)} glosses; {_MOST_LISTINGS} fit.")
    numbers = {listing: number for number, listing in enumerate(listings, 1)}
    entries = [
        hashed >> _PAYLOAD_BITS << _PAYLOAD_BITS | language << 19 | payload
        for language, folder in enumerate(folders)
        for hashed, payload in _payloads(folder, numbers, name_levels)
    ]
    return Lexicons(
        np.sort(np.array(entries, "<u8")).tobytes(),
        [(gloss, int(word_class)) for gloss, word_class in listings],
        [folder.grammar for folder in folders],
        newest_specs.LEXICONS,
    )


def _payloads(
    folder: Folder, numbers: dict[Listing, int], name_levels: NameLevelsOf
) -> Iterator[tuple[int, int]]:
    scripts = folder.grammar["scripts"]
    least = _LEAST_ZIPF_TO_SPLIT_BY if "han" in scripts else _LEAST_ZIPF
    handicap = 0 if scripts else _HANDICAP_OF_UNLISTED
    zipfs = _highest(map(word_zipfs, folder.frequencies))
    words = [
        x for x, zipf in zipfs.items() if zipf >= (least if scripts else _LEAST_ZIPF_OF_UNLISTED)
    ]
    # English brands and words stand in all lists, and would hide the change of script.
    words = [x for x in words if not x.isascii() or "latin" in scripts or not scripts]
    words = sorted({*words, *folder.listed})
    levels = [0] * len(words) if folder.code == ENGLISH else name_levels(folder, words)
    for word, level in zip(words, levels, strict=True):
        listing = folder.listed.get(word)
        if listing:
            level = _level_of_listed(listing[1], level)
        zipf = max(zipfs.get(word, 0), _ZIPF_OF_LISTED if listing else 0)
        if handicap:
            zipf -= _HANDICAP_OF_SHORT_WORDS.get(len(word), 0.5) if word.isascii() else handicap
        number = numbers[listing] if listing else 0
        yield hash_text(word), _eighths(zipf) << 13 | level << 10 | number
    for letter, zipf in _highest(map(letter_zipfs, folder.frequencies)).items():
        if zipf >= _LEAST_ZIPF_OF_LETTERS:
            # A letter of an alphabet says less than a word.
            share = 1 if script_of(letter) == "han" else 0.5
            yield letter_hash(ord(letter)), _eighths(1 + (zipf - handicap - 2) * share) << 13


def _level_of_listed(word_class: WordClass, guess: int) -> int:
    if word_class in (WordClass.GIVEN_NAME, WordClass.TEAM):
        return max(guess, 3)
    return 1 if word_class <= WordClass.PREPOSITION else min(guess, 2)


def _highest(lists: Iterable[dict[str, float]]) -> dict[str, float]:
    highest: dict[str, float] = {}
    for zipfs in lists:
        highest |= {word: zipf for word, zipf in zipfs.items() if zipf > highest.get(word, 0)}
    return highest


def _eighths(zipf: float) -> int:
    return min(63, round(8 * zipf))

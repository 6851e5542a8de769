"""What else a street's name may mean to a reader, by the default model's word counts."""

import struct
from bisect import bisect_left
from functools import cache, lru_cache

from jorl._core.bundle import read_shipped
from jorl._gazetteer.gazetteer import WORLD_GAZETTEER, Gazetteer, shared_world
from jorl._gazetteer.streets.words import is_among
from jorl._kernel import core
from jorl._kernel.core import Form, NameTrait, hash_text, squeeze
from jorl._languages.language import Language
from jorl._languages.lexicons import Lexicons
from jorl._languages.words import is_function_word, name_words, word_classes

_USAGE = struct.Struct("<2xBB4x")  # of lexeme.pxi: the levels of all uses, and of lower-case ones
_EVERYDAY_LEVEL = 3
_FAMILIAR_LEVEL = 5
_EVERYDAY_ZIPF = 4.5
_LIKELY_NAME = 3  # a lexicon's name level
_WELL_KNOWN = 100  # a prominence


@lru_cache(2**16)
def traits_of(name_core: str) -> int:
    words = name_words(name_core)
    if is_among(name_core, "usual_names"):
        return NameTrait.IS_USUAL | NameTrait.IS_EVERYDAY
    traits = NameTrait.IS_AREA * _is_area(name_core)
    if all(map(_is_everyday, words)):
        return traits | NameTrait.IS_EVERYDAY
    is_familiar = len(words) == 1 and (
        words[0] in word_classes() or _levels(words[0])[0] >= _FAMILIAR_LEVEL
    )
    return traits | NameTrait.IS_PERSONAL * is_familiar


def _is_area(name: str) -> bool:
    world = _shipped()[0]
    return any(
        form <= Form.ALIAS
        and world.prominence(row) >= _WELL_KNOWN
        and world.link(row).kind in ("country", "state", "city")
        for row, form in world.places.rows_named(name)
    )


def _is_everyday(word: str) -> bool:
    if is_function_word(word) or _levels(word)[1] >= _EVERYDAY_LEVEL:
        return True
    return any(
        zipf >= _EVERYDAY_ZIPF and 0 < name_level < _LIKELY_NAME
        for _, zipf, name_level, _ in _shipped()[2].meanings(hash_text(squeeze(word)))
    )


def _levels(word: str) -> tuple[int, ...]:
    language = _shipped()[1]
    hashes, key = memoryview(language.words).cast("Q"), hash_text(word)
    at = bisect_left(hashes, key)
    is_known = at < len(hashes) and hashes[at] == key
    return _USAGE.unpack_from(language.usages, at * _USAGE.size) if is_known else (0, 0)


@cache
def _shipped() -> tuple[Gazetteer, Language, core.Lexicons]:
    world, parts = shared_world(), read_shipped(WORLD_GAZETTEER.with_name("default.jorl"))[1]
    lexicons = Lexicons(**parts["lexicons"]).compiled(world.places, lambda _: None)
    return world, Language(**parts["language"]), lexicons

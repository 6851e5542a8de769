"""Which translations are worth their room, and safe to match."""

import re
import unicodedata

from jorl._gazetteer.profile import OTHER_LANGUAGE, Profile
from jorl._gazetteer.scripts import LATIN
from jorl._kernel.core import name_key
from jorl._languages.words import is_generic_word, name_words
from recipes.world.sources import UNTAGGED
from recipes.world.translations.frequencies import fame, is_everyday_in, zipf_in
from recipes.world.translations.languages import (
    HAN,
    KANA,
    LATIN_LANGUAGES,
    NON_LATIN_LANGUAGES,
    is_own_script,
    languages_of,
    script_of,
)
from recipes.world.words import are_alike, is_everyday

# Fame is about the logarithm of a town's population.
_FAME_IN_LISTED_LANGUAGES = 4.2
_FAME_IN_OTHER_LANGUAGES = 6.0
_FAME_IN_OTHER_LANGUAGES_AT_HOME = 5.3
# What a name of one, two or three letters needs, at home and abroad. It may be any abbreviation,
# or lie inside a Japanese word.
_FAME_OF_SHORT_NAMES = {1: (99, 99), 2: (5.5, 7.0), 3: (3.5, 5.3)}
_FAME_OF_SHORT_HAN_NAMES = {1: (99, 99), 2: (4.7, 6.0)}
_FAME_OF_TWO_KANJI = 3.5
_ZIPF_OF_THE_FAMOUS = 3.3
_ZIPF_OF_CHAT = 4.8
# Russian, Arabic and katakana, without the letters that only other languages have.
_LISTED_ALPHABETS = re.compile(r"[а-яёА-ЯЁ\u0301 .-]+|[\u0621-\u0652 -]+|[ァ-ー＝= ]+")
# The word lists in which a name of each script may be an everyday word.
_READERS = {
    **{"CYRILLIC": ("ru", "uk"), "ARABIC": ("ar", "fa", "ur"), HAN: ("ja", "zh"), KANA: ("ja",)},
    **{"GREEK": ("el",), "HEBREW": ("he",), "DEVANAGARI": ("hi",), "BENGALI": ("bn",)},
    **{"TAMIL": ("ta",), "HANGUL": ("ko",)},
}
_QUALIFIER = re.compile(r" ?[(（\[,،、/]")


def select_translations(place: Profile) -> None:
    gathered, place.translations = place.translations, {}
    has_kanji = place.country == "JP" and any(
        script_of(name) == HAN for names in gathered.values() for name in names
    )
    for language, names in gathered.items():
        for name in (_QUALIFIER.split(x, maxsplit=1)[0].strip() for x in names):
            # Beside kanji, kana only say how to read them.
            if not (has_kanji and language == UNTAGGED and script_of(name) == KANA):
                offer(place, language, name)


def offer(place: Profile, language: str, name: str) -> None:
    """Add the translation if it passes."""
    script = script_of(name)
    if script == LATIN:
        if _is_wanted_in_latin(place, language, name):
            place.add_translation(language if language in LATIN_LANGUAGES else OTHER_LANGUAGE, name)
    elif script and _is_wanted(place, script, name) and _is_safe(place, script, name):
        place.add_translation(OTHER_LANGUAGE if language == UNTAGGED else language, name)


def _is_wanted_in_latin(place: Profile, language: str, name: str) -> bool:
    if language in NON_LATIN_LANGUAGES or name_key(name) == name_key(place.name):
        return False
    is_home = language in languages_of(place.country)
    # "Californie" is frequent because California is.
    is_famous = fame(place) >= _FAME_IN_OTHER_LANGUAGES and are_alike(name, place.name)
    if is_famous and place.kind != "city":  # but "Oeste" is not frequent because of Ouest
        is_famous = zipf_in("en", place.name) > _ZIPF_OF_THE_FAMOUS and not is_everyday(place.name)
    if not is_famous and is_everyday_in(language, name, place, is_home):
        return False
    if _is_known_to_all(place):
        return language in LATIN_LANGUAGES or len(name) > 3
    # Wikidata calls a lake or a river by its bare name, which is seldom enough abroad: "Ohio".
    if not is_home and set(name_words(name)) < set(name_words(place.name)):
        return False
    least = _FAME_IN_OTHER_LANGUAGES_AT_HOME if is_home else _FAME_IN_OTHER_LANGUAGES
    if language not in LATIN_LANGUAGES and fame(place) < least:
        return False
    if place.kind == "county" and not is_home and fame(place) < _FAME_IN_LISTED_LANGUAGES:
        return False
    return _is_long_enough(place, LATIN, name, is_home)


def _is_wanted(place: Profile, script: str, name: str) -> bool:
    if _is_known_to_all(place) or is_own_script(script, place.country):
        return True
    is_listed = _LISTED_ALPHABETS.fullmatch(name) or (script == HAN and _has_kana(name))
    if is_listed and place.kind not in ("city", "neighbourhood", "county"):
        return True
    return fame(place) >= (_FAME_IN_LISTED_LANGUAGES if is_listed else _FAME_IN_OTHER_LANGUAGES)


def _is_safe(place: Profile, script: str, name: str) -> bool:
    is_home = is_own_script(script, place.country)
    spoken = [x[:2] for x in languages_of(place.country)]
    main, *others = _READERS.get(script, ("",))
    if not _is_known_to_all(place):
        # "Central District" in another script is any city's, and Persian "you well?" is no Hubei.
        if not is_home and all(map(is_generic_word, name_words(place.name))):
            return False
        if any(
            zipf_in(x, name) > _ZIPF_OF_CHAT and is_everyday_in(x, name, place, False)
            for x in others
            if x not in spoken
        ):
            return False
    # A rarer word counts only in the script's main language, and in the country's own.
    return _is_long_enough(place, script, name, is_home) and not any(
        is_everyday_in(x, name, place, x in spoken)
        for x in (main, *(x for x in others if x in spoken or script == HAN))
        if not (x == "zh" and place.country == "JP")
    )


def _is_long_enough(place: Profile, script: str, name: str, is_home: bool) -> bool:
    letters = sum(unicodedata.category(x)[0] in "LM" for x in name)
    if _is_known_to_all(place):
        return letters > 1
    if script == HAN and place.country == "JP" and letters == 2:
        return fame(place) >= _FAME_OF_TWO_KANJI
    needs = _FAME_OF_SHORT_HAN_NAMES if script in (HAN, "HANGUL") else _FAME_OF_SHORT_NAMES
    return letters not in needs or fame(place) >= needs[letters][not is_home]


def _is_known_to_all(place: Profile) -> bool:
    return place.kind in ("continent", "country")


def _has_kana(name: str) -> bool:
    return any(script_of(letter) == KANA for letter in name)

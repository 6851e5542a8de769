"""GeoNames' other names of towns and areas. They come with no language, so it is guessed."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache

from jorl._gazetteer.profile import Profile
from jorl._gazetteer.scripts import is_latin
from jorl._kernel.core import fold, name_key
from recipes.world.namesakes import Namesakes
from recipes.world.sources import UNTAGGED, geonames
from recipes.world.translations.frequencies import fame, zipf_in
from recipes.world.translations.languages import (
    LATIN_LANGUAGES,
    OTHER_LATIN_LANGUAGES,
    languages_of,
)
from recipes.world.translations.rivals import Rivals
from recipes.world.words import are_alike, is_written_name

_FAME_FOR_EXONYMS = 4.7
_FAME_FOR_EXONYMS_OF_SEVERAL_WORDS = 5.7
# Most short ones are some other word of the language: "Lubina" is a fish, and no Lubin.
_FAME_FOR_SHORT_EXONYMS = 6.1
_MOST_LETTERS_OF_A_SHORT_EXONYM = 6
_ZIPF_OF_KNOWN_NAMES = 2.0
# Some language spells Lyon "Lion". True names that are so common are in the written lists.
_MOST_ZIPF_OF_A_GUESS = 3.4
_LEAD_OVER_ENGLISH = 0.8
# An old name or a nickname, such as "Augusta" or "La Perla", looks nothing like today's.
_LEAST_LIKENESS = 0.5
_ACCENTED_LETTERS = {
    **{"es": "áéíóúüñ", "pt": "áâãàçéêíóôõú", "fr": "àâçéèêëîïôûœ", "de": "äöüß"},
    **{"it": "àèéìòù", "nl": "ëï", "tr": "âçğıöşü\u0307"},
}
_WORD = re.compile(r"[^\W\d_]+")


def add_alternate_names(profiles: list[Profile]) -> None:
    """Those in other scripts need no language, and are left to the selection."""
    towns = {f"geonames:{x['geonameid']}": x for x in geonames("cities500").values()}
    namesakes, rivals = Namesakes(profiles), Rivals(profiles)
    for place in profiles:
        names = place.translations.pop(UNTAGGED, [])
        names += towns[place.id]["alternatenames"] if place.id in towns else []
        own = {name_key(x) for x in (place.name, *place.aliases)}
        for name in names:
            if not is_latin(name):
                place.add_translation(UNTAGGED, name)
            # A better-known namesake would explain the name's frequency.
            elif (
                is_written_name(name)
                and name_key(name) not in own
                and all(x.popularity <= place.popularity for x in namesakes.of(name))
            ):
                for language in _languages(name, place):
                    if rivals.allow(place, language, name, is_guess=True):
                        place.add_translation(language, name)


def _languages(name: str, place: Profile) -> Iterator[str]:
    local = _latin_languages_of(place.country)
    yield from (language for language in local if _is_local_name(language, name, place))
    if place.kind != "county" and fame(place) >= _FAME_FOR_EXONYMS:
        for language in LATIN_LANGUAGES:
            if language not in local and _is_exonym(language, name, place):
                yield language


def _is_local_name(language: str, name: str, place: Profile) -> bool:
    words = _WORD.findall(name)
    is_short_form = fame(place) >= _FAME_FOR_EXONYMS and place.name.startswith(f"{name} ")
    if zipf_in(language, name) > _MOST_ZIPF_OF_A_GUESS and not is_short_form:
        return False
    if min(zipf_in(language, word) for word in words) < _ZIPF_OF_KNOWN_NAMES:
        accented = {x for x in name.lower() if not x.isascii()}
        is_spelled_so = accented and accented <= set(_ACCENTED_LETTERS.get(language, ""))
        return bool(is_spelled_so) and are_alike(name, place.name)
    is_english = any(zipf_in("en", x) - zipf_in(language, x) > _LEAD_OVER_ENGLISH for x in words)
    return not is_english and _likeness(name, place) >= _LEAST_LIKENESS


def _is_exonym(language: str, name: str, place: Profile) -> bool:
    words = _WORD.findall(name)
    if len(words) > 1 and (fame(place) < _FAME_FOR_EXONYMS_OF_SEVERAL_WORDS or " " not in name):
        return False
    if len(name) <= _MOST_LETTERS_OF_A_SHORT_EXONYM and fame(place) < _FAME_FOR_SHORT_EXONYMS:
        return False
    zipfs = [zipf_in(language, word) for word in words]
    if min(zipfs) < _ZIPF_OF_KNOWN_NAMES or zipf_in(language, name) > _MOST_ZIPF_OF_A_GUESS:
        return False
    leads = [zipf - max(1, zipf_in("en", word)) for word, zipf in zip(words, zipfs, strict=True)]
    is_in_language = max(leads) >= _LEAD_OVER_ENGLISH and min(leads) > -_LEAD_OVER_ENGLISH
    return is_in_language and _likeness(name, place) >= _LEAST_LIKENESS


def _likeness(name: str, place: Profile) -> float:
    return SequenceMatcher(None, fold(name), fold(place.name)).ratio()


@cache
def _latin_languages_of(country: str | None) -> list[str]:
    return [x for x in languages_of(country) if x in (*LATIN_LANGUAGES, *OTHER_LATIN_LANGUAGES)]

"""Whether a place's fame explains how often its name is written."""

import math
from collections import defaultdict
from functools import cache

from wordfreq import available_languages, get_frequency_dict

from jorl._gazetteer.profile import Profile
from jorl._gazetteer.scripts import is_latin
from jorl._kernel.core import name_key
from jorl._languages.words import is_generic_word, name_words
from recipes.world.towns import audience
from recipes.world.words import is_everyday

# A town of 100,000, whose fame is 5, is seldom above Zipf 4.3 at home or Zipf 3 abroad.
_FAME_OVER_ZIPF_AT_HOME = 0.65
_FAME_OVER_ZIPF_ABROAD = 2.0
_FAME_OVER_ZIPF_OF_A_COUNTRY = 1.8
# The few places that are named more often than this are in the written lists.
_MOST_ZIPF_OF_A_TOWN_AT_HOME = 5.2
_MOST_ZIPF_AT_HOME = 4.7
_MOST_ZIPF_ABROAD = 4.0
# A large town may be in the news, as English shows: Газа.
_FAME_OF_LARGE_TOWNS = 5.7
_FAME_IN_OTHER_SCRIPTS = 5.2
_MOST_ZIPF_IN_OTHER_SCRIPTS = 4.3
_ZIPF_OVER_ENGLISH = 1.0
_ZIPF_IF_ENGLISH_CANNOT_TELL = 4.0  # of "Phoenix" or "Colorado"
# A language of fewer places names each more often, as Greek does Χανιά.
_WIDE_LANGUAGES = ("ru", "ar", "ja", "zh", "es", "pt", "fr", "de", "it", "nl", "id", "tr")
_ZIPF_OF_RARE_WORDS = 2.7
_LEAST_FREQUENCY = 10 ** (_ZIPF_OF_RARE_WORDS - 9.5)


def fame(place: Profile) -> float:
    """The logarithm of its popularity, with no favour for English-speaking countries."""
    return math.log10(max(1, place.popularity / audience(place.country)))


def is_everyday_in(language: str, name: str, place: Profile, is_home: bool) -> bool:
    """Whether the name is mostly something else there. `is_home`: the place's people speak it."""
    zipf = zipf_in(language, name)
    if is_home and language not in _WIDE_LANGUAGES and zipf <= fame(place):
        return False
    return zipf > _ZIPF_OF_RARE_WORDS and zipf > _explained_zipf(place, is_home, is_latin(name))


def _explained_zipf(place: Profile, is_home: bool, is_in_latin: bool) -> float:
    if place.kind in ("continent", "country"):
        return math.inf if is_home else fame(place) - _FAME_OVER_ZIPF_OF_A_COUNTRY
    words = name_words(place.name)
    if all(map(is_generic_word, words)):  # "Northern District"
        return 0
    own_words = [word for word in words if not is_everyday(word)]
    unknown = _ZIPF_IF_ENGLISH_CANNOT_TELL if len(words) == 1 else 0
    in_english = min((zipf_in("en", x) + _ZIPF_OVER_ENGLISH for x in own_words), default=unknown)
    if is_home:
        most = _MOST_ZIPF_OF_A_TOWN_AT_HOME if place.kind == "city" else _MOST_ZIPF_AT_HOME
        by_fame = min(fame(place) - _FAME_OVER_ZIPF_AT_HOME, most)
    else:
        by_fame = min(fame(place) - _FAME_OVER_ZIPF_ABROAD, _MOST_ZIPF_ABROAD, in_english)
    # A foreign name in another script is seldom a word of that language too: ハリウッド.
    if (
        not (is_in_latin or is_home)
        and place.kind != "county"
        and fame(place) >= _FAME_IN_OTHER_SCRIPTS
    ):
        by_fame = max(by_fame, min(in_english, _MOST_ZIPF_IN_OTHER_SCRIPTS))
    is_large_town = place.kind == "city" and fame(place) >= _FAME_OF_LARGE_TOWNS
    return max(by_fame, in_english) if is_large_town and len(words) == 1 else by_fame


def zipf_in(language: str, word: str) -> float:
    """0 for an unknown word or language. Accents count in Latin letters only."""
    if is_latin(word):
        frequency = _frequencies(language).get(word.replace("İ", "i").casefold(), 0)
    else:
        frequency = _frequencies_by_key(language).get(name_key(word), 0)
    return math.log10(frequency) + 9 if frequency else 0


@cache
def _frequencies(language: str) -> dict[str, float]:
    return get_frequency_dict(language) if language in available_languages() else {}


@cache
def _frequencies_by_key(language: str) -> dict[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for word, frequency in _frequencies(language).items():
        if frequency >= _LEAST_FREQUENCY:
            totals[name_key(word)] += frequency
    return totals

"""Whether a place's fame explains how often its name is written."""

import math
from collections import defaultdict
from functools import cache

from wordfreq import available_languages, get_frequency_dict

from jorl._gazetteer.profile import Profile
from jorl._gazetteer.scripts import is_latin
from jorl._kernel.core import name_key
from recipes.world.towns import audience

# A town of a million, whose fame is 6, is seldom above Zipf 5.5 at home or Zipf 4 abroad.
_FAME_OVER_ZIPF_AT_HOME = 0.5
_FAME_OVER_ZIPF_ABROAD = 2.0
_ZIPF_OF_RARE_WORDS = 2.7
_LEAST_FREQUENCY = 10 ** (_ZIPF_OF_RARE_WORDS - 9.5)


def fame(place: Profile) -> float:
    """The logarithm of its popularity, with no favour for English-speaking countries."""
    return math.log10(max(1, place.popularity / audience(place.country)))


def is_everyday_in(language: str, name: str, place: Profile, is_home: bool) -> bool:
    explained = fame(place) - (_FAME_OVER_ZIPF_AT_HOME if is_home else _FAME_OVER_ZIPF_ABROAD)
    return zipf_in(language, name) > max(explained, _ZIPF_OF_RARE_WORDS)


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

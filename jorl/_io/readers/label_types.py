"""Which of other people's label types are places."""

import re
from collections.abc import Collection
from functools import lru_cache

ANY_TYPE = "*"

# These may head a finer type, as in Few-NERD's "building-airport".
_PLACE_FAMILIES = {"loc", "location", "gpe", "geo", "fac", "facility", "building"}
_PLACES = _PLACE_FAMILIES | {
    *("place", "plc", "toponym", "poi", "landmark", "venue", "address", "area", "region"),
    *("continent", "country", "state", "province", "county", "district", "city", "town"),
    *("village", "neighborhood", "neighbourhood", "street", "road", "river", "lake", "island"),
    *("mountain", "park", "station", "airport", "hospital", "school", "hotel", "restaurant"),
    *("shop", "store", "mall"),
    *("humansettlement", "otherloc"),  # MultiCoNER
}
_OTHERS = {
    *("per", "pers", "person", "org", "organization", "organisation", "misc", "other", "oth"),
    *("norp", "product", "event", "work_of_art", "law", "language", "date", "time"),  # OntoNotes
    *("percent", "money", "quantity", "ordinal", "cardinal"),
    *("corporation", "company", "group", "creative-work"),  # WNUT
    *("movie", "tvshow", "musicartist", "sportsteam"),
    *("art", "eve", "nat", "tim"),  # GMB
    *("anim", "bio", "cel", "dis", "food", "inst", "media", "myth", "plant", "vehi"),  # MultiNERD
}
_LEVELS = re.compile(r"[-_./:]")
_WORDS = re.compile(r"[-_./: ]+")


@lru_cache(1024)
def is_usual_place(type_: str) -> bool | None:
    """Whether a type is a place in the usual tag sets; None if they do not say."""
    name = type_.strip().lower()
    family, words = _family(name), set(_WORDS.split(name)) - {"name", "or"}
    if family in _PLACE_FAMILIES or (words and words <= _PLACES):
        return True
    if (name in _OTHERS or family in _OTHERS) and not words & _PLACES:
        return False
    return None


def is_named(type_: str, place_types: Collection[str]) -> bool:
    """Whether a type, or its family, is among these lower-case ones."""
    name = type_.strip().lower()
    return any(x in place_types for x in (ANY_TYPE, name, _family(name)))


def _family(name: str) -> str:
    return _LEVELS.split(name)[0]

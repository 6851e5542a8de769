"""A record's names in other languages: OpenStreetMap's `name:xx`, or a column `name_xx`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from jorl._gazetteer.profile import OTHER_LANGUAGE, Profile
from jorl._gazetteer.scripts import is_latin

# A name in Latin letters is kept for these. In other letters it is kept for any language.
_LATIN_LANGUAGES = ("es", "pt", "fr", "de", "it", "nl", "id", "tr")
# Three letters after an underscore are seldom a language: "name_alt".
_FIELD = re.compile(r"name(?:[_ ]([a-z]{2})|:([a-z]{2,3}))(?:-[a-z]{2,4})?", re.IGNORECASE)

T = TypeVar("T")


@lru_cache(4096)
def language_of_field(field: str) -> str | None:
    """The code in "name:ru", "name:zh-Hant" or "NAME_RU". A "name_id" is not Indonesian."""
    found = _FIELD.fullmatch(field.strip())
    if found is None or (found[1] or "").lower() == "id":
        return None
    return (found[1] or found[2]).lower()


def translated_fields(record: Mapping[str, T]) -> list[tuple[str, T]]:
    """The language and the value of each field that is a name in some language."""
    return [(code, value) for field, value in record.items() if (code := language_of_field(field))]


def add_other_names(profile: Profile, translations: Iterable[tuple[str, str]]) -> None:
    """Add names by their languages, and take the variants in other scripts as names too."""
    for language, name in translations:
        if name == profile.name:
            continue
        if language == "en":
            profile.aliases.append(name)
        elif language in _LATIN_LANGUAGES or not is_latin(name):
            profile.add_translation(language, name)
    for name in profile.variants:
        if not is_latin(name):
            profile.add_translation(OTHER_LANGUAGE, name)

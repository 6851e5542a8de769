"""Which script a name is written in."""

import unicodedata
from functools import cache

LATIN = "LATIN"


def scripts_of(name: str) -> set[str]:
    """The scripts of its letters, as Unicode's names start: "CYRILLIC", "KATAKANA", "CJK"."""
    return set(map(_script, unicodedata.normalize("NFKD", name))) - {""}


def is_latin(name: str) -> bool:
    return name.isascii() or scripts_of(name) <= {LATIN}


@cache
def _script(character: str) -> str:
    # Modifier letters, such as "ʻ" and "ー", belong to several scripts.
    if not character.isalpha() or unicodedata.category(character) == "Lm":
        return ""
    return unicodedata.name(character, "OTHER").split()[0]

"""The short names that posts use and that anchors, being written for readers, seldom hold."""

import re
from collections.abc import Iterator

from jorl._entities.base import PART, UNQUALIFIED
from jorl._entities.entity_types import ORGANIZATION, PERSON, definition

_LEGAL_FORM = re.compile(r",? (Inc\.?|Corporation|Ltd\.?|Limited|plc|LLC|A?\.?F\.?C\.?)$")
_ABBREVIATION = re.compile(r"\b[A-Z]{3,7}\b")
_COPULA = re.compile(r" (is|was|are|were) ")
_TEAM_WORDS = frozenset(("team", "teams", "franchise", "club"))
_LONGEST_PERSONAL_NAME, _LONGEST_TEAM_NAME = 3, 4  # words


def short_names(name: str, opening: str, type_: str | None) -> Iterator[tuple[str, int]]:
    """Each with its form. `name` is a title without its qualifier."""
    words = name.split()
    if len(words) < 2:
        return
    if type_ == PERSON:
        is_surname = not (words[-1].isupper() or words[-1].endswith("."))  # "II", "Jr."
        if (
            len(words) <= _LONGEST_PERSONAL_NAME
            and is_surname
            and all(x[0].isupper() for x in words)
        ):
            yield words[-1], PART
        return
    for short in _ABBREVIATION.findall(_COPULA.split(opening)[0]):
        if short not in words and _abbreviates(short, words):
            yield short, UNQUALIFIED
    if type_ != ORGANIZATION:
        return
    if legal_form := _LEGAL_FORM.search(name):
        yield name[: legal_form.start()], UNQUALIFIED
    elif (
        len(words) <= _LONGEST_TEAM_NAME
        and name.endswith("s")
        and words[-1].istitle()
        and not _TEAM_WORDS.isdisjoint(definition(opening))
    ):
        yield words[-1], UNQUALIFIED  # a team goes by the plural that ends its name


def _abbreviates(short: str, words: list[str]) -> bool:
    """Whether its letters are initials of the words, in order."""
    initials = (word[0].upper() for word in words)
    return all(letter in initials for letter in short)

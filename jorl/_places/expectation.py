"""Resolves the `language` option, and a post's own tag, to how the kernel is to read a post."""

import re
from functools import lru_cache
from typing import NamedTuple

from jorl._core.errors import PostError
from jorl._languages.lexicons import ENGLISH, Lexicons

_CACHED_TAGS = 512
_LONGEST_TAG = 40


class Expectation(NamedTuple):
    """The arguments of the kernel's `expect`."""

    language: int = -1
    is_certain: bool = False


DETECTED = Expectation()


class Expectations:
    def __init__(self, lexicons: Lexicons | None) -> None:
        self._lexicons = lexicons
        self._lean = lru_cache(_CACHED_TAGS)(self._read_tag)

    def of_option(self, code: object) -> Expectation | None:
        """None if no language is named."""
        if code is None:
            return None
        if not isinstance(code, str):
            raise PostError('language must be a code, such as "en"')
        if self._lexicons is None:
            if re.split("[-_]", code.strip().lower())[0] in (ENGLISH, "english"):
                return DETECTED
            raise PostError(
                "language: this model was trained by an earlier release and reads only English. "
                "Give en, use the default model, or train a new one from it."
            )
        if (number := self._lexicons.number_of(code)) is None:
            raise PostError(
                f"language: {code[:_LONGEST_TAG]!r} is none of {', '.join(self._lexicons.codes)}. "
                "Leave it out to have each post's language detected."
            )
        return Expectation(number, True)

    def of_tag(self, tag: object) -> Expectation:
        """Tags are often wrong, so one only leans, and an unknown one is ignored."""
        return self._lean(tag) if isinstance(tag, str) and len(tag) <= _LONGEST_TAG else DETECTED

    def _read_tag(self, tag: str) -> Expectation:
        number = self._lexicons.number_of(tag) if self._lexicons else None
        return DETECTED if number is None else Expectation(number)

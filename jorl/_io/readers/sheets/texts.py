"""A post's text and its mentions' spans, after what a spreadsheet or its user did to the cells."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

Span = tuple[int, int]

_FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|ERROR!|REF!|DIV/0!|SPILL!|NUM!)|Err:\d{3}")
_FIRST_UNSPACED_SCRIPT = "\u0e00"  # Thai; Chinese and Japanese come after it
_QUOTES = str.maketrans("‘’“”–", "''\"\"-")
# Windows reads the five bytes that its code page lacks as control characters.
_WINDOWS_BYTES = {ord(bytes([x]).decode("cp1252", "ignore") or chr(x)): x for x in range(128, 160)}


def is_formula_error(text: str) -> bool:
    return _FORMULA_ERROR.fullmatch(text.strip()) is not None


def repaired(text: str) -> str:
    """Undo Excel's opening of UTF-8 as Windows-1252, which turns "São" into "SÃ£o"."""
    with suppress(UnicodeError):
        return text.translate(_WINDOWS_BYTES).encode("latin-1").decode()
    return text


def has_lost_letters(name: str) -> bool:
    """Saving in a code page writes "?" for each character that it lacks."""
    return "?" in name.rstrip("?") or "??" in name or name == "?" or "\ufffd" in name


@lru_cache(4096)
def _folded_character(character: str) -> str:
    return unicodedata.normalize("NFD", character.translate(_QUOTES))[0].lower()[0]


def folded(text: str) -> str:
    """Without case and accents, and as long as the text, so that offsets hold."""
    return text.lower() if text.isascii() else "".join(map(_folded_character, text))


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether the span cuts no word. A capital starts a word in a hashtag."""

    def cuts(at: int) -> bool:
        pair = text[max(at - 1, 0) : at + 1]
        is_word = len(pair) == 2 and pair.isalpha() and max(pair) < _FIRST_UNSPACED_SCRIPT
        return is_word and not (pair[0].islower() and pair[1].isupper())

    return not (cuts(start) or cuts(end))


def occurrences(text: str, name: str) -> list[Span]:
    """Where a typed name stands, in whatever case, accents and spacing."""
    pattern = r"\s+".join(map(re.escape, folded(name).split()))
    return [found.span() for found in re.finditer(pattern, folded(text))] if pattern else []


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def best_occurrence(text: str, name: str, old: Span | None, taken: Sequence[Span]) -> Span | None:
    """The one that a row means: whole words, that no other row has, closest to its old offsets."""

    def cost(span: Span) -> tuple[bool, bool, int, bool]:
        distance = abs(span[0] - old[0]) + abs(span[1] - old[1]) if old else 0
        is_spelt_otherwise = text[span[0] : span[1]] != name
        return not is_whole(text, *span), overlaps(span, taken), distance, is_spelt_otherwise

    return min(occurrences(text, name), key=cost, default=None)

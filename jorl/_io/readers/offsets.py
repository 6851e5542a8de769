"""Finds what an export's offsets count, which it does not say.

doccano counts UTF-16 units, or graphemes if the project is set to. Label Studio once counted
UTF-16 units too. Scripts that write either shape count code points. After an emoji these differ,
so each is tried, and the one whose spans fit the text is taken.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

from jorl._core.errors import PostError

_EDGES = " \t\r\n\xa0#@"
# Two letters of a script that puts spaces between its words.
_WITHIN_WORD = re.compile(r"[^\W_\u0e00-\u109f\u1780-\u17ff\u2e80-\U0010ffff]{2}")
_FLAG_HALVES = range(0x1F1E6, 0x1F200)
_ATTACHED = re.compile("[\u200c\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_RARE_ONE_IN = 10  # a unit that fits so few of a file's posts fits them by chance


class Unit(Enum):
    CODE_POINTS = "code points"
    UTF_16 = "UTF-16 units"
    GRAPHEMES = "graphemes"


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    type: str | None = None
    quoted: str | None = None  # its text, where the export repeats it
    link: dict[str, Any] | None = None
    has_link: bool = False
    is_unknown: bool = False


class _Misfit(NamedTuple):
    impossible: int  # spans outside the text, or unlike what they quote
    cut_words: int
    ragged_edges: int


class Readings:
    """A post's spans in code points, for each unit that they may have been counted in."""

    def __init__(self, text: str, spans: Sequence[Span], usual: Unit) -> None:
        self._text, self._usual = text, usual
        units = [Unit.CODE_POINTS] if not spans or (text.isascii() and "\r" not in text) else Unit
        self._spans = {unit: _converted(text, spans, unit) for unit in units}
        self._misfits = {unit: _misfit(text, x) for unit, x in self._spans.items()}

    def evidence(self) -> list[Unit]:
        """The units that fit best, if some other fits worse."""
        least = min(self._misfits.values())
        best = [unit for unit, misfit in self._misfits.items() if misfit == least]
        return best if len(best) < len(self._misfits) else []

    def is_guess(self, votes: Counter[Unit]) -> bool:
        """Whether neither the post nor its file tells code points from UTF-16 units."""
        first, second = Unit.CODE_POINTS, Unit.UTF_16
        return (
            second in self._spans
            and self._spans[first] != self._spans[second]
            and self._rank(first, votes) == self._rank(second, votes)
            and self.unit(votes) != Unit.GRAPHEMES
        )

    def unit(self, votes: Counter[Unit]) -> Unit:
        return min(self._spans, key=lambda unit: (self._rank(unit, votes), unit != self._usual))

    def spans(self, votes: Counter[Unit]) -> list[Span]:
        """The spans in the unit that fits best, given the evidence of the whole file."""
        return [_trimmed(self._text, span) for span in self._spans[self.unit(votes)]]

    def _rank(self, unit: Unit, votes: Counter[Unit]) -> tuple[int, ...]:
        misfit = self._misfits[unit]
        is_rare = votes[unit] * _RARE_ONE_IN < max(votes.values(), default=0)
        return misfit.impossible, is_rare, misfit.cut_words, -votes[unit], misfit.ragged_edges


def _converted(text: str, spans: Sequence[Span], unit: Unit) -> list[Span]:
    if unit == Unit.CODE_POINTS:
        return list(spans)
    starts = [*(_utf_16_starts(text) if unit == Unit.UTF_16 else _grapheme_starts(text)), len(text)]
    outside = len(text) + 1
    return [
        replace(x, start=starts[x.start], end=starts[x.end])
        if 0 <= x.start < x.end < len(starts)
        else replace(x, end=max(x.end, outside) if x.start < x.end else x.end)
        for x in spans
    ]


def _utf_16_starts(text: str) -> list[int]:
    return [at for at, char in enumerate(text) for _ in range(1 + (char > "\uffff"))]


def _grapheme_starts(text: str) -> list[int]:
    """As Unicode's rules have them for marks, emoji, flags and CRLF."""
    starts: list[int] = []
    for at, char in enumerate(text):
        before = text[starts[-1] : at] if starts and at - starts[-1] == 1 else ""
        if not at or not (
            _is_attached(char)
            or (text[at - 1] == "\u200d" and not char.isalnum() and not char.isspace())
            or before + char == "\r\n"
            or (before and ord(before) in _FLAG_HALVES and ord(char) in _FLAG_HALVES)
        ):
            starts.append(at)
    return starts


def _is_attached(char: str) -> bool:
    return unicodedata.category(char).startswith("M") or _ATTACHED.match(char) is not None


def _misfit(text: str, spans: Sequence[Span]) -> _Misfit:
    inside = [x for x in spans if _is_inside(text, x) and _is_as_quoted(text, x)]
    return _Misfit(
        len(spans) - len(inside),
        sum(_cuts_word(text, at) for x in inside for at in (x.start, x.end)),
        sum(_is_ragged(text[at]) for x in inside for at in (x.start, x.end - 1)),
    )


def _is_inside(text: str, span: Span) -> bool:
    return 0 <= span.start < span.end <= len(text)


def _is_as_quoted(text: str, span: Span) -> bool:
    if span.quoted is None:
        return True
    marked = text[span.start : span.end]
    # Label Studio quotes a line break as a backslash and an "n".
    return marked.split() in (span.quoted.split(), span.quoted.replace("\\n", "\n").split())


def _cuts_word(text: str, at: int) -> bool:
    if not 0 < at < len(text):
        return False
    is_hump = text[at - 1].islower() and text[at].isupper()  # as in "#LeedsFlood"
    is_within = _WITHIN_WORD.match(text, at - 1) is not None
    return _is_attached(text[at]) or (is_within and not is_hump)


def _is_ragged(char: str) -> bool:
    return char.isspace() or unicodedata.category(char) == "So"


def _trimmed(text: str, span: Span) -> Span:
    """Without the space or the "#" that a drag of the mouse often takes along."""
    if not _is_inside(text, span):
        return span
    start, end = span.start, span.end
    marked = text[start:end]
    if not _is_as_quoted(text, span):
        raise PostError(
            f"the span {start} to {end} says {span.quoted!r:.80}, but is {marked!r:.80}"
        )
    if not marked.strip(_EDGES):
        return span
    return replace(
        span, start=end - len(marked.lstrip(_EDGES)), end=start + len(marked.rstrip(_EDGES))
    )

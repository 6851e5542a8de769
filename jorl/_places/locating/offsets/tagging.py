"""Marks the runs of a post's words that can fill each slot of a language's patterns."""

from collections.abc import Iterator, Sequence
from typing import Any

from jorl._places.locating.offsets.grammar import POINTS, Grammar

Word = tuple[int, int, int]  # start, end and key

# Japanese puts east and west first.
_SAME_POINTS = {"EN": "NE", "ES": "SE", "WN": "NW", "WS": "SW"}


class Tags:
    """`runs[slot][first]` lists (stop, value) for each run that starts with that word."""

    def __init__(self, text: str, words: Sequence[Word], grammar: Grammar) -> None:
        self.text, self.words, self.grammar = text, words, grammar
        self.runs: dict[str, dict[int, list[tuple[int, Any]]]] = {}
        keys, terms = [word[2] for word in words] + [0], grammar.terms
        for first, key in enumerate(keys):
            if by_next := terms.get(key):
                for later, slot, value in (
                    *by_next.get(None, ()),
                    *by_next.get(keys[first + 1], ()),
                ):
                    stop = first + 1 + len(later)
                    if len(later) < 2 or keys[first + 1 : stop] == later:
                        self.add(slot, first, stop, value)
        self._tag_compass()

    def add(self, slot: str, first: int, stop: int, value: object) -> None:
        self.runs.setdefault(slot, {}).setdefault(first, []).append((stop, value))

    def starting(self, slot: str, first: int) -> Sequence[tuple[int, Any]]:
        return self.runs[slot].get(first, ()) if slot in self.runs else ()

    def ending(self, slot: str, stop: int, most_words: int = 4) -> tuple[int, Any] | None:
        """The first word and the value of the longest run that stops there."""
        if runs := self.runs.get(slot):
            for first in range(stop - most_words, stop):
                for end, value in runs.get(first, ()):
                    if end == stop:
                        return first, value
        return None

    def all(self, slot: str) -> list[tuple[int, int, Any]]:
        runs = self.runs.get(slot, {})
        return [(first, stop, value) for first in runs for stop, value in runs[first]]

    def word(self, at: int) -> str:
        return self.text[self.words[at][0] : self.words[at][1]] if 0 <= at < len(self.words) else ""

    def _tag_compass(self) -> None:
        finer = [
            (first, *joined)
            for first, stop, point in self.all("direction")
            for joined in self._continued(stop, point)
        ]
        for run in finer:
            self.add("direction", *run)
        for run in self.all("direction"):
            self.add("compass", *run)
        for run in self.all("side"):
            self.add("part", *run)
        for first, stop, point in self.all("letters"):
            if self.word(first - 1) not in ("'", "’") and self.word(first - 2) != "U":  # "U.S of"
                self._tag_letters(first, stop, point)

    def _tag_letters(self, first: int, stop: int, point: str) -> None:
        self.add("compass", first, stop, point)
        if self.word(first).isupper():
            self.add("capitals", first, stop, point)
        if self.word(stop) == ".":  # "N.", "N.E."
            self.add("compass", first, stop + 1, point)
            for end, more in self.starting("letters", stop + 1):
                if point + more in POINTS:
                    self._tag_letters(first, end, point + more)

    def _continued(self, at: int, point: str) -> Iterator[tuple[int, str]]:
        """Each finer point that the next words make of it: "north", "north-east"."""
        mark = self.word(at)
        for stop, more in self.starting("direction", at + (mark in ("-", "–", ",", "/"))):
            joined = _SAME_POINTS.get(point + more, point + more)
            if joined in POINTS and (mark != "," or len(joined) == 3):
                yield stop, joined
            if len(joined) < 3:
                yield from self._continued(stop, point + more)

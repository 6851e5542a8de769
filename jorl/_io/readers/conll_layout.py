"""Finds which of a CoNLL file's columns hold the tokens and the tags. Corpora differ."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from jorl._io.readers.label_types import is_usual_place

_PREFIXED = re.compile(r"(?P<position>[BIELMSU])(?:[-_](?P<type>.+))?", re.IGNORECASE)
_SUFFIXED = re.compile(r"(?P<type>.+)[-_](?P<position>[BI])")
_IN_MISC = re.compile(r"(?:^|\|)(?:(?:NER?|name)=([^|]+)|([BIELSU]-[^|=]+)(?:\||$))", re.IGNORECASE)
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*:(?=.)")  # WikiANN writes "en:Leeds"
_DIGITS = re.compile(r"\d+")
_CONLL_U_WIDTH = 10
_MOST_COLUMNS = 50
_FEWEST_TO_JUDGE = 3
_MOSTLY = 0.7


class Tag(NamedTuple):
    position: str  # as in BILOU, or "E", "M" or "S"
    type: str | None = None


class Token(NamedTuple):
    word: str
    tag: Tag
    has_space_after: bool = True


_OUTSIDE = Tag("O")


@dataclass(frozen=True)
class Layout:
    has_tabs: bool
    width: int
    word_column: int
    tag_column: int
    is_conll_u: bool = False
    rival_column: int | None = None  # a later one that also tags places
    word_prefix: str = ""
    has_words: bool = True  # a corpus may number its tokens and withhold them

    @classmethod
    def of(cls, lines: Sequence[str]) -> Self | None:
        """The layout of a file that starts with these lines; None if no column holds tags."""
        lines = [x for x in lines if not x.startswith("#")] or lines
        tabbed = [x.partition("\t")[0].strip() for x in lines if "\t" in x]
        is_spaced_too = len(tabbed) > 2 and all(" " in first for first in tabbed)
        has_tabs = 2 * len(tabbed) >= len(lines) and not is_spaced_too
        rows = [cells for x in lines if len(cells := _cells(x, has_tabs)) > 1]
        if not rows:
            return None
        width = Counter(map(len, rows)).most_common(1)[0][0]
        columns = [
            [row[at] for row in rows if at < len(row)] for at in range(min(width, _MOST_COLUMNS))
        ]
        is_numbered = _are_ids(columns[0])
        if width == _CONLL_U_WIDTH and is_numbered and any(map(_IN_MISC.search, columns[-1])):
            return cls(has_tabs, width, 1, width - 1, is_conll_u=True)
        types = {at: x for at, cells in enumerate(columns) if (x := _types(cells)) is not None}
        if len(types) > 1:
            types.pop(0, None)  # a few words may all look like tags
        # The phrases of CoNLL-2003 are tagged like its names.
        named = [at for at, x in types.items() if not x & {"NP", "VP", "PP"}]
        if not named:
            return None
        places = [at for at in named if any(x and is_usual_place(x) for x in types[at])]
        # Outer spans come before nested ones, and gold before a system's guess.
        tags = (places or [at for at in named if any(types[at])] or named[-1:])[0]
        others = [at for at in range(len(columns)) if at != tags]
        words = (x for x in others if x not in types and not _are_ids(columns[x]))
        word_column = next(words, max((x for x in others if x < tags), default=others[0]))
        return cls(
            has_tabs,
            width,
            word_column,
            tags,
            rival_column=next(iter(places[1:]), None),
            word_prefix=_shared_prefix(columns[word_column]),
            has_words=any(char.isalpha() for cell in columns[word_column] for char in cell),
        )

    def cells(self, line: str) -> list[str]:
        return _cells(line, self.has_tabs)

    def is_no_word(self, line: str) -> bool:
        """CoNLL-U has lines for elided words, and for contractions beside their parts."""
        return self.is_conll_u and re.match(r"\d+[-.]\d", line) is not None

    def token(self, line: str) -> Token | None:
        cells = self.cells(line)
        # Without tabs, one cell more may as well be half of a token.
        may_differ = self.has_tabs and "\t" in line and not self.is_conll_u
        if len(cells) != self.width and not may_differ:
            return None
        if len(cells) <= max(self.word_column, self.tag_column):
            return None
        word, cell = cells[self.word_column], cells[self.tag_column]
        word = word.removeprefix(self.word_prefix) or word
        if self.word_column and line.startswith("#") and self.tag_column:
            return None  # a comment, as a token's line starts with its number
        if not self.is_conll_u:
            return (tag := _tag(cell)) and Token(word, tag)
        found = _IN_MISC.search(cell)
        tag = _tag(found[1] or found[2]) if found else _OUTSIDE
        return tag and Token(word, tag, "SpaceAfter=No" not in cell)


def _cells(line: str, has_tabs: bool) -> list[str]:
    parts = line.split("\t") if has_tabs and "\t" in line else line.replace("\t", " ").split(" ")
    return [cell for part in parts if (cell := part.strip(" "))]


def _tag(cell: str) -> Tag | None:
    cell = cell.partition("|")[0].strip()  # the outermost, where nested tags share a cell
    if cell in ("O", "o"):
        return _OUTSIDE
    if found := _PREFIXED.fullmatch(cell) or _SUFFIXED.fullmatch(cell):
        return Tag(found["position"].upper(), found["type"])
    return None if is_usual_place(cell) is None else Tag("I", cell)  # Few-NERD has no prefixes


def _types(cells: list[str]) -> set[str | None] | None:
    """The types in a column of tags; None for any other column."""
    counts = Counter(cells)
    tags = {cell: tag for cell in counts if (tag := _tag(cell))}
    is_tagged = _OUTSIDE in tags.values() or any(x.type != cell for cell, x in tags.items())
    if not is_tagged or 2 * sum(counts[cell] for cell in tags) <= len(cells):
        return None
    return {tag.type for tag in tags.values()}


def _shared_prefix(words: list[str]) -> str:
    found = _LANGUAGE_PREFIX.match(words[0])
    return found[0] if found and all(x.startswith(found[0]) for x in words) else ""


def _are_ids(cells: list[str]) -> bool:
    """Whether a column numbers the tokens, or names the post or document that they are in."""
    if len(cells) < _FEWEST_TO_JUDGE:
        return all(map(str.isdecimal, cells))
    # Ids differ only in their digits, unlike the words "M25" and "A3".
    shapes = Counter(_DIGITS.sub("0", x) for x in cells if x.rstrip(".")[-1:].isdecimal())
    numbered = max(shapes.values(), default=0)
    repeated = sum(first == second for first, second in pairwise(cells))
    return max(numbered, repeated + 1) > _MOSTLY * len(cells)

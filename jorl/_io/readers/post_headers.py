"""Tells the header of a table of posts from a title above it, and from its own rows.

A row may read like a header, as "Flood in Leeds,Text" does. So the first line counts, unless a
later one is borne out by what stands under it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from jorl._core.tables.columns import (
    NamedFields,
    is_plain_text,
    is_title,
    is_usual_name,
    text_columns,
)
from jorl._core.tables.headers import LINES_BEFORE_HEADER, Header, column_key, possible_headers
from jorl._core.tables.lines import Line
from jorl._core.tables.rows import table_rows
from jorl._io.readers.platforms.known import is_platform_row

_WORDS_OF_A_NAME = 4
_SAMPLED_ROWS = 5
_LONGEST_CATEGORY = 12  # characters, for scripts without spaces


@dataclass(frozen=True)
class _Candidate:
    header: Header
    below: Sequence[Line]
    named: NamedFields

    @cached_property
    def text_at(self) -> int | None:
        names = self.header.names
        if self.named.text:
            texts = [x for x in names if column_key(x) == column_key(self.named.text)]
        else:
            texts = [x for x in text_columns(tuple(names)) if len(x.split()) < _WORDS_OF_A_NAME]
            if not texts and is_platform_row(names):
                texts = [x for x in names if column_key(x) == "title"]
        return names.index(min(texts, key=lambda x: not is_plain_text(x))) if texts else None

    @property
    def text_name(self) -> str:
        return "" if self.text_at is None else self.header.names[self.text_at]

    @cached_property
    def rows(self) -> list[tuple[int, list[str]]]:
        rows = table_rows(self.below, "", self.header.separator, is_padded=True)
        return [row for row in rows if isinstance(row, tuple)]

    @property
    def width(self) -> int:
        return len(self.header.names)

    @property
    def filled(self) -> int:
        return sum(map(bool, self.header.names))

    def has_firm_text(self) -> bool:
        """Whether no sentence would have the text column's name, as it might "great content"."""
        name = self.text_name
        is_like_a_name = is_plain_text(name) or " " not in name or name.istitle()
        return bool(name) and (bool(self.named.text) or is_like_a_name)

    def is_terse(self) -> bool:
        return all(len(name.split()) <= _WORDS_OF_A_NAME for name in self.header.names)

    def has_usual_names(self) -> bool:
        """Whether it names another of a post's fields beside the text."""
        others = set(self.header.names) - {self.text_name}
        return self.is_terse() and any(map(is_usual_name, others))

    def is_like_field_names(self) -> bool:
        """Whether it reads as "title,link_text" does, even if no column is the text."""
        _, line, separator, names = self.header
        is_bare = len(names) > 1 and f"{separator} " not in line and self.is_terse()
        return is_bare and any(is_usual_name(x) or is_title(x) for x in names)

    def is_complete(self) -> bool:
        """Whether it names the text outright, and each column once, as a line of groups does not.

        A data frame's index, which comes first, has no name.
        """
        names = self.header.names
        is_each_named = all(names[1:]) and len(set(names)) == len(names)
        return is_plain_text(self.text_name) and is_each_named and self.fits_rows()

    def fits_rows(self) -> bool:
        widths = [len(cells) for _, cells in self.rows]
        return _holds_for_most(widths, self.width.__eq__)

    def texts(self, last_line: float = float("inf")) -> list[str]:
        """The cells under the text column's name."""
        at = self.text_at or 0
        return [x[at] for number, x in self.rows if number <= last_line and len(x) > at]

    def is_above_prose(self) -> bool:
        return _holds_for_most(self.texts(), _is_prose)


def find_post_header(top: Sequence[Line], named: NamedFields) -> Header | None:
    """None if all lines are blank. One with no text column is the likeliest, for the error."""
    best = None
    for candidate in _candidates(top, named):
        if best is None or _displaces(candidate, best):
            best = candidate
    return best.header if best else None


def reads_as_prose(header: Header, named: NamedFields) -> bool:
    """Whether it is a post such as "Thanks, great content", in a file that has no header."""
    candidate = _Candidate(header, (), named)
    is_padded = f"{header.separator} " in header.line
    return is_padded and not (candidate.has_firm_text() or candidate.has_usual_names())


def starts_a_table(top: Sequence[Line], named: NamedFields) -> bool:
    """Whether lines of no known format are a table. In doubt they are text, which loses none."""
    candidates = _candidates(top, named)
    if any(x.is_like_field_names() and x.fits_rows() for x in candidates[:1]):
        return True
    for candidate in candidates:
        _, line, separator, names = candidate.header
        if len(names) > 1 and candidate.has_firm_text() and candidate.fits_rows():
            is_like_prose = f"{separator} " in line or candidate is not candidates[0]
            is_sure = is_plain_text(candidate.text_name) and candidate.is_above_prose()
            if candidate.has_usual_names() or (
                candidate.is_terse() and (is_sure or not is_like_prose)
            ):
                return True
    return False


def _candidates(top: Sequence[Line], named: NamedFields) -> list[_Candidate]:
    return [
        _Candidate(Header(number, line, *possible_headers(line)[0]), top[at + 1 :], named)
        for at, (number, line) in enumerate(top[:LINES_BEFORE_HEADER])
        if line.strip()
    ]


def _displaces(later: _Candidate, earlier: _Candidate) -> bool:
    if later.text_at is None:
        return earlier.text_at is None and earlier.filled <= 1 < later.filled
    is_convincing = later.has_firm_text() and (later.has_usual_names() or later.is_above_prose())
    if earlier.text_at is None:
        is_heading = earlier.filled <= 1 < later.filled or earlier.width < later.width
        return is_convincing or (is_heading and (later.has_firm_text() or later.fits_rows()))
    if later.header.names == earlier.header.names:  # files were joined
        return False
    if earlier.is_complete() and (earlier.width > 1 or later.width == 1):
        return False
    between = earlier.texts(later.header.number)
    if 1 < earlier.filled < later.filled and len(between) == 1 and later.is_complete():
        return later.has_usual_names()  # under a line of groups, such as "Post,,Author"
    if earlier.filled > 1:
        return is_convincing and not earlier.has_usual_names() and not any(map(_is_prose, between))
    # A title such as "Tweets" looks like a header of one column.
    if later.filled == 1:
        return len(between) == 1 and column_key(later.text_name) in ("text", "full_text")
    return later.has_firm_text() and later.fits_rows() and (is_convincing or len(between) == 1)


def _is_prose(cell: str) -> bool:
    return " " in cell.strip() or len(cell) > _LONGEST_CATEGORY


def _holds_for_most(values: Sequence[object], test: Callable[..., object]) -> bool:
    sample = values[:_SAMPLED_ROWS]
    return sum(map(bool, map(test, sample))) > len(sample) / 2

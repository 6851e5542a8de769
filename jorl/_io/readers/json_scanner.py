"""Takes JSON values from a stream one by one, in bounded memory, and finds its way past damage."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

from jorl._core.errors import PostError
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.lines import MAX_RECORD_LENGTH, NOT_UTF_8, TOO_LONG
from jorl._core.tables.pieces import UNDECODED, Pieces
from jorl._io.readers.records import Record, Records

ARCHIVE = r"window\.YTD\.[\w.]+ *="
CUT_OFF = "the JSON is not closed, so the file may be cut off"

_BETWEEN = re.compile(rf"(?:[\s,;\]\ufeff]+|{ARCHIVE})*+")
_ARRAY = re.compile(r'\[\s*([{"\]]|\Z)')
_INDENTED = re.compile(r"\{[ \t\r]*\n([ \t]*)")
_FIRST_KEY = re.compile(r'\{\s*("[^"\\]{0,50}")')
_BLANK = re.compile(r"\s*+")
_IN_STRING = re.compile(r'(?:[^"\\\n]++|\\.)*+')
_NO_BRACKET = re.compile(r'(?:[^"{}\[\]]++|"(?:[^"\\\n]++|\\.)*+")*+')
_LITERAL = re.compile(r'[^"{}\[\],]*+')
_LONGEST_LITERAL = 16  # an error this close to the buffer's end may be a cut-off value
_LOOK_BACK = 200
_LEAST_WIDTH = 4096

_decode = json.JSONDecoder().raw_decode


class TooLongError(PostError):
    """A value is sound as far as the limit, and goes on."""


class Scanner:
    """An incremental JSON scanner. It reads only what the next value needs, so pipes stream."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._text, self._at = "", 0
        self.line = 1
        self._width = _LEAST_WIDTH  # enough for a value like the last
        self.passed = 0  # characters
        self.in_array = self.ended_in_damage = False

    def find_value(self) -> bool:
        while self._at < len(self._text) or self._read(1):
            if self._text[self._at] == "{":
                return True
            gap = _BETWEEN.match(self._text, self._at)
            if gap and gap[0]:
                self.in_array &= "]" not in gap[0]
                self._advance(gap.end())
            elif not self.in_array and _ARRAY.match(self._text, self._at):
                self.in_array = True
                self._advance(self._at + 1)
            else:
                return True
        return False

    def take_value(self) -> Any:
        # A failure costs time by the length of what was parsed, so the window starts small.
        width = self._width
        while True:
            window = self._text[self._at : self._at + width]
            try:
                value, length = _decode(window)
                break
            except json.JSONDecodeError as error:
                if len(window) >= MAX_RECORD_LENGTH and _may_be_cut(error):
                    raise TooLongError(TOO_LONG) from None
                if not (_may_be_cut(error) and (len(window) == width or self._read(len(window)))):
                    raise PostError(f"not JSON ({error.msg.removesuffix(' at')})") from None
                width = min(max(width, 2 * len(window)), MAX_RECORD_LENGTH)
            except (ValueError, RecursionError):
                raise PostError("the JSON is nested too deeply or has too long a number") from None
        if not window.isascii() and UNDECODED.search(window, 0, length):
            raise PostError(NOT_UTF_8)
        self._width = min(_LEAST_WIDTH + 2 * length, PEEK_BYTES)
        self._advance(self._at + length + window.startswith("\n", length))
        return value

    def attempt_value(self) -> Any:
        """The value, or else a `PostError` that does not keep alive all that was parsed."""
        try:
            return self.take_value()
        except PostError as error:
            return type(error)(*error.args)

    def peek(self) -> str:
        """The next character that is not blank, inside a value that is being taken apart."""
        self._pass(_BLANK)
        if len(self._text) - self._at < _LOOK_BACK and not self._text.endswith("\n"):
            self._read(1)  # or a number that is cut in two would seem whole
        return self._text[self._at]

    def take_mark(self, marks: str) -> str:
        if (mark := self.peek()) not in marks:
            raise PostError(f"not JSON (Expecting {' or '.join(map(repr, marks))})")
        self._advance(self._at + 1)
        return mark

    def skip_value(self) -> None:
        """Pass over a value of any length, sound or not, by its brackets and quotation marks."""
        depth = 0
        if self.peek() not in '"{[':
            self._pass(_LITERAL)
            return
        while True:
            if (mark := self.take_mark('"{}[]')) == '"':
                self._skip_string()
            depth += (mark in "{[") - (mark in "}]")
            if not depth:
                return
            self._pass(_NO_BRACKET)

    def _skip_string(self) -> None:
        self._pass(_IN_STRING)
        while self._text[self._at : self._at + 2] == "\\" and self._read(
            1
        ):  # an escape was cut in two
            self._pass(_IN_STRING)
        if self._text[self._at] != '"':
            raise PostError("not JSON (Unterminated string)")
        self._advance(self._at + 1)

    def _pass(self, run: re.Pattern[str]) -> None:
        """Go to the first character after a run, which may be longer than the buffer."""
        while True:
            found = run.match(self._text, self._at)
            self._advance(found.end() if found else self._at)
            if self._at < len(self._text):
                return
            if not self._read(1):
                raise PostError(CUT_OFF)

    def take_lines(self) -> Records | None:
        """The waiting lines, up to the first that msgspec does not take as one object."""
        if self.in_array or not _BLANK.fullmatch(self._text, self._at):
            return None
        records: list[Record] = []
        with suppress(ValueError, RecursionError):  # `extend` keeps those before it
            records.extend(_decoded(self._pieces.plain_lines()))
        if not records:
            return None
        self._advance(len(self._text))
        first, lines = self.line, self._pieces.skip(len(records))
        self.line += len(lines)
        size = sum(map(len, lines))
        return Records(range(first, self.line), size, partial(_decoded, lines), records)

    def skip_damage(self, next_start: re.Pattern[str] | None = None) -> str:
        """Skip to where the next value seems to start, and return a note of what was skipped."""
        first_line, skipped, next_start = self.line, 0, next_start or self.next_start()
        while not (found := next_start.search(self._text, self._at)):
            kept = max(self._at, len(self._text) - _LOOK_BACK)
            skipped += kept - self._at
            self._advance(kept)
            if not self._read(1):
                self.ended_in_damage = True
                break
        end = found.end() if found else len(self._text)
        skipped += end - self._at
        is_one_line = self._text.endswith("\n", 0, end) or not found
        self._advance(end)
        if is_one_line and self.line <= first_line + 1 and skipped < PEEK_BYTES:
            return ""
        return f"; {skipped:,} characters are left out"

    def next_start(self) -> re.Pattern[str]:
        """What would show the start of the value after this one."""
        if indented := _INDENTED.match(self._text, self._at):
            return re.compile(rf"\n[ \t]{{0,{max(0, len(indented[1]) - 1)}}}(\}},? ?)?(?=\{{)")
        if self.in_array and (key := _FIRST_KEY.match(self._text, self._at)):
            return re.compile(rf"\n|\}}, ?(?=\{{ ?{re.escape(key[1])})")
        return re.compile(r'\n|\}(?=\{")')

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self.passed += to - self._at
        self._at = to

    def _read(self, wanted: int) -> bool:
        parts = [self._text[self._at :]]
        while wanted > 0 and (piece := next(self._pieces, "")):
            parts.append(piece[:-1] + "\n" if piece[-1] == "\r" else piece)
            wanted -= len(piece)
        self._text, self._at = "".join(parts), 0
        return len(parts) > 1


def _decoded(lines: Iterable[str]) -> Iterator[Record]:
    return map(_line_decoder(), lines)


@cache
def _line_decoder() -> Callable[[str], Record]:
    import msgspec  # a command that reads no JSON starts without it

    return msgspec.json.Decoder(dict).decode


def _may_be_cut(error: json.JSONDecodeError) -> bool:
    rest = error.doc[error.pos : error.pos + _LONGEST_LITERAL]
    is_at_end = len(rest) < _LONGEST_LITERAL and "\n" not in rest
    return is_at_end or error.msg.startswith("Unterminated string")

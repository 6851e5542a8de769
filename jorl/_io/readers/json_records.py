"""JSON objects one after another: a line each, indented, joined, or in an array.

A damaged object is reported, and reading goes on at the next one.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

from jorl._core.errors import PostError
from jorl._core.opening import PEEK_BYTES, content_suffix
from jorl._core.tables.lines import MAX_RECORD_LENGTH, NOT_UTF_8, TOO_LONG, BadLine
from jorl._core.tables.pieces import UNDECODED, Pieces
from jorl._io.readers.records import Record, Records

_SUFFIXES = (".jsonl", ".ndjson", ".json")
_ARCHIVE = r"window\.YTD\.[\w.]+ *="
_START = re.compile(rf'\s*({_ARCHIVE}|(\[\s*)?\{{\s*("|$)|\[\s*(\]\s*)?$|\[\s*"[^"]*"\s*[,\]])')
_BETWEEN = re.compile(rf"(?:[\s,;\]\ufeff]+|{_ARCHIVE})*+")
_ARRAY = re.compile(r'\[\s*([{"\]]|\Z)')
_INDENTED = re.compile(r"\{[ \t\r]*\n([ \t]*)")
_FIRST_KEY = re.compile(r'\{\s*("[^"\\]{0,50}")')
_BLANK = re.compile(r"\s*+")
_LONGEST_LITERAL = 16  # an error this close to the buffer's end may be a cut-off value
_LOOK_BACK = 200

_decode = json.JSONDecoder().raw_decode


def is_json(source: str, start: str) -> bool:
    return content_suffix(source) in _SUFFIXES or _START.match(start) is not None


def json_records(pieces: Pieces, source: str) -> Iterator[tuple[int, Record] | BadLine]:
    """Each object with its line number. A string in an array becomes an object with that text."""
    for found in json_runs(pieces, source):
        yield from found if isinstance(found, Records) else [found]


def json_runs(pieces: Pieces, source: str) -> Iterator[Records | tuple[int, Record] | BadLine]:
    """As `json_records`, with runs of lines that hold one sound object each kept together."""
    scanner = _Scanner(pieces)
    while scanner.find_value():
        line = scanner.line
        try:
            value = scanner.take_value()
        except PostError as error:
            yield BadLine(source, line, f"{error}{scanner.skip_damage()}")
            continue
        if isinstance(value, dict):
            yield line, value
        elif isinstance(value, str) and scanner.in_array:
            yield line, {"text": value}
        else:
            yield BadLine(source, line, 'expected a JSON object with a "text" field')
        if run := scanner.take_lines():
            yield run
    if scanner.in_array and not scanner.ended_in_damage:
        yield BadLine(source, scanner.line, "the array is not closed, so the file may be cut off")


class _Scanner:
    """An incremental JSON scanner. It reads only what the next value needs, so pipes stream."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._text, self._at = "", 0
        self.line = 1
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
        width = PEEK_BYTES
        while True:
            window = self._text[self._at : self._at + width]
            try:
                value, length = _decode(window)
                break
            except json.JSONDecodeError as error:
                if len(window) >= MAX_RECORD_LENGTH and _may_be_cut(error):
                    raise PostError(TOO_LONG) from None
                if not (_may_be_cut(error) and (len(window) == width or self._read(len(window)))):
                    raise PostError(f"not JSON ({error.msg.removesuffix(' at')})") from None
                width = min(max(width, 2 * len(window)), MAX_RECORD_LENGTH)
            except (ValueError, RecursionError):
                raise PostError("the JSON is nested too deeply or has too long a number") from None
        if not window.isascii() and UNDECODED.search(window, 0, length):
            raise PostError(NOT_UTF_8)
        self._advance(self._at + length + window.startswith("\n", length))
        return value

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

    def skip_damage(self) -> str:
        """Skip to where the next value seems to start, and return a note of what was skipped."""
        first_line, skipped, next_start = self.line, 0, self._next_start()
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

    def _next_start(self) -> re.Pattern[str]:
        if indented := _INDENTED.match(self._text, self._at):
            return re.compile(rf"\n[ \t]{{0,{max(0, len(indented[1]) - 1)}}}(\}},? ?)?(?=\{{)")
        if self.in_array and (key := _FIRST_KEY.match(self._text, self._at)):
            return re.compile(rf"\n|\}}, ?(?=\{{ ?{re.escape(key[1])})")
        return re.compile(r'\n|\}(?=\{")')

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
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

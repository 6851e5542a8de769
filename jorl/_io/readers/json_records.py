"""JSON objects one after another: a line each, indented, joined, or in an array.

A damaged object is reported, and reading goes on at the next one.
"""

import re
from collections.abc import Iterator

from jorl._core.errors import PostError
from jorl._core.opening import content_suffix
from jorl._core.tables.lines import BadLine
from jorl._core.tables.pieces import Pieces
from jorl._io.readers.json_scanner import ARCHIVE, Scanner, TooLongError
from jorl._io.readers.long_objects import Envelopes, split_object
from jorl._io.readers.records import Record, Records

_SUFFIXES = (".jsonl", ".ndjson", ".json")
_START = re.compile(rf'\s*({ARCHIVE}|(\[\s*)?\{{\s*("|$)|\[\s*(\]\s*)?$|\[\s*"[^"]*"\s*[,\]])')


def is_json(source: str, start: str) -> bool:
    return content_suffix(source) in _SUFFIXES or _START.match(start) is not None


def json_records(
    pieces: Pieces, source: str, envelopes: Envelopes | None = None
) -> Iterator[tuple[int, Record] | BadLine]:
    """Each object with its line number. A string in an array becomes an object with that text.

    An object that is over the limit comes in parts, if it is one of `envelopes`.
    """
    for found in json_runs(pieces, source, envelopes):
        yield from found if isinstance(found, Records) else [found]


def json_runs(
    pieces: Pieces, source: str, envelopes: Envelopes | None = None
) -> Iterator[Records | tuple[int, Record] | BadLine]:
    """As `json_records`, with runs of lines that hold one sound object each kept together."""
    scanner = Scanner(pieces)
    while scanner.find_value():
        line = scanner.line
        value = scanner.attempt_value()
        if envelopes and isinstance(value, TooLongError) and scanner.peek() == "{":
            yield from split_object(scanner, source, envelopes)
            continue
        if isinstance(value, PostError):
            yield BadLine(source, line, f"{value}{scanner.skip_damage()}")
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

"""Splits a JSON object that is too long to hold, such as a whole account's export.

Each part has the object's shape with a few of its posts, so it is read as the whole would be.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from jorl._core.errors import PostError
from jorl._core.tables.lines import MAX_RECORD_LENGTH, TOO_LONG, BadLine
from jorl._io.readers.json_scanner import Scanner, TooLongError
from jorl._io.readers.records import Record

_PART_LENGTH = 4096

Parts = Iterator[tuple[int, Any] | BadLine]


class Envelopes(NamedTuple):
    lists: frozenset[str]  # the paths to lists of posts, which may lead through other lists
    is_post: Callable[[Record], bool]  # whether these first members make the object one post
    needed: str  # a member that posts are read with, and that so has to come before them


def split_object(
    scanner: Scanner, source: str, envelopes: Envelopes
) -> Iterator[tuple[int, Record] | BadLine]:
    next_start = scanner.next_start()
    try:
        yield from _Splitter(scanner, source, envelopes).whole("", 0)
    except PostError as error:
        yield BadLine(source, scanner.line, f"{error}{scanner.skip_damage(next_start)}")


class _Splitter:
    """`held` counts the characters of the members that every part repeats."""

    def __init__(self, scanner: Scanner, source: str, envelopes: Envelopes) -> None:
        self._scanner, self._source, self._envelopes = scanner, source, envelopes

    def whole(self, prefix: str, held: int) -> Parts:
        """The parts of an object that is over the limit, or else a bad line."""
        line, has_parts = self._scanner.line, False
        for part in self._object(prefix, held):
            has_parts = True
            yield part
        if not has_parts:
            yield BadLine(
                self._source, line, f"{TOO_LONG}, and no list of posts to read one by one"
            )

    def _object(self, prefix: str, held: int) -> Parts:
        scanner, has_parts = self._scanner, False
        head: Record = {}
        for _ in self._members("{}"):
            if scanner.peek() != '"':
                scanner.take_mark('"')
            key = scanner.take_value()
            scanner.take_mark(":")
            if (parts := self._opened(prefix + key, head, held)) is not None:
                for part in parts:
                    has_parts = True
                    yield part if isinstance(part, BadLine) else (part[0], head | {key: part[1]})
                continue
            if has_parts and key == self._envelopes.needed:
                problem = f"the posts above were read without {key!r}; put it before them"
                yield BadLine(self._source, scanner.line, problem)
            start, value = scanner.passed, scanner.attempt_value()
            if isinstance(value, PostError):
                line = scanner.line
                scanner.skip_value()
                yield BadLine(self._source, line, f"{value}, in {key[:30]!r}")
                start, value = scanner.passed, ""  # if it is the text, this is still one post
            if held < MAX_RECORD_LENGTH:
                head[key], held = value, held + len(key) + scanner.passed - start

    def _opened(self, path: str, head: Record, held: int) -> Parts | None:
        """The parts of the next value, if it holds posts."""
        mark, is_above = self._scanner.peek(), self._is_above_lists(path)
        is_list = mark == "[" and (is_above or path in self._envelopes.lists)
        if not (is_list or (mark == "{" and is_above)) or self._envelopes.is_post(head):
            return None
        return self._list(path, held) if is_list else self._object(f"{path}.", held)

    def _list(self, path: str, held: int) -> Parts:
        scanner = self._scanner
        items: list[Any] = []
        line = start = 0
        try:
            for _ in self._members("[]"):
                if not items:
                    line, start = scanner.line, scanner.passed
                if is_read := not isinstance(item := scanner.attempt_value(), PostError):
                    items.append(item)
                # A part is longer than what it repeats, which keeps the time linear.
                if items and (scanner.passed - start > held + _PART_LENGTH or not is_read):
                    yield line, items
                    items = []
                if not is_read:
                    yield from self._unread_item(item, path, held)
        except PostError:
            yield from [(line, items)] if items else ()
            raise
        if items:
            yield line, items

    def _unread_item(self, error: PostError, path: str, held: int) -> Parts:
        scanner = self._scanner
        if isinstance(error, TooLongError) and self._is_above_lists(path) and scanner.peek() == "{":
            for part in self.whole(f"{path}.", held):
                yield part if isinstance(part, BadLine) else (part[0], [part[1]])
            return
        line, start = scanner.line, scanner.passed
        scanner.skip_value()
        left_out = f"{scanner.passed - start:,} characters are left out"
        yield BadLine(self._source, line, f"{error}; {left_out}")

    def _members(self, brackets: str) -> Iterator[None]:
        """Stop at the start of each member of an object or an array."""
        scanner = self._scanner
        scanner.take_mark(brackets[0])
        while scanner.peek() != brackets[1]:
            yield
            if scanner.take_mark(f",{brackets[1]}") != ",":
                return
        scanner.take_mark(brackets[1])

    def _is_above_lists(self, path: str) -> bool:
        return any(x.startswith(f"{path}.") for x in self._envelopes.lists)

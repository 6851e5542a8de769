"""A UTF-8 stream's lines, long ones in pieces. It reads only when it has none left."""

import codecs
import io
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Self

from jorl._core.opening import PEEK_BYTES

UNDECODED = re.compile("[\udc80-\udcff]")

_ENDINGS = ("\n", "\r")


class Pieces:
    """Gives one piece at a time, or at once the plain lines that have arrived.

    Pieces keep their line endings, and bytes that are not UTF-8 become lone surrogates.
    """

    def __init__(self, stream: io.BufferedReader) -> None:
        self._blocks = _blocks(stream)
        self._waiting: deque[str] = deque()
        self._are_plain = False
        self.lines = 0  # those that `whole_lines` has given, or that were skipped

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        while not self._waiting:
            self._waiting, self._are_plain = next(self._blocks)
        return self._waiting.popleft()

    def put_back(self, pieces: list[str]) -> None:
        self._are_plain &= all(map(_is_plain, pieces))
        self._waiting.extendleft(reversed(pieces))

    def plain_lines(self) -> Iterator[str]:
        """The lines that wait, if all are whole and need no repair. They stay until skipped."""
        return iter(self._waiting if self._are_plain else ())

    def skip(self, count: int) -> list[str]:
        """Take the first of `plain_lines`."""
        self.lines += count
        if count < len(self._waiting):
            return [self._waiting.popleft() for _ in range(count)]
        taken, self._waiting = list(self._waiting), deque()
        return taken


def _blocks(stream: io.BufferedReader) -> Iterator[tuple[deque[str], bool]]:
    """The pieces that each read completes, and whether all are plain lines."""
    splitter = _Splitter()
    while data := stream.read1(PEEK_BYTES):
        # The lines between the first ending and the last are whole and short, so need less care.
        start, end = data.find(b"\n") + 1, data.rfind(b"\n") + 1
        pieces, lines = splitter.split(data[:start]), data[start:end].splitlines(keepends=True)
        are_plain = all(map(_is_plain, pieces)) and not _has_marked_line(data, lines)
        try:
            pieces += list(map(bytes.decode, lines))
        except UnicodeDecodeError:
            pieces += (line.decode(errors="surrogateescape") for line in lines)
            are_plain = False
        last = splitter.split(data[end:])
        pieces += last
        yield pieces, are_plain and all(map(_is_plain, last))
    yield splitter.split(b"", is_end=True), False


class _Splitter:
    """Makes pieces of bytes that may start and stop anywhere."""

    def __init__(self) -> None:
        utf_8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(utf_8, translate=False)  # keeps CR with LF
        self._rest = ""

    def split(self, data: bytes, is_end: bool = False) -> deque[str]:
        text, self._rest = self._rest + self._decoder.decode(data, is_end), ""
        pieces = deque(iter(partial(io.StringIO(text, newline="").readline, PEEK_BYTES), ""))
        if not is_end and pieces and len(pieces[-1]) < PEEK_BYTES and not text.endswith(_ENDINGS):
            self._rest = pieces.pop()
        return pieces


def _has_marked_line(data: bytes, lines: list[bytes]) -> bool:
    mark = codecs.BOM_UTF8
    # A search for one byte is many times faster.
    return mark[0] in data and mark in data and any(line.startswith(mark) for line in lines)


def _is_plain(piece: str) -> bool:
    """Whether it is a whole line, all of UTF-8, with no byte order mark before it."""
    is_whole = len(piece) < PEEK_BYTES and piece.endswith(_ENDINGS)
    return is_whole and not piece.startswith("\ufeff") and not is_undecoded(piece)


def is_undecoded(text: str) -> bool:
    return not text.isascii() and UNDECODED.search(text) is not None

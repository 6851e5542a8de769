"""A UTF-8 stream's lines, long ones in pieces. It reads only when it has none left."""

import codecs
import io
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Self

from jorl._core.opening import PEEK_BYTES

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
        self._are_plain &= all(x.endswith(_ENDINGS) and _is_plain(x) for x in pieces)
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
    utf_8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(utf_8, translate=False)  # never parts CR from LF
    rest = ""
    while True:
        data = stream.read1(PEEK_BYTES)
        text, rest = rest + decoder.decode(data, final=not data), ""
        pieces = deque(iter(partial(io.StringIO(text, newline="").readline, PEEK_BYTES), ""))
        if data and pieces and len(pieces[-1]) < PEEK_BYTES and not text.endswith(_ENDINGS):
            rest = pieces.pop()
        is_whole = bool(data) and max(map(len, pieces), default=0) < PEEK_BYTES
        yield pieces, is_whole and _is_plain(text)
        if not data:
            return


def _is_plain(text: str) -> bool:
    """Whether it was all UTF-8, and no line starts with a byte order mark."""
    if text.isascii():
        return True
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return "\ufeff" not in text or not any(x.startswith("\ufeff") for x in text.splitlines())

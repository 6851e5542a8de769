"""Reads the lines of a UTF-8 stream in bounded memory."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from jorl._core.opening import NOT_UTF_8 as NOT_UTF_8
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.pieces import Pieces
from jorl._core.tables.pieces import is_undecoded as is_undecoded

MAX_RECORD_LENGTH = 16_000_000  # a line, a row or an object; a page of 500 tweets has 3 million
TOO_LONG = f"it has over {MAX_RECORD_LENGTH:,} characters"


@dataclass(frozen=True, slots=True)
class BadLine:
    source: str
    number: int
    problem: str

    def __str__(self) -> str:
        return f"{self.source}:{self.number}: {self.problem}"


Line = tuple[int, str]


def read_text(stream: io.BufferedReader) -> tuple[str, Pieces]:
    """Return the stream's start, to detect its format, and all its lines, long ones in pieces."""
    start = stream.peek()[:PEEK_BYTES]
    pieces, head = Pieces(stream), []
    for piece in pieces:
        head.append(piece)
        if piece.strip() or len(head) > PEEK_BYTES:
            break
    pieces.put_back(head)
    return max(start.decode("utf-8-sig", "replace"), "".join(head), key=len), pieces


def whole_lines(pieces: Pieces, source: str) -> Iterator[Line | BadLine]:
    """Join pieces into numbered lines, which keep their line endings."""
    for piece in pieces:
        pieces.lines = number = pieces.lines + 1
        parts = [piece]
        while not piece.endswith(("\n", "\r")) and (piece := next(pieces, "")):
            if len(parts) * PEEK_BYTES <= MAX_RECORD_LENGTH:
                parts.append(piece)
        line = "".join(parts)
        if len(line) > MAX_RECORD_LENGTH:
            yield BadLine(source, number, TOO_LONG)
        else:
            yield number, line.removeprefix("\ufeff")  # concatenated files repeat the BOM


def filled_lines(pieces: Pieces, source: str) -> Iterator[Line | BadLine]:
    """The numbered lines that are not blank, without their endings."""
    for line in whole_lines(pieces, source):
        if isinstance(line, BadLine):
            yield line
        elif is_undecoded(line[1]):
            yield BadLine(source, line[0], NOT_UTF_8)
        elif line[1].strip():
            yield line[0], line[1].rstrip("\r\n")

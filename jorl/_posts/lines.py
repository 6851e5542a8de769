"""Numbered lines of a UTF-8 stream, in bounded memory."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from jorl._errors import PostError
from jorl._files import READ_ERRORS, reason

MAX_LINE_LENGTH = 2**20

# What undecodable bytes become, and the NULs that UTF-16 is full of.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class BadLine:
    source: str
    number: int
    problem: str

    def __str__(self) -> str:
        return f"{self.source}:{self.number}: {self.problem}"


def read_lines(stream: BinaryIO, source: str) -> Iterator[tuple[int, str] | BadLine]:
    """Each line that is not blank, without its line ending."""
    lines = io.TextIOWrapper(stream, encoding="utf-8", errors="surrogateescape")
    number = 0
    try:
        while line := lines.readline(MAX_LINE_LENGTH + 1):
            number += 1
            if len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
                yield BadLine(source, number, f"the line is over {MAX_LINE_LENGTH:,} characters")
                while line and not line.endswith("\n"):
                    line = lines.readline(MAX_LINE_LENGTH)
            elif ("\0" in line or not line.isascii()) and _NOT_TEXT.search(line):
                yield BadLine(source, number, "the line is not UTF-8; save the file as UTF-8")
            # Joined files have a byte order mark at each seam.
            elif (line := line.removeprefix("\ufeff").removesuffix("\n")).strip():
                yield number, line
    except READ_ERRORS as error:
        yield BadLine(source, number + 1, f"cannot read on from here: {reason(error)}")
    finally:
        if not stream.closed:
            lines.detach()  # the stream is the caller's to close


def parse_object(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise PostError(
            f"not a line of JSON ({error.msg}: column {error.colno}); "
            "JSON Lines has one whole object a line"
        ) from None
    except (ValueError, RecursionError):
        raise PostError("the JSON is nested too deeply or has too long a number") from None
    if not isinstance(fields, dict):
        raise PostError('expected a JSON object with a "text" field')
    if "text" not in fields:
        return {name.strip().lower(): value for name, value in fields.items()}
    return fields

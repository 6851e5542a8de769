"""The files of posts named on a command line, checked before any work starts."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from jorl._errors import JorlError
from jorl._files import open_bytes, reason
from jorl._posts.lines import BadLine
from jorl._posts.post import Post
from jorl._posts.readers import check_readable_format, read_posts

STANDARD_INPUT = "-"


class Inputs:
    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._sizes = [_size(name) for name in names]
        self._finished_bytes = 0
        self._stream: BinaryIO | None = None
        # In bytes on disk; None if one is a pipe.
        self.size = None if None in self._sizes else sum(filter(None, self._sizes))

    def posts(self) -> Iterator[Post | BadLine]:
        for name, size in zip(self._names, self._sizes, strict=True):
            if name == STANDARD_INPUT:
                yield from read_posts(sys.stdin.buffer, "standard input")
                continue
            try:
                self._stream = open_bytes(Path(name))
            except OSError as error:
                raise JorlError(f"Cannot read {name}: {reason(error)}.") from None
            with self._stream:
                yield from read_posts(self._stream, name)
            self._finished_bytes += size or 0

    def position(self) -> int:
        # The descriptor's own offset counts compressed bytes, as the sizes do.
        with suppress(OSError, ValueError):
            if self._stream:
                return self._finished_bytes + os.lseek(self._stream.fileno(), 0, os.SEEK_CUR)
        return self._finished_bytes


def _size(name: str) -> int | None:
    if name == STANDARD_INPUT:
        return None
    check_readable_format(name)
    try:
        status = Path(name).stat()
    except OSError as error:
        hint = "; to link a text, give it with --text" if " " in name else ""
        raise JorlError(f"Cannot read {name}: {reason(error)}{hint}.") from None
    if stat.S_ISDIR(status.st_mode):
        raise JorlError(f"{name} is a folder; name the files in it.")
    return status.st_size if stat.S_ISREG(status.st_mode) else None

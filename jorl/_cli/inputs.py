"""The files of posts named on a command line, checked before any work starts."""

import os
import stat
import sys
from collections.abc import Iterator
from io import BufferedReader, FileIO
from pathlib import Path
from typing import IO

from jorl._core.decoding import checked_encoding
from jorl._core.errors import JorlError
from jorl._core.opening import PEEK_BYTES, bytes_read, reading, reason
from jorl._core.tables.columns import USUAL_FIELDS, NamedFields
from jorl._io.progress import note
from jorl._io.readers.account_archives import archive_files
from jorl._io.readers.files import PostFiles, Read
from jorl._io.readers.posts import Item, Part, items_of, read_parts

STANDARD_INPUT = "-"


class Inputs:
    def __init__(
        self,
        names: list[str],
        named: NamedFields = USUAL_FIELDS,
        encoding: str | None = None,
        drops_reposts: bool = False,
    ) -> None:
        self.names = _with_archives(names)
        self._named, self._encoding = named, checked_encoding(encoding)
        self._drops_reposts = drops_reposts
        self._sizes = [_size(name) for name in self.names]
        self._copies: dict[int, IO[bytes]] = {}  # of pipes, by their place among the names
        self._finished_bytes = 0
        self._stream: BufferedReader | None = None

    @property
    def size(self) -> int | None:
        """The total bytes on disk; None if an input is a pipe."""
        return None if None in self._sizes else sum(filter(None, self._sizes))

    def spool(self) -> None:
        """Copy each pipe to a temporary file, so that the posts can be read more than once."""
        for at, name in enumerate(self.names):
            if self._sizes[at] is None:
                note(f"Reading {_source(name)} to its end before the first answer.")
                self._copies[at] = _copied(name)
                self._sizes[at] = self._copies[at].tell()

    def posts(self, read: Read = read_parts) -> Iterator[Item]:
        return items_of(self.parts(read))

    def parts(self, read: Read) -> Iterator[Part]:
        self._finished_bytes = 0
        files = PostFiles(self._named, self._encoding, read, drops_reposts=self._drops_reposts)
        for at, name in enumerate(self.names):
            with reading(_source(name)), self._opened(at) as self._stream:
                yield from files.parts(self._stream, _source(name))
            self._finished_bytes += self._sizes[at] or 0
        yield from files.rest()

    def position(self) -> int:
        return self._finished_bytes + bytes_read(self._stream)

    def _opened(self, at: int) -> BufferedReader:
        if at not in self._copies:
            return BufferedReader(_raw(self.names[at]), PEEK_BYTES)
        os.lseek(descriptor := self._copies[at].fileno(), 0, os.SEEK_SET)
        return BufferedReader(FileIO(descriptor, closefd=False), PEEK_BYTES)


def _with_archives(names: list[str]) -> list[str]:
    """The names, with the files that an account's archive stands for, each of those once."""
    files: list[str] = []
    from_archives: set[Path] = set()
    for name in names:
        with reading(name):
            inside = archive_files(Path(name)) if name else []
        if not inside and Path(name) not in from_archives:
            files.append(name)
        files += (str(x) for x in inside if x not in from_archives and str(x) not in files)
        from_archives.update(inside)
    return files


def _source(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else name


def _raw(name: str) -> FileIO:
    return FileIO(sys.stdin.fileno(), closefd=False) if name == STANDARD_INPUT else FileIO(name)


def _copied(name: str) -> IO[bytes]:
    """A copy with no name on the disk, so that it is gone however the run ends."""
    from shutil import copyfileobj
    from tempfile import TemporaryFile

    with reading(_source(name)), _raw(name) as pipe:
        try:
            copyfileobj(pipe, copy := TemporaryFile())  # noqa: SIM115
            copy.flush()
        except OSError as error:
            raise JorlError(
                f"Cannot copy {_source(name)} to a temporary file: {reason(error)}. "
                "Give a file, or set TMPDIR to a folder with room."
            ) from None
    return copy


def _size(name: str) -> int | None:
    if name == STANDARD_INPUT:
        return None
    try:
        status = Path(name).stat()
    except OSError as error:
        hint = "; to link a text, give it with --text" if " " in name else ""
        raise JorlError(f"Cannot read {name}: {reason(error)}{hint}.") from None
    if stat.S_ISDIR(status.st_mode):
        raise JorlError(
            f"{name} is a folder, and no archive of X or Mastodon; name the files in it."
        )
    return status.st_size if stat.S_ISREG(status.st_mode) else None

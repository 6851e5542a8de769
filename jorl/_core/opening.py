"""Opens users' files, compressed or not, and turns a failure to read them into a clear error."""

import io
import math
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from jorl._core.errors import JorlError

READ_ERRORS = (OSError, EOFError, zlib.error)
PEEK_BYTES = 2**16
# Posts shrink about fivefold, one line over and over 500-fold, and one letter 1,000-fold.
MAX_EXPANSION = 600
NOT_UTF_8 = "it is not UTF-8; save the file as UTF-8, or name its encoding with --encoding"

# Each group is named for the module that reads it. pzstd starts with a frame to skip.
_COMPRESSED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](1AY&SY|\x17rE8P\x90))|(?P<lzma>\xfd7zXZ\0)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[P-_]\*M\x18)"
)
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz|zstd?)$")
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_LONGEST_WINDOW = 31  # bits, as in Reddit's dumps
_PACKED_STEP = 2**13
_FIRST_BYTES = 1000 * _PACKED_STEP


class Allowance:
    """How much one file may unpack to, through all its layers."""

    def __init__(self, most_bytes: float = math.inf) -> None:
        self._most_bytes = most_bytes
        self.packed = self._unpacked = 0

    def spend(self, count: int) -> None:
        self._unpacked += count
        if self._unpacked > MAX_EXPANSION * self.packed + PEEK_BYTES:
            raise OSError(f"it unpacks to over {MAX_EXPANSION} times its size")
        if self._unpacked > self._most_bytes:
            raise OSError(f"it unpacks to over {self._most_bytes:,} bytes; split it")


def decompressed(
    stream: io.BufferedReader, allowance: Allowance, is_outermost: bool
) -> io.BufferedReader:
    """Decompress gzip, bzip2, xz or Zstandard; return any other stream as it is.

    Only the bytes of the outermost layer add to the allowance.
    """
    if not (method := compression_of(stream)):
        return stream
    # The first peek fills this buffer, so a bomb is refused before any of it is used.
    raw = _Decompressed(stream, method, allowance, is_outermost)
    return io.BufferedReader(raw, _FIRST_BYTES)


def compression_of(stream: io.BufferedReader) -> str | None:
    found = _COMPRESSED.match(stream.peek())
    return found.lastgroup if found else None


class _Decompressed(io.RawIOBase):
    def __init__(
        self, packed: io.BufferedReader, method: str, allowance: Allowance, is_outermost: bool
    ) -> None:
        self._packed, self._allowance = packed, allowance
        library = import_module(_ZSTD if method == "zstd" else method)
        options: dict[str, Any] = {}
        self._damage: tuple[type[Exception], ...] = ()
        if method == "zstd":
            options["options"] = {library.DecompressionParameter.window_log_max: _LONGEST_WINDOW}
            self._damage = (library.ZstdError,)
        elif method == "lzma":
            self._damage = (library.LZMAError,)
        steps = self._steps() if is_outermost else iter(packed.read1, b"")
        self._file = library.open(stream_of(steps), "rb", **options)

    def _steps(self) -> Iterator[bytes]:
        while data := self._packed.read(_PACKED_STEP):
            self._allowance.packed += len(data)
            yield data

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._file.readinto(buffer)
        except self._damage as error:
            raise OSError(f"it is damaged ({error}); copy it again") from None
        self._allowance.spend(count)
        return count

    def readable(self) -> bool:
        return True


def stream_of(blocks: Iterator[bytes]) -> io.BufferedReader:
    """A stream that takes the next block only once it has given the last."""
    return io.BufferedReader(_Blocks(blocks), PEEK_BYTES)


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = filter(None, blocks), memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        block = self._rest or memoryview(next(self._blocks, b""))
        count = min(len(block), len(buffer))
        buffer[:count], self._rest = block[:count], block[count:]
        return count

    def readable(self) -> bool:
        return True


@contextmanager
def seekable(stream: io.BufferedReader) -> Iterator[io.BufferedReader]:
    """The stream, or a temporary copy of a pipe, for the formats that are read from their end."""
    if stream.seekable():
        yield stream
        return
    from shutil import copyfileobj
    from tempfile import TemporaryFile

    with TemporaryFile() as copy:
        copyfileobj(stream, copy)
        copy.seek(0)
        yield io.BufferedReader(io.FileIO(copy.fileno(), closefd=False), PEEK_BYTES)


@contextmanager
def reading(name: object, failure: type[JorlError] = JorlError) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise failure(f"Cannot read {name}: {NOT_UTF_8}.") from None
    except EOFError:
        raise failure(f"{name} is cut off; copy it again, or unpack what there is.") from None
    except READ_ERRORS as error:
        raise failure(f"Cannot read {name}: {reason(error)}.") from None


def bytes_read(stream: io.BufferedReader | None) -> int:
    """The position in the file on disk, or 0 once it is closed. Safe from another thread."""
    try:
        return os.lseek(stream.fileno(), 0, os.SEEK_CUR) if stream else 0
    except (OSError, ValueError):
        return 0


def content_suffix(name: str) -> str:
    return Path(_COMPRESSED_SUFFIX.sub("", name.lower())).suffix


def reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)

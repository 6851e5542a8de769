"""The file format: one msgpack array of a marker, a version, a SHA-256 and a map of parts."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any, BinaryIO

import msgpack

from jorl._core.errors import BundleError
from jorl._core.opening import reason
from jorl._core.spec import UnmetSpecError

FORMAT_VERSION = 2
REINSTALL = "reinstall jorl"

_START: bytes = b"\x94" + msgpack.packb("jorl")
_MAX_HEADER = 64
_VERSION_DIGITS = 16
_SHIPPED_FILES = 3


def pack_bundle(parts: dict[str, Any]) -> bytes:
    body: bytes = msgpack.packb(parts)
    header: bytes = msgpack.packb(FORMAT_VERSION) + msgpack.packb(hashlib.sha256(body).digest())
    return b"".join((_START, header, body))


def is_bundle(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return stream.read(len(_START)) == _START
    except OSError:
        return False  # whoever reads it next says why


def read_bundle(source: Path | bytes, name: str, remedy: str) -> Any:
    """The parts of a bundle whose checksum holds. `remedy` ends each error's sentence."""
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb", 0) as stream:
            if not _START.startswith(stream.read(len(_START))):
                raise BundleError(f"{name} is not a jorl bundle; {remedy}.")
            checksum = _read_header(stream, name)
            # A file is mapped, as reading it would copy every array a second time.
            whole = (
                source
                if isinstance(source, bytes)
                else mmap(stream.fileno(), 0, access=ACCESS_READ)
            )
            with memoryview(whole)[stream.tell() :] as body:
                if hashlib.sha256(body).digest() != checksum:
                    raise ValueError("wrong checksum")
                return msgpack.unpackb(body)
    except OSError as error:
        raise BundleError(f"Cannot read {name} ({reason(error)}); {remedy}.") from None
    except (ValueError, msgpack.UnpackException):
        raise BundleError(f"{name} is cut off or altered; {remedy}.") from None


def read_shipped(path: Path) -> tuple[str, Any]:
    """The version and parts of a file in the package. All callers share them, so change none."""
    try:
        status = path.stat()
    except OSError as error:
        raise BundleError(f"Cannot read {path} ({reason(error)}); {REINSTALL}.") from None
    return _read_shipped(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(_SHIPPED_FILES)
def _read_shipped(path: Path, _stamp: object) -> tuple[str, Any]:
    parts = read_bundle(path, str(path), REINSTALL)
    return bundle_version(path), parts


def bundle_version(source: Path | bytes) -> str:
    """The start of the checksum that its header claims; nothing if it has none."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as stream:
        stream.seek(len(_START))
        try:
            checksum = _read_header(stream, "The bundle")
        except (ValueError, msgpack.UnpackException):
            return ""
    return checksum.hex()[:_VERSION_DIGITS] if isinstance(checksum, bytes) else ""


def _read_header(stream: BinaryIO, name: str) -> object:
    """The checksum. The stream is left at the body."""
    fields = msgpack.Unpacker(max_buffer_size=_MAX_HEADER)
    fields.feed(stream.read(_MAX_HEADER))
    version = fields.unpack()
    if not isinstance(version, int) or version < 1:
        raise ValueError("no version")
    if version > FORMAT_VERSION:
        raise BundleError(
            f"{name} has format version {version} and this jorl reads up to {FORMAT_VERSION}; "
            "upgrade jorl."
        )
    checksum = fields.unpack()
    stream.seek(len(_START) + fields.tell())
    return checksum


def part_fields(part: Any) -> dict[str, Any]:
    """A dataclass as a bundle holds it."""
    return {name: getattr(part, name) for name in part.__dataclass_fields__}


@contextmanager
def checking_parts(name: str, holds: str, remedy: str) -> Iterator[None]:
    """Turns a failure to build objects from a bundle's parts into a sentence."""
    try:
        yield
    except UnmetSpecError as missing:
        raise BundleError(f"{name} needs {missing}, which this jorl lacks; upgrade jorl.") from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise BundleError(f"{name} holds no usable {holds}; {remedy}.") from None

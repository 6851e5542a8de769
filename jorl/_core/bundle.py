"""The file format: one msgpack array of a marker, a version, a SHA-256 and a map of parts."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import msgpack

from jorl._core.arrays import Array
from jorl._core.errors import BundleError
from jorl._core.opening import reason
from jorl._core.spec import UnmetSpecError
from jorl._core.unpacking import unpack_in_place

FORMAT_VERSION = 2
REINSTALL = "reinstall jorl"

_START: bytes = b"\x94" + msgpack.packb("jorl")
_MAX_HEADER = 64
_VERSION_DIGITS = 16
_SHIPPED_FILES = 3


def pack_bundle(parts: dict[str, Any]) -> bytes:
    import hashlib  # the built-in model starts sooner without it

    body: bytes = msgpack.packb(parts)
    header: bytes = msgpack.packb(FORMAT_VERSION) + msgpack.packb(hashlib.sha256(body).digest())
    return b"".join((_START, header, body))


def is_bundle(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return stream.read(len(_START)) == _START
    except OSError:
        return False  # whoever reads it next says why


def read_bundle(source: Path | Array, name: str, remedy: str) -> Any:
    """The parts of a bundle whose checksum holds. `remedy` ends each error's sentence.

    Its arrays are views of `source`, or of a copy of the file that processes share.
    """
    import hashlib  # the built-in model starts sooner without it

    with _reading(name, remedy):
        if isinstance(source, Path):
            with source.open("rb", 0) as stream:
                checksum, _ = _header(stream.read(_MAX_HEADER), name, remedy)
                source = _shared(stream, _version(checksum))
        checksum, length = _header(source, name, remedy)
        body = memoryview(source)[length:]
        if hashlib.sha256(body).digest() != checksum:
            raise ValueError("wrong checksum")
        return unpack_in_place(body)


def shared_bundle(data: Array) -> Array:
    """The same bytes, in a copy that processes share."""
    return _shared(io.BytesIO(data), bundle_version(data))


def _shared(stream: io.FileIO | io.BytesIO, version: str) -> Array:
    from jorl._core.sharing import shared  # the built-in model starts sooner without it

    return shared(stream, version)


def read_shipped(path: Path) -> tuple[str, Any]:
    """The version and parts of a file in the package. All callers share them, so change none.

    Like the kernel's own file, it is mapped where it lies, and the installer has checked its hash.
    Hashing it again would take most of the time to start.
    """
    with _reading(str(path), REINSTALL):
        status = path.stat()
        return _read_shipped(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(_SHIPPED_FILES)
def _read_shipped(path: Path, _stamp: object) -> tuple[str, Any]:
    with path.open("rb", 0) as stream:
        whole = memoryview(mmap(stream.fileno(), 0, access=ACCESS_READ))
    checksum, length = _header(whole, str(path), REINSTALL)
    return _version(checksum), unpack_in_place(whole[length:])


def bundle_version(source: Path | Array) -> str:
    """The start of the checksum that its header claims; nothing if it has none."""
    if isinstance(source, Path):
        with source.open("rb") as stream:
            source = stream.read(_MAX_HEADER)
    try:
        return _version(_header_fields(source, "The bundle")[0])
    except (ValueError, msgpack.UnpackException):
        return ""


def _version(checksum: object) -> str:
    return checksum.hex()[:_VERSION_DIGITS] if isinstance(checksum, bytes) else ""


def _header(data: Array, name: str, remedy: str) -> tuple[object, int]:
    """The checksum, and the header's length."""
    if not _START.startswith(data[: len(_START)]):
        raise BundleError(f"{name} is not a jorl bundle; {remedy}.")
    return _header_fields(data, name)


def _header_fields(data: Array, name: str) -> tuple[object, int]:
    fields = msgpack.Unpacker(max_buffer_size=_MAX_HEADER)
    fields.feed(data[len(_START) : _MAX_HEADER])
    version = fields.unpack()
    if not isinstance(version, int) or version < 1:
        raise ValueError("no version")
    if version > FORMAT_VERSION:
        raise BundleError(
            f"{name} has format version {version} and this jorl reads up to {FORMAT_VERSION}; "
            "upgrade jorl."
        )
    return fields.unpack(), len(_START) + fields.tell()


@contextmanager
def _reading(name: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BundleError(f"Cannot read {name} ({reason(error)}); {remedy}.") from None
    except (ValueError, msgpack.UnpackException):
        raise BundleError(f"{name} is cut off or altered; {remedy}.") from None


def part_fields(part: Any) -> dict[str, Any]:
    """A dataclass as a bundle holds it, without the fields that are parts of their own."""
    fields = part.__dataclass_fields__.values()
    return {x.name: getattr(part, x.name) for x in fields if not x.metadata.get("is_part")}


@contextmanager
def checking_parts(name: str, holds: str, remedy: str) -> Iterator[None]:
    """Turns a failure to build objects from a bundle's parts into a sentence."""
    try:
        yield
    except UnmetSpecError as missing:
        raise BundleError(f"{name} needs {missing}, which this jorl lacks; upgrade jorl.") from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise BundleError(f"{name} holds no usable {holds}; {remedy}.") from None

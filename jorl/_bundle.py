"""The file format: one msgpack array of a marker, a version, a SHA-256 and a map of parts."""

import hashlib
from pathlib import Path
from typing import Any

import msgpack

from jorl._errors import BundleError
from jorl._files import reason, replacing

FORMAT_VERSION = 1

_START = b"\x94" + msgpack.packb("jorl")
_MAX_HEADER = 64


def pack_bundle(parts: dict[str, Any]) -> bytes:
    body: bytes = msgpack.packb(parts)
    header: bytes = msgpack.packb(FORMAT_VERSION) + msgpack.packb(hashlib.sha256(body).digest())
    return b"".join((_START, header, body))


def write_bundle(path: Path, parts: dict[str, Any]) -> None:
    with replacing(path) as stream:
        stream.write(pack_bundle(parts))


def read_bundle(path: Path, remedy: str) -> Any:
    """The parts of a bundle whose checksum holds. `remedy` ends each error's sentence."""
    try:
        with path.open("rb", buffering=0) as stream:
            header = stream.read(_MAX_HEADER)
            if not header.startswith(_START[: len(header)]):
                raise BundleError(f"{path} is not a jorl model; {remedy}.")
            checksum, body_start = _read_header(header, path)
            stream.seek(body_start)
            body = stream.readall()
        if hashlib.sha256(body).digest() != checksum:
            raise ValueError("wrong checksum")
        return msgpack.unpackb(body)
    except OSError as error:
        raise BundleError(f"Cannot read the model {path} ({reason(error)}); {remedy}.") from None
    except (ValueError, msgpack.UnpackException):
        raise BundleError(f"{path} is cut off or altered; {remedy}.") from None


def _read_header(header: bytes, path: Path) -> tuple[bytes, int]:
    fields = msgpack.Unpacker(max_buffer_size=_MAX_HEADER)
    fields.feed(header[len(_START) :])
    version = fields.unpack()
    if not isinstance(version, int) or version < 1:
        raise ValueError("no version")
    if version > FORMAT_VERSION:
        raise BundleError(
            f"{path} has format version {version} and this jorl reads up to {FORMAT_VERSION}; "
            "upgrade jorl."
        )
    return fields.unpack(), len(_START) + fields.tell()

"""An object's bytes as a seekable stream, which goes on from where a connection broke."""

import errno
import io
import os
from collections.abc import Callable
from typing import Any

from jorl._core.errors import StoreError
from jorl._core.s3.calls import calling, refused_with, tries

_STEP_BYTES = 2**16  # the most that a break loses
_SKIPPED_BYTES = 2**20  # reading past so many is quicker than a new connection


class Download(io.RawIOBase):
    """`get` sends a GetObject with the arguments given. Reading in order sends only one."""

    def __init__(self, get: Callable[..., Any], address: str) -> None:
        self._get, self._address = get, address
        self._body: Any = None
        self._position = self._body_position = 0
        reply = get()
        self._body = reply["Body"]
        self.size: int = reply["ContentLength"]
        self.etag: str = reply["ETag"]
        self.metadata: dict[str, str] = reply["Metadata"]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        start = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        if start + offset < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = start + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        """Fills the buffer as a file on disk does, since one peek must show a file's format."""
        view, count = memoryview(buffer).cast("B")[: max(0, self.size - self._position)], 0
        while count < len(view):
            data = self._read_at(self._position + count, min(len(view) - count, _STEP_BYTES))
            view[count : count + len(data)] = data
            count += len(data)
        if count and self._position + count == self.size:
            with calling(self._address):
                self._body.read(1)  # botocore compares the checksum at the end
        self._position += count
        return count

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _read_at(self, start: int, size: int) -> bytes:
        for _ in tries():
            gap = start - self._body_position
            if self._body is None or not 0 <= gap <= _SKIPPED_BYTES:
                self._request_from(start)
            try:
                with calling(self._address):
                    while self._body_position < start:
                        self._read_body(start - self._body_position)
                    return self._read_body(size)
            except StoreError as error:
                self._hang_up()
                failure = error
        raise failure

    def _read_body(self, size: int) -> bytes:
        """At least one byte: botocore raises an error if the body ends early."""
        data: bytes = self._body.read(size)
        self._body_position += len(data)
        return data

    def _request_from(self, start: int) -> None:
        """Pinned by the ETag, as a reply's version id would need a role with GetObjectVersion."""
        self._hang_up()
        try:
            reply = self._get(Range=f"bytes={start}-", IfMatch=self.etag)
        except StoreError as error:
            if refused_with(error, "PreconditionFailed"):
                message = f"{self._address} was replaced while it was read; try again."
                raise StoreError(message) from error
            raise
        if reply["ContentLength"] != self.size - start:
            reply["Body"].close()
            raise StoreError(f"Cannot read on in {self._address}: the server ignores ranges.")
        self._body, self._body_position = reply["Body"], start

    def _hang_up(self) -> None:
        if self._body is not None:
            self._body.close()
            self._body = None

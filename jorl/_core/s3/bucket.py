"""Access to S3 and SQS."""

import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Self

from jorl._core.errors import StoreError
from jorl._core.opening import PEEK_BYTES
from jorl._core.s3.calls import MissingError, calling, client, refused_with, tries
from jorl._core.s3.download import Download
from jorl._core.s3.metadata import decoded


@dataclass(frozen=True)
class Listed:
    key: str
    etag: str
    size: int
    modified: datetime


@dataclass(frozen=True)
class Opened:
    stream: io.BufferedReader
    size: int
    metadata: Mapping[str, str]


@dataclass(frozen=True)
class Bucket:
    """A `Store` in S3. Keys are relative to `prefix`."""

    name: str
    prefix: str = ""

    def under(self, folder: str) -> Self:
        return type(self)(self.name, f"{self.prefix}{folder}/")

    def address(self, key: str = "") -> str:
        return f"s3://{self.name}/{self.prefix}{key}"

    def read(self, key: str) -> bytes:
        return self._read_whole(key)[0]

    def read_tagged(self, key: str) -> tuple[bytes, str] | tuple[None, None]:
        """Read an object and the ETag that `write_if` takes; both are None if it is absent."""
        try:
            return self._read_whole(key)
        except MissingError:
            return None, None

    def read_json(self, key: str) -> Any:
        """Read an object as JSON, or return None if it is absent."""
        data, _ = self.read_tagged(key)
        return None if data is None else json.loads(data)

    def write(self, key: str, data: bytes) -> None:
        self._call("put_object", key, Body=data)

    def write_json(self, key: str, value: object) -> None:
        self.write(key, json.dumps(value, indent=1).encode())

    def write_if(self, key: str, data: bytes, etag: str | None) -> bool:
        """Write only if the object still has this ETag or, with None, is absent."""
        condition = {"IfMatch": etag} if etag else {"IfNoneMatch": "*"}
        for _ in tries():
            try:
                self._call("put_object", key, Body=data, **condition)
                return True
            except StoreError as error:
                if isinstance(error, MissingError) or refused_with(error, "PreconditionFailed"):
                    return False
                if not refused_with(error, "ConditionalRequestConflict"):
                    raise
        raise StoreError(f"Others keep writing {self.address(key)}; try again.")

    def open(self, key: str, version: str | None = None) -> Opened:
        """Its stream is seekable, and raises only `StoreError` when S3 fails."""
        download = self._download(key, **{"VersionId": version} if version else {})
        stream: io.BufferedReader = io.BufferedReader(download, PEEK_BYTES)
        return Opened(stream, download.size, decoded(download.metadata))

    def newest_version(self, key: str) -> str | None:
        """The id of a key's newest version, even if the object has since been deleted."""
        with calling(self.address(key)):
            pages, path = client("s3").get_paginator("list_object_versions"), self.prefix + key
            # A key comes first among those that start with it, and its newest version first.
            for page in pages.paginate(Bucket=self.name, Prefix=path):
                for x in page.get("Versions", ())[:1]:
                    return str(x["VersionId"]) if x["Key"] == path else None
        return None

    def listing(self) -> Iterator[Listed]:
        with calling(self.address()):
            pages = client("s3").get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self.name, Prefix=self.prefix):
                for x in page.get("Contents", ()):
                    yield Listed(
                        x["Key"][len(self.prefix) :], x["ETag"], x["Size"], x["LastModified"]
                    )

    def _read_whole(self, key: str) -> tuple[bytes, str]:
        with io.BufferedReader(download := self._download(key)) as stream:
            return stream.read(download.size), download.etag  # given the size, it copies nothing

    def _download(self, key: str, **arguments: object) -> Download:
        return Download(partial(self._call, "get_object", key, **arguments), self.address(key))

    def _call(self, operation: str, key: str, **arguments: object) -> Any:
        with calling(self.address(key)):
            return getattr(client("s3"), operation)(
                Bucket=self.name, Key=self.prefix + key, **arguments
            )


def send_message(queue_url: str, body: object) -> None:
    with calling(queue_url):
        client("sqs").send_message(QueueUrl=queue_url, MessageBody=json.dumps(body))

"""Locates a bundle on disk or at an s3:// address. Only the latter imports boto3."""

import os
from pathlib import Path

from jorl._core.arrays import Array
from jorl._core.bundle import shared_bundle

S3_SCHEME = "s3://"
MODELS, KNOWLEDGE = "models", "kb"  # the key prefixes of the two registries in a bucket

Source = str | os.PathLike[str]


def fetched(source: Source, prefix: str) -> Path | Array:
    """A local path, or the bytes at an s3:// address."""
    if not str(source).startswith(S3_SCHEME):
        return Path(source)
    from jorl._core.s3.registry import fetch_address

    return shared_bundle(fetch_address(str(source), prefix))

"""An object's own metadata as its uploader meant it. It travels in headers, which are ASCII."""

from collections.abc import Mapping
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header
from urllib.parse import unquote


def decoded(metadata: Mapping[str, str]) -> dict[str, str]:
    return {name.lower().replace("_", "-"): _decoded(value) for name, value in metadata.items()}


def _decoded(value: str) -> str:
    # S3 returns other characters as RFC 2047 says.
    with suppress(MessageError, LookupError, UnicodeError):
        value = str(make_header(decode_header(value)))
    # It takes raw UTF-8 in a header for Latin-1, as the example in its guide shows.
    with suppress(UnicodeError):
        value = value.encode("latin-1").decode()
    # The AWS CLI sends only ASCII, so its users percent-encode the rest.
    with suppress(UnicodeError):
        if value.isascii() and not (unquoted := unquote(value, errors="strict")).isascii():
            return unquoted
    return value

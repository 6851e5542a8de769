"""Gives a user's text file as UTF-8, the only encoding that the readers know."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from jorl._core.errors import JorlError, Warn
from jorl._core.opening import PEEK_BYTES, stream_of

UTF_8 = "utf-8"

_UNMARKED = ["utf_8", "cp1252"]  # what a file with no byte order mark may be in, likeliest first
_CONTROL_BYTES = bytes([*range(9), *range(14, 27)])
_DOCUMENT = re.compile(rb"%PDF-\d|\{\\rtf")
_HIGH_BYTES = bytes(range(128, 256))


def checked_encoding(name: str | None) -> str | None:
    try:
        if name is not None:
            io.TextIOWrapper(io.BytesIO(), name)  # which takes no codec such as base64
    except (LookupError, ValueError):
        raise JorlError(
            f"There is no encoding {name!r}; give one such as cp1251, shift_jis or utf-16-le."
        ) from None
    return name


def as_utf_8(
    stream: io.BufferedReader, source: str, encoding: str | None, warn: Warn
) -> io.BufferedReader:
    """Bytes that the encoding lacks pass unchanged, so that a reader can name their line."""
    blocks = iter(partial(stream.read1, PEEK_BYTES), b"")
    guessed = f"{source} is read as Windows-1252; if it is not, name its encoding with --encoding."
    text = stream_of(
        _recoded(blocks, encoding) if encoding else _detected(blocks, stream, lambda: warn(guessed))
    )
    start = text.peek()
    controls = len(start) - len(start.translate(None, _CONTROL_BYTES))
    if controls > 2 + len(start) // 50 or _DOCUMENT.match(start):
        raise JorlError(
            f"{source} is an image, a document or another binary file; give text, CSV, JSON or "
            ".xlsx. If it is text, name its encoding with --encoding."
        )
    return text


def _detected(
    blocks: Iterator[bytes], stream: io.BufferedReader, on_guess: Callable[[], object]
) -> Iterator[bytes]:
    """ASCII is the same in each encoding, so the first block with anything else decides."""
    for block in blocks:
        if block.isascii():
            yield block
            continue
        rest = b"" if block.endswith((b"\n", b"\r", b"\n\0")) else stream.readline(PEEK_BYTES)
        block += rest
        encoding = _encoding_of(block.rstrip(_HIGH_BYTES) if len(rest) == PEEK_BYTES else block)
        recoded = _recoded(chain([block], blocks), encoding)
        yield next(recoded, b"")  # a binary file is refused here, with no warning
        if encoding == "cp1252":
            on_guess()
        yield from recoded


def _encoding_of(block: bytes) -> str:
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import identify_sig_or_bom

    marked, _ = identify_sig_or_bom(block)
    telling = b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    matches = from_bytes(telling, cp_isolation=_UNMARKED, preemptive_behaviour=False)
    return marked or min((x.encoding for x in matches), key=_UNMARKED.index, default=UTF_8)


def _recoded(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if codecs.lookup(encoding).name == UTF_8:
        return blocks
    texts = codecs.iterdecode(blocks, encoding, "surrogateescape")
    return (text.encode(UTF_8, "surrogateescape") for text in texts)

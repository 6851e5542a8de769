"""Gives a user's text file as UTF-8, the only encoding that the readers know."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from math import inf

from jorl._core.errors import JorlError, Warn
from jorl._core.opening import PEEK_BYTES, stream_of

UTF_8 = "utf-8"

_ESCAPES = b"\x1b$B+A~{ a"  # an encoding that reads these otherwise is no superset of ASCII
_MOST_CHAOS = 0.7  # "47.1°,9.5°" is under it, and a Russian sentence read as Windows-1252 over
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
    """`encoding` is that of a file that is not UTF-8, so one name serves all of a run's files.

    Bytes that the encoding lacks pass unchanged, so that a reader can name their line.
    """
    if encoding and _hides_in_ascii(stream, encoding):
        text = stream_of(_recoded(iter(stream.read1, b""), encoding))
    else:
        text = stream_of(_after_ascii(stream, source, encoding, warn))
    start = text.peek()
    controls = len(start) - len(start.translate(None, _CONTROL_BYTES))
    if controls > 2 + len(start) // 50 or _DOCUMENT.match(start):
        raise JorlError(
            f"{source} is an image, a document or another binary file; give text, CSV, JSON or "
            ".xlsx. If it is text, name its encoding with --encoding."
        )
    return text


def _hides_in_ascii(stream: io.BufferedReader, encoding: str) -> bool:
    """Whether ASCII bytes may mean other characters in this file, as in UTF-16 or ISO-2022."""
    if b"\0" in "\n".encode(encoding) and b"\n" in (start := stream.peek()) and b"\0" not in start:
        return False  # its line ends are narrow: it is another of the run's files
    return _ESCAPES.decode(encoding, "replace") != _ESCAPES.decode()


def _after_ascii(
    stream: io.BufferedReader, source: str, given: str | None, warn: Warn
) -> Iterator[bytes]:
    """ASCII is the same in each encoding, so the first block with anything else decides."""
    blocks = iter(partial(stream.read1, PEEK_BYTES), b"")
    for block in blocks:
        if block.isascii():
            yield block
            continue
        rest = b"" if block.endswith((b"\n", b"\r", b"\n\0")) else stream.readline(PEEK_BYTES)
        block += rest
        sample = block.rstrip(_HIGH_BYTES) if len(rest) == PEEK_BYTES else block
        encoding = _detected(sample, ["utf_8"] if given else ["utf_8", "cp1252"])
        recoded = _recoded(chain([block], blocks), encoding or given or UTF_8)
        yield next(recoded, b"")  # a binary file is refused here, with no warning
        if encoding == "cp1252":
            warn(f"{source} is read as Windows-1252; if it is not, give --encoding.")
        yield from recoded


def _detected(sample: bytes, candidates: list[str]) -> str | None:
    """The encoding that its byte order mark names, or else the first candidate that fits."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import identify_sig_or_bom

    marked, _ = identify_sig_or_bom(sample)
    # One line is judged, so that another, damaged one has no say.
    telling = max(
        sample.splitlines() or [b""], key=lambda x: len(x) - len(x.translate(None, _HIGH_BYTES))
    )
    matches = from_bytes(
        telling, threshold=inf, cp_isolation=candidates, preemptive_behaviour=False
    )
    # Posts are messy, so valid UTF-8 fits however it looks.
    fitting = [x.encoding for x in matches if x.encoding == "utf_8" or x.chaos < _MOST_CHAOS]
    return marked or min(fitting, key=candidates.index, default=None)


def _recoded(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if codecs.lookup(encoding).name == UTF_8:
        return blocks
    texts = codecs.iterdecode(blocks, encoding, "surrogateescape")
    return (text.encode(UTF_8, "surrogateescape") for text in texts)

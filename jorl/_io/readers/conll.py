"""CoNLL: a token and its tag on each line, and a blank line after each post."""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from jorl._core.post import MAX_PIECE_LENGTH
from jorl._core.tables.lines import BadLine, Line
from jorl._io.readers.conll_layout import Layout, Token

_SAMPLED_LINES = 20_000
_SAMPLED_CHARACTERS = 5_000_000
_COMMENT = re.compile(r"#(\s|#|$|[\w.]+ ?=)")
_HEADING = re.compile(r"(ner?[-_ ]?)?(tag|label)s?|ner?", re.IGNORECASE)
_EXPECTED = "expected JSON, or a token and a CoNLL tag such as B-LOC"


def read_conll(
    lines: Iterable[Line | BadLine], source: str
) -> Iterator[tuple[int, dict[str, Any]] | BadLine]:
    """Each post's line number and fields. Its text is its tokens joined by spaces."""
    lines = iter(lines)
    start = _start(lines)
    sample = [x for x in start if not isinstance(x, BadLine) and not _is_document_start(x[1])]
    layout = Layout.of([line for _, line in sample if not _is_heading(line)])
    if layout is None or not layout.has_words:
        yield from (x for x in start if isinstance(x, BadLine))
        if sample:
            lacking = "words" if layout else "such tags"
            yield BadLine(source, sample[0][0], f"{_EXPECTED}; no column holds {lacking}")
        return
    if layout.rival_column:
        warnings.warn(
            f"{source}: columns {layout.tag_column + 1} and {layout.rival_column + 1} both tag "
            "places; the first is read.",
            stacklevel=2,
        )
    for block in _blocks(chain(start, lines)):
        if post := _post(block, layout, source):
            yield post


def _start(lines: Iterator[Line | BadLine]) -> list[Line | BadLine]:
    start, size = [], 0
    for line in islice(lines, _SAMPLED_LINES):
        start.append(line)
        size += 0 if isinstance(line, BadLine) else len(line[1])
        if size > _SAMPLED_CHARACTERS:
            break
    return start


def _is_document_start(line: str) -> bool:
    return line.lstrip().startswith("-DOCSTART-")


def _is_heading(line: str) -> bool:
    return _HEADING.fullmatch(line.rsplit(maxsplit=1)[-1]) is not None


def _blocks(lines: Iterable[Line | BadLine]) -> Iterator[list[Line | BadLine]]:
    """Group lines into posts. The blank lines between posts show as gaps in the line numbers."""
    block: list[Line | BadLine] = []
    previous = 0
    for line in lines:
        number = line.number if isinstance(line, BadLine) else line[0]
        if number > previous + 1 and block:
            yield block
            block = []
        if len(block) <= MAX_PIECE_LENGTH:  # enough to be refused as too long
            block.append(line)
        previous = number
    yield block


def _post(
    block: list[Line | BadLine], layout: Layout, source: str
) -> tuple[int, dict[str, Any]] | BadLine | None:
    tokens: list[Token] = []
    first = 0
    for item in block:
        if isinstance(item, BadLine):
            return item
        number, line = item
        if _is_document_start(line) or layout.is_no_word(line):
            continue
        if token := layout.token(line):
            tokens.append(token)
            first = first or number
        elif not _COMMENT.match(line) and not (number == 1 and _is_heading(line)):
            return BadLine(source, number, _problem(line, layout))
    return (first, _fields(tokens)) if tokens else None


def _problem(line: str, layout: Layout) -> str:
    if (width := len(layout.cells(line))) > layout.width and not layout.has_tabs:
        return (
            f"it has {width} columns and most lines have {layout.width}, so its post is left out; "
            "if a token has a space, part the columns with tabs"
        )
    return f"{_EXPECTED} in column {layout.tag_column + 1}; its post is left out"


def _fields(tokens: Iterable[Token]) -> dict[str, Any]:
    parts: list[str] = []
    mentions: list[dict[str, Any]] = []
    length, is_open = 0, False
    for word, (position, type_), has_space_after in tokens:
        start, end = length, length + len(word)
        parts.append(word + " " * has_space_after)
        length += len(parts[-1])
        if position in "IELM" and is_open and mentions[-1]["type"] == type_:
            mentions[-1]["end"] = end
        elif position != "O":
            start += word[0] in "#@" and len(word) > 1
            mentions.append({"start": start, "end": end, "type": type_})
        is_open = position in "BIM"
    text = "".join(parts).removesuffix(" ")
    for mention in mentions:
        if text[mention["start"] : mention["end"]][:2] in ("# ", "@ "):
            mention["start"] += 2
    return {"text": text, "mentions": mentions}

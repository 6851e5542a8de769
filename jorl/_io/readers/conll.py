"""CoNLL: a token a line with its tag in the last column, and a blank line after each post."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from jorl._core.post import MAX_PIECE_LENGTH
from jorl._core.tables.lines import BadLine

_TAG = re.compile(r"O|([BIELSU])(?:[-_](.+))?", re.IGNORECASE)


def read_conll(
    lines: Iterable[tuple[int, str] | BadLine], source: str
) -> Iterator[tuple[int, dict[str, Any]] | BadLine]:
    """Each post's line number and fields. Its text is its tokens joined by spaces."""
    for block in _blocks(lines):
        tagged, bad = [], None
        for line in block:
            if isinstance(line, BadLine):
                bad = line
                continue
            columns = line[1].split()
            if len(columns) > 1 and (tag := _TAG.fullmatch(columns[-1])):
                tagged.append((line[0], columns[0], (tag[1] or "O").upper(), tag[2]))
            elif not line[1].startswith("# "):
                problem = (
                    "expected JSON, or a token and a CoNLL tag such as B-LOC; its post is left out"
                )
                bad = bad or BadLine(source, line[0], problem)
        tagged = [token for token in tagged if token[1] != "-DOCSTART-"]
        if bad:
            yield bad
        elif tagged:
            yield tagged[0][0], _fields(token[1:] for token in tagged)


def _blocks(
    lines: Iterable[tuple[int, str] | BadLine],
) -> Iterator[list[tuple[int, str] | BadLine]]:
    """Group lines into posts. The blank lines between posts show as gaps in the line numbers."""
    block: list[tuple[int, str] | BadLine] = []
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


def _fields(tokens: Iterable[tuple[str, str, str | None]]) -> dict[str, Any]:
    words: list[str] = []
    mentions: list[dict[str, Any]] = []
    end, is_open = -1, False
    for word, position, type_ in tokens:
        start, end = end + 1, end + 1 + len(word)
        words.append(word)
        if position in "IEL" and is_open and mentions[-1]["type"] == type_:
            mentions[-1]["end"] = end
        elif position != "O":
            start += word[0] in "#@" and len(word) > 1
            mentions.append({"start": start, "end": end, "type": type_})
        is_open = position in "BI"
    text = " ".join(words)
    for mention in mentions:
        if text[mention["start"] : mention["end"]][:2] in ("# ", "@ "):
            mention["start"] += 2
    return {"text": text, "mentions": mentions}

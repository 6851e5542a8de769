"""Where the rules govern a post's words, for the readers that go by its text."""

import math
from collections.abc import Iterator

from jorl._core.post import MAX_PIECE_LENGTH
from jorl._kernel.core import NO_PLACE, Findings
from jorl._places.expectation import Expectation
from jorl._places.finders import Finder
from jorl._places.pipeline import Ruling
from jorl._places.rules.rule import LONGEST_NAME


def ruled_mentions(findings: Findings, post: int) -> list[Ruling]:
    return [x[:3] for x in findings.decoded(post) if x[3] == math.inf]


def ruled_out(finder: Finder, text: str, expected: Expectation) -> list[Ruling]:
    """The names that are never places, which leave no mention behind."""
    finder.expect(*expected)
    return [
        (offset + start, offset + end, row)
        for offset, piece in _overlapping_pieces(text)
        for start, end, row in finder.overrule(piece, [])[1]
        if row == NO_PLACE
    ]


def _overlapping_pieces(text: str) -> Iterator[tuple[int, str]]:
    for offset in range(0, len(text), MAX_PIECE_LENGTH - LONGEST_NAME):
        yield offset, text[offset : offset + MAX_PIECE_LENGTH]

"""Holds the geocoder's answer to the rules."""

import math
import re
from collections.abc import Callable

from jorl._core.post import MAX_PIECE_LENGTH
from jorl._core.results import Mention
from jorl._places.finders import Finder
from jorl._places.finding import Finding, Inputs
from jorl._places.pipeline import Decoded, Ruling
from jorl._places.rules.rulings import ruled_mentions

_NIL = -1
_ANY_ROW = 0  # the rules ask only whether a mention is linked
_WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_MOST_BLANKED = 8


def geocode_by_rules(
    finding: Finding, inputs: Inputs, geocode: Callable[[str], Mention | None]
) -> Mention | None:
    """The most exact of the geocoder's place and those that rules name.

    A name that a rule leaves with no row is blanked out, so that its area can still be the answer.
    """
    (original,) = (text,) = inputs.texts
    if len(text) > MAX_PIECE_LENGTH:  # the sentence model answers, and it obeys the rules
        return geocode(text)

    def ruled(start: int, end: int, row: int) -> Mention:
        return Mention(start, end, original[start:end], 1.0, finding.model.gazetteer.link(row))

    for _ in range(_MOST_BLANKED):
        found = geocode(text)
        ruling = finding.model.finders.run(_ruling_on, found, text, inputs, finding.allowed)
        if ruling is None or ruling[2] >= 0:
            found = ruled(*ruling) if ruling else found
            break
        start, end, _ = ruling
        text, found = text[:start] + " " * (end - start) + text[end:], None
    others = [
        ruled(start, end, row)
        for start, end, row in ruled_mentions(finding.findings(inputs), 0)
        if row >= 0 and not (found and start < found.end and found.start < end)
    ]
    return min(filter(None, (found, *others)), key=_radius, default=None)


def _ruling_on(
    finder: Finder, found: Mention | None, text: str, inputs: Inputs, allowed: bytes | None
) -> Ruling | None:
    """That on the geocoder's name, or else on the whole string."""
    whole = _WORDS.search(text)
    if whole is None:
        return None
    finder.expect(*inputs.expected[0])
    start, end = (found.start, found.end) if found else whole.span()
    mention: Decoded = start, end, _ANY_ROW if found else _NIL, 0, []
    rulings = (
        (first, last, _NIL if allowed and row >= 0 and not allowed[row] else row)
        for first, last, row in finder.overrule(text, [mention])[1]
    )
    if found:
        return next((x for x in rulings if x[0] < end and start < x[1]), None)
    return next((x for x in rulings if x[:2] == (start, end)), None)


def _radius(mention: Mention) -> float:
    return (mention.link and mention.link.radius_km) or math.inf

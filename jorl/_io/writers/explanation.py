"""Formats a post's candidates, and the features that decided between them, as text."""

from collections.abc import Iterator
from dataclasses import replace

from jorl._core.errors import JorlError
from jorl._core.post import as_points
from jorl._core.results import Result
from jorl._io.writers.text import describe, highlighted, shown
from jorl._places.expectation import DETECTED, Expectations
from jorl._places.explanation import ENGLISH_NAME, Decision, Explainer, Reasons
from jorl._places.linker import Linker
from jorl._places.model import Model
from jorl._places.scope import Near, Scope

# Each name takes some twenty lines, so a longer post's explanation could not be read.
MAX_EXPLAINED_LENGTH = 1000
SHOWN_FEATURES = 6


def explanation(
    model: Model,
    text: str,
    near: Near | None,
    features: int = SHOWN_FEATURES,
    language: str | None = None,
) -> str:
    if len(text) > MAX_EXPLAINED_LENGTH:
        raise JorlError(f"Explain takes up to {MAX_EXPLAINED_LENGTH:,} characters; give a part.")
    if model.pipeline:
        raise JorlError("Explain shows the joint model's features; this model is a pipeline.")
    point = Scope(model.gazetteer).point(near)
    result = Linker(model).link(text, near=point, language=language)
    answer = highlighted(result, colour=False)
    if model.rules:
        ruled, result = (
            result,
            Linker(replace(model, rules=())).link(text, near=point, language=language),
        )
        if lines := list(_ruled_lines(ruled, result)):
            answer += "".join(lines) + "What follows is the model's own view, without the rules.\n"
    starts = {x.start for x in result.mentions}
    expected = Expectations(model.lexicons).of_option(language) or DETECTED
    explainer = Explainer(model, text, as_points(point), expected)
    if (names := explainer.languages) and (language or names != [ENGLISH_NAME]):
        answer += f"Read as {' and '.join(map(shown, names))}.\n"
    blocks = (
        "\n".join(_lines(x, text, features, x.start in starts)) for x in explainer.decisions()
    )
    nothing = "No word is a name in the gazetteer, or looks enough like a place."
    return answer + "\n" + ("\n\n".join(blocks) or nothing)


def _ruled_lines(ruled: Result, plain: Result) -> Iterator[str]:
    for mention in ruled.mentions:
        if mention.confidence == 1 and mention not in plain.mentions:
            yield f'"{shown(mention.text)}" follows a rule: {describe(mention.link)}\n'
    for mention in plain.mentions:
        if not any(x.start < mention.end and mention.start < x.end for x in ruled.mentions):
            yield f'"{shown(mention.text)}" is no place, by a rule\n'


def _lines(decision: Decision, text: str, count: int, is_found: bool) -> list[str]:
    verdict = "a place" if decision.is_place else "no place"
    if decision.is_place and not is_found:
        verdict += " by all its features, but is pruned, as its words alone score too low"
    lines = [f'"{shown(text[decision.start : decision.end])}" is {verdict}']
    lines += _reasons("For (+) and against (-) a place", decision.for_place, count)
    if decision.is_place:
        lines.append("  Candidates, scored against the first:")
        for candidate in decision.candidates:
            lines.append(f"  {candidate.score:+8.1f}  {describe(candidate.link)}")
        lines += _reasons("For the first over the second", decision.for_link, count)
    elif best := next((x.link for x in decision.candidates if x.link), None):
        lines.append(f"  Its best candidate: {describe(best)}")
    return lines


def _reasons(title: str, reasons: Reasons, count: int) -> list[str]:
    if not reasons:
        return []
    heading = f"  {title}, {sum(weight for _, weight in reasons):+.1f} in all:"
    return [heading, *(f"  {weight:+8.1f}  {shown(name)}" for name, weight in reasons[:count])]

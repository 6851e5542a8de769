from typing import Annotated

import typer

from jorl._cli.options import GazetteerOption, ModelOption, NearOption
from jorl._errors import JorlError
from jorl._linker import Linker
from jorl._loading import load_model
from jorl._model.explanation import Decision, Explainer, Reasons
from jorl._posts.post import as_points, checked_point
from jorl._posts.writers import describe, highlighted
from jorl._text.display import printable

# Each choice is scored with the whole post, so time grows with the square of its length.
MAX_EXPLAINED_LENGTH = 1000


def explain(
    text: Annotated[str, typer.Argument(help="One post.")],
    model: ModelOption = None,
    gazetteer: GazetteerOption = None,
    near: NearOption = None,
    features: Annotated[int, typer.Option(min=0, help="How many to show for each choice.")] = 6,
) -> None:
    """Show a post's candidates and the features that decided between them."""
    if len(text) > MAX_EXPLAINED_LENGTH:
        raise JorlError(f"Explain takes up to {MAX_EXPLAINED_LENGTH:,} characters; give a part.")
    point, loaded = checked_point(near), load_model(model, gazetteer or ())
    if loaded.pipeline:
        raise JorlError("Explain shows the joint model's features; this model is a pipeline.")
    print(highlighted(Linker(loaded).link(text, near=point), colour=False))
    decisions = Explainer(loaded, text, as_points(point)).decisions()
    for decision in decisions:
        print(*map(printable, _lines(decision, text, features)), "", sep="\n", flush=True)
    if not decisions:
        print("No word is a name in the gazetteer, or looks enough like a place.", flush=True)


def _lines(decision: Decision, text: str, count: int) -> list[str]:
    verdict = "a place" if decision.is_place else "no place"
    lines = [f'"{text[decision.start : decision.end]}" is {verdict}']
    lines += _reasons("For (+) and against (-) a place", decision.for_place, count)
    if decision.is_place:
        lines.append("  Candidates, scored against the first:")
        for candidate in decision.candidates:
            within = f"  in {', '.join(candidate.within)}" if candidate.within else ""
            lines.append(f"  {candidate.score:+8.1f}  {describe(candidate.link)}{within}")
        lines += _reasons("For the first over the second", decision.for_link, count)
    else:
        best = next(candidate.link for candidate in decision.candidates if candidate.link)
        lines.append(f"  Its best candidate: {describe(best)}")
    return lines


def _reasons(title: str, reasons: Reasons, count: int) -> list[str]:
    if not reasons:
        return []
    heading = f"  {title}, {sum(weight for _, weight in reasons):+.1f} in all:"
    return [heading, *(f"  {weight:+8.1f}  {name}" for name, weight in reasons[:count])]

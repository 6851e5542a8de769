"""Tells the user how a sheet's edits were read."""

from collections.abc import Callable, Sequence

from jorl._core.labels import NIL, LabeledPost
from jorl._io.readers.sheets.selection import Compared, Selection
from jorl._io.readers.sheets.texts import Span

_LISTED_EDITS = 50


def list_edits(
    source: str, compared: Sequence[Compared], describe: Callable[[str], str]
) -> list[str]:
    """Each edit with its meaning. One that was made in many rows stands once."""
    rows: dict[tuple[str, str], list[int]] = {}
    edits = [(row, span, x.post) for x in compared for span, row in x.edits.items()]
    for row, span, post in sorted(edits, key=lambda x: x[:2]):
        name = post.text[slice(*span)][:60]
        rows.setdefault((name, _meaning(post, span, describe)), []).append(row)
    edited = sum(bool(x.edits) for x in compared)
    lines = [f"{source}: edited posts: {edited:,} of {len(compared):,}."]
    for (name, meaning), (first, *others) in list(rows.items())[:_LISTED_EDITS]:
        where = f"row {first}" + f" and {len(others):,} more" * bool(others)
        lines.append(f"  {where}: {name!r} is {meaning}")
    if len(rows) > _LISTED_EDITS:
        lines.append(f"  and {len(rows) - _LISTED_EDITS:,} others")
    return lines


def _meaning(post: LabeledPost, span: Span, describe: Callable[[str], str]) -> str:
    label = next((x for x in post.labels if (x.start, x.end) == span), None)
    if label is None:
        return "no place"
    if label.link is None:
        return "a place, whose link is left to jorl"
    if label.link == NIL:
        return "a place with no row, so it gets no pin (for no place, clear its mention)"
    return " or ".join(map(describe, sorted(label.link.ids)))


def describe_selection(
    source: str, compared: Sequence[Compared], selection: Selection, is_checked: bool
) -> list[str]:
    edited = sum(bool(x.edits) for x in compared)
    untouched = len(selection.posts) - edited
    taken = "the edited posts" + f", and {untouched:,} untouched" * bool(untouched)
    sentences = [
        f"Training takes {taken}."
        if edited
        else f"No edit was found, so training only confirms the rows of {untouched:,} posts."
    ]
    if selection.namesakes:
        fate = (
            "They keep their rows' answers."
            if is_checked
            else "They may follow the correction; --unlabeled shows how."
        )
        sentences.append(f"Untouched posts with a corrected name: {selection.namesakes:,}. {fate}")
    if doubts := sum(len(x.doubts) for x in compared):
        sentences.append(
            f"Rows left out, as another model or other options wrote them: {doubts:,}. Give that "
            "--model, or, if you checked every row, delete the column confidence."
        )
    sentences.append(
        "A post whose rows were all deleted teaches nothing: to say that a name is no place, "
        "keep its row and clear its mention."
    )
    return [f"{source}: {x}" for x in sentences]

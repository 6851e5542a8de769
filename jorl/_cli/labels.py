"""Labeled files as the commands read them, with each bad line reported."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._core.labels import LabeledPost
from jorl._io.progress import note
from jorl._io.readers.label_types import is_usual_place
from jorl._io.readers.labeled_files import read_labeled
from jorl._io.readers.sheets.labels import SheetUse

TYPES_HINT = (
    "If their types were left out or ignored, name those that are places with --place-types."
)
_NAMED_TYPES = 10


def read_labels(
    paths: Iterable[Path],
    place_types: str | None,
    encoding: str | None,
    problems: Problems,
    use: SheetUse | None = None,
) -> list[LabeledPost]:
    types = [type_.strip() for type_ in place_types.split(",")] if place_types else []
    posts: list[LabeledPost] = []
    for path in paths:
        before = len(posts)
        posts += problems.sift(read_labeled(path, types, encoding, use))
        if len(posts) == before:
            raise JorlError(f"{path} holds no labeled post.")
    if not types:
        _note_other_types(posts)
    return posts


def name_a_place(posts: Iterable[LabeledPost]) -> bool:
    return any(not label.ignore for post in posts for label in post.labels)


def _note_other_types(posts: list[LabeledPost]) -> None:
    """Our own format keeps every type, which is wrong for a corpus of all kinds of names."""
    types = Counter(str(x.type) for post in posts for x in post.labels if not x.ignore)
    if others := [f"{n:,} {x}" for x, n in types.most_common() if is_usual_place(x) is False]:
        note(
            f"jorl: Mentions of these types count as places: {', '.join(others[:_NAMED_TYPES])}. "
            "To leave them out, give --place-types."
        )

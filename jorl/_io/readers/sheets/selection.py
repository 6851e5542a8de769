"""Chooses what to train on, so that thousands of unchecked rows do not outvote a few fixes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from jorl._core.labels import Label, LabeledPost
from jorl._io.readers.sheets.texts import Span, folded, occurrences, overlaps

_FEW = 50  # posts, on which training corrects names and leaves the weights alone
_UNTOUCHED_FOR_EACH_EDITED = 3  # beyond those, so that the weights do not learn from errors alone


@dataclass(frozen=True)
class Compared:
    """A post beside the model's answer."""

    post: LabeledPost
    edits: list[Span]  # the names that were added, corrected or removed
    doubts: list[Span]  # rows that show no edit, and yet are not the model's answer


def for_training(compared: Sequence[Compared], untouched_posts: int) -> list[LabeledPost]:
    """The edited posts, and a sample of the others, in which no corrected name stands."""
    edited = [x for x in compared if x.edits]
    names = {folded(x.post.text[start:end]) for x in edited for start, end in x.edits}
    untouched = list({x.post.text: x for x in compared if not (x.edits or x.doubts)}.values())
    Random(0).shuffle(untouched)
    room = _FEW - len(edited)
    wanted = min(untouched_posts, room) if room >= 0 else -room * _UNTOUCHED_FOR_EACH_EDITED
    chosen: list[LabeledPost] = []
    for post in (x.post for x in untouched):
        if len(chosen) == wanted:
            break
        if not any(map(folded(post.text).__contains__, names)):
            chosen.append(post)
    return [*map(_without_contradictions, edited), *chosen]


def _without_contradictions(compared: Compared) -> LabeledPost:
    """A name that was fixed once in a post is unknown where it stands again with no row."""
    post = compared.post
    marked = [(x.start, x.end) for x in post.labels] + compared.edits
    names = {post.text[start:end] for start, end in compared.edits}
    unmarked = {
        x for name in names for x in occurrences(post.text, name) if not overlaps(x, marked)
    }
    labels = [
        replace(x, ignore=x.ignore or (x.start, x.end) in compared.doubts) for x in post.labels
    ]
    labels += [Label(start, end, ignore=True) for start, end in sorted(unmarked)]
    return replace(post, labels=tuple(sorted(labels, key=lambda label: label.start)))

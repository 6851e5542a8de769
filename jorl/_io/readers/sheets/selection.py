"""Chooses what to train on, so that thousands of unchecked rows do not outvote a few fixes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from jorl._core.labels import Label, LabeledPost
from jorl._io.readers.sheets.texts import Span, folded, is_whole, occurrences, overlaps
from jorl._places.training.evidence import TOO_FEW

_UNTOUCHED_FOR_EACH_EDITED = 3  # beyond a few, so that the weights do not learn from errors alone


@dataclass(frozen=True)
class Compared:
    """A post beside the model's answer."""

    post: LabeledPost
    edits: dict[Span, int]  # the names that were added, corrected or removed, with their rows
    replaced: list[Span]  # what jorl took in the place of a fixed span
    doubts: list[Span]  # rows that show no edit, and yet are not the model's answer

    def names(self, spans: Sequence[Span]) -> set[str]:
        return {folded(self.post.text[start:end]) for start, end in spans}


@dataclass(frozen=True)
class Selection:
    posts: list[LabeledPost]
    namesakes: int  # untouched posts that hold a corrected name


def for_training(compared: Sequence[Compared], is_checked: bool) -> Selection:
    """The edited posts, with the untouched ones that they need beside them.

    If every row `is_checked`, an untouched use of a corrected name is meant to stay as it is.
    """
    edited = [x for x in compared if x.edits]
    texts = {x.post.text for x in edited}
    untouched = list({x.post.text: x for x in compared if x.post.text not in texts}.values())
    names = {name for x in edited for name in x.names([*x.edits, *x.replaced])}
    namesakes: list[LabeledPost] = []
    others: list[LabeledPost] = []
    for x in (x for x in untouched if not x.doubts):
        (namesakes if _holds_any(x.post.text, names) else others).append(x.post)
    Random(0).shuffle(others)
    is_few = len({name for x in edited for name in x.names([*x.edits])}) <= TOO_FEW
    wanted = 0 if is_few else max(0, len(edited) - TOO_FEW) * _UNTOUCHED_FOR_EACH_EDITED
    posts = [
        *(namesakes if is_checked else ()),
        *others[: wanted if edited else TOO_FEW],
        *map(_without_contradictions, edited),
    ]
    return Selection([replace(x, only_corrects=is_few) for x in posts], len(namesakes))


def _holds_any(text: str, names: set[str]) -> bool:
    present = filter(folded(text).__contains__, names)
    return any(is_whole(text, *span) for name in present for span in occurrences(text, name))


def _without_contradictions(compared: Compared) -> LabeledPost:
    """A name that was fixed once in a post is unknown where it stands again with no row."""
    post, fixed = compared.post, [*compared.edits, *compared.replaced]
    marked = [(x.start, x.end) for x in post.labels] + fixed
    unmarked = {
        span
        for name in compared.names(fixed)
        for span in occurrences(post.text, name)
        if not overlaps(span, marked)
    }
    labels = [
        replace(x, ignore=x.ignore or (x.start, x.end) in compared.doubts) for x in post.labels
    ]
    labels += [Label(start, end, ignore=True) for start, end in sorted(unmarked)]
    return replace(post, labels=tuple(sorted(labels, key=lambda label: label.start)))

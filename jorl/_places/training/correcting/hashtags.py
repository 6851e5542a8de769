"""Splits a hashtag where a label says that a name ends, as in "#okwx"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from jorl._core.labels import LabeledPost
from jorl._kernel.core import Tokenizer, split_key
from jorl._places.corrections import Corrections
from jorl._places.linker import Linker
from jorl._places.model import Model

_HASHTAG = re.compile(r"#\w+")
_LETTERS = re.compile(r"[A-Z]+[a-z]*|[a-z]+")  # a run that no capital or digit splits
_MOST_LETTERS = 64


def with_splits_alone(model: Model, posts: Sequence[LabeledPost]) -> Model:
    """The model with no corrections but its splits of hashtags, and those that the labels need."""
    splits = dict(model.corrections.splits if model.corrections else ())
    model = replace(model, corrections=Corrections(splits=list(splits.items())))
    tokenizer, linker = model.tokenizer(), Linker(model)
    for post in posts:
        splits.update(_needed_splits(post, tokenizer, linker))
    return replace(model, corrections=Corrections(splits=list(splits.items())))


def _needed_splits(
    post: LabeledPost, tokenizer: Tokenizer, linker: Linker
) -> Iterator[tuple[int, int]]:
    """A cut that leaves one letter, or goes through a linked name, is a slip in the offsets."""
    if not (runs := list(_cut_runs(post))):
        return
    ends = {end for _, end, *_ in tokenizer.tokenize(post.text)}
    linked = (x for x in linker.link(post.unlabeled()).mentions if x.link)
    in_names = {at for x in linked for at in range(x.start + 1, x.end)}
    for run, cuts in runs:
        is_slip = any(b - a < 2 for a, b in pairwise([run.start(), *cuts, run.end()]))
        if not (is_slip or ends.issuperset(cuts) or in_names.intersection(cuts)):
            yield split_key(run[0].lower().encode()), sum(1 << x - run.start() - 1 for x in cuts)


def _cut_runs(post: LabeledPost) -> Iterator[tuple[re.Match[str], list[int]]]:
    """The hashtags' runs of letters that a label starts or ends in, with those offsets."""
    edges = {at for x in post.labels if not x.ignore for at in (x.start, x.end)}
    for hashtag in _HASHTAG.finditer(post.text):
        for run in _LETTERS.finditer(post.text, *hashtag.span()):
            cuts = [at for at in range(run.start() + 1, run.end()) if at in edges]
            if cuts and len(run[0]) <= _MOST_LETTERS:
                yield run, cuts

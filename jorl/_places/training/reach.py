"""Checks which labeled spans are in a model's lattice, and so can be predicted at all."""

import re
from collections.abc import Sequence
from dataclasses import replace

from jorl._core.labels import Label, LabeledPost
from jorl._places.model import Model
from jorl._places.training.correcting.hashtags import with_splits_alone

# A wider lattice is slower and less sure, so it must bring this share of the labels within reach.
_GAIN_TO_WIDEN = 0.04
_ABBREVIATION = re.compile(r"([A-Z]\.)?[A-Z][a-z]{1,4}\.")


def out_of_reach(model: Model, posts: Sequence[LabeledPost]) -> list[tuple[LabeledPost, Label]]:
    """The labels that cut a word, or whose words could not be a name."""
    decoder, tokenizer = model.decoder(), model.tokenizer()
    missed = []
    for post in (post for post in posts if post.labels):
        tokens = tokenizer.tokenize(post.text)
        spans = {(tokens[a][0], tokens[b][1]) for a, b, *_ in decoder.inspect(post.text)[2]}
        # The span of an abbreviation takes its full stop along.
        spans |= {
            (start, end + 1)
            for start, end in spans
            if _ABBREVIATION.fullmatch(post.text[start : end + 1])
        }
        missed += [(post, x) for x in post.labels if not x.ignore and (x.start, x.end) not in spans]
    return missed


def unusable_labels(model: Model, posts: Sequence[LabeledPost]) -> list[tuple[LabeledPost, Label]]:
    """Those that not even a correction can reach: they cut a word, have none, or are too long."""
    decoder = with_splits_alone(model, posts).decoder()
    unusable = []
    for post in posts:
        labels = [x for x in post.labels if not x.ignore]
        uses = decoder.labeled_uses(post.text, [(x.start, x.end) for x in labels]) if labels else []
        unusable += [(post, x) for x, use in zip(labels, uses, strict=True) if use is None]
    return unusable


def fit_lattice(model: Model, posts: Sequence[LabeledPost]) -> Model:
    """Widen the lattice to any name in an unlisted language, and to phrases, if labels need it."""
    if model.lexicons:
        model = _better(model, replace(model, lexicons=model.lexicons.opened()), posts)
    return _better(model, replace(model, language=replace(model.language, has_phrases=True)), posts)


def _better(model: Model, wider: Model, posts: Sequence[LabeledPost]) -> Model:
    gain = len(out_of_reach(model, posts)) - len(out_of_reach(wider, posts))
    labels = sum(not label.ignore for post in posts for label in post.labels)
    return wider if gain > _GAIN_TO_WIDEN * labels else model

from collections.abc import Iterable
from dataclasses import replace

from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._places.linker import Linker
from jorl._places.model import Model


def score_model(model: Model, posts: Iterable[LabeledPost]) -> Scores:
    linker, matches, scores = Linker(model), model.decoder().inventory_matches, Scores()
    for post in posts:
        scores.add(post, linker.link(post.unlabeled()).mentions, matches(post.text))
    return scores


def score_without_rules(model: Model, posts: Iterable[LabeledPost]) -> Scores:
    """Rules are often written from the very labels that would judge them."""
    return score_model(replace(model, rules=()) if model.rules else model, posts)

"""Writes jorl/_data/entities.toml: `python -m recipes.entities.tuning DATA KB`.

It also prints the cross-validated scores on the train set, for which it fits once for each fold.
With `--check` it only prints them.
"""

from dataclasses import asdict
from pathlib import Path

import tomli_w
import typer

from jorl._core.bundle import bundle_version
from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._entities.annotator import Annotator
from jorl._entities.base import KnowledgeBase
from jorl._entities.choices import Method
from jorl._entities.recognisers import DEFAULT_RECOGNISERS
from jorl._entities.weights import TABLES, Weights
from recipes.corpora import labeled
from recipes.entities.fitting import (
    PRIOR_THRESHOLDS,
    START,
    CachingAnnotator,
    Example,
    fit,
    general_examples,
    score,
    with_prior_threshold,
    with_weights,
)
from recipes.entities.recognisers import corpus, train_recognisers, tweets_of

_FOLDS = 4
_HELD_BACK_BLOCK, _BLOCKS = 50, 4


def _general(data: Path, base: KnowledgeBase, seed: int) -> list[Example]:
    """Spans of everyday tweets, as found by CRFs that were not trained on them."""
    seen: list[LabeledPost] = []
    unseen: list[LabeledPost] = []
    for at, post in enumerate(tweets_of(data)):
        (seen if at // _HELD_BACK_BLOCK % _BLOCKS else unseen).append(post)
    recognisers = train_recognisers(seen, corpus(data, "wikigold.train"), seed)
    return general_examples(Annotator(base, recognisers, START), unseen)


def cross_validate(annotator: Annotator, posts: list[LabeledPost], general: list[Example]) -> None:
    """Prints each method's scores. Folds are runs of the file, which is in order of topic."""
    scores = {method: Scores() for method in Method}
    tested = {threshold: Scores() for threshold in PRIOR_THRESHOLDS}
    for fold in range(_FOLDS):
        start, stop = (len(posts) * x // _FOLDS for x in (fold, fold + 1))
        weights = fit(annotator, posts[:start] + posts[stop:], general)
        for method in Method:
            score(with_weights(annotator, weights), posts[start:stop], method, scores[method])
        for threshold, x in tested.items():
            changed = with_prior_threshold(weights, threshold)
            score(with_weights(annotator, changed), posts[start:stop], Method.GRAPH, x)
    for threshold, x in tested.items():
        print(f"prior threshold {threshold}: linking F1 {x.linking.f1:.3f}")
    for method, x in scores.items():
        print(f"{method:6} recognition {x.recognition.f1:.3f}  linking {x.linking.to_dict()}")


def write(weights: Weights) -> None:
    fields = {"recognisers": bundle_version(DEFAULT_RECOGNISERS), **asdict(weights)}
    for table, names in TABLES.items():
        fields[table] = dict(zip(names, fields[table], strict=True))
    text = f"# Written by `make recognisers`.\n{tomli_w.dumps(fields)}"
    DEFAULT_RECOGNISERS.with_name("entities.toml").write_text(text)


def main(data: Path, kb: Path, seed: int = 0, check: bool = False) -> None:
    base, posts = (
        KnowledgeBase.unpack(kb, str(kb)),
        labeled(data / "entities/twitterneed.train.jsonl"),
    )
    general = _general(data, base, seed)
    annotator = CachingAnnotator(base, weights=START)
    if not check:
        write(fit(annotator, posts, general))
    cross_validate(annotator, posts, general)


if __name__ == "__main__":
    typer.run(main)

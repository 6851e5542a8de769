"""Trains a model on a user's posts by one of the three methods, with early stopping."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._core.post import Post
from jorl._places.adaptation.overruling import without_overruled_senses
from jorl._places.model import Model
from jorl._places.training import steps
from jorl._places.training.calibration import calibrate
from jorl._places.training.correcting.corrector import corrected
from jorl._places.training.epochs import run_epochs
from jorl._places.training.learned_names import with_labeled_names
from jorl._places.training.pipeline import train_pipeline
from jorl._places.training.reach import fit_lattice
from jorl._places.training.scoring import score_without_rules
from jorl._places.training.store import FolderStore

_HELD_BACK_ONE_IN = 5


@dataclass(frozen=True)
class Fitted:
    model: Model
    scores: Scores  # on the held-back posts
    epoch: int | None  # None for the pipeline, and where the weights were left alone


def hold_back(posts: list[LabeledPost], seed: int) -> tuple[list[LabeledPost], list[LabeledPost]]:
    """Split posts at random into those to train on and the dev posts."""
    shuffled, cut = Random(seed).sample(posts, len(posts)), len(posts) // _HELD_BACK_ONE_IN
    return (shuffled[cut:], shuffled[:cut]) if cut else (posts, [])


def for_training(model: Model, posts: list[LabeledPost]) -> Model:
    """The model whose weights are trained. Its rules and corrections would hide their errors."""
    if model.pipeline:
        model = model.untrained()
    model = without_overruled_senses(replace(model, rules=(), corrections=None), posts)
    # A name that was labeled once is still unknown in training, as new ones will be later.
    gazetteer = with_labeled_names(model.gazetteer, posts, least_uses=2)
    return fit_lattice(replace(model, gazetteer=gazetteer), posts)


def completed(trained: Model, start: Model, posts: list[LabeledPost]) -> Model:
    """Trained weights with all the labeled names, corrected where they still get a label wrong."""
    gazetteer = with_labeled_names(start.gazetteer, posts, least_uses=1)
    model = replace(trained, gazetteer=gazetteer, rules=start.rules)
    if model.pipeline:
        return model
    return corrected(replace(model, corrections=start.corrections), posts)


def only_corrected(start: Model, posts: list[LabeledPost]) -> Model:
    """What too few labels to train the weights on make of a model."""
    return corrected(without_overruled_senses(start, posts), posts)


@dataclass(frozen=True)
class Fitting:
    start: Model
    options: steps.Options
    is_pipeline: bool = False
    unlabeled: Sequence[Post] = ()
    after_epoch: Callable[[], object] = lambda: None

    def fit(self, posts: list[LabeledPost], dev: list[LabeledPost]) -> Fitted:
        if not self.options.share:
            model = only_corrected(self.start, posts)
            return Fitted(model, score_without_rules(model, dev), None)
        start = for_training(self.start, posts)
        epoch = None
        if self.is_pipeline:
            model = train_pipeline(start, posts, dev or posts, self.options.seed)
            model = replace(model, calibration=calibrate(model, dev))
        else:
            with TemporaryDirectory() as folder:
                store = FolderStore(Path(folder))
                plan = steps.plan(store, start, posts, self.unlabeled, dev, self.options)
                for stopping in run_epochs(store, plan):
                    self.after_epoch()
                    epoch = stopping.best_epoch
                model = steps.finish(store, stopping.best_epoch)
        model = completed(model, self.start, posts)
        return Fitted(model, score_without_rules(model, dev), epoch)

    def refit(self, fitted: Fitted, posts: list[LabeledPost]) -> Model:
        """Train again on all posts, with the epoch count and calibration that dev chose."""
        options = replace(self.options, epochs=fitted.epoch or 1)
        model = replace(self, options=options).fit(posts, []).model
        return replace(model, calibration=fitted.model.calibration)

"""Trains a model on a user's posts by one of the three methods, with early stopping."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from jorl._core.errors import JorlError
from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._core.post import Post
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.adaptation.overruling import without_overruled_senses
from jorl._places.model import Model
from jorl._places.training import steps
from jorl._places.training.calibration import calibrate
from jorl._places.training.epochs import run_epochs
from jorl._places.training.learned_names import with_labeled_names
from jorl._places.training.pipeline import train_pipeline
from jorl._places.training.reach import fit_lattice
from jorl._places.training.scoring import score_model
from jorl._places.training.store import FolderStore

_HELD_BACK_ONE_IN = 5


@dataclass(frozen=True)
class Fitted:
    model: Model
    scores: Scores  # on the held-back posts
    epoch: int | None  # None for the pipeline


def hold_back(posts: list[LabeledPost], seed: int) -> tuple[list[LabeledPost], list[LabeledPost]]:
    """Split posts at random into those to train on and the dev posts."""
    if len(posts) < _HELD_BACK_ONE_IN:
        raise JorlError(f"Training needs {_HELD_BACK_ONE_IN} labeled posts or more, or --dev.")
    shuffled, cut = Random(seed).sample(posts, len(posts)), len(posts) // _HELD_BACK_ONE_IN
    return shuffled[cut:], shuffled[:cut]


def for_training(model: Model, posts: list[LabeledPost]) -> Model:
    if model.pipeline:
        model = model.untrained()
    model = without_overruled_senses(model, posts)
    # A name that was labeled once is still unknown in training, as new ones will be later.
    gazetteer = with_labeled_names(model.gazetteer, posts, least_uses=2)
    return fit_lattice(replace(model, gazetteer=gazetteer), posts)


def with_all_names(trained: Model, gazetteer: Gazetteer, posts: list[LabeledPost]) -> Model:
    return replace(trained, gazetteer=with_labeled_names(gazetteer, posts, least_uses=1))


@dataclass(frozen=True)
class Fitting:
    start: Model
    options: steps.Options
    is_pipeline: bool = False
    unlabeled: Sequence[Post] = ()
    after_epoch: Callable[[], object] = lambda: None

    def fit(self, posts: list[LabeledPost], dev: list[LabeledPost]) -> Fitted:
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
        model = with_all_names(model, self.start.gazetteer, posts)
        return Fitted(model, score_model(model, dev), epoch)

    def refit(self, fitted: Fitted, posts: list[LabeledPost]) -> Model:
        """Train again on all posts, with the epoch count and calibration that dev chose."""
        options = replace(self.options, epochs=fitted.epoch or 1)
        model = replace(self, options=options).fit(posts, []).model
        return replace(model, calibration=fitted.model.calibration)

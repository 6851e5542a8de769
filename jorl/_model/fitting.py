"""Adapts a model to a user's labels, for as many epochs as help on held-back posts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from jorl._errors import JorlError
from jorl._linker import Linker
from jorl._model.calibration import calibrate
from jorl._model.evaluation import Scores
from jorl._model.model import Model
from jorl._model.training import Settings, Trainer
from jorl._posts.labeled import LabeledPost

_HELD_BACK_ONE_IN = 5
_PATIENCE = 4  # epochs without a gain


@dataclass(frozen=True)
class Fitted:
    model: Model
    scores: Scores
    epoch: int
    unreachable_labels: int


def score_model(model: Model, posts: list[LabeledPost]) -> Scores:
    linker, scores = Linker(model), Scores()
    for post in posts:
        scores.add(post, linker.link(post.text, near=post.near).mentions)
    return scores


class Fitting:
    def __init__(
        self, start: Model, posts: list[LabeledPost], dev: list[LabeledPost] | None, seed: int
    ) -> None:
        self._start, self._seed, self._all = start, seed, posts
        if dev is None:
            if len(posts) < _HELD_BACK_ONE_IN:
                raise JorlError(
                    f"Training needs {_HELD_BACK_ONE_IN} labeled posts or more, or --dev."
                )
            posts = Random(seed).sample(posts, len(posts))
            cut = len(posts) // _HELD_BACK_ONE_IN
            dev, posts = posts[:cut], posts[cut:]
        self._posts, self._dev = posts, dev
        self.before = score_model(start, dev)

    def run(self, most_epochs: int, advance: Callable[[], object] = lambda: None) -> Fitted:
        best = None
        for epoch, (model, unreachable) in enumerate(self._epochs(self._posts, advance), 1):
            scores = score_model(model, self._dev)
            if best is None or scores.overall >= best.scores.overall:
                best = Fitted(model, scores, epoch, unreachable)
            if epoch in (most_epochs, best.epoch + _PATIENCE):
                break
        assert best is not None
        calibration = calibrate(best.model, self._dev)
        if self._posts is not self._all:
            # The held-back posts have done their work, and labels are too scarce to waste.
            model, unreachable = next(
                islice(self._epochs(self._all, advance), best.epoch - 1, None)
            )
            best = replace(best, model=model, unreachable_labels=unreachable)
        return replace(best, model=replace(best.model, calibration=calibration))

    def _epochs(
        self, posts: list[LabeledPost], advance: Callable[[], object]
    ) -> Iterator[tuple[Model, int]]:
        trainer = Trainer(self._start.language, self._start.weights, Settings(), self._seed)
        while True:
            before = trainer.unreachable_labels
            trainer.run_epoch(((post, self._start.gazetteer) for post in posts), advance)
            yield (
                replace(self._start, weights=trainer.averaged()),
                trainer.unreachable_labels - before,
            )

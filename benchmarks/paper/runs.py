"""One training run from zero weights, as section 5.2 sets it up."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from jorl import Post
from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._kernel.core import Template
from jorl._places.adaptation.inference import adapted
from jorl._places.adaptation.sampling import sample
from jorl._places.adaptation.survey import survey
from jorl._places.loading import load_model
from jorl._places.model import Model, SparseWeights
from jorl._places.training import steps
from jorl._places.training.epochs import run_epochs
from jorl._places.training.pipeline import train_pipeline
from jorl._places.training.scoring import score_model
from jorl._places.training.store import FolderStore
from recipes.corpora import labeled, texts_of

EPOCHS = 10
_HELD_BACK = 196  # of the 896 train posts, for the learning curves and the NIL threshold
_GLOBAL_TEMPLATES = (
    *("COHERENCE", "OTHER_PLACE_WITHIN", "CONTAINMENT", "SHARED_AREA", "SAME_PLACE_AGAIN"),
    *("NEXT_TO_MENTION", "IN_ADDRESS_OF_NEIGHBOUR", "UNDER_SEGMENTED"),
    *("CATEGORY_LEFT_OFF", "NAME_WITH_CATEGORY", "JOINED_PLACES", "SENSE_GIVEN"),
    *(x.name for x in Template if "SUPPORT_" in x.name or "UNSUPPORTED" in x.name),
)


@dataclass(frozen=True)
class Setup:
    method: str  # pipeline, joint or multiview
    labeled: int = 500
    unlabeled: int = 5000
    unlabeled_weight: float = 0.01
    has_global_features: bool = True
    is_adapted: bool = False  # to the unlabeled posts, after training


@dataclass(frozen=True)
class Outcome:
    scores: Scores  # on the dev file, which plays the paper's test set
    curve: list[float]  # on the held-back posts, after each epoch


@dataclass(frozen=True)
class _Corpus:
    start: Model
    train: list[LabeledPost]
    test: list[LabeledPost]
    unlabeled: list[Post]


@cache
def _corpus(data: Path) -> _Corpus:
    start = replace(load_model(None, data / "gazetteers/singapore.csv"), weights=SparseWeights())
    train, test = (labeled(data / f"places/singapore.{part}.jsonl") for part in ("train", "dev"))
    texts = filter(start.decoder().inventory_matches, texts_of(data, "singapore"))
    return _Corpus(start, train, test, list(map(Post, texts)))


def run(data: Path, setup: Setup, seed: int) -> Outcome:
    """Train and score one model. The seed picks the posts as well as their order."""
    corpus, rng = _corpus(data), Random(seed)
    shuffled = rng.sample(corpus.train, len(corpus.train))
    held_back, posts = shuffled[:_HELD_BACK], shuffled[_HELD_BACK:][: setup.labeled]
    if setup.method == "pipeline":
        model = train_pipeline(corpus.start, posts, held_back, seed)
        return Outcome(score_model(model, corpus.test), [])
    options = steps.Options(
        two_views=setup.method == "multiview",
        epochs=EPOCHS,
        seed=seed,
        unlabeled_weight=setup.unlabeled_weight,
        swaps_names=False,
        frozen=() if setup.has_global_features else _GLOBAL_TEMPLATES,
    )
    unlabeled = rng.sample(corpus.unlabeled, setup.unlabeled)
    with TemporaryDirectory() as folder:
        store = FolderStore(Path(folder))
        plan = steps.plan(store, corpus.start, posts, unlabeled, [], options)
        curve = [
            score_model(steps.model_at(store, epoch), held_back).overall
            for epoch, _ in enumerate(run_epochs(store, plan), 1)
        ]
        model = steps.model_at(store, EPOCHS)
    if setup.is_adapted:
        model = adapted(model, survey(model, sample(unlabeled).posts))
    return Outcome(score_model(model, corpus.test), curve)

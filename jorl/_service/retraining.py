"""The steps of the retraining workflow, around those that `jorl train` and `jorl adapt` run.

A state holds the run's name, which is its folder under scratch/, and numbers. Each step may be
repeated.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from jorl._core.errors import JorlError, StoreError
from jorl._core.labels import LabeledPost, labeled_post
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.registry import LAYOUT_VERSION, Registry
from jorl._places.adaptation import steps as adaptation
from jorl._places.adaptation.sampling import Sample
from jorl._places.adaptation.summary import summarise
from jorl._places.model import Model
from jorl._places.training import steps
from jorl._places.training.fitting import completed, for_training, only_corrected
from jorl._places.training.own_labels import check_labels
from jorl._places.training.scoring import score_without_rules
from jorl._service.snapshot import (
    DEV,
    FEWEST_POSTS,
    HELD_BACK,
    LABELED,
    UNLABELED,
    Snapshot,
    fingerprint,
    list_data,
    trained_share,
)
from jorl._service.versions import NO_MODEL

_TOO_FEW_LABELS = f"each labeled set needs {FEWEST_POSTS} posts"
_MOST_FALL = 0.005  # in the held-back score, of a model that is promoted for its corrections
_CORRECTED = "corrected"  # the key of the model that a run with few labels makes

# The models that a run adapts, and what its report calls the results.
TRAINED, SERVING = "trained", "serving"
_ADAPTED = {TRAINED: "trained and adapted", SERVING: "adapted"}

Payload = dict[str, Any]


class TrainingDataError(Exception):
    """The training data is unusable, so a retry cannot help.

    The cause may quote a post, so it appears only in the report.
    """


@dataclass(frozen=True)
class Retraining:
    training: Bucket
    registry: Registry

    def plan(self, run: str, options: steps.Options, is_forced: bool = False) -> Payload:
        """Snapshot the data into shards, unless the serving model was already tried on it."""
        pointer = self.registry.current()
        if pointer is None:
            raise StoreError(NO_MODEL)
        files = list_data(self.training)
        data = fingerprint(files, asdict(options))
        if not (files[LABELED] or files[UNLABELED]):
            return self._end(run, "skipped", {"reason": "labeled/ and unlabeled/ hold no file"})
        if not is_forced and self.training.read_json(f"seen/{data}/{pointer.version}"):
            return self._end(run, "skipped", {"reason": "nothing is new"})
        serving, snapshot = self._model(pointer.version), Snapshot(self.training, files)
        try:
            sets = snapshot.labeled_sets(serving)
            share = trained_share(serving, sets)
            is_training = share > 0
            unlabeled, sample = snapshot.unlabeled(is_training)
        except StoreError:
            raise
        except JorlError as error:
            raise TrainingDataError(
                self._end(run, "failed", {"reason": str(error)})["report"]
            ) from None
        facts: dict[str, Any] = {
            "data": data,
            "serving_version": pointer.version,
            "posts": {name: len(posts) for name, posts in sets.items()}
            | {"unlabeled": sample.read, "sampled": len(sample.posts)},
            "problem_count": snapshot.problem_count,
            "problems": snapshot.problems,
        }
        is_correcting = bool(sets[LABELED]) and not (is_training or serving.pipeline)
        no_adapting = None if is_training else _why_not_adapt(serving, sets[HELD_BACK], sample)
        if no_adapting and not is_correcting:
            return self._end(run, "skipped", facts | {"reason": no_adapting})
        if is_training or is_correcting:
            facts["weights_share"] = share
        elif files[LABELED]:
            facts["not_trained"] = _TOO_FEW_LABELS
        scratch, sizes = _scratch(self.training, run), {}
        if is_training:
            start = for_training(serving, sets[LABELED])
            options = replace(options, two_views=bool(unlabeled), share=share)
            sizes = steps.plan(scratch, start, sets[LABELED], unlabeled, sets[DEV], options).sizes
        bases = [TRAINED] * is_training + [SERVING] * (not serving.pipeline) if sample.posts else []
        if is_correcting:
            bases = [] if no_adapting else [TRAINED, SERVING]
            scratch.write(_CORRECTED, bundle := only_corrected(serving, sets[LABELED]).pack())
            if bases:
                _adapting(scratch, TRAINED).write("model", bundle)
        surveys = [
            {"base": base, "shard": shard}
            for base in bases
            for shard in adaptation.plan(_adapting(scratch, base), sample.posts, options.shards)
        ]
        if SERVING in bases:
            _adapting(scratch, SERVING).write("model", serving.pack())
        for name in (LABELED, HELD_BACK):
            scratch.write_json(f"all-{name}", [post.to_dict() for post in sets[name]])
        scratch.write_json("facts", facts)
        shards = {x: list(range(len(sizes.get(x, ())))) for x in (steps.LABELED, steps.UNLABELED)}
        return {
            "run": run,
            "outcome": "planned",
            "shards": shards | {"surveys": surveys},
            "has_labeled": is_training,
            "has_unlabeled": steps.UNLABELED in sizes,
            "has_surveys": bool(surveys),
            "bases": bases,
        }

    def finish_training(self, run: str, epoch: int) -> None:
        """Write the model of that epoch where the shards that adapt it will look."""
        scratch = _scratch(self.training, run)
        serving = self._model(scratch.read_json("facts")["serving_version"])
        _adapting(scratch, TRAINED).write("model", _trained(scratch, serving, epoch).pack())

    def promote(
        self, run: str, epoch: int, least_gain: float, bases: Sequence[str] = ()
    ) -> Payload:
        """Serve the run's best model if it beats the serving one on the held-back labels.

        Corrections alone need only do no harm there. `epoch` is 0 if the run trained no weights.
        `bases` are the models that it surveyed posts with.
        """
        scratch = _scratch(self.training, run)
        facts = scratch.read_json("facts")
        serving, held_back = self._model(facts["serving_version"]), _posts(scratch, HELD_BACK)
        is_correcting = facts.get("weights_share") == 0
        models = _candidates(scratch, serving, epoch, bases, is_correcting)
        old = score_without_rules(serving, held_back)
        scores = {name: score_without_rules(model, held_back) for name, model in models.items()}
        gains = {name: round(x.overall - old.overall, 4) for name, x in scores.items()}
        best = max(scores, key=lambda name: scores[name].overall)
        candidate, new = models[best], scores[best]
        facts |= {
            "epoch": epoch or None,
            "serving": old.to_dict(),
            "candidate": new.to_dict(),
            "gain": gains[best],
            "best": best,
            "gains": gains,
            "learned": {x: summarise(models[x]).to_dict() for x in models if x != TRAINED},
        }
        is_better = new.overall > old.overall + least_gain
        if "weights_share" in facts:
            own = facts["own_labels"] = _own_labels(serving, candidate, _posts(scratch, LABELED))
            # The held-back posts seldom hold a corrected name, so they can only show harm.
            is_mended = own["wrong"] < own["wrong_before"] and gains[best] >= -_MOST_FALL
            is_better |= is_correcting and is_mended
        outcome, met = "kept", [facts["serving_version"]]
        if is_better:
            version = facts["candidate_version"] = self.registry.upload(candidate.pack())
            pointer = self.registry.current()
            # Whatever was published or rolled back to meanwhile was never compared with it.
            if not (
                pointer
                and pointer.version in (*met, version)
                and self.registry.move(pointer, version)
            ):
                return self._end(run, "superseded", facts)
            outcome, met = "promoted", [*met, version]
        for version in met:
            self.training.write_json(f"seen/{facts['data']}/{version}", run)
        return self._end(run, outcome, facts)

    def _model(self, version: str) -> Model:
        return Model.unpack(self.registry.fetch(version), self.registry.address(version))

    def _end(self, run: str, outcome: str, facts: dict[str, Any]) -> Payload:
        key = f"reports/{run}.json"
        self.training.write_json(
            key, {"layout": LAYOUT_VERSION, "run": run, "outcome": outcome, **facts}
        )
        return {"run": run, "outcome": outcome, "report": key}


def run_step(training: Bucket, task: Payload) -> Payload:
    scratch = _scratch(training, task["run"])
    match task["step"]:
        case "shard":
            steps.run_shard(scratch, task["epoch"], task["phase"], task["shard"])
        case "mix":
            steps.mix(scratch, task["epoch"], task["phase"])
        case "survey":
            store = _adapting(scratch, task["base"])
            adaptation.run_shard(store, _stored_model(store, "model"), task["shard"])
        case _:
            return asdict(steps.evaluate(scratch, task["epoch"])) | {"epoch": task["epoch"] + 1}
    return {}


def _why_not_adapt(serving: Model, held_back: list[LabeledPost], sample: Sample) -> str | None:
    """What stops a run that has too few labels to train on."""
    if not sample.posts:
        return _TOO_FEW_LABELS
    if len(held_back) < FEWEST_POSTS:
        return f"held-back/ needs {FEWEST_POSTS} posts with labels, to judge the adapted model"
    if serving.pipeline:
        return "a pipeline model cannot be adapted; publish a joint one, or fill labeled/"
    return None


def _candidates(
    scratch: Bucket, serving: Model, epoch: int, bases: Sequence[str], is_correcting: bool
) -> dict[str, Model]:
    """The run's models by name. Of equals, the first is promoted."""
    if is_correcting:
        trained = {TRAINED: _stored_model(scratch, _CORRECTED)}
    else:
        trained = {TRAINED: _trained(scratch, serving, epoch)} if epoch else {}
    starts = trained | {SERVING: serving}
    return trained | {
        _ADAPTED[base]: adaptation.finish(_adapting(scratch, base), starts[base]) for base in bases
    }


def _trained(scratch: Bucket, serving: Model, epoch: int) -> Model:
    return completed(steps.finish(scratch, epoch), serving, _posts(scratch, LABELED))


def _stored_model(store: Bucket, key: str) -> Model:
    return Model.unpack(store.read(key), store.address(key), "start a new run")


def _own_labels(serving: Model, candidate: Model, posts: list[LabeledPost]) -> dict[str, int]:
    before, after = check_labels(serving, posts), check_labels(candidate, posts)
    return {
        "labels": after.labels,
        "wrong_before": len(before.wrong) + len(before.extra),
        "wrong": len(after.wrong) + len(after.extra),
    }


def _scratch(training: Bucket, run: str) -> Bucket:
    return training.under(f"scratch/{run}")


def _adapting(scratch: Bucket, base: str) -> Bucket:
    return scratch.under(f"adapting-{base}")


def _posts(scratch: Bucket, name: str) -> list[LabeledPost]:
    return list(map(labeled_post, scratch.read_json(f"all-{name}")))

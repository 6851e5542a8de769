"""The retraining workflow on unlabeled posts."""

import pytest

from infra.demo import jorl
from infra.demo_data import json_lines, labeled_headlines, labeled_reports, unlabeled_headlines
from infra.events import one_epoch
from jorl._core.s3.registry import Registry
from jorl._places.adaptation import steps
from jorl._places.training.pipeline import train_pipeline
from jorl._service import snapshot
from tests.service.conftest import publish
from tests.service.test_retraining import SETS, upload
from tests.support import labeled, town_model

PAPER = {"unlabeled": unlabeled_headlines(), "held-back": labeled_headlines()}
REPORTS = labeled_reports()
BOTH = PAPER | {
    "labeled": SETS["labeled"],
    "dev": SETS["dev"],
    "held-back": PAPER["held-back"] + SETS["held-back"],
}


@pytest.fixture
def world(stack, default_model):
    """A registry that serves the default model."""
    registry = Registry(stack.bucket("ModelBucket"), "models")
    publish(registry, default_model.pack())
    return registry


def served(registry):
    return registry.fetch(registry.current().version)


def files(folder, sets):
    for name, posts in sets.items():
        (folder / name).write_bytes(json_lines(posts))
    return {name: folder / name for name in sets}


def test_unlabeled_posts_alone_promote_the_model_that_the_command_gives(stack, world, tmp_path):
    upload(stack, PAPER)
    report = stack.retrain()
    assert (report["outcome"], report["best"], report["epoch"]) == ("promoted", "adapted", None)
    assert report["gain"] > 0.2 and "Paris" in str(report["learned"]["adapted"])
    jorl("adapt", files(tmp_path, PAPER)["unlabeled"], "-o", tmp_path / "model")
    assert served(world) == (tmp_path / "model").read_bytes()
    address = stack.bucket("ModelBucket").address()
    assert jorl("publish", address, tmp_path / "model") == report["candidate_version"]
    assert stack.retrain()["reason"] == "nothing is new"
    again = stack.retrain(force=True)
    assert (again["outcome"], again["gain"]) == ("kept", 0)


def test_with_labels_too_the_trained_model_is_adapted(stack, world, tmp_path):
    upload(stack, BOTH)
    report = stack.retrain()
    assert report["gains"].keys() == {"trained", "trained and adapted", "adapted"}
    assert (report["outcome"], report["best"]) == ("promoted", "trained and adapted")
    paths, model = files(tmp_path, BOTH), tmp_path / "model"
    sets = [x for name in ("labeled", "dev", "unlabeled") for x in (f"--{name}", paths[name])]
    jorl("train", *sets, "--shards", 2, "--epochs", 2, "--seed", 5, "-o", model)
    jorl("adapt", paths["unlabeled"], "--model", model, "-o", model)
    assert served(world) == model.read_bytes()


def test_harmful_labels_do_not_cost_the_gain_from_unlabeled_posts(stack, world):
    wrong = [post | {"mentions": [{"start": 0, "end": 3}]} for post in PAPER["unlabeled"]]
    upload(stack, PAPER | {"labeled": wrong[::2], "dev": wrong[1::2]})
    report = stack.retrain()
    assert (report["outcome"], report["best"]) == ("promoted", "adapted")


def test_an_adaptation_that_loses_on_held_back_posts_is_not_promoted(stack, world, linker):
    posts = labeled_headlines()
    for post in posts:
        links = [x.link.id for x in linker.link(post["text"]).mentions if x.link]
        post["mentions"][0]["link"] = {"ids": links} if links else None
    upload(stack, PAPER | {"held-back": posts})
    before, report = world.current(), stack.retrain()
    assert report["outcome"] == "kept" and report["gain"] < 0 and world.current() == before


def test_a_model_that_few_labels_corrected_is_adapted_too(stack, registry):
    upload(stack, PAPER | {"labeled": REPORTS[:5], "held-back": REPORTS[5:]})
    report = stack.retrain()
    assert list(report["gains"]) == ["trained", "trained and adapted", "adapted"]
    assert (report["outcome"], report["weights_share"]) == ("promoted", 0)


def test_a_run_that_cannot_adapt_says_why(stack, registry):
    upload(stack, {"unlabeled": PAPER["unlabeled"]})
    assert "held-back/ needs 10 posts" in stack.retrain()["reason"]
    posts = [labeled("at [kfc|kfc-lot] now"), labeled("smells like rain")]
    publish(registry, train_pipeline(town_model(), posts, posts, seed=0).pack())
    upload(stack, {"held-back": REPORTS})
    assert "pipeline model cannot be adapted" in stack.retrain()["reason"]
    upload(stack, BOTH | {"held-back": SETS["held-back"]})
    assert stack.retrain()["gains"].keys() == {"trained", "trained and adapted"}


def test_a_survey_that_fails_after_it_wrote_is_repeated(stack, registry, monkeypatch):
    upload(stack, PAPER | {"held-back": REPORTS})
    expected, run_shard, failures = stack.retrain(), steps.run_shard, [MemoryError()]

    def failing(store, model, shard):
        run_shard(store, model, shard)
        if failures:
            raise failures.pop()

    monkeypatch.setattr(steps, "run_shard", failing)
    assert stack.retrain(force=True)["learned"] == expected["learned"] and not failures


def test_a_run_under_the_first_state_machine_promotes_what_it_trained(stack, registry):
    def without_surveys(function, event):
        if event.get("step") not in ("finish", "survey"):
            return stack.invoke(function, {x: y for x, y in event.items() if x != "bases"})

    upload(stack, BOTH | {"held-back": SETS["held-back"]})
    report = stack.bucket("TrainingBucket").read_json(one_epoch(without_surveys)["report"])
    assert (report["outcome"], list(report["gains"])) == ("promoted", ["trained"])


@pytest.mark.parametrize(
    ("limit", "value", "counts", "problem"),
    [
        ("MAX_POSTS", 7, (7, 120), "the two views took only the first 7 unlabeled posts"),
        ("MAX_CHARACTERS", 60, (1, 120), "the two views took only the first 1 unlabeled posts"),
        ("READING_SECONDS", 0, (0, 0), "there was time to read only the first 0 unlabeled posts"),
    ],
)
def test_unlabeled_posts_past_a_limit_are_reported(
    stack, monkeypatch, limit, value, counts, problem
):
    monkeypatch.setattr(snapshot, limit, value)
    upload(stack, PAPER)
    training = stack.bucket("TrainingBucket")
    taken = snapshot.Snapshot(training, snapshot.list_data(training))
    first, sample = taken.unlabeled(is_training=True)
    assert ((len(first), sample.read), taken.problems) == (counts, [problem])

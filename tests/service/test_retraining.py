import json

import pytest

from infra.demo import jorl
from infra.demo_data import json_lines, labeled_reports
from infra.events import one_epoch
from jorl import Linker
from jorl._places.model import Model
from jorl._places.training import steps
from jorl._places.training.pipeline import train_pipeline
from jorl._service.retraining import Retraining
from tests.io.readers.sheets import support as sheets
from tests.service.conftest import bundle, publish
from tests.support import labeled, town_model

REPORTS = labeled_reports()
SETS = {"labeled": REPORTS[1::3] + REPORTS[2::3], "dev": REPORTS[::6], "held-back": REPORTS[3::6]}
UNLABELED = [{"text": f"{x['text']} at lot 1 or starbucks"} for x in REPORTS[:30]]


def upload(stack, sets):
    for folder, posts in sets.items():
        stack.bucket("TrainingBucket").write(f"{folder}/posts.jsonl", json_lines(posts))


@pytest.mark.parametrize("unlabeled", [[], UNLABELED], ids=["joint", "multiview"])
def test_the_workflow_gives_the_model_that_the_command_gives(stack, registry, tmp_path, unlabeled):
    upload(stack, sets := SETS | {"unlabeled": unlabeled})
    options = ["--shards", 2, "--epochs", 2, "--seed", 5, "--model", tmp_path / "start"]
    (tmp_path / "start").write_bytes(bundle())
    for name in ("labeled", "dev", *["unlabeled"] * bool(unlabeled)):
        (tmp_path / name).write_bytes(json_lines(sets[name]))
        options += (f"--{name}", tmp_path / name)
    jorl("train", *options, "-o", tmp_path / "model")
    report = stack.retrain()
    assert (report["outcome"], report["candidate_version"]) == (
        "promoted",
        registry.current().version,
    )
    assert registry.fetch(report["candidate_version"]) == (tmp_path / "model").read_bytes()


def test_a_worse_candidate_is_not_promoted_and_the_same_data_is_then_skipped(stack, registry):
    good = [
        {"text": f"meet at VivoCity at {x}", "mentions": [{"start": 8, "end": 16}]}
        for x in range(270)
    ]
    wrong = [post | {"mentions": [{"start": 0, "end": 4}]} for post in good]
    upload(stack, {"labeled": wrong[:250], "dev": wrong[250:260], "held-back": good[260:]})
    before, report = registry.current(), stack.retrain()
    assert report["outcome"] == "kept" and report["gain"] < 0 and registry.current() == before
    assert stack.retrain()["reason"] == "nothing is new"
    assert stack.retrain(force=True)["outcome"] == "kept"


def test_a_serving_pipeline_can_be_beaten_by_a_joint_model(stack, registry):
    posts = [labeled("at [kfc|kfc-lot] now"), labeled("smells like rain")]
    publish(registry, train_pipeline(town_model(), posts, posts, seed=0).pack())
    upload(stack, SETS)
    assert one_epoch(stack.invoke)["outcome"] == "promoted"
    assert Model.unpack(registry.fetch(registry.current().version), "served").pipeline is None


def test_too_little_data_is_skipped(stack, registry):
    assert stack.retrain()["reason"] == "labeled/ and unlabeled/ hold no file"
    upload(stack, {"held-back": [*REPORTS[:9], {"text": "no labels"}], "unlabeled": UNLABELED})
    report = stack.retrain()
    assert "10" in report["reason"] and "held-back/posts.jsonl:10" in report["problems"][0]


@pytest.mark.parametrize("held_back", [[], REPORTS[-10:]], ids=["alone", "with held-back posts"])
def test_a_few_labels_give_the_corrections_that_the_command_gives(
    stack, registry, tmp_path, held_back
):
    upload(stack, {"labeled": REPORTS[:4], "held-back": held_back})
    (tmp_path / "start").write_bytes(bundle())
    (tmp_path / "labeled").write_bytes(json_lines(REPORTS[:4]))
    options = "--labeled", tmp_path / "labeled", "--model", tmp_path / "start"
    jorl("train", *options, "-o", tmp_path / "model")
    report = stack.retrain()
    assert (report["outcome"], report["weights_share"]) == ("promoted", 0)
    assert report["own_labels"] == {"labels": 4, "wrong_before": 4, "wrong": 0}
    assert registry.fetch(registry.current().version) == (tmp_path / "model").read_bytes()
    assert stack.retrain(force=True)["outcome"] == "kept"


def test_corrections_that_harm_the_held_back_posts_are_not_promoted(stack, registry):
    posts = [{"text": f"bravo is full at {x}", "mentions": []} for x in range(11)]
    place = {"text": "lunch at KFC", "mentions": [{"start": 9, "end": 12}]}
    wrong = posts[0] | {"mentions": [{"start": 0, "end": 5}]}
    upload(stack, {"labeled": [wrong], "held-back": [*posts[1:], place]})
    report = stack.retrain()
    assert report["outcome"] == "kept" and report["gain"] < 0


@pytest.mark.parametrize(("failures", "outcome"), [(1, "promoted"), (99, "failed")])
def test_a_failing_shard_is_tried_again_and_at_last_fails_the_run(
    stack, registry, monkeypatch, failures, outcome
):
    run_shard, left, before = steps.run_shard, [MemoryError()] * failures, registry.current()

    def failing(store, epoch, phase, shard):
        if shard == 1 and left:
            raise left.pop()
        run_shard(store, epoch, phase, shard)

    monkeypatch.setattr(steps, "run_shard", failing)
    upload(stack, SETS)
    assert stack.retrain()["outcome"] == outcome
    assert (registry.current() == before) == (outcome == "failed")


def test_throttles_do_not_use_up_a_steps_tries(stack, registry, monkeypatch):
    throttle = type("Lambda.TooManyRequestsException", (Exception,), {})
    mix, left = steps.mix, [throttle()] * 4

    def throttled(*arguments):
        if left:
            raise left.pop()
        mix(*arguments)

    monkeypatch.setattr(steps, "mix", throttled)
    upload(stack, SETS)
    assert stack.retrain()["outcome"] == "promoted" and not left


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"PK\3\4", "zip is cut off"), (b'{"words": "hi"}', "No line of labeled/a")],
)
def test_unreadable_data_fails_the_run_with_a_report(stack, registry, content, cause):
    training = stack.bucket("TrainingBucket")
    training.write("labeled/a", content)
    assert stack.retrain()["outcome"] == "failed"
    (report,) = training.under("reports").listing()
    assert cause in training.read_json(f"reports/{report.key}")["reason"]


def test_the_report_counts_labels_of_other_types(stack, registry):
    training = stack.bucket("TrainingBucket")
    training.write("labeled/a", b'{"text": "Ann", "label": [[0, 3, "PER"]]}')
    assert stack.retrain()["problems"] == ["labeled/a: left out 1 spans of type PER."]


def test_of_two_runs_at_once_only_the_first_to_finish_is_promoted(stack, registry):
    first, outcomes = registry.current().version, []

    def with_a_run_between(id_, event):
        if id_ == "PromoteFunction":
            upload(stack, {"labeled": SETS["labeled"][1:]})
            outcomes.append(one_epoch(stack.invoke, "second")["outcome"])
        return stack.invoke(id_, event)

    upload(stack, SETS)
    outcomes.append(one_epoch(with_a_run_between)["outcome"])
    assert outcomes == ["promoted", "superseded"] and registry.current().earlier == (first,)


def test_a_publication_just_before_the_write_is_not_overwritten(stack, registry, monkeypatch):
    upload(stack, SETS)
    move, other = type(registry).move, registry.upload(bundle(1))

    def overtaken(self, seen, version):
        move(self, seen, other)
        return move(self, seen, version)

    monkeypatch.setattr(type(registry), "move", overtaken)
    assert (one_epoch(stack.invoke)["outcome"], registry.current().version) == ("superseded", other)


def test_promotion_may_be_repeated_and_a_rollback_is_not_undone(stack, registry):
    upload(stack, SETS)
    one_epoch(stack.invoke)
    promoted = registry.current()
    assert stack.invoke("PromoteFunction", {"run": "run", "epoch": 1})["outcome"] == "promoted"
    assert registry.current() == promoted
    registry.roll_back()
    assert stack.retrain()["outcome"] == "skipped"
    publish(registry, bundle(1))
    assert stack.invoke("PlanFunction", {"run": "next", "input": {}})["outcome"] == "planned"


def test_a_held_back_post_stays_held_back_as_data_grows(stack, registry):
    training, held_back = stack.bucket("TrainingBucket"), []
    for run, posts in (("a", REPORTS[:140]), ("b", REPORTS[::-1])):
        upload(stack, {"labeled": posts})
        Retraining(training, registry).plan(run, steps.Options())
        texts = [
            {x["text"] for x in json.loads(training.read(f"scratch/{run}/{key}"))}
            for key in ("all-held-back", "all-labeled", "dev")
        ]
        assert sum(map(len, texts)) == len(set.union(*texts)) == len(posts)
        held_back.append(texts[0])
    assert held_back[0] < held_back[1]


def test_an_edited_sheet_is_read_as_labels(stack, registry):
    posts = [{"id": str(n), "text": f"lunch at VivoCity at {n}"} for n in range(100)]
    serving = Model.unpack(registry.fetch(registry.current().version), "serving")
    rows = sheets.output(posts, link=Linker(serving).link)
    rows.append(rows[0] | {"id": "new", "text": "bravo needs water", "mention": "bravo"})
    stack.bucket("TrainingBucket").write("labeled/a.csv", sheets.saved(rows, delimiter=";"))
    report = stack.retrain()
    assert report["problems"][0].startswith("labeled/a.csv: edited posts: 1 of 101")
    assert sum(report["posts"].values()) <= 50

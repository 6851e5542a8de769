import json

import pytest

from jorl import Linker
from tests.support import ROOT, TOWN, found, jorl, write_labeled

# Habits that the default model cannot know: one branch is meant, and one name is a toy.
HABITS = [
    f"{opening} {rest}"
    for opening in ("ok", "so", "well", "hey", "right")
    for rest in ("lunch at [KFC|kfc-lot]", "we play at Cable Car", "off to [VivoCity|vivo] now")
]


@pytest.fixture
def gold(tmp_path):
    return write_labeled(tmp_path / "gold.jsonl", HABITS)


def train(gold, output, *options):
    return jorl("train", "--labeled", gold, gold, "--gazetteer", TOWN, "-o", output, *options)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--from-scratch", "--shards", 2],
        ["--unlabeled", ROOT / "examples" / "posts.jsonl"],
        ["--method", "pipeline"],
    ],
)
def test_each_method_trains_saves_loads_and_links(gold, tmp_path, options):
    done = train(gold, tmp_path / "model.jorl", "--epochs", 5, *options)
    assert done.returncode == 0 and "Before: " in done.stderr and "After: " in done.stderr
    assert found(Linker.load(tmp_path / "model.jorl").link("lunch at KFC")) == [("KFC", "kfc-lot")]
    after = json.loads(jorl("evaluate", gold, "--model", tmp_path / "model.jorl").stdout)
    assert after["linking"] == {"p": 1, "r": 1, "f1": 1, "gold": 10}


def test_evaluate_lists_errors_by_kind_with_their_lines(gold):
    *errors, scores = jorl("evaluate", gold, "--gazetteer", TOWN, "--errors").stdout.splitlines()
    assert json.loads(scores)["linking"]["r"] == 0.5
    assert "wrong link: 5" in errors
    assert f"  {gold}:1: ok lunch at [KFC]  gave kfc-central for kfc-lot" in errors


def test_labels_that_do_not_fit_are_named_with_their_lines(gold, tmp_path):
    write_labeled(gold, ["at [KFC|kfc-typo]", "at [Vivo]City", *HABITS])
    done = train(gold, tmp_path / "model.jorl", "--epochs", 1)
    assert done.returncode == 1 and (tmp_path / "model.jorl").exists()
    assert f"{gold}:1: the gazetteer has no row 'kfc-typo'" in done.stderr
    assert f"{gold}:2: 'Vivo'" in done.stderr
    done = jorl("train", "--labeled", gold, "-o", tmp_path / "other.jorl")
    assert done.returncode == 2 and "give the --gazetteer" in done.stderr


def test_the_same_seed_gives_the_same_bundle(gold, tmp_path):
    bundles = []
    for seed in (1, 1, 2):
        train(gold, tmp_path / "model.jorl", "--seed", seed, "--epochs", 3)
        bundles.append((tmp_path / "model.jorl").read_bytes())
    assert bundles[0] == bundles[1] != bundles[2]


def test_a_failed_run_leaves_the_earlier_model(gold, tmp_path):
    gold.write_text("\n")
    (tmp_path / "model.jorl").write_text("earlier")
    done = train(gold, tmp_path / "model.jorl")
    assert done.returncode == 2 and "holds no labeled post" in done.stderr
    assert (tmp_path / "model.jorl").read_text() == "earlier"

import json

import pytest

from jorl import Linker
from tests.support import TOWN, found, jorl, write_labeled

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


def test_training_learns_the_labels_and_evaluate_shows_it(gold, tmp_path):
    done = train(gold, tmp_path / "model.jorl")
    assert done.returncode == 0 and "Before: " in done.stderr and "After: " in done.stderr
    assert found(Linker.load(tmp_path / "model.jorl").link("lunch at KFC")) == [("KFC", "kfc-lot")]
    before = json.loads(jorl("evaluate", gold, "--gazetteer", TOWN).stdout)
    after = json.loads(jorl("evaluate", gold, "--model", tmp_path / "model.jorl").stdout)
    assert before["linking"]["f1"] < 0.7
    assert after["linking"] == {"p": 1, "r": 1, "f1": 1, "gold": 10}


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

import json
import subprocess
import sys

import pytest

from jorl import Linker
from tests.support import ROOT, TOWN, found, jorl, json_lines, write_labeled, zipped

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
        ["--from-scratch", "--unlabeled", ROOT / "examples" / "posts.jsonl"],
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
        train(gold, tmp_path / "model.jorl", "--from-scratch", "--seed", seed, "--epochs", 3)
        bundles.append((tmp_path / "model.jorl").read_bytes())
    assert bundles[0] == bundles[1] != bundles[2]


def test_a_failed_run_leaves_the_earlier_model(gold, tmp_path):
    gold.write_text("\n")
    (tmp_path / "model.jorl").write_text("earlier")
    done = train(gold, tmp_path / "model.jorl")
    assert done.returncode == 2 and "holds no labeled post" in done.stderr
    assert (tmp_path / "model.jorl").read_text() == "earlier"


def write_json(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize(
    ("label", "problem"),
    [([10, 14, "LOC"], "Every label was ignored"), ([9, 14, "B-X"], "--place-types")],
)
def test_no_model_is_saved_when_no_label_can_be_learned(tmp_path, label, problem):
    gold = write_json(tmp_path / "gold", [{"text": "Flood in Leeds", "label": [label]}] * 5)
    done = train(gold, tmp_path / "model.jorl")
    assert done.returncode == 2 and problem in done.stderr
    assert not (tmp_path / "model.jorl").exists()


def test_dev_posts_must_name_a_place(gold, tmp_path):
    done = train(gold, tmp_path / "model.jorl", "--dev", write_labeled(tmp_path / "dev", ["hi"]))
    assert done.returncode == 2 and "name no place to choose the epoch by" in done.stderr


def test_a_model_may_be_trained_in_place(gold, tmp_path):
    assert train(gold, model := tmp_path / "model.jorl").returncode == 0
    assert train(gold, model, "--model", model).returncode == 0


def test_labels_may_be_zipped_and_in_any_encoding(tmp_path):
    line = '{"text": "Пожар в Москве", "label": [[8, 14, "LOC"]]}'
    (file := tmp_path / "export.zip").write_bytes(zipped({"all.jsonl": line.encode("cp1251")}))
    done = jorl("evaluate", file, "--encoding", "cp1251")
    assert done.returncode == 0 and json_lines(done.stdout)[0]["recognition"]["f1"] == 1


@pytest.mark.parametrize(
    ("text", "labels", "is_scored"),
    [
        ("Paris sang", [[0, 5, "PER"]], False),
        ("Paris sang", [[0, 5, "SINGER"]], False),
        ("!", [], False),
        ("Paris sang", [], True),
    ],
)
def test_evaluate_gives_no_score_on_nothing(tmp_path, text, labels, is_scored):
    done = jorl("evaluate", write_json(tmp_path / "gold", [{"text": text, "label": labels}]))
    assert (done.returncode, bool(done.stdout)) == ((0, True) if is_scored else (2, False))


def test_scores_may_not_be_appended_to_the_labels(gold):
    before = gold.read_text()
    with gold.open("a") as stream:
        command = [sys.executable, "-m", "jorl", "evaluate", gold]
        done = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, cwd=ROOT)
    assert (done.returncode, gold.read_text()) == (2, before)


def linked_to(link, **mention):
    mentions = [{"start": 9, "end": 15, "link": link, **mention}]
    return {"text": "Flood in France", "linked": True, "mentions": mentions}


def test_evaluate_matches_codes_and_bare_numbers_to_the_gazetteer(tmp_path):
    links = [{"country": "fr"}, {"country": "FRA"}, {"ids": [3017382]}]
    done = jorl("evaluate", write_json(tmp_path / "gold", map(linked_to, links)))
    assert json.loads(done.stdout)["linking"] == {"p": 1, "r": 1, "f1": 1, "gold": 3}


@pytest.mark.parametrize(
    ("post", "remark"),
    [
        (linked_to({"country": "France"}), "is no country's code"),
        (linked_to({"ids": ["Q142"]}), "give the --gazetteer"),
        (linked_to({"country": "FR"}) | {"linked": False}, "No link is scored"),
        (linked_to(None, type="PER"), "count as places: 1 PER"),
    ],
)
def test_evaluate_says_why_a_score_would_mislead(tmp_path, post, remark):
    assert remark in jorl("evaluate", write_json(tmp_path / "gold", [post])).stderr


def test_a_few_answers_train_and_the_command_says_what_they_did(tmp_path):
    answers = ["[lunch at |?][KFC|kfc-lot]", "[we play at |?]Cable Car", "[at |?][Vivo]City"]
    gold, model = write_labeled(tmp_path / "gold", answers), tmp_path / "model.jorl"
    posts = write_json(tmp_path / "posts", [{"text": x} for x in ("dinner at KFC", "hi", "at KFC")])
    done = jorl("train", "--labeled", gold, "--gazetteer", TOWN, "--unlabeled", posts, "-o", model)
    assert done.returncode == 0
    for line in (
        "the held-back set is too small to mean anything",
        "Own labels: 2 of 3 are now right; 0 before.",
        f"{gold}:3: 'Vivo' is labeled a place, but it cuts a word",
        "Changed 2 of 3 unlabeled posts. Mentions: 0 added, 0 dropped, 2 linked otherwise",
        "2  'KFC': KFC (kfc-central) -> KFC (kfc-lot)",
    ):
        assert line in done.stderr
    jorl("train", "--labeled", gold, "--gazetteer", TOWN, "-o", tmp_path / "plain.jorl")
    assert model.read_bytes() == (tmp_path / "plain.jorl").read_bytes()


def test_no_place_answers_alone_train(tmp_path):
    gold = write_labeled(tmp_path / "gold", ["[we play at |?]Cable Car"])
    assert train(gold, tmp_path / "model.jorl").returncode == 0
    assert not Linker.load(tmp_path / "model.jorl").link("we play at Cable Car").mentions


def test_a_model_carries_rules_and_a_label_against_one_is_named(gold, tmp_path):
    (rules := tmp_path / "rules.csv").write_text("text,id\nKFC,kfc-central\n")
    first, second = tmp_path / "first.jorl", tmp_path / "second.jorl"
    assert jorl("train", "--rules", rules, "--gazetteer", TOWN, "-o", first).returncode == 0
    rules.write_text("text,id\nthe hive,nit\n")
    done = jorl("train", "--labeled", gold, "--model", first, "--rules", rules, "-o", second)
    assert "Own labels: 10 of 15" in done.stderr and "linking F1 1.000" in done.stderr
    assert f"{gold}:1: 'KFC' is labeled kfc-lot, but the rule for 'KFC' contradicts" in done.stderr
    assert found(Linker.load(second).link("KFC or the hive")) == [
        ("KFC", "kfc-central"),
        ("the hive", "nit"),
    ]


@pytest.mark.parametrize("options", [[], ["--rules", "rules.csv", "--from-scratch"]])
def test_training_needs_labels_or_rules(tmp_path, options):
    done = jorl("train", *options, "-o", tmp_path / "model.jorl")
    assert done.returncode == 2 and "--labeled" in done.stderr

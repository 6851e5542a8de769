import gzip
import json
import os
import resource
import subprocess
import sys
import threading
from urllib.request import Request, urlopen

import pytest

from infra.demo_data import json_lines as as_lines
from infra.demo_data import labeled_headlines, labeled_reports, unlabeled_headlines
from jorl import Linker
from jorl._places.loading import load_model
from tests.io.writers.map_data.support import unpacked
from tests.support import FIXTURES, ROOT, jorl, json_lines, serving

HEADLINES = unlabeled_headlines()
LINES = as_lines(HEADLINES).decode()
LATER, PARIS_IN_TEXAS = "The county fair opens in Paris on Friday", "geonames:4717560"


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "paper.jsonl"
    path.write_text(LINES)
    return path


@pytest.fixture(scope="module")
def adapting(paper):
    return jorl("adapt", paper, "-o", paper.with_name("local.jorl"))


@pytest.fixture(scope="module")
def model(paper, adapting):
    return paper.with_name("local.jorl")


@pytest.fixture(scope="module")
def expected(paper, model):
    return jorl("link", paper, "--model", model).stdout


def paris_of(model):
    return Linker.load(model).link(LATER).mentions[0].link.id


def mentions(output):
    return [x["mentions"] for x in json_lines(output)]


def test_it_writes_a_model_and_says_what_it_learned(adapting, model):
    assert (adapting.returncode, adapting.stderr) == (0, "")
    assert "Texas" in adapting.stdout and "Paris" in adapting.stdout
    assert paris_of(model) == PARIS_IN_TEXAS != paris_of(None)


def test_the_model_is_the_same_in_shards_from_a_table_and_when_adapted_again(model, tmp_path):
    table = "Story,Desk\n" + "".join(f"{x['text']},news\n" for x in reversed(HEADLINES))
    options = ("--text-field", "Story", "--jobs", 3, "--model", model, "-o", tmp_path / "again")
    assert jorl("adapt", *options, stdin=table).returncode == 0
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def test_link_adapt_is_adapt_and_then_link(paper, adapting, expected):
    done = jorl("link", paper, "--adapt", "--jobs", 2, "--author-context")
    assert (done.returncode, done.stdout, done.stderr) == (0, expected, adapting.stdout)
    assert expected != jorl("link", paper).stdout


def test_files_standard_input_and_a_named_pipe_are_one_collection(tmp_path, expected):
    lines, pipe = LINES.splitlines(keepends=True), tmp_path / "pipe.jsonl.gz"
    (tmp_path / "first.jsonl").write_text("".join(lines[:3]))
    os.mkfifo(pipe)
    packed = gzip.compress("".join(lines[60:]).encode())
    threading.Thread(target=pipe.write_bytes, args=(packed,), daemon=True).start()
    done = jorl("link", tmp_path / "first.jsonl", "-", pipe, "--adapt", stdin="".join(lines[3:60]))
    assert mentions(done.stdout) == mentions(expected)
    assert "Reading standard input to its end" in done.stderr


@pytest.mark.parametrize("format_", ["csv", "geojson", "html", "text"])
def test_each_format_has_the_adapted_links(paper, model, format_):
    adapted, loaded = (
        jorl("link", paper, "--format", format_, *x).stdout
        for x in (["--adapt"], ["--model", model])
    )
    if format_ == "html":  # the report says which of the two it was
        adapted, loaded = unpacked(adapted), unpacked(loaded)
    assert adapted == loaded != ""


@pytest.mark.parametrize("command", [["adapt"], ["link", "--adapt"]])
def test_a_bad_line_is_reported_once(tmp_path, command):
    done = jorl(*command, "-o", tmp_path / "out.jsonl", stdin=LINES + "{oops\n")
    assert (done.returncode, done.stderr.count("standard input:121: ")) == (1, 1)
    assert (tmp_path / "out.jsonl").stat().st_size


@pytest.mark.parametrize("command", [["adapt"], ["link", "--adapt"]])
def test_with_no_good_line_the_earlier_output_stays(tmp_path, command):
    (output := tmp_path / "out.jsonl").write_text("earlier")
    done = jorl(*command, "-o", output, stdin='{"text": 1}\n')
    assert (done.returncode, done.stderr.count("standard input:1: ")) == (2, 1)
    assert output.read_text() == "earlier"


def test_no_post_is_an_error_only_where_a_model_was_asked_for(tmp_path):
    done = jorl("adapt", "-o", tmp_path / "model", stdin='{"text": " "}\n')
    assert done.returncode == 2 and "no post" in done.stderr and not (tmp_path / "model").exists()
    done = jorl("link", "--adapt")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_pipe_that_does_not_fit_on_the_disk_is_refused():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    command = [sys.executable, "-B", "-m", "jorl", "link", "--adapt"]
    done = subprocess.run(
        command, input=LINES, capture_output=True, text=True, cwd=ROOT, preexec_fn=limit_files
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith("set TMPDIR to a folder with room.\n")


def test_a_hint_is_not_outvoted_by_what_was_learned_without_it():
    posts = "".join(x["text"] + "\n" for x in HEADLINES if "Paris" in x["text"])
    done = jorl("link", "--adapt", "--near", "33.6,-95.5", stdin=posts)
    assert {x[0]["link"]["id"] for x in mentions(done.stdout)} == {PARIS_IN_TEXAS}


@pytest.mark.parametrize("command", [["adapt"], ["link", "--adapt"]])
def test_what_cannot_work_is_refused_before_any_post_is_read(tmp_path, command):
    pipeline = tmp_path / "pipeline.jorl"
    pipeline.write_bytes(gzip.decompress((FIXTURES / "format-2/pipeline.jorl.gz").read_bytes()))
    for options, message in (
        (["--model", pipeline], "pipeline"),
        (["--near", "Springfield"], "Illinois"),
        (["--language", "xx"], "is none of"),
    ):
        done = jorl(*command, *options, "-o", tmp_path / "out.jsonl", stdin="{oops\n")
        assert (done.returncode, done.stderr.count("\n")) == (2, 1) and message in done.stderr


def test_the_model_may_not_replace_the_posts_or_go_to_standard_output(paper):
    assert jorl("adapt", paper, "-o", "-").returncode == 2
    assert jorl("adapt", paper, "-o", paper).returncode == 2
    assert paper.read_text() == LINES


def test_no_control_code_of_a_gazetteer_reaches_the_terminal(tmp_path, paper):
    towns = tmp_path / "towns.csv"
    towns.write_text("id,name,aliases,kind,lat,lon\n1,Paris\x1b[2J,Paris,city,33.3,-95.3\n")
    options = ("--gazetteer", towns, "--gazetteer", "world", "-o", tmp_path / "model")
    done = jorl("adapt", paper, *options)
    assert "\\x1b[2J" in done.stdout and "\x1b" not in done.stdout


def test_it_is_evaluated_and_served(model, tmp_path):
    (gold := tmp_path / "gold.jsonl").write_bytes(as_lines(labeled_headlines()))
    before, after = (
        json.loads(jorl("evaluate", gold, *x).stdout)["linking"]["f1"]
        for x in ([], ["--model", model])
    )
    assert after > before + 0.2
    with serving("--model", model) as address:
        body, headers = json.dumps({"text": LATER}).encode(), {"Content-Type": "application/json"}
        with urlopen(Request(f"{address}/link", body, headers)) as reply:
            assert json.load(reply)["mentions"][0]["link"]["id"] == PARIS_IN_TEXAS


@pytest.mark.parametrize(("options", "is_kept"), [([], True), (["--from-scratch"], False)])
def test_training_keeps_the_adaptation_unless_it_starts_from_scratch(
    model, tmp_path, options, is_kept
):
    (gold := tmp_path / "gold.jsonl").write_bytes(as_lines(labeled_reports()))
    trained = tmp_path / "trained.jorl"
    jorl("train", "--labeled", gold, "--model", model, "--epochs", 1, "-o", trained, *options)
    kept = load_model(model, ()).adaptation if is_kept else None
    assert load_model(trained, ()).adaptation == kept
    assert not is_kept or paris_of(trained) == PARIS_IN_TEXAS

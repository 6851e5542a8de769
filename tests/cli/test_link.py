import gzip
import inspect
import os
import pty
import subprocess
import sys

import pytest
import typer

from jorl._cli.commands import app
from jorl._cli.link import link
from jorl._cli.shortcut import link_arguments
from tests.support import ROOT, TOWN, jorl, json_lines

POSTS = '{"id": "a", "text": "snow in Oslo"}\n{"id": "b", "text": ""}\n'


def places(output):
    return [(x["id"], [y["text"] for y in x["mentions"]]) for x in json_lines(output)]


def test_text_gives_the_librarys_answer(linker):
    done = jorl("link", "--text", "rain in Portland", "--near", "43.7,-70.3", "--alternatives", 2)
    expected = linker.link("rain in Portland", near=(43.7, -70.3), alternatives=2).to_dict()
    assert json_lines(done.stdout) == [expected | {"id": "1"}]


def test_files_and_standard_input_in_order(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(POSTS.encode()))
    (tmp_path / "b.txt").write_text("fog in Lima\n")
    done = jorl("link", tmp_path / "a.jsonl.gz", "-", tmp_path / "b.txt", stdin="\nsun in Cairo")
    assert (done.returncode, done.stderr) == (0, "")
    assert places(done.stdout) == [("a", ["Oslo"]), ("b", []), ("1", ["Cairo"]), ("1", ["Lima"])]


def test_a_bad_line_is_reported_and_the_rest_written(tmp_path):
    (tmp_path / "in.jsonl").write_text("{oops\n" + POSTS)
    done = jorl("link", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")
    assert done.returncode == 1 and "in.jsonl:1: " in done.stderr
    assert places((tmp_path / "out.jsonl").read_text()) == [("a", ["Oslo"]), ("b", [])]


def test_each_answer_comes_before_the_next_post_is_sent():
    command = [sys.executable, "-m", "jorl", "link"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT) as run:
        run.stdin.write(b"snow in Oslo\n")
        run.stdin.flush()
        assert places(run.stdout.readline()) == [("1", ["Oslo"])]


def test_whole_lines_of_a_stream_are_answered_while_the_next_is_half_sent():
    command = [sys.executable, "-m", "jorl", "link"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT) as run:
        run.stdin.write(f'{POSTS}{{"id": "c", "te'.encode())
        run.stdin.flush()
        assert [places(run.stdout.readline())[0][0] for _ in range(2)] == ["a", "b"]
        run.stdin.write(b'xt": "fog in Lima"}\n')
        run.stdin.flush()
        assert places(run.stdout.readline()) == [("c", ["Lima"])]


def test_a_terminal_gets_colour_and_no_control_codes_from_the_post():
    reading, writing = pty.openpty()
    command = [sys.executable, "-m", "jorl", "link", "--text", "\x1b[2J snow in Oslo"]
    subprocess.run(command, stdout=writing, cwd=ROOT, env=os.environ | {"NO_COLOR": ""}, check=True)
    shown = os.read(reading, 4096).decode()
    os.close(reading), os.close(writing)
    assert "\\x1b[2J snow in \x1b[1;32mOslo\x1b[0m" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.jsonl"], "Cannot read missing.jsonl"),
        (["snow in Oslo"], "--text"),
        (["--text", "x", "--model", TOWN], "is not a jorl"),
        (["--text", "x", "--near", "91,0"], "latitude"),
        (["--near", "Springfield"], "Illinois"),
        (["--within", "US", "--within", "Georgia"], "geonames:614540"),
        (["--text", "x", "-o", "no/such/folder.jsonl"], "Cannot write"),
    ],
)
def test_a_failure_is_one_line(arguments, message):
    done = jorl("link", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "a - b -o x --output y --jobs 2 --format csv",
        "--adapt a --text --adapt",
        "--text -o --near -1,2 --model m --language es --text-field a.b --id-field c",
    ],
)
def test_the_shortcut_reads_a_command_line_as_typer_does(line):
    given = inspect.signature(link).bind(**link_arguments(["link", *line.split()]))
    given.apply_defaults()
    parsed = typer.main.get_command(app).commands["link"].make_context("link", line.split()).params
    assert {x: y for x, y in given.arguments.items() if y} == {x: y for x, y in parsed.items() if y}


@pytest.mark.parametrize("line", ["--help", "--jobs 0", "--format x", "-o", "-- a", "--text=a"])
def test_the_shortcut_leaves_the_rest_to_typer(line):
    assert link_arguments(["link", *line.split()]) is None


def test_the_output_may_not_replace_the_input(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_text(POSTS)
    assert jorl("link", path, "-o", path).returncode == 2
    assert path.read_text() == POSTS


def test_explain_shows_candidates_and_the_deciding_feature():
    shown = jorl("explain", "Nice work in Toledo, Ohio", "--features", "12").stdout
    assert '"Nice" is no place' in shown and '"Toledo" is a place' in shown
    toledo = shown[shown.index('"Toledo" is') : shown.index('"Ohio" is')]
    assert toledo.index("Ohio, US)") < toledo.index("La Mancha, ES)")
    assert "joined places" in toledo.partition("For the first over the second")[2]


def test_the_help_names_parquet_as_input_and_output():
    words = jorl("link", "--help").stdout.replace("│", " ").split()
    assert "or Parquet." in " ".join(words) and "Parquet output" in " ".join(words)

"""Outputs that would destroy something, and standard streams that are closed."""

import os
import shlex
import subprocess
import sys

import pytest

from jorl import JorlError
from jorl._cli.outputs import check_output
from tests.support import ROOT, TOWN

POSTS = "id,text\n1,snow in Oslo\n"


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "in.csv").write_text(POSTS)

    def run(line):
        script = f'jorl() {{ {shlex.quote(sys.executable)} -m jorl "$@"; }}; {line}'
        paths = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            ["sh", "-c", script], cwd=tmp_path, env=paths, input="", capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.mark.parametrize(
    "line",
    [
        "jorl link -o in.csv < in.csv",
        "jorl link - -o in.csv < in.csv",
        "jorl link in.csv >> in.csv",
        "jorl link < in.csv >> in.csv",
        "jorl geocode -o in.csv < in.csv",
        "jorl adapt -o in.csv < in.csv",
        "ln in.csv hard; jorl link -o hard < in.csv",
        "ln -s in.csv soft; jorl link in.csv -o soft",
        "jorl link in.csv -o /dev/stdout >> in.csv",
        "jorl link --text Oslo --gazetteer in.csv -o in.csv",
        "jorl link --text Oslo --model in.csv -o in.csv",
    ],
)
def test_an_output_that_is_an_input_is_refused(shell, tmp_path, line):
    done = shell(line)
    assert done.returncode == 2 and "give it another name" in done.stderr
    assert (tmp_path / "in.csv").read_text() == POSTS


def test_standard_output_is_compared_with_the_inputs(capfd):
    check_output(None, [TOWN])
    with pytest.raises(JorlError, match="would go into the input"):
        check_output(None, ["/dev/stdout"])  # which `capfd` has made a file


@pytest.mark.parametrize(
    "line",
    [
        "jorl link in.csv -o /dev/stdout >> log",
        "jorl link in.csv -o /dev/stderr 2>> log",
        "jorl link in.csv -o /dev/fd/7 7>> log",
        "ln -s /dev/stdout soft; jorl link in.csv -o soft >> log",
        "{ echo earlier; jorl link in.csv -o /dev/stdout; echo later; } > log",
    ],
)
def test_a_stream_that_the_shell_opened_is_added_to(shell, tmp_path, line):
    (log := tmp_path / "log").write_text("earlier\n")
    assert shell(line).returncode == 0
    first, second, *_ = log.read_text().splitlines()
    assert first == "earlier" and second.startswith("{") and "Norway" in second


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("jorl link in.csv -o /dev/fd/3 --jobs 2", "not open"),
        ("ln -s loop loop; jorl link in.csv -o loop", "symbolic links"),
        ("jorl link in.csv >&-", "Cannot write the output"),
        ("jorl link <&-", "Cannot read standard input"),
    ],
)
def test_a_stream_that_cannot_be_used_is_an_error(shell, line, cause):
    done = shell(line)
    assert done.returncode == 2 and cause in done.stderr


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (output := tmp_path / "kept").touch(0o444)
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(JorlError, match="read-only"):
        check_output(output, ())


def test_the_longest_name_can_be_written(shell):
    assert "Norway" in shell(f"jorl link in.csv -o {'x' * 255} && cat xx*").stdout


@pytest.mark.parametrize("closing", ["2>&-", "2>&7"], ids=["closed", "unread"])
@pytest.mark.parametrize(
    "line",
    [
        "jorl link in.csv -o out {}; echo $?; cat out",
        "jorl link bad.jsonl --jobs 2 {}; echo $?",
        "jorl link absent.csv {}; echo $?",
        "jorl link --no-such-option {}; echo $?",
    ],
)
def test_a_closed_standard_error_changes_nothing_else(shell, tmp_path, line, closing):
    (tmp_path / "bad.jsonl").write_text('{"text": "in Oslo"}\n{oops\n{"text": "in Lima"}\n')
    unread_pipe = "mkfifo pipe; exec 6<>pipe 7>pipe 6<&-"
    assert shell(f"{unread_pipe}; {line.format(closing)}").stdout == shell(line.format("")).stdout

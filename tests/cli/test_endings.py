"""Work on several processes, and runs that are cut short."""

import gzip
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from jorl import JorlError
from jorl._core.pool import process_pool
from tests.support import ROOT, TOWN, jorl, write_labeled

POSTS = "".join(f"post {at}: snow in Oslo, fog in Lima\n" for at in range(8000))
SPAWNING = """
import multiprocessing, jorl._cli.app
multiprocessing.set_start_method("spawn")
jorl._cli.app.main()
"""


def start(*arguments, **streams):
    command = [sys.executable, "-m", "jorl", "link", *map(str, arguments)]
    return subprocess.Popen(
        command, stderr=subprocess.PIPE, cwd=ROOT, start_new_session=True, **streams
    )


@pytest.mark.parametrize("format_", ["jsonl", "csv", "html"])
def test_jobs_give_the_same_output(format_):
    one, three = (
        jorl("link", "--format", format_, "--jobs", x, stdin=POSTS).stdout for x in (1, 3)
    )
    assert "Oslo" in one and one.splitlines() == three.splitlines()


@pytest.mark.parametrize(
    "arguments", [["link", "--within", "NO"], ["link", "--adapt"], ["geocode", "--format", "csv"]]
)
def test_spawned_workers_give_the_same_output_and_errors(tmp_path, arguments):
    lines = (
        f'{{"text": "Oslo", "n": "{at:0900}"}}\n' if at % 300 else "{oops\n" for at in range(900)
    )
    (posts := tmp_path / "posts.jsonl").write_text("".join(lines))
    command = [sys.executable, "-c", SPAWNING, *arguments, posts, "--jobs", "2"]
    two = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT)
    one = jorl(*arguments, posts)
    assert (two.returncode, two.stdout, two.stderr) == (1, one.stdout, one.stderr)
    assert "Norway" in two.stdout and "posts.jsonl:601: " in two.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_was_read_before_a_failure_is_answered(tmp_path, jobs):
    (tmp_path / "a.txt").write_text("snow in Oslo\n")
    (tmp_path / "b.csv").write_text("key,words\n1,hi\n")
    done = jorl("link", tmp_path / "a.txt", tmp_path / "b.csv", "--jobs", jobs)
    assert done.returncode == 2 and "Norway" in done.stdout


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interruption_leaves_the_earlier_output_and_nothing_else(tmp_path, jobs, stop):
    (output := tmp_path / "out.jsonl").write_text("earlier")
    with start("-o", output, "--jobs", jobs, stdin=subprocess.PIPE) as run:
        run.stdin.write(POSTS.encode())  # more than a pipe holds, so the work has begun
        run.stdin.flush()
        os.killpg(run.pid, stop)
        assert (run.stderr.read(), run.wait()) == (b"", 128 + stop)
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "earlier")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("command", ["link", "train"])
def test_signal_after_signal_leaves_no_file_and_no_worker(tmp_path, command, stop):
    (posts := tmp_path / "posts.txt").write_text(POSTS * 40)
    gold = write_labeled(tmp_path / "gold.jsonl", [f"{x} at [KFC|kfc-lot]" for x in range(2000)])
    (scratch := tmp_path / "scratch").mkdir()
    arguments = {
        "link": [posts, "--jobs", "2"],
        "train": ["--labeled", gold, "--gazetteer", TOWN, "--shards", "2"],
    }[command]
    with subprocess.Popen(
        [sys.executable, "-m", "jorl", command, *arguments, "-o", scratch / "out"],
        stderr=subprocess.PIPE,
        cwd=ROOT,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
    ) as run:
        try:
            while run.poll() is None and not _has_begun(scratch):
                time.sleep(0.01)
            for _ in range(50):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(run.pid, stop)
                time.sleep(0.002)
            _, notes = run.communicate(timeout=60)  # a worker would keep the pipe open
        finally:
            run.kill()
    assert (run.returncode, list(scratch.iterdir())) == (128 + stop, [])
    assert [x for x in notes.splitlines() if not x.startswith(b"Before: ")] == []


def _has_begun(scratch):
    with suppress(FileNotFoundError):
        return any(x.is_file() and x.stat().st_size > 100 for x in scratch.rglob("*"))


def test_nohup_is_respected(tmp_path):
    command = ["nohup", sys.executable, "-m", "jorl", "link", "--jobs", "2", "-o", tmp_path / "out"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, start_new_session=True, **pipes) as run:
        run.stdin.write(POSTS.encode())
        run.stdin.flush()
        os.killpg(run.pid, signal.SIGHUP)
        run.communicate()
    assert (run.returncode, (tmp_path / "out").read_text().count("\n")) == (0, 8000)


def test_a_failure_does_not_wait_for_the_workers_tasks():
    with pytest.raises(KeyboardInterrupt), process_pool(1, "spawn", "--shards") as pool:
        endless = pool.submit(signal.pause)
        while not endless.running():
            time.sleep(0.01)
        raise KeyboardInterrupt
    assert endless.exception(0) is not None


def test_a_record_too_deep_to_pickle_is_still_linked():
    posts = f'[{{"text": "in Oslo", "more": {"[" * 800}{"]" * 800}}}]'
    assert "Norway" in jorl("link", "--jobs", 2, stdin=posts).stdout


def test_a_killed_worker_is_an_error_that_names_the_option():
    with pytest.raises(JorlError, match="fewer --jobs"), process_pool(1, "spawn", "--jobs") as pool:
        pool.submit(signal.raise_signal, signal.SIGKILL).result()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(tmp_path, jobs):
    (tmp_path / "posts.txt").write_text(POSTS)
    with start(tmp_path / "posts.txt", "--jobs", jobs, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a device that is full")
@pytest.mark.parametrize("format_", ["jsonl", "csv", "html"])
def test_a_full_disk_is_one_line(format_):
    done = jorl("link", "--text", "in Oslo", "--format", format_, "-o", "/dev/full")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "No space" in done.stderr


@pytest.mark.parametrize(
    "content", [gzip.compress(POSTS.encode())[:-50], b'{"words": "x"}\n'], ids=["cut", "bad"]
)
@pytest.mark.parametrize("ending", ["jsonl", "csv", "geojson", "html"])
def test_a_failed_run_replaces_no_output(tmp_path, content, ending):
    (tmp_path / "in").write_bytes(content)
    (output := tmp_path / f"out.{ending}").write_text("earlier")
    assert (jorl("link", tmp_path / "in", "-o", output).returncode, output.read_text()) == (
        2,
        "earlier",
    )


def test_linking_places_imports_nothing_slow():
    imports = "import sys, jorl._cli.app, jorl._cli.commands"
    script = f"{imports}; jorl.Linker.load().link('x'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT).split()
    assert not {"numpy", "boto3", "jinja2", "rich", "pycrfsuite"} & set(modules)
    assert not {"bottle", "waitress", "msgspec", "tomli_w", "dateutil"} & set(modules)

import gc
import gzip
import mmap
import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from jorl import BundleError, EntityLinker, Linker
from jorl._core import sharing
from jorl._core.bundle import bundle_version
from jorl._core.replacing import write_whole
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.confidence import Calibration
from jorl._places.model import Model
from tests.support import FIXTURES, ROOT, found, jorl, stored_model

TEXT = "so kfc at lot 1 or starbuks"
ANSWER = [("kfc", "kfc-lot"), ("lot 1", "lot"), ("starbuks", "starbucks")]
HOLDER = "import sys, jorl; kept = jorl.Linker.load(sys.argv[1]); print(flush=True); input()"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX's files")


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The temporary folder, here and in child processes."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(sharing, "LEAST_BYTES", 1)
    return folder


@pytest.fixture
def path(tmp_path):
    packed = gzip.decompress((FIXTURES / "format-1/joint.jorl.gz").read_bytes())
    (tmp_path / "model.jorl").write_bytes(packed)
    return tmp_path / "model.jorl"


def holder(path):
    """Another process that has loaded the model."""
    command = [sys.executable, "-c", HOLDER, path]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT)
    assert process.stdout.readline()
    return process


def is_mapped(array):
    return isinstance(array.obj, mmap.mmap) and array.readonly


def test_shipped_arrays_are_mapped_with_no_copy(temporary, kb):
    model, entities = Model.load(), EntityLinker.load(kb)._annotator
    arrays = (model.gazetteer.records, model.language.tagger, model.lexicons.entries)
    assert all(map(is_mapped, (*arrays, entities.recognisers.crfs["tweets"].weights)))
    assert is_mapped(entities.base.arrays.keywords)


def test_loads_of_one_file_share_a_mapping(path):
    rows, other = Model.unpack(path, "").gazetteer.rows, Gazetteer.load(path).rows
    assert is_mapped(rows) and rows.obj is other.obj


def test_an_unpickled_gazetteer_is_mapped():
    model = replace(stored_model("format-1/joint.jorl.gz"), calibration=Calibration(fame=7.0))
    assert is_mapped(pickle.loads(pickle.dumps(model)).gazetteer.rows)


@pytest.mark.parametrize(
    "change",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"\xff" * path.stat().st_size),
        lambda path: write_whole(path, b"other"),
    ],
)
def test_a_loaded_file_may_be_deleted_overwritten_or_replaced(path, change):
    linker, packed = Linker.load(path), Model.unpack(path.read_bytes(), "").pack()
    change(path)
    assert found(linker.link(TEXT)) == ANSWER
    linker.save(path)
    assert path.read_bytes() == packed


def test_a_model_is_saved_onto_its_own_file(path):
    linker = Linker.load(path)
    linker.save(path)
    assert found(linker.link(TEXT)) == found(Linker.load(path).link(TEXT)) == ANSWER


def test_the_command_adapts_a_model_onto_its_own_file(path, tmp_path):
    (tmp_path / "posts.txt").write_text(f"{TEXT}\nlunch at VivoCity\n")
    assert jorl("adapt", tmp_path / "posts.txt", "--model", path, "-o", path).returncode == 0
    assert Model.unpack(path, "").adaptation.posts == 2


@pytest.mark.parametrize("damage", [lambda x: x[:-1], lambda x: x + b"\0", lambda x: x[:-1] + b"?"])
def test_a_damaged_file_is_refused_while_its_intact_copy_is_mapped(path, damage):
    linker = Linker.load(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(BundleError, match="cut off or altered"):
        Linker.load(path)
    assert found(linker.link(TEXT)) == ANSWER


def test_a_damaged_copy_is_passed_over_and_deleted(path, temporary):
    with holder(path) as process:
        process.kill()
    (copy,) = temporary.iterdir()
    copy.write_bytes(bytes(copy.stat().st_size))
    assert found(Linker.load(path).link(TEXT)) == ANSWER
    gc.collect()
    assert not copy.exists()


@posix_only
def test_processes_share_one_copy_and_the_last_deletes_it(path, temporary):
    with holder(path) as first:
        (copy,) = temporary.iterdir()
        inode = copy.stat().st_ino
        with holder(path) as second:
            first.communicate(b"\n")
            assert [x.stat().st_ino for x in temporary.iterdir()] == [inode]
            second.communicate(b"\n")
    assert not list(temporary.iterdir())


def test_what_a_killed_process_left_is_deleted_later(path, temporary, kb):
    with holder(path) as process:
        process.kill()
    (left,) = temporary.iterdir()
    EntityLinker.load(kb)
    assert not left.exists()


def test_with_no_temporary_folder_a_file_is_read(path, temporary):
    temporary.rmdir()
    assert found(Linker.load(path).link(TEXT)) == ANSWER


@posix_only
@pytest.mark.parametrize("is_link", [False, True])
def test_a_copy_that_others_could_change_is_not_mapped(path, temporary, is_link):
    copy = temporary / f"jorl-{os.getuid()}-{bundle_version(path)}.mapped"
    if is_link:
        copy.symlink_to(path)
    else:
        copy.write_bytes(path.read_bytes())
        copy.chmod(0o666)
    assert not is_mapped(Gazetteer.load(path).rows)


@posix_only
def test_dropped_linkers_leave_no_descriptor_or_copy(path, temporary):
    model = stored_model("format-1/joint.jorl.gz")
    gc.collect()
    before = len(list(Path("/dev/fd").iterdir()))
    for number in range(20):
        replace(model, calibration=Calibration(fame=number)).save(path)
        assert found(Linker.load(path).link(TEXT)) == ANSWER
    gc.collect()
    assert len(list(Path("/dev/fd").iterdir())) == before
    assert not list(temporary.iterdir())


def test_a_file_that_windows_cannot_replace_gives_a_sentence(path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(PermissionError, match=r"in use; close the program.*model\.jorl"):
        write_whole(path, b"new")
    assert not list(path.parent.glob(".*.tmp"))

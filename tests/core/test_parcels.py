import copy
import gzip
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import pytest

import jorl
from jorl import BundleError, EntityLinker, Linker, Post
from jorl._core.post import FilePost
from jorl._places.confidence import Calibration
from jorl._places.model import Model
from tests.support import FIXTURES, TOWN, stored_model

TEXTS = [
    "so kfc at lot 1 or starbuks then Teddy Cafe",
    "Flooding in Paris and at VivoCity",
    "Inundaciones en Sevilla",
    "@fm sang with Queen in #London",
]
IN_TEXAS = [
    f"Storm {at} hit {town} and Paris"
    for at in range(40)
    for town in ("Dallas", "Texarkana", "Plano", "Sulphur Springs", "Fort Worth")
]


def answers(linker):
    return list(linker.link_many(TEXTS, alternatives=2))


@pytest.fixture(scope="module")
def worker():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield lambda linker: pool.submit(answers, linker).result()


def unzipped(name, folder):
    path = folder / name.replace("/", "-")
    path.write_bytes(gzip.decompress((FIXTURES / f"{name}.gz").read_bytes()))
    return path


def test_the_built_in_model_is_named_and_not_carried(linker, worker):
    assert len(pickle.dumps(linker)) < 3000
    assert worker(linker) == answers(linker)


@pytest.mark.parametrize("name", ["joint.jorl", "pipeline.jorl", "world.jorl"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_model_reaches_a_worker_without_its_file(tmp_path, worker, version, name):
    path = unzipped(f"format-{version}/{name}", tmp_path)
    linker = Linker.load(path)
    path.unlink()
    assert worker(linker) == answers(linker)


@pytest.mark.parametrize("is_built", [False, True])
def test_an_own_gazetteer_travels_without_the_default_weights(tmp_path, worker, is_built):
    path = unzipped("format-1/town.gazetteer", tmp_path) if is_built else tmp_path / "town.csv"
    if not is_built:
        path.write_bytes(TOWN.read_bytes())
    linker = Linker.load(gazetteers=path)
    path.unlink()
    assert len(pickle.dumps(linker)) < 100_000
    assert worker(linker) == answers(linker)


def test_an_adapted_default_carries_only_its_adaptation(linker, worker, tmp_path):
    adapted = linker.adapted(IN_TEXAS)
    adapted.save(tmp_path / "adapted.jorl")
    for each in (adapted, Linker.load(tmp_path / "adapted.jorl")):
        assert len(pickle.dumps(each)) < 10_000
        assert worker(each) == answers(adapted) != answers(linker)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_an_unpickled_model_is_whole(protocol):
    model = stored_model("format-2/languages.jorl.gz")
    assert pickle.loads(pickle.dumps(model, protocol)).pack() == model.pack()


@pytest.mark.parametrize("at", range(2))
def test_another_built_in_model_is_an_error(default_model, at):
    load, (parcel,) = default_model.__reduce__()
    loan = parcel.loans[at]._replace(version="0" * 16)
    with pytest.raises(BundleError, match=f"built-in {loan.file} with checksum 0+, .* same jorl"):
        load(parcel._replace(loans=(loan,)))


def test_an_altered_pickle_is_an_error():
    model = replace(stored_model("format-1/joint.jorl.gz"), calibration=Calibration(fame=9.0))
    with pytest.raises(BundleError, match="pickled linker is cut off or altered"):
        pickle.loads(pickle.dumps(model).replace(b"Heron", b"Egret"))


def test_a_process_loads_a_model_once_and_keeps_only_a_few():
    model = stored_model("format-1/joint.jorl.gz")
    first, *others = (
        pickle.dumps(replace(model, calibration=Calibration(fame=x / 10))) for x in range(6)
    )
    with ThreadPoolExecutor(4) as threads:
        loaded = list(threads.map(pickle.loads, [first] * 8))
    assert isinstance(loaded[0], Model) and all(x is loaded[0] for x in loaded)
    assert [pickle.loads(x).calibration.fame for x in others] == [0.1, 0.2, 0.3, 0.4, 0.5]
    assert pickle.loads(first) is not loaded[0]


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_answers_alike(linker, kb, copied):
    for each in (linker, EntityLinker.load(kb, display_names={"fm": "Freddie Mercury"})):
        assert answers(copied(each)) == answers(each)


@pytest.mark.parametrize("version", [1, 2])
def test_an_entity_linker_travels_with_its_options(tmp_path, worker, version):
    path = unzipped(f"format-{version}/example.kb", tmp_path)
    linkers = [
        EntityLinker.load(path),
        EntityLinker.load(path, display_names={"fm": "Freddie Mercury"}),
        EntityLinker.load(path, without="hashtags"),
        EntityLinker.load(path, handles_are_people=True),
    ]
    path.unlink()
    expected = list(map(answers, linkers))
    assert list(map(worker, linkers)) == expected
    assert len(set(map(tuple, expected))) == len(linkers)


def test_a_process_loads_a_knowledge_base_once(kb):
    pickled = pickle.dumps(EntityLinker.load(kb))
    assert pickle.loads(pickled)._annotator is pickle.loads(pickled)._annotator


def test_other_built_in_recognisers_are_an_error(kb):
    load, (parcel, versions, *rest) = EntityLinker.load(kb).__reduce__()
    with pytest.raises(BundleError, match=r"built-in recognisers\.jorl with checksum 0+, "):
        load(parcel, (*versions[:-1], "0" * 16), *rest)


def test_a_saved_knowledge_base_answers_alike(kb, tmp_path):
    linker = EntityLinker.load(kb)
    linker.save(str(tmp_path / "saved.kb"))
    assert answers(EntityLinker.load(tmp_path / "saved.kb")) == answers(linker)


def test_posts_pickle():
    posts = [
        Post("a", "1", (1.0, 2.0), ["b"], "me", "2020", {"x": "X"}, "en"),
        FilePost("a", columns={"likes": 1}, urls=["https://example.org"]),
    ]
    assert pickle.loads(pickle.dumps(posts)) == posts


@pytest.mark.parametrize("name", [x for x in jorl.__all__ if x.endswith("Error")])
def test_errors_pickle(name):
    error = pickle.loads(pickle.dumps(getattr(jorl, name)("Do this.")))
    assert (type(error).__name__, str(error)) == (name, "Do this.")

import gzip
from dataclasses import replace

import pytest

from benchmarks.fuzz import fuzz
from jorl import BundleError, Linker
from jorl._core.bundle import FORMAT_VERSION, pack_bundle, read_bundle
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.model import DEFAULT_BUNDLE, Model
from tests.support import FIXTURES, found, town_model


@pytest.fixture
def path(tmp_path):
    town_model().save(tmp_path / "town.jorl")
    return tmp_path / "town.jorl"


def test_a_saved_model_brings_its_gazetteer(path):
    assert Linker.load(path).link("at VivoCity") == Linker(town_model()).link("at VivoCity")


def test_the_shipped_data_is_within_its_limit():
    assert sum(x.stat().st_size for x in DEFAULT_BUNDLE.parent.iterdir()) <= 90_000_000


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """The town's model, installed as the default weights and the built-in gazetteer."""
    model, weights, world = town_model(), tmp_path / "default.jorl", tmp_path / "world.gazetteer"
    weights.write_bytes(model.pack(with_gazetteer=False))
    model.gazetteer.save(world)
    monkeypatch.setattr("jorl._places.model.DEFAULT_BUNDLE", weights)
    monkeypatch.setattr("jorl._gazetteer.gazetteer.WORLD_GAZETTEER", world)
    return weights, world


def test_the_two_shipped_files_make_one_whole_model(shipped):
    assert "gazetteer" not in read_bundle(shipped[0], "", "")
    assert Model.load().pack() == town_model().pack()
    assert found(Linker.load(gazetteers="world").link("at VivoCity")) == [("VivoCity", "vivo")]


def test_each_shipped_file_opens_without_the_other(shipped, tmp_path, monkeypatch):
    # The paths change and the files stay, as Windows cannot delete a file that is mapped.
    with monkeypatch.context() as patch:
        patch.setattr("jorl._places.model.DEFAULT_BUNDLE", tmp_path / "absent")
        gazetteer = Gazetteer.world()
    monkeypatch.setattr("jorl._gazetteer.gazetteer.WORLD_GAZETTEER", tmp_path / "absent")
    with pytest.raises(BundleError, match="absent"):
        Model.load()
    assert Model.load(gazetteer).pack() == town_model().pack()


@pytest.mark.parametrize("at", range(2))
def test_a_damaged_shipped_file_is_named(shipped, at):
    shipped[at].write_bytes(shipped[at].read_bytes()[:-1])
    with pytest.raises(BundleError, match=f"{shipped[at].name} is cut off.*reinstall jorl"):
        Linker.load()


def test_weights_alone_are_no_model(shipped):
    with pytest.raises(BundleError, match="holds weights but no gazetteer"):
        Linker.load(shipped[0])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "cut off or altered"),
        (lambda data: data[:20], "cut off or altered"),
        (lambda data: data[:-1], "cut off or altered"),
        (lambda data: data + b"\0", "cut off or altered"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "cut off or altered"),
        (lambda data: data[:6] + b"\x63" + data[7:], "format version 99 .* upgrade jorl"),
        (lambda data: b"name,lat,lon\n", "not a jorl"),
        (lambda data: pack_bundle({"weights": 1}), "no usable model"),
    ],
)
def test_a_damaged_bundle_gives_one_sentence(path, damage, message):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(BundleError, match=message):
        Linker.load(path)


def test_a_missing_bundle(tmp_path):
    with pytest.raises(BundleError, match=r"No such file.*jorl train"):
        Linker.load(tmp_path / "none.jorl")


@pytest.mark.parametrize(
    ("part", "array"),
    [
        ("gazetteer", "rows"),
        ("gazetteer", "entries"),
        ("gazetteer", "address_offsets"),
        ("gazetteer", "category_offsets"),
        ("weights", "slots"),
        ("weights", "values"),
    ],
)
def test_indexes_out_of_range_are_refused_despite_a_good_checksum(path, part, array):
    model = Model.unpack(path, "town")
    old = getattr(model, part)
    broken = replace(old, **{array: b"\xff" * len(getattr(old, array))})
    replace(model, **{part: broken}).save(path)
    with pytest.raises(BundleError, match="no usable model"):
        Linker.load(path)


@pytest.mark.parametrize(
    ("model", "gazetteers"),
    [("joint.jorl", []), ("pipeline.jorl", []), ("joint.jorl", ["town.gazetteer"])],
)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_stored_files_give_the_answers_that_they_gave(tmp_path, version, model, gazetteers):
    for name in (model, *gazetteers):
        packed = (FIXTURES / f"format-{version}" / f"{name}.gz").read_bytes()
        (tmp_path / name).write_bytes(gzip.decompress(packed))
    linker = Linker.load(tmp_path / model, gazetteers=[tmp_path / name for name in gazetteers])
    result = linker.link("so kfc at lot 1 or starbuks then Teddy Cafe")
    assert found(result) == [
        *(("kfc", "kfc-lot"), ("lot 1", "lot"), ("starbuks", "starbucks"), ("Teddy Cafe", None))
    ]
    assert result.mentions[0].link.address == "21 Heron Avenue, Lot 1"


def test_damaged_parts_under_a_good_checksum_give_an_error_or_an_answer():
    outcomes = fuzz(range(300))
    assert outcomes["refused"] > 50 and outcomes["answered"] > 50


@pytest.mark.parametrize("records", [b"\xc1", b"\x01", b"\x94\x90\x01\x02\x03"])
def test_looking_for_ids_among_malformed_rows_is_an_error(records):
    with pytest.raises(BundleError, match="malformed row"):
        replace(town_model().gazetteer, records=records).rows_with_ids({"vivo"})

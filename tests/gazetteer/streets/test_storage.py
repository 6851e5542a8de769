"""Lines and crossings go wherever their gazetteer goes."""

import gzip
import json
import pickle
import random
import subprocess
import sys
from dataclasses import fields, replace
from itertools import accumulate
from pathlib import Path

import pytest

from jorl import JorlError, Linker
from jorl._core.bundle import pack_bundle
from jorl._core.errors import BundleError
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.sources.building import Build
from jorl._gazetteer.sources.filters import Filters
from jorl._gazetteer.streets.table import Streets
from jorl._kernel.core import NEWEST_RULES
from tests.gazetteer.sources.support import write
from tests.gazetteer.streets.support import (
    crossings,
    feature,
    geojson,
    linker_of,
    metres_from,
    point,
    spot,
)

FIXTURES = Path(__file__).parents[2] / "fixtures"
POST, STRETCH = "Crash on Elm St at Oak Ave", "Elm St between Oak Ave and Ash Ave"
ARRAYS = [field.name for field in fields(Streets)]


@pytest.fixture
def source(tmp_path):
    return geojson(
        tmp_path,
        feature("Ash Avenue", (-500, 400), (500, 400)),
        feature("Elm Street", (0, -100), (0, 5000)),
        feature("Oak Avenue", (-500, 0), (500, 0)),
    )


def is_whole(linker):
    return (
        metres_from(spot(linker, POST), 0, 0) < 2 and metres_from(spot(linker, STRETCH), 0, 200) < 2
    )


def test_merging_keeps_them(source, tmp_path):
    world = Gazetteer.world()
    lat, lon = point(0, 0)
    listed = write(tmp_path, "a.csv", f"name,lat,lon,category\nOak Avenue,{lat},{lon},street\n")
    assert is_whole(linker_of(world, listed, source, world=world))
    assert is_whole(Linker.load(gazetteers=[source, FIXTURES / "town.csv"]))


def test_two_sources_of_the_same_streets_give_one_crossing(source, tmp_path):
    Build([source]).run()[0].save(first := tmp_path / "first.gazetteer")
    assert is_whole(linker_of(first, source))


def test_saving_pickling_and_adapting_keep_them(source, tmp_path):
    linker = linker_of(source)
    linker.adapted([POST] * 5).save(tmp_path / "model.jorl")
    assert is_whole(Linker.load(tmp_path / "model.jorl"))
    assert is_whole(pickle.loads(pickle.dumps(linker)))


def test_training_keeps_them(source, tmp_path):
    mentions = [{"start": 9, "end": 15, "link": {"ids": ["row:2"]}}]
    post = json.dumps({"text": POST, "linked": True, "mentions": mentions})
    labels, model = write(tmp_path, "labels.jsonl", f"{post}\n" * 6), tmp_path / "model.jorl"
    command = ("train", "--labeled", labels, "--gazetteer", source, "-o", model)
    subprocess.run([sys.executable, "-m", "jorl", *command], check=True, capture_output=True)
    assert is_whole(Linker.load(model))


@pytest.mark.parametrize("is_built", [False, True])
def test_a_blocked_street_takes_its_crossings_along(source, tmp_path, is_built):
    if is_built:
        Build([source]).run()[0].save(source := tmp_path / "first.gazetteer")
    gazetteer, report = Build([source], blocklist=write(tmp_path, "b.txt", "Ash Avenue")).run()
    assert crossings(gazetteer) == [("Elm Street", "Oak Avenue")]
    assert report.streets == "2 streets and rivers, with 1 crossings"


def test_a_grids_crossings_take_less_room_than_its_names(tmp_path):
    rng = random.Random(1)
    norths, easts = (list(accumulate(rng.randrange(80, 200) for _ in range(30))) for _ in "ne")
    corners = [[(y + rng.gauss(0, 1), x + rng.gauss(0, 1)) for x in easts] for y in norths]
    features = [feature(f"{at} Street", *line) for at, line in enumerate(corners, 1)]
    features += [feature(f"{at} Avenue", *x) for at, x in enumerate(zip(*corners, strict=True), 1)]
    linker = linker_of(geojson(tmp_path, *features))
    lined = Gazetteer.load(tmp_path / "built.gazetteer")
    sizes = [len(pack_bundle(x.parts())) for x in (lined, replace(lined, streets=None))]
    assert sizes[0] < 2 * sizes[1]
    blocklist = write(tmp_path, "b.txt", "1 Avenue")  # all the blocks are packed again
    for grid in (linker, linker_of(tmp_path / "built.gazetteer", blocklist=blocklist)):
        for y, x in ((0, 1), (8, 15), (8, 16), (29, 29)):
            assert metres_from(spot(grid, f"{y + 1} St & {x + 1} Ave corner"), *corners[y][x]) < 2


def test_a_box_keeps_a_street_that_runs_through_it(source):
    (south, west), (north, east) = point(-600, -200), point(600, 600)
    assert is_whole(linker_of(source, filters=Filters(box=(west, south, east, north))))


def test_an_alias_names_a_street(source, tmp_path):
    aliases = write(tmp_path, "a.csv", "alias,name\nRed Mile,Elm Street\n")
    assert spot(linker_of(source, aliases=aliases), "Crash on the Red Mile at Oak Ave")


def test_only_a_gazetteer_with_lines_asks_for_a_newer_jorl(source, tmp_path, monkeypatch):
    Build([source]).run()[0].save(lined := tmp_path / "lined.gazetteer")
    Build([lined, FIXTURES / "town.csv"], filters=Filters(excluded_categories=("street",))).run()[
        0
    ].save(plain := tmp_path / "plain.gazetteer")
    monkeypatch.delitem(NEWEST_RULES, "streets")
    assert Gazetteer.load(plain).parts().keys() == {"gazetteer"}
    with pytest.raises(BundleError, match=r"rule 'streets'.*upgrade jorl"):
        Gazetteer.load(lined)


@pytest.mark.parametrize(("file", "has_lines"), [("town", False), ("streets", True)])
def test_stored_gazetteers_open(tmp_path, file, has_lines):
    stored = gzip.decompress((FIXTURES / f"format-2/{file}.gazetteer.gz").read_bytes())
    linker = Linker.load(gazetteers=write(tmp_path, "stored", stored))
    assert is_whole(linker) if has_lines else not spot(linker, POST)
    for text in ("I-35 at SW 19th", "Ecke Landstr./Mühleweg", "Rue de la Paix et Avenue Foch"):
        assert bool(spot(linker, text)) == has_lines


@pytest.mark.parametrize("array", ARRAYS)
@pytest.mark.parametrize("damage", [lambda x: x[:-1], lambda x: x + x, lambda _: 7])
def test_an_array_of_another_size_is_refused(source, tmp_path, array, damage):
    parts = Build([source]).run()[0].parts()
    parts["streets"][array] = damage(parts["streets"][array])
    with pytest.raises(BundleError, match="holds no usable gazetteer; build it again"):
        Gazetteer.load(write(tmp_path, "damaged", pack_bundle(parts)))


def test_altered_arrays_give_an_answer_or_a_sentence(source, tmp_path):
    rng, gazetteer, refused = random.Random(1), Build([source]).run()[0], 0
    for _ in range(80):
        parts, array = gazetteer.parts(), rng.choice(ARRAYS)
        altered = bytearray(parts["streets"][array])
        altered[rng.randrange(len(altered))] = rng.randrange(256)
        parts["streets"][array] = bytes(altered)
        try:
            spot(Linker.load(gazetteers=write(tmp_path, "altered", pack_bundle(parts))), STRETCH)
        except JorlError:
            refused += 1
    assert 0 < refused < 80


@pytest.mark.parametrize("has_lines", [False, True])
def test_locating_imports_only_what_it_needs(source, tmp_path, has_lines):
    Build([source if has_lines else FIXTURES / "town.csv"]).run()[0].save(path := tmp_path / "g")
    script = (
        f"import jorl, sys; jorl.Linker.load(gazetteers={str(path)!r}).link({POST!r}, locate=True);"
        "print('numpy' in sys.modules, any('.streets' in x for x in sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["False", str(has_lines)]

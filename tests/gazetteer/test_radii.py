from dataclasses import replace

import pytest

from jorl import Linker, PostError
from jorl._gazetteer.gazetteer import Gazetteer
from tests.support import stored_model

LIST = """id,name,category,address,lat,lon
shop,Quill Corner,,,10,20
door,Blue Door,,12 Main St,10,20.1
river,Zorble River,,,10,20.2
inn,Inn on the Lake,,,10,20.3
town,Houston,,,29.76,-95.37
bar,Texas,,,29.75,-95.36
far,Calgary,,,10,20.4
state,Alberta,state,,54,-115
realm,Zorbland,country,,-40,-140
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    (path := tmp_path_factory.mktemp("list") / "list.csv").write_text(LIST)
    return Linker.load(gazetteers=path)


@pytest.mark.parametrize(
    ("id_", "least", "most"),
    [
        ("shop", 0.5, 0.5),
        ("door", 0.1, 0.1),
        ("river", 25, 25),
        ("inn", 0.5, 0.5),
        ("town", 15, 25),
        ("bar", 0.5, 0.5),
        ("far", 0.5, 0.5),
        ("state", 500, 900),
        ("realm", 700, 700),
    ],
)
def test_a_row_with_no_radius_gets_an_estimate(own, id_, least, most):
    gazetteer = own._model.gazetteer
    row = gazetteer.rows_with_ids([id_])[id_]
    assert least <= gazetteer.link(row).radius_km <= most
    assert gazetteer.stored_link(row) == replace(gazetteer.link(row), radius_km=None)


def test_an_estimate_counts_for_max_radius_but_not_for_within(own):
    text = "lunch at Quill Corner"
    assert own.link(text, locate=True, max_radius=0.5).location.link.id == "shop"
    assert not own.link(text, max_radius=0.4).mentions
    with pytest.raises(PostError, match="box"):
        own.link(text, within="river")


@pytest.mark.parametrize("name", ["world", "joint"])
def test_every_row_of_format_1_has_a_radius(name):
    gazetteer = stored_model(f"format-1/{name}.jorl.gz").gazetteer
    assert not gazetteer.radii
    assert all(gazetteer.link(row).radius_km > 0 for row in range(len(gazetteer)))


def test_an_unknown_area_is_measured_by_the_rows_in_it(monkeypatch):
    world = Gazetteer.world()
    row = world.rows_with_ids(["geonames:4736286"])["geonames:4736286"]  # Texas
    monkeypatch.setattr("jorl._gazetteer.radii._namesakes", lambda _: [])
    estimate = replace(world, radii=b"").link(row).radius_km
    assert 0.6 < estimate / world.link(row).radius_km < 1


def test_every_built_in_row_has_a_stored_radius():
    assert min(memoryview(bytes(Gazetteer.world().radii)).cast("f")) > 0

import json
import random

import pytest

from jorl._core.errors import PostError
from jorl._io.basemap import BaseMap
from jorl._io.basemap.polyline import encode
from jorl._places.loading import load_model


@pytest.fixture(scope="module")
def base_map():
    return BaseMap()


def names(context, zoom=18):
    return {name for name, *_, first, last in context["names"] if first <= zoom <= last}


def test_polylines_are_googles():
    points = [(38.5, -120.2), (40.7, -120.95), (43.252, -126.453)]
    assert encode(points, 1e-5) == "_p~iF~ps|U_ulLnnqC_mqNvxq`@"


def test_a_city_has_its_districts_and_lines_and_a_far_one_has_none(base_map):
    context = base_map.around([(51.05, -114.07)])
    assert {"Calgary", "Beltline", "University of Calgary"} <= names(context, 14)
    assert {"Canada", "Japan"} <= names(context, 4)
    assert "Beltline" not in names(context, 6)
    assert "Fenway Park" not in names(context)
    assert {"land", "roads", "rivers", "urban"} <= {x for cell in context["cells"] for x in cell}
    assert all(abs(cell["west"] + 114) <= 6 for cell in context["cells"])


def test_context_is_bounded_and_the_first_points_come_first(base_map):
    rng = random.Random(0)
    others = [(rng.uniform(0, 60), rng.uniform(-10, 120)) for _ in range(6000)]
    context = base_map.around([(42.35, -71.08), *others])
    assert len(json.dumps(context)) < 2_000_000
    assert "Fenway Park" in names(context)
    assert "France" in names(base_map.around([]), 4)


def test_a_view_across_the_date_line(base_map):
    context = base_map.answer({"box": "176,-20,190,-12", "zoom": "9"})
    assert {"Suva", "Apia"} <= names(context, 9)
    assert {178, -180} <= {cell["west"] for cell in context["cells"] if "land" in cell}


@pytest.mark.parametrize("box", ["", "1,2,3", "nan,0,1,1", "5,0,1,1", "0,0,inf,1", "0,0,1,91"])
def test_a_bad_view_is_refused(base_map, box):
    with pytest.raises(PostError, match="WEST,SOUTH"):
        base_map.answer({"box": box, "zoom": "8"})


def test_a_gazetteers_own_names_and_streets(tmp_path):
    def feature(name, category, type_, coordinates):
        properties = {"name": name, "category": category}
        geometry = {"type": type_, "coordinates": coordinates}
        return {"type": "Feature", "properties": properties, "geometry": geometry}

    features = [
        feature("Nettle Road", "street", "LineString", [[10.0, 30.0], [10.01, 30.0]]),
        feature("Quay Lane", "street", "LineString", [[10.01, 30.0], [10.01, 30.01]]),
        feature("Nettleton", "neighbourhood", "Point", [10.02, 30.02]),
    ]
    path = tmp_path / "town.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    base_map = BaseMap(load_model(None, path).gazetteer)
    view = base_map.answer({"box": "9.9,29.9,10.1,30.1", "zoom": "16"})
    for context in (view, base_map.around([(30, 10)])):
        assert {"Nettleton", "Nettle Road"} <= names(context)
        assert len(context["streets"]["lines"]) == 2
    assert base_map.districts([(30, 10), (0, -140)]) == ["Nettleton", None]

"""Users' own lists, in any script."""

import json

import pytest

from jorl._gazetteer.sources.building import compile_source
from jorl._kernel.core import Form
from tests.gazetteer.test_translations import found


def compiled(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return compile_source(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "written", "other"),
    [
        ("Парк Горького", "ПАРК ГОРЬКОГО", "Парк Горький"),
        ("مَيْدان الأوبرا", "ميدان الاوبرا", "ميدان"),
        ("المنصورة", "المنصوره", "المنصور"),
        ("サン・ビル", "ｻﾝﾋﾞﾙ", "サンヒル"),
        ("लाल किला", "लालकिला", "लाल काला"),
        ("วัดโพธิ์", "วัดโพธิ์", "วดโพธ"),
    ],
)
def test_a_name_in_any_script_is_found_as_people_write_it(tmp_path, name, written, other):
    gazetteer = compiled(tmp_path, "a.csv", f"id,name,lat,lon\na,{name},1,2\n")
    assert found(gazetteer, written) == [("a", Form.NAME)]
    assert ("a", Form.NAME) not in found(gazetteer, other)


def test_only_a_script_with_capitals_has_initials(tmp_path):
    rows = "a,Московский государственный университет,1,2\nb,مستشفى الملك فهد,1,2\n"
    gazetteer = compiled(tmp_path, "a.csv", f"id,name,lat,lon\n{rows}")
    assert found(gazetteer, "МГУ") == [("a", Form.INITIALS)]
    assert found(gazetteer, "ماف") == []


def test_columns_of_names_in_other_languages(tmp_path):
    header = "id,name,lat,lon,NAME_EN,name:es,name_ru,name_id,name_alt\n"
    row = "a,Genève,46,6,Geneva,Ginebra,Женева;Женева-Сити,17,Ж\nb,Sion,46,7\n"
    gazetteer = compiled(tmp_path, "a.csv", header + row)
    for name in (("Geneva",), ("Ginebra", "es"), ("Женева",), ("Женева-Сити",)):
        assert found(gazetteer, *name) == [("a", Form.ALIAS)]
    assert found(gazetteer, "Ginebra") == found(gazetteer, "Ж") == []
    assert gazetteer.languages == ["es"]


def test_openstreetmaps_names_in_other_languages(tmp_path):
    tags = {"place": "city", "name": "東京", "name:en": "Tokyo", "name:de": "Tokio"}
    tags |= {"name:zh-Hans": "东京", "name:vi": "Đông Kinh", "name:etymology": "東の京"}
    node = {"type": "node", "id": 1, "lat": 35.7, "lon": 139.7, "tags": tags}
    gazetteer = compiled(tmp_path, "a.json", json.dumps({"elements": [node]}))
    for name in (("Tokyo",), ("Tokio", "de"), ("东京",)):
        assert found(gazetteer, *name) == [("osm:node/1", Form.ALIAS)]
    assert found(gazetteer, "Tokio") == found(gazetteer, "東の京") == []
    assert gazetteer.languages == ["de"]


def test_geonames_other_scripts_are_names_and_its_other_spellings_are_not(tmp_path):
    cells = ["7", "Cairo", "Cairo", "Kairo,القاهرة,Каир", "30.1", "31.2", "P", "PPLC", "EG"]
    gazetteer = compiled(tmp_path, "EG.txt", "\t".join(cells + [""] * 10) + "\n")
    assert found(gazetteer, "القاهره") == found(gazetteer, "Каир") == [("geonames:7", Form.ALIAS)]
    assert found(gazetteer, "Kairo") == [("geonames:7", Form.VARIANT)]

"""The rules by which the built-in gazetteer is joined, on made-up rows and on the written lists."""

from types import SimpleNamespace

import numpy as np
import pytest

from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.profile import Profile
from recipes.world import codes
from recipes.world.areas.area import Areas
from recipes.world.areas.names import set_names
from recipes.world.geometry import Outline, middle_of_points
from recipes.world.landmarks import add_landmarks
from recipes.world.landmarks.check import Check, Verdict
from recipes.world.landmarks.rows import Landmark, read_landmarks, write_landmarks
from recipes.world.sources import Subdivision, written_rows
from recipes.world.town_names import spell_out_letters
from recipes.world.variants import drop_misleading_variants
from recipes.world.words import is_everyday


def town(name, lat=0.0, lon=0.0, people=1000, country="US", **fields):
    fields = {"popularity": people, "radius_km": 5, **fields}
    return Profile(f"{name}@{lat}", name, lat, lon, "city", country, **fields)


def landmark(name, category="landmark", lat=0.0, fame=2, aliases=()):
    return Landmark("US", "Bigton", category, name, lat, 0.0, fame, list(aliases))


def with_landmarks(places, *landmarks):
    population = {x.id: x.popularity for x in places}
    add_landmarks(
        places, landmarks, SimpleNamespace(population=population, area_at=lambda *_: None)
    )
    return places


def named_area(country, kind, name, type_="", others=()):
    areas, parent = Areas(), Profile("c", "Country", 0, 0, "country", country)
    area = areas.add("a", name, kind, parent, Subdivision(name, "", "", "", type_, []))
    area.profile.popularity = 1000
    set_names(areas, SimpleNamespace(profiles=others), {})
    return area.profile


@pytest.mark.parametrize(
    ("country", "kind", "name", "type_", "written"),
    [
        ("IE", "county", "Sligo", "County", {"County Sligo", "Co Sligo", "Sligo"}),
        ("UA", "state", "Sumy", "Region", {"Sumy Oblast", "Sumy Region"}),
        ("KE", "state", "Kisumu", "County", {"Kisumu County"}),
        ("IT", "county", "Provincia di Pisa", "", {"Pisa", "Province of Pisa"}),
    ],
)
def test_an_area_has_its_countrys_division_words(country, kind, name, type_, written):
    assert written <= set(named_area(country, kind, name, type_).aliases)


def test_an_english_county_does_not_take_the_american_form():
    assert "Kent County" not in named_area("GB", "county", "Kent", "Two-tier county").aliases


def test_a_stem_that_usually_means_something_else_is_only_a_variant():
    country = Profile("x", "Zandia", 40, 40, "country", "ZA")
    for area in (
        named_area("TH", "state", "Zandia Province", others=[country]),
        named_area("US", "county", "Zandia County", others=[town("Zandia", lat=9)]),
    ):
        assert "Zandia" in area.variants
        assert "Zandia" not in area.aliases


def test_a_foreign_states_code_counts_only_after_a_town(monkeypatch):
    tables = {"iso": {"US": "state", "BR": "state"}, "other": {"US-PA": "Penn"}}
    monkeypatch.setattr(codes, "written_tables", lambda _: tables)
    states = {
        code: Profile(code, code, 0, 0, "state", code[:2], popularity=popularity)
        for code, popularity in (("BR-PA", 90), ("US-PA", 10), ("BR-SP", 90), ("BR-TO", 90))
    }
    codes.add_state_codes(list(states.values()), states)
    assert [x.codes for x in states.values()] == [["PA"], ["PA", "Penn"], ["SP"], []]
    world = compile_gazetteer(list(states.values()))
    assert [world.link(row).id for row, _ in world.places.rows_named("PA")] == ["US-PA", "BR-PA"]
    assert [states[x].codes_follow_a_town for x in ("BR-PA", "US-PA")] == [True, False]


def test_letters_are_spelled_out_only_where_people_do_so():
    places = [town("Bodø", country="NO"), town("Lübeck", country="DE"), town("Söke", country="TR")]
    spell_out_letters(places)
    assert [x.aliases for x in places] == [["Bodoe"], ["Luebeck"], []]


def test_variants_that_mean_something_else_are_dropped():
    variants = ["Monaco", "Garden", "Minga", "Munique", "Monachium"]
    munich = town("Munich", people=1_000_000, variants=variants)
    drop_misleading_variants([munich, town("Monaco", lat=5, people=30_000)])
    assert munich.variants == ["Munique", "Monachium"]


@pytest.mark.parametrize("name", ["the Oval", "Arches", "Kevin", "City Park"])
def test_everyday_names(name):
    assert is_everyday(name)


@pytest.mark.parametrize("name", ["Heathrow", "Yosemite", "Golden Gate"])
def test_distinct_names(name):
    assert not is_everyday(name)


def test_the_middle_of_points_across_the_date_line():
    lat, lon = middle_of_points(np.array([(-16, 178), (-18, -178)]))
    assert (lat, abs(lon)) == (-17, 180)


def test_a_far_island_moves_neither_the_middle_nor_the_radius():
    mainland = [(0, 0), (0, 2), (2, 2), (2, 0), (0, 0)]
    island = [(50, 0), (50, 0.5), (50.5, 0.5), (50, 0)]
    lat, lon, km = Outline(SimpleNamespace(points=mainland + island, parts=[0, 5])).circle((0, 0))
    assert (lat, lon) == (1, 1)
    assert 111 < km < 158


def test_an_archipelagos_point_is_on_the_island_where_people_live():
    west, east = ([(x, 0), (x, 2), (x + 2, 2), (x + 2, 0), (x, 0)] for x in (0, 10))
    outline = Outline(SimpleNamespace(points=west + east, parts=[0, 5]))
    village, port = Profile("1", "V", 1, 1, popularity=5), Profile("2", "P", 1, 12.1, popularity=90)
    assert outline.among([village, port], (0.5, 0.5)) == (1, 11)
    assert outline.among([village], (0.5, 0.5)) == (0.5, 0.5)


def test_a_landmark_beats_a_village_but_not_a_big_town():
    village, city = town("Zorbia", lat=10), town("Quillon", lat=10, people=60_000)
    *_, first, second = with_landmarks([village, city], landmark("Zorbia"), landmark("Quillon"))
    assert first.popularity > village.popularity
    assert second.popularity < city.popularity
    assert first.id.startswith("jorl:")
    assert "model-written" in first.categories


def test_a_district_that_is_a_row_already_is_enriched_and_not_doubled():
    city, district = town("Bigton", people=900_000), town("Zorbia", lat=0.02)
    listed = landmark("Zorbia", "neighbourhood", lat=0.03, aliases=["Zorbtown", "the Village"])
    assert with_landmarks([city, district], listed) == [city, district]
    assert (district.kind, district.parent, district.lat) == ("neighbourhood", city, 0.02)
    assert district.aliases == ["Zorbtown"]


def test_only_a_landmarks_listed_names_match():
    listed = landmark("Target Zorbia Arena"), landmark("Quillon National Park", "national_park", 5)
    places = compile_gazetteer(with_landmarks([], *listed)).places
    assert places.rows_named("Quillon")
    assert not places.rows_named("Target")
    assert not places.rows_named("Target Zorbia")


@pytest.mark.parametrize(
    ("name", "lat", "verdict"),
    [
        ("Known Hall", 0.005, Verdict.CONFIRMED),
        ("Known Hall", 0.1, Verdict.CONTRADICTED),
        ("Known Hall", 20.1, Verdict.NEAR_TOWN),  # a namesake, in the other Bigton
        ("Other Hall", 0.1, Verdict.NEAR_TOWN),
        ("Other Hall", 5, Verdict.FAR_FROM_TOWN),
    ],
)
def test_the_check_of_a_landmark(name, lat, verdict):
    towns = [("US", "Bigton", (0, 0)), ("US", "Bigton", (20, 0))]
    check = Check(towns, [("Known Hall (Bigton)", (0, 0))])
    assert check.judge(landmark(name, "museum", lat)) == verdict


def test_the_check_drops_repeats_and_rows_that_it_cannot_test():
    check = Check([("US", "Bigton", (0, 0))], [])
    verdicts = [check.judge(landmark(name)) for name in ("Zorbia", "The Zorbia")]
    assert verdicts == [Verdict.NEAR_TOWN, Verdict.REPEAT]
    assert Check([], []).judge(landmark("Zorbia")) == Verdict.UNCHECKED


def test_landmarks_are_read_as_they_were_written(tmp_path):
    rows = [landmark("Hall, the Great", aliases=["Salle", "大厅"])]
    write_landmarks(tmp_path / "list.csv", rows)
    assert list(read_landmarks(tmp_path)) == rows


def test_the_written_lists_are_well_formed():
    landmarks = list(read_landmarks())
    assert len({(x.country, x.town, x.name) for x in landmarks}) == len(landmarks) > 2000
    assert all(x.rules and x.fame in (1, 2, 3) and abs(x.lat) < 90 for x in landmarks)
    rows = [*written_rows("regions.csv"), *written_rows("roads.csv")]
    assert len({row["name"] for row in rows}) == len(rows)
    assert all(abs(float(row["lat"])) < 90 and float(row["radius_km"]) > 0 for row in rows)

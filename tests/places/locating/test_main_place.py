import pytest

from jorl import Linker
from jorl._kernel.core import haversine_km


def place_of(linker, text, **options):
    location = linker.link(text, locate=True, **options).location
    return location and (location.link.name, text[location.start : location.end], location.method)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Tornado in Moore, OK", "Moore"),
        ("Fire at the Eiffel Tower in Paris, France", "Eiffel Tower"),
        ("Power is out in Brooklyn, New York City", "Brooklyn"),
        ("Explosion in West, near Waco, Texas", "West"),
        ("Toronto Sun reports flooding in Calgary", "Calgary"),
        ("LONDON (Reuters) - A quake hit Lima on Monday", "Lima"),
        ("Here in Denver, watching the news about the floods in Houston", "Houston"),
        ("Edmonton firefighters arrive to help in High River", "High River"),
        ("Le Canada envoie de l'aide à Port-au-Prince", "Port-au-Prince"),
        ("Grüße aus Berlin: Hochwasser in Passau", "Passau"),
        ("#Calgary roads are shut, stay out of Calgary", "Calgary"),
        ("Outages in Boston and Somerville, Massachusetts", "Boston"),
        ("I ran 5 km in Bath", "Bath"),
    ],
)
def test_the_most_exact_place_that_the_post_is_about_wins(linker, text, name):
    assert place_of(linker, text) == (name, name, "place")


def test_a_location_has_its_links_point_and_radius(linker):
    result = linker.link("Tornado in Moore, OK", locate=True)
    link = result.mentions[0].link
    circle = {"lat": link.lat, "lon": link.lon, "radius_km": link.radius_km}
    assert result.to_dict()["location"] == {**circle, "start": 11, "end": 16, "method": "place"}


def test_the_words_are_the_plain_use_and_not_the_hashtag(linker):
    assert linker.link("#Calgary roads shut in Calgary", locate=True).location.start == 23


@pytest.mark.parametrize(
    ("text", "area"),
    [
        ("Flooding in Calgary, Canmore and High River", "Alberta"),
        ("Fires in Sydney and Perth", "Australia"),
        ("Storms in Honolulu and Boston", "United States"),
    ],
)
def test_equal_places_give_the_area_whose_circle_holds_them(linker, text, area):
    result = linker.link(text, locate=True)
    spot = result.location
    assert (spot.link.name, spot.start, spot.end) == (area, result.mentions[0].start, len(text))
    for link in (mention.link for mention in result.mentions):
        assert haversine_km(spot.lat, spot.lon, link.lat, link.lon) <= spot.radius_km


@pytest.mark.parametrize(
    "text", ["", " \n", "nothing here", "Protests in Paris and Tokyo", "Sending love from Chicago"]
)
def test_no_one_place_gives_no_location(linker, text):
    assert linker.link(text, locate=True).to_dict()["location"] is None


def test_a_mention_under_the_minimum_confidence_is_not_the_location(linker):
    text = "Tornado in Moore, Oklahoma"
    town, state = linker.link(text).mentions
    assert town.confidence < state.confidence
    assert place_of(linker, text, min_confidence=state.confidence)[0] == "Oklahoma"


def test_a_users_list_with_no_sizes_is_located(tmp_path):
    path = tmp_path / "shops.csv"
    path.write_text("name,lat,lon\nQuillon Bakery,53.80,-1.55\nZarvex Books,53.81,-1.56\n")
    location = Linker.load(gazetteers=path).link("Fire at Quillon Bakery", locate=True).location
    assert (location.lat, location.lon) == (53.8, -1.55)
    assert 0 < location.radius_km < 2

import pytest

from jorl._core.errors import PostError
from jorl._places.loading import load_model
from jorl._service.place_search import PlaceSearch


@pytest.fixture(scope="module")
def search(default_model):
    return PlaceSearch(default_model)


@pytest.mark.parametrize(
    ("typed", "name", "state"),
    [
        ("paris tx", "Paris", "Texas"),
        ("Paris, Tex", "Paris", "Texas"),
        ("springf illin", "Springfield", "Illinois"),
        ("san fran", "San Francisco", "California"),
        ("MONTRÉ", "Montréal", "Quebec"),
        ("montreal", "Montréal", "Quebec"),
        ("lax", "Los Angeles", "California"),
        ("nyc", "New York City", "New York"),
        ("geonames:4717560", "Paris", "Texas"),
        ("Albuquerqe", "Albuquerque", "New Mexico"),
        ("sunny old calgary", "Calgary", "Alberta"),
    ],
)
def test_the_first_row(search, typed, name, state):
    first = search.search(typed)[0]
    assert name in first.name
    assert first.admin1 == state


def test_a_point_favours_its_namesake(search):
    assert search.search("portland")[0].admin1 == "Oregon"
    assert search.search("portland", near=(43.9, -70))[0].admin1 == "Maine"


@pytest.mark.parametrize("typed", ["", "  ", "?!", "\ud83c", "x" * 5000, "qqzzqqzz"])
def test_what_is_no_name_finds_nothing(search, typed):
    assert search.search(typed) == []


def test_a_branch_by_its_address(tmp_path):
    shops = tmp_path / "shops.csv"
    shops.write_text(
        "id,name,address,lat,lon\n"
        "1,Café Nettle,4 Quay Road,1.30,103.80\n2,Café Nettle,9 Mill Lane,1.35,103.90\n",
        encoding="utf-8",
    )
    search = PlaceSearch(load_model(None, shops))
    assert [x.address for x in search.search("nett mill")] == ["9 Mill Lane"]
    assert (
        search.answer({"q": "cafe", "near": "1.3,103.8"})["places"][0]["address"] == "4 Quay Road"
    )


@pytest.mark.parametrize("query", [{"q": 1}, {"limit": "0"}, {"limit": "x"}, {"near": "95,0"}])
def test_a_bad_query_is_refused(search, query):
    with pytest.raises(PostError):
        search.answer(query)


def test_a_code_in_small_letters_yields_to_names_that_start_so(search):
    assert search.search("san")[0].kind != "airport"
    assert search.search("SAN")[0].kind == "airport"

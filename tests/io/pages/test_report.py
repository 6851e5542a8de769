import json

import pytest
from playwright.sync_api import expect

from tests.support import jorl

pytestmark = pytest.mark.programs

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def open_report(page, tmp_path):
    def open_(posts, *options):
        lines = "\n".join(map(json.dumps, posts))
        jorl("link", "-o", tmp_path / "map.html", *options, stdin=lines)
        page.goto((tmp_path / "map.html").as_uri())

    return open_


def click_marker(page, name):
    x, y = page.evaluate(
        """name => {
          const place = report.places.find((x) => x.name.startsWith(name));
          const point = map.latLngToContainerPoint([place.lat, place.lon]);
          return [point.x, point.y];
        }""",
        name,
    )
    page.locator("#map").click(position={"x": x, "y": y})


def test_places_posts_filter_and_timeline(page, open_report):
    texts = ["🌧️ flooding in Nepal", "🌧️ flooding in Nepal", "roads closed in Portland", "no place"]
    open_report([{"text": x, "time": f"2024-01-0{day}"} for day, x in enumerate(texts, 1)])
    expect(page.locator("#places li")).to_have_text(
        ["Nepal country, NP2", "Portland city, Multnomah County, Oregon, United States1"]
    )
    page.locator("#search").fill("oregon")
    expect(page.locator("#places li")).to_have_count(1)
    page.locator("#search").clear()
    expect(page.locator("#left-out")).to_contain_text("no place with coordinates: 1")
    expect(page.locator("#from")).to_contain_text("2024-01-01")
    click_marker(page, "Nepal")
    expect(page.locator("#posts mark")).to_have_text(["Nepal"])
    expect(page.locator("#posts")).to_contain_text("2 copies")
    page.get_by_role("button", name="Portland").press("Enter")
    expect(page.locator("#posts p")).to_have_text(["roads closed in Portland"])
    page.locator("#confidence").fill("16")
    expect(page.locator("#places li")).to_have_text(["Nepal country, NP2"])
    expect(page.locator("#posts li")).to_have_count(0)
    expect(page.locator("footer")).to_contain_text("GeoNames")


def test_markup_in_a_post_or_a_place_stays_text(page, open_report, tmp_path):
    (tmp_path / "places.csv").write_text(
        f"id,name,address,lat,lon\n{MARKUP},Harbour Mall ({MARKUP}),{MARKUP},1,2"
    )
    post = {"text": f"{MARKUP} meet me at Harbour Mall", "author": MARKUP, "id": MARKUP}
    open_report([post], "--gazetteer", tmp_path / "places.csv")
    click_marker(page, "Harbour")
    for selector in ("#places", "#chosen", "#posts p", "#posts small", ".leaflet-tooltip"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_an_empty_report_on_a_narrow_screen(page, open_report):
    page.set_viewport_size({"width": 360, "height": 640})
    open_report([])
    expect(page.locator("#timeline")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_tiles_are_shown_by_option(page, open_report):
    tile = '<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>'
    page.route(
        "https://tile.openstreetmap.org/*/*/*.png",
        lambda route: route.fulfill(body=tile, content_type="image/svg+xml"),
    )
    open_report([{"text": "flooding in Nepal"}], "--tiles")
    expect(page.locator("img.leaflet-tile-loaded").first).to_be_attached()
    expect(page.locator("#map")).to_contain_text("OpenStreetMap contributors")


def test_right_to_left_names_do_not_reorder_their_neighbours(page, open_report, tmp_path):
    (tmp_path / "places.csv").write_text("id,name,lat,lon\n7,القاهرة,30.0,31.2\n", "utf-8")
    post = {"text": "@ann 🌧️ أمطار غزيرة في القاهرة", "author": "أحمد", "time": "2024-01-02"}
    open_report([post], "--gazetteer", tmp_path / "places.csv")
    page.get_by_role("button", name="القاهرة").click()
    expect(page.locator("#posts mark")).to_have_text(["القاهرة"])
    expect(page.locator("#posts p")).to_have_css("direction", "rtl")
    lefts = [x.bounding_box()["x"] for x in page.locator("#posts small bdi").all()]
    assert len(lefts) == 3 and lefts == sorted(lefts)

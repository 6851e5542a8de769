import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.io.pages.playground import Held, forgive, link
from tests.io.pages.playground import address as address
from tests.support import serving

pytestmark = pytest.mark.programs

MARKUP = "<img src=x onerror=alert(1)></script>"
ALL_IN_VIEW = "markers.getLayers().every(x => map.getBounds().contains(x.getLatLng()))"


def test_a_post_by_keyboard_on_a_narrow_screen(page, address):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(address)
    page.keyboard.press("Tab")
    page.keyboard.insert_text(f"🌧 {MARKUP} roads closed in Portland")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#answer mark")).to_have_text(["Portland"])
    expect(page.locator("#answer .post")).to_contain_text(MARKUP)
    expect(page.locator("#answer li")).to_contain_text(
        re.compile(r"or Portland \(city, \w+ County, \w+, United States\)")
    )
    page.locator("#answer summary").press("Enter")
    expect(page.get_by_text('"Portland" is a place')).to_be_visible()
    assert page.evaluate("markers.getLayers().length") > 1
    assert page.evaluate(ALL_IN_VIEW)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("img")).to_have_count(0)


def test_an_area_limits_the_links_and_an_unclear_one_is_refused(page, address, trouble):
    page.goto(address)
    page.fill("#text", "flooding in Paris")
    page.fill("#near", "Dallas, Texas")
    page.fill("#within", "Georgia")
    page.press("#within", "Enter")
    expect(page.locator("#problem")).to_contain_text("ambiguous")
    assert "400" in trouble.pop()
    page.fill("#within", "Texas; MX;")
    page.press("#within", "Enter")
    expect(page.locator("#answer li")).to_contain_text("33.66, -95.56")


def test_a_right_to_left_post_and_the_language_option(page, address):
    page.goto(address)
    page.fill("#text", "RT @ann: 🌧️ أمطار غزيرة في القاهرة اليوم")
    page.get_by_role("button", name="Link", exact=True).click()
    expect(page.locator("#answer mark")).to_have_text(["القاهرة"])
    expect(page.locator("#answer .post")).to_have_text(page.input_value("#text"))
    expect(page.locator("#answer .post")).to_have_css("direction", "rtl")
    expect(page.locator("#answer li b bdi")).to_have_text(["القاهرة"])
    page.fill("#text", "heavy rain in Genf")
    page.select_option("#language", label="German")
    page.get_by_role("button", name="Link", exact=True).click()
    expect(page.locator("#answer li")).to_contain_text("Switzerland")
    expect(page.locator("#answer pre")).to_contain_text("Read as German.")


def test_one_location_for_a_post(page, address):
    page.goto(address)
    page.check("#locate")
    page.fill("#text", "fire 20 miles north of Calgary")
    page.get_by_role("button", name="Link", exact=True).click()
    expect(page.locator("#answer li").last).to_contain_text("north of Calgary (offset) at 51.3")


def test_where_a_post_is_from_by_name(page, address):
    page.goto(address)
    link(page, "roads closed in Portland")
    expect(page.locator(".choice").first).to_contain_text("Oregon")
    page.fill("#near", "bangor")
    options = page.get_by_role("listbox").get_by_role("option")
    expect(options.filter(has_text="Wales").first).to_be_visible()
    for _ in range(next(at for at, x in enumerate(options.all_inner_texts()) if "Maine" in x)):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#origin")).to_contain_text("Maine")
    expect(page.locator(".choice").first).to_contain_text("Maine")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".choice").first).to_contain_text("Oregon")


def test_where_a_post_is_from_by_coordinates_and_by_a_click(page, address):
    page.goto(address)
    page.fill("#text", "roads closed in Portland")
    page.fill("#near", "43°54'N 69°58'W")
    page.press("#near", "Enter")
    expect(page.locator(".choice").first).to_contain_text("Maine")
    expect(page.locator("#origin")).to_contain_text("43.9000, -69.9667")
    page.evaluate("void map.setView([45, 237], 6, { animate: false })")  # past the date line
    page.click("#map")
    expect(page.locator("#near")).to_have_value(re.compile(r"4[45]\.\d+, -12[23]\."))
    expect(page.locator(".choice").first).to_contain_text("Oregon")


def test_a_name_that_is_typed_and_not_chosen_is_told_in_full(page, address):
    page.goto(address)
    page.fill("#near", "Portland")
    link(page, "rain in Auburn")
    expect(page.locator("#origin")).to_contain_text("Oregon, United States")


def test_an_unclear_origin_offers_its_namesakes(page, address, trouble):
    page.goto(address)
    page.fill("#near", "Springfield")
    link(page, "roads closed in Portland")
    expect(page.locator("#problem")).to_contain_text("More than one place")
    expect(page.get_by_role("option", name="Illinois").first).to_be_visible()
    forgive(trouble, "400")


def test_a_slow_search_never_replaces_a_newer_one(page, address):
    page.goto(address)
    held = Held(page, "places")
    page.fill("#near", "oslo")
    assert held[0]
    page.fill("#near", "lima")
    held.answer(1)
    held.answer(0)
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("Lima")


@pytest.mark.parametrize("field", ["#text", "#near", "#within"])
def test_an_edit_withdraws_the_answer_and_one_on_its_way(page, address, field):
    page.goto(address)
    link(page, "snow in Oslo")
    expect(page.locator("#answer mark")).to_have_text(["Oslo"])
    page.fill(field, "Norway")
    expect(page.locator("#answer")).to_be_empty()
    assert page.evaluate("markers.getLayers().length") == 0
    held = Held(page, "link")
    link(page, "snow in Bergen")
    assert held[0]
    page.fill(field, "Sweden")
    held.answer(0)
    expect(page.locator("#answer")).to_be_empty()


def test_no_answer_shows_while_the_server_hangs(page, address):
    page.clock.install()
    page.goto(address)
    link(page, "snow in Oslo")
    expect(page.locator("#answer mark")).to_have_text(["Oslo"])
    held = Held(page, "link")
    page.press("#text", "Control+Enter")
    assert held[0]
    expect(page.locator("#answer")).to_be_empty()
    page.clock.fast_forward(6000)
    expect(page.locator("#progress")).to_contain_text("Still waiting")
    held.answer(0)
    expect(page.locator("#answer mark")).to_have_text(["Oslo"])


def test_an_old_failure_leaves_a_newer_answer(page, address, trouble):
    page.goto(address)
    held = Held(page, "link")
    link(page, "snow in Oslo")
    assert held[0]
    link(page, "snow in Bergen")
    held.answer(1)
    expect(page.locator("#answer mark")).to_have_text(["Bergen"])
    held.answer(0, status=500, json={"error": "an old failure"})
    expect(page.locator("#answer mark")).to_have_text(["Bergen"])
    expect(page.locator("#problem")).to_be_empty()
    forgive(trouble, "500")


def test_places_do_not_wait_for_why_nor_fail_with_it(page, address, trouble):
    page.goto(address)
    held = Held(page, "explain")
    link(page, "snow in Oslo")
    expect(page.locator("#answer mark")).to_have_text(["Oslo"])
    held.answer(0, status=500, body="")
    expect(page.locator("#answer pre")).to_contain_text("jorl failed")
    expect(page.locator("#answer mark")).to_have_text(["Oslo"])
    forgive(trouble, "500")


def test_entities_show_with_a_knowledge_base_and_rules_hold(page, kb, tmp_path):
    (tmp_path / "rules.csv").write_text("text,id\nParis,geonames:4717560\n")
    with serving("--kb", kb, "--rules", tmp_path / "rules.csv") as address:
        page.goto(address)
        link(page, "Obama flew to Paris today")
        expect(page.locator("#entities").get_by_role("link", name="Barack Obama")).to_be_visible()
        page.get_by_role("button", name="Show 2 entities").click()
        expect(page.get_by_role("heading", name="Entities")).to_be_focused()
        expect(page.locator(".choice").first).to_contain_text("Texas")
        expect(page.locator("#answer pre")).to_contain_text('"Paris" follows a rule')
        page.goto("about:blank")  # before the server stops under its requests


def test_branches_are_told_apart_and_fitted(page, tmp_path):
    shops = tmp_path / "shops.csv"
    points = ("1.3496,103.9568", "1.4380,103.7888", "1.4381,103.7889")
    rows = (f"{at},Nettle Hall,mall,{point}" for at, point in enumerate(points))
    shops.write_text("\n".join(["id,name,category,lat,lon", *rows]))
    with serving("--gazetteer", shops) as address:
        page.goto(address)
        assert page.evaluate("map.getZoom() > 9 && map.getBounds().contains([1.4, 103.85])")
        link(page, "meet me at Nettle Hall")
        for district in ("Tampines", "Woodlands"):
            expect(page.locator(".choice", has_text=f"near {district}").first).to_be_visible()
        labels = page.locator(".choice > span > span").all_inner_texts()
        assert len(set(labels)) == len(labels) > 1
        assert page.evaluate(ALL_IN_VIEW)
        boxes = [x.bounding_box() for x in page.locator("#map .pin").all()]
        assert len(boxes) == 3
        for a, b in combinations(boxes, 2):
            assert abs(a["x"] - b["x"]) >= a["width"] or abs(a["y"] - b["y"]) >= a["height"]
        page.goto("about:blank")

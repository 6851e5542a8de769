from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.io.pages.playground import address as address
from tests.io.pages.playground import link, wait_until

pytestmark = pytest.mark.programs


def test_a_city_has_names_that_cover_no_other_and_yield(page, address):
    page.goto(address)
    page.evaluate("void map.setView([42.36, -71.08], 12, { animate: false })")
    wait_until(page, lambda: "Cambridge" in page.evaluate("map.labelsShown.map(x => x.name)"))
    boxes = page.evaluate("map.labelsShown")
    assert len(boxes) > 15
    for a, b in combinations(boxes, 2):
        apart = a["right"] < b["left"] or b["right"] < a["left"]
        assert apart or a["bottom"] < b["top"] or b["bottom"] < a["top"]
    page.evaluate("map.yieldLabelsTo(() => [{ left: 0, top: 0, right: 9999, bottom: 250 }])")
    page.evaluate("new Promise(requestAnimationFrame)")
    assert min(page.evaluate("map.labelsShown.map(x => x.top)")) > 250


def test_fiji_and_samoa_lie_side_by_side(page, address):
    page.goto(address)
    link(page, "the cyclone hit Fiji and Samoa")
    expect(page.locator("#answer mark")).to_have_text(["Fiji", "Samoa"])
    page.evaluate("showPlaces(map, [{ lat: -17.8, lon: 178 }, { lat: -13.8, lon: -172 }])")
    assert page.evaluate("map.getBounds().getEast() - map.getBounds().getWest()") < 30
    for label in ("1", "2"):
        expect(page.locator("#map .pin").get_by_text(label, exact=True)).to_be_in_viewport()
    is_land = """([lat, lon]) => {
      const canvas = map.getPane("outlines").firstChild, box = canvas.getBoundingClientRect();
      const frame = map.getContainer().getBoundingClientRect();
      const { x, y } = map.latLngToContainerPoint(nearestCopy(map, { lat, lon }));
      const at = [x + frame.x - box.x, y + frame.y - box.y];
      return canvas.getContext("2d").getImageData(...at, 1, 1).data[0] > 240;
    }"""
    points = [(-17.8, 178), (-13.62, -172.45), (-16, -176)]
    assert [page.evaluate(is_land, x) for x in points] == [True, True, False]

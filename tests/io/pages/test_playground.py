import re

import pytest
from playwright.sync_api import expect

from tests.io.pages.test_report import MARKUP
from tests.support import serving

pytestmark = pytest.mark.programs


@pytest.fixture(scope="module")
def address():
    with serving() as address:
        yield address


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
    for key in (*["Tab"] * 5, "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text('"Portland" is a place')).to_be_visible()
    assert page.evaluate("markers.getLayers().length") > 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("img")).to_have_count(0)


def drop(page, content):
    page.evaluate(
        """content => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([content], "export.csv"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        content,
    )


def test_a_dropped_file_gives_the_report(page, address, trouble):
    page.goto(address)
    with page.expect_console_message(lambda message: message.type == "error"):
        drop(page, "key,words\n1,flooding in Nepal\n")
    expect(page.locator("#status")).to_contain_text("none of 'key', 'words' is the post's text")
    assert "400" in trouble.pop()
    page.locator("#text-field").fill("words")
    page.locator("#text-field").press("Enter")
    report = page.frame_locator("#result")
    report.get_by_role("button", name="Nepal").click()
    expect(report.locator("#posts p")).to_have_text(["flooding in Nepal"])
    expect(page.locator("#download")).to_be_visible()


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
    expect(page.locator("#answer li")).to_contain_text("at 33.66, -95.56")


def test_a_right_to_left_post_and_the_language_option(page, address):
    page.goto(address)
    page.fill("#text", "RT @ann: 🌧️ أمطار غزيرة في القاهرة اليوم")
    page.get_by_role("button", name="Link").click()
    expect(page.locator("#answer mark")).to_have_text(["القاهرة"])
    expect(page.locator("#answer .post")).to_have_text(page.input_value("#text"))
    expect(page.locator("#answer .post")).to_have_css("direction", "rtl")
    expect(page.locator("#answer li b bdi")).to_have_text(["القاهرة"])
    page.fill("#text", "heavy rain in Genf")
    page.select_option("#language", label="German")
    page.get_by_role("button", name="Link").click()
    expect(page.locator("#answer li")).to_contain_text("Switzerland")
    expect(page.locator("#answer pre")).to_contain_text("Read as German.")


def test_one_location_for_a_post_and_for_a_file(page, address):
    page.goto(address)
    page.check("#locate")
    page.fill("#text", "fire 20 miles north of Calgary")
    page.get_by_role("button", name="Link").click()
    expect(page.locator("#answer li").last).to_contain_text("north of Calgary (offset) at 51.3")
    drop(page, "text\nfire 20 miles north of Calgary\n")
    places = page.frame_locator("#result").locator("#places li")
    expect(places).to_have_text([re.compile("20 miles north of Calgary offset")])

import json

import pytest
from playwright.sync_api import expect

from tests.service.review.support import PORTLAND_MAINE, labels_in, reviewing

pytestmark = pytest.mark.programs

MARKUP = "<img src=x onerror=alert(1)></script>"
TEXTS = [
    f"{MARKUP} roads closed in Portland",
    "heavy rain in Portland tonight",
    "ferry from Oslo to Copenhagen is late",
    "👩‍👩‍👧 🌧 snow in Lisbon Falls zone",
    "lunch at the old mill today",
    "🌧 وصلنا الى وادي الغزلان امس",
    "きょうはひまわりひろばであそんだ",
    "fog in Springfield, Illinois",
    "floods in Springfield, Missouri",
    "&lt;3 fish &amp;amp; chips by Salt &amp;  Pe\u0301pper Café today",
]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    posts = folder / "posts.jsonl"
    posts.write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS))
    with reviewing(posts, "--labels", folder / "labels.jsonl") as run:
        run.labels, run.rules = folder / "labels.jsonl", folder / "labels.rules.csv"
        yield run


@pytest.fixture
def run(running, page):
    running.labels.unlink(missing_ok=True)
    running.rules.unlink(missing_ok=True)
    page.goto(running.address)
    settle(page)
    return running


def settle(page):
    expect(page.locator("#work")).to_have_attribute("aria-busy", "false")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
        settle(page)


def find(page, words):
    press(page, "f")
    page.keyboard.insert_text(words)
    press(page, "Enter")


def click(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def test_accept_and_pick_by_number(page, run):
    find(page, "Portland")
    expect(page.locator("#post")).to_contain_text(MARKUP)
    choices = page.locator("#choices li").all_inner_texts()
    assert len({x[1:] for x in choices}) == len(choices) == page.locator(".pin").count() > 2
    for pin in page.locator(".pin").all():
        expect(pin).to_be_in_viewport()
    press(page, next(x[0] for x in choices if "Maine" in x))
    expect(page.locator("#said")).to_contain_text("changes 1 other use")
    find(page, "Oslo")
    press(page, "Enter")
    assert labels_in(run.labels) == [[("Portland", PORTLAND_MAINE)], [("Oslo", "geonames:3143244")]]
    assert f"Portland,{PORTLAND_MAINE}" in run.rules.read_text()
    expect(page.locator("#link-command")).to_contain_text(f"--rules {run.rules}")
    expect(page.locator("#work img")).to_have_count(0)


def test_search_for_one_use_only(page, run):
    find(page, "Oslo")
    press(page, "o /")
    page.keyboard.type("portland maine")
    expect(page.get_by_role("option").first).to_contain_text("Maine")
    press(page, "Enter")
    assert labels_in(run.labels) == [[("Oslo", PORTLAND_MAINE)]]
    assert not run.rules.exists()
    expect(page.locator("#training")).to_contain_text("1 correction of one use only")


def test_no_place_not_listed_skip_and_undo(page, run):
    find(page, "Oslo")
    press(page, "ArrowRight n l")
    assert labels_in(run.labels) == [[("Oslo", None)]]
    rules = [line.split(",")[:2] for line in run.rules.read_text().splitlines()[1:]]
    assert rules == [["Copenhagen", ""], ["Oslo", "unlisted"]]
    press(page, "m s")
    page.reload()
    expect(page.locator("#counts")).to_contain_text("1 skipped")
    for _ in range(3):
        page.keyboard.press("u")
    expect(page.locator("#counts")).to_have_text(
        "0 answers (0 chosen, 0 sampled), 0 skipped, 0 rules"
    )
    expect(page.locator("#post .asked")).to_have_text("Copenhagen")
    assert labels_in(run.labels) == []


def test_a_name_that_goes_to_several_rows_is_asked_about_again(page, run):
    find(page, "Springfield")
    expect(page.locator("#rows")).to_contain_text("several rows")
    press(page, "n")
    expect(page.locator("#warnings")).to_contain_text("Missouri")
    press(page, "Enter")
    expect(page.locator("#refused")).to_contain_text("Press e")
    press(page, "o")
    assert not run.rules.exists()
    press(page, "e e")
    assert "Missouri" in run.rules.read_text()


@pytest.mark.parametrize(
    ("words", "keys", "name"),
    [
        ("Lisbon", "w ArrowLeft ArrowRight Shift+ArrowRight Shift+ArrowRight", "Lisbon Falls zone"),
        ("old mill", "a" + " ArrowRight" * 4 + " ArrowUp ArrowUp ArrowDown", "old mill"),
        ("الغزلان", "a ArrowLeft ArrowLeft Shift+ArrowLeft", "وادي الغزلان"),
        ("ひまわり", "a c ArrowRight ArrowRight" + " Shift+ArrowRight" * 6, "ひまわりひろば"),
    ],
)
def test_spans_by_keyboard(page, run, words, keys, name):
    find(page, words)
    press(page, keys)
    expect(page.locator("#post .asked")).to_have_text(name)
    press(page, "Enter l")
    assert labels_in(run.labels) == [[(name, None)]]


def test_typing_a_missed_name_and_saying_that_there_is_no_other(page, run):
    find(page, "ferry from")
    press(page, "a /")
    page.keyboard.type("FERRY")
    press(page, "Enter l c")
    (post,) = map(json.loads, run.labels.read_text().splitlines())
    marked = [(post["text"][x["start"] : x["end"]], "ignore" in x) for x in post["mentions"]]
    assert marked == [("ferry", False), ("Oslo", True), ("Copenhagen", True)]
    assert "ferry,unlisted" in run.rules.read_text()
    press(page, "p Enter")
    assert json.loads(run.labels.read_text().splitlines()[1])["mentions"] == []


def test_by_mouse_on_a_phone(page, run):
    page.set_viewport_size({"width": 360, "height": 640})
    find(page, "Oslo")
    page.locator("#post mark", has_text="Copenhagen").click()
    expect(page.locator("#post .asked")).to_have_text("Copenhagen")
    click(page, "n No place")
    page.locator("#post p").dblclick(position={"x": 25, "y": 20})
    expect(page.locator("#post .asked")).to_have_text("ferry")
    click(page, "These words")
    click(page, "Not in the list")
    press(page, "Enter")  # it accepts, and does not press the last button again
    assert labels_in(run.labels) == [[("ferry", None), ("Oslo", "geonames:3143244")]]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_escapes_are_shown_resolved_and_spans_stay_true(page, run):
    find(page, "fish & chips")
    expect(page.locator("#post")).to_contain_text("<3 fish & chips by Salt &")
    press(page, "a ArrowLeft ArrowLeft ArrowLeft ArrowRight ArrowRight")
    expect(page.locator("#post .asked")).to_have_text("chips")
    press(page, "ArrowRight")
    page.locator("#post .asked").dblclick()
    press(page, "Enter o l")
    find(page, "fish & chips")
    press(page, "a /")
    page.keyboard.insert_text("salt & pepper cafe")
    press(page, "Enter o l")
    assert labels_in(run.labels) == [[("by", None), ("Salt &amp;  Pe\u0301pper Café", None)]]


def test_a_phone_shows_the_post_and_all_its_pins_at_once(page, run):
    find(page, "heavy rain")
    page.set_viewport_size({"width": 360, "height": 640})
    for shown in [*page.locator(".pin").all(), page.locator("#post .asked")]:
        expect(shown).to_be_in_viewport()


def test_the_sample_is_kept_apart(page, run):
    press(page, "Enter")
    expect(page.locator("#precision")).to_contain_text("Press r")
    press(page, "u r Enter Enter o n")
    expect(page.locator("#precision")).to_contain_text(
        "2 of 3 right, 67% (95% interval 21% to 94%)"
    )


def test_keys_that_come_before_the_next_mention_are_refused_aloud(page, run):
    held = []
    page.route("**/review", lambda route: held.append(route), times=1)
    for key in ("Enter", "n", "/", "s"):
        page.keyboard.press(key)
    expect(page.locator("#refused")).to_contain_text("Not taken: 3 keys")
    held[0].continue_()
    expect(page.locator("#counts")).to_have_text(
        "1 answer (1 chosen, 0 sampled), 0 skipped, 0 rules"
    )


def test_a_tab_that_is_out_of_date_changes_nothing(page, run, browser, trouble):
    other = browser.new_page()
    other.goto(run.address)
    settle(other)
    press(other, "Enter")
    other.close()
    saved = run.labels.read_text()
    press(page, "n")
    expect(page.locator("#problem")).to_contain_text("another tab")
    expect(page.locator("#counts")).to_contain_text("1 answer")
    assert run.labels.read_text() == saved
    assert "409" in trouble.pop()


def test_a_stopped_server_is_named_and_a_restart_goes_on(page, tmp_path, trouble):
    options = "--labels", tmp_path / "labels.jsonl"
    with reviewing(*options, stdin="snow in Oslo") as run:
        page.goto(run.address)
        settle(page)
    press(page, "Enter")
    expect(page.locator("#problem")).to_contain_text("does not answer")
    with reviewing(*options, stdin="snow in Oslo", port=run.port):
        press(page, "Enter")
        expect(page.locator("#said")).to_contain_text("Saved")
        page.goto("data:,")  # or the map would still be asking when the server stops
    trouble[:] = [x for x in trouble if "net::ERR_" not in x]

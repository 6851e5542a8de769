import re

import pytest
from playwright.sync_api import expect

from tests.io.pages.playground import Held, drop, forgive, link
from tests.io.pages.playground import address as address
from tests.support import serving

pytestmark = pytest.mark.programs


def report(page):
    return page.frame_locator("#result").locator("#places")


def test_a_column_is_chosen_for_one_file_only(page, address, trouble):
    page.goto(address)
    drop(page, "key,words\n1,flooding in Nepal\n")
    expect(page.locator("#status")).to_contain_text("which column")
    page.select_option("#text-field", label="words: flooding in Nepal")
    expect(report(page)).to_contain_text("Nepal")
    expect(page.locator("#download")).to_be_visible()
    drop(page, "text,words\nsnow in Oslo,flooding in Nepal\n")
    expect(report(page)).to_contain_text("Oslo")
    forgive(trouble, "400")


def test_a_slow_earlier_file_leaves_a_later_report(page, address):
    page.goto(address)
    held = Held(page, "report")
    drop(page, "text\nsnow in Oslo\n", name="first.csv")
    assert held[0]
    drop(page, "text\nflooding in Nepal\n", name="second.csv")
    held.answer(1)
    expect(report(page)).to_contain_text("Nepal")
    held.answer(0)
    expect(page.locator("#status")).to_contain_text("second.csv")
    expect(report(page)).to_contain_text("Nepal")


def test_a_corrected_file_is_linked_again(page, address, tmp_path):
    page.goto(address)
    for place in ("Oslo", "Nepal"):
        (tmp_path / "posts.txt").write_text(f"flooding in {place}\n")
        page.set_input_files("#file", tmp_path / "posts.txt")
        expect(report(page)).to_contain_text(place)


def test_changed_options_withdraw_the_report(page, address):
    page.goto(address)
    drop(page, "text\nfire 20 miles north of Calgary\n")
    expect(report(page)).to_contain_text("Calgary")
    page.check("#locate")
    expect(page.locator("#result")).to_be_hidden()
    expect(page.locator("#download")).to_be_hidden()
    page.get_by_role("button", name="Link it again").click()
    expect(report(page)).to_contain_text("20 miles north of Calgary")
    expect(page.frame_locator("#result").locator("#options")).to_contain_text("--locate")


def test_skipped_records_are_counted(page, address):
    page.goto(address)
    drop(page, '{"text": "snow in Oslo"}\n{"text": 7}\n{"text"\n', name="posts.jsonl")
    expect(page.locator("#status")).to_have_text(
        "Linked 1 post of posts.jsonl. 2 records were skipped."
    )
    expect(page.locator("#notes")).to_contain_text("posts.jsonl:2")


@pytest.mark.parametrize(
    ("contents", "type_", "sentence"),
    [
        (["text\nin Oslo\n"] * 2, "", "That is 2 files"),
        (["a picture"], "image/png", "is an image"),
        (["\0\1\2\3" * 50], "", "binary file.*save it as UTF-8"),
        ([""], "", "is empty"),
        (["text\n"], "", "holds no posts"),
    ],
)
def test_what_cannot_be_linked_gets_a_sentence(page, address, trouble, contents, type_, sentence):
    page.goto(address)
    drop(page, *contents, type_=type_)
    expect(page.locator("#status")).to_contain_text(re.compile(sentence))
    expect(page.locator("#status")).not_to_contain_text("--")
    expect(page.locator("#result")).to_be_hidden()
    forgive(trouble, "400")


def test_a_dropped_folder_gets_a_sentence(page, address, tmp_path):
    page.goto(address)
    session = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for type_ in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": type_, "x": 300, "y": 30, "data": dragged})
    expect(page.locator("#status")).to_contain_text("is a folder. Give one file")


def test_a_stopped_server_gets_a_sentence(page, trouble):
    with serving() as address:
        page.goto(address)
    link(page, "snow in Oslo")
    expect(page.locator("#problem")).to_contain_text("jorl is not answering")
    drop(page, "text\nsnow in Oslo\n")
    expect(page.locator("#status")).to_contain_text("jorl is not answering")
    forgive(trouble, "net::ERR")

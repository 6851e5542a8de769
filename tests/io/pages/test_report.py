import csv
import json
import re
from collections import Counter
from itertools import combinations
from random import Random

import pytest
from playwright.sync_api import expect

from jorl._core.results import LocatedResult, Location
from jorl._io.writers import report
from jorl._io.writers.map_data import columns
from jorl._io.writers.map_data.entries import of_location
from tests.io.writers.map_data.support import START, page_of, post, town
from tests.support import jorl

pytestmark = pytest.mark.programs

MARKUP = "</script><img src=x onerror=alert(1)>"
DAY = 86_400
US = {"country": "US", "country_name": "United States"}
MAINE = town("Portland", 43.66, -70.26, id="me", admin1="Maine", **US)
OREGON = town("Portland", 45.52, -122.68, id="or", admin1="Oregon", **US)
NEW_YORK = town("New York City", 40.71, -74.0, admin1="New York", **US)
TEXAS = town("Texas", 31.0, -99.0, kind="state", admin1="Texas", **US)
MONTREAL = town("Montréal", 45.5, -73.6, country="CA", country_name="Canada", admin1="Québec")


def ready(page):
    page.wait_for_selector("#page[aria-busy=false] #posts[aria-busy=false]", state="attached")


@pytest.fixture
def open_report(page, tmp_path):
    def open_(posts, *options):
        lines = "\n".join(map(json.dumps, posts))
        jorl("link", "-o", tmp_path / "map.html", *options, stdin=lines)
        page.goto((tmp_path / "map.html").as_uri())
        ready(page)

    return open_


@pytest.fixture
def show(page, tmp_path):
    def show_(results, fragment=""):
        (tmp_path / "map.html").write_text(page_of(results), "utf-8")
        page.goto((tmp_path / "map.html").as_uri() + fragment)
        ready(page)

    return show_


def mixed(count=400):
    """Posts over 40 days from 2023-11-14, with two mentions each."""
    rng, links = Random(0), [MAINE, OREGON, NEW_YORK, TEXAS, MONTREAL, None]

    def mention():
        link = rng.choice(links)
        words = (
            "NYC" if link is NEW_YORK else link.name if link else rng.choice(["Elm St", "elm st"])
        )
        return words, link, rng.randrange(1, 100) / 100

    times = [START + rng.randrange(40 * DAY) for _ in range(count)]
    return [post(mention(), " & ", mention(), time=x, id_=str(at)) for at, x in enumerate(times)]


def screen_point(page, lat, lon):
    return page.evaluate(
        """([lat, lon]) => {
          const point = map.latLngToContainerPoint(nearestCopy(map, { lat, lon }));
          const box = map.getContainer().getBoundingClientRect();
          return [box.left + point.x, box.top + point.y];
        }""",
        [lat, lon],
    )


def downloaded(page, name):
    page.locator("#download").evaluate("menu => menu.open = true")
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {name}").click()
    page.keyboard.press("Escape")
    with download.value.path().open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream)) if name.endswith("CSV") else json.load(stream)


def bar_counts(page):
    titles = page.locator("#bars button").evaluate_all("bars => bars.map(bar => bar.title)")
    return [int(re.search(r": (\d+) post", x)[1]) for x in titles]


def expect_agreement(page, results, passes):
    rows = [(x.id, y.link.id) for x in results for y in x.mentions if y.link and passes(x, y)]
    posts, places = len(dict(rows)), Counter(place for _, place in set(rows))
    expect(page.locator("#summary b")).to_have_text(
        [f"{posts} posts", re.compile(f"^{len(places)} ")]
    )
    expect(page.locator("#places b")).to_have_text([str(x) for _, x in places.most_common()])
    expect(page.locator("#sample")).to_contain_text(f" {posts} posts")
    assert sum(bar_counts(page)) == posts
    saved = downloaded(page, "mentions as CSV")
    assert sorted((x["post_id"], x["place_id"]) for x in saved) == sorted(rows)
    listed = page.locator("#posts small bdi:last-child").all_inner_texts()
    assert listed and {x.removeprefix("id ") for x in listed} <= dict(rows).keys()


def test_every_part_agrees_under_each_filter_and_after_back_and_a_reload(page, show):
    show(results := mixed())
    expect_agreement(page, results, lambda *_: True)
    page.locator("#confidence").fill("0.3")
    page.locator("#area").select_option("US")
    page.locator("#kind").select_option("city")

    def is_sure_city(_, x):
        return x.confidence >= 0.3 and x.link in (MAINE, OREGON, NEW_YORK)

    def is_in_december(result, x):
        return is_sure_city(result, x) and int(result.time) >= 1_701_388_800

    expect_agreement(page, results, is_sure_city)
    page.locator("#from").fill("2023-12")
    page.locator("#from").press("Enter")
    expect_agreement(page, results, is_in_december)
    page.reload()
    expect_agreement(page, results, is_in_december)
    page.go_back()
    expect_agreement(page, results, is_sure_city)
    expect(page.locator("#from")).to_have_value("")
    expect(page.locator("#kind")).to_have_value("city")
    page.locator("#clear").click()
    expect_agreement(page, results, lambda *_: True)


def test_a_period_is_chosen_by_dragging_or_by_keys(page, show):
    show(mixed())
    counts, bars = bar_counts(page), page.locator("#bars button")
    bars.nth(5).drag_to(bars.nth(2))
    assert page.url.endswith("#from=2023-11-16&to=2023-11-19")
    expect(page.locator("#summary b").first).to_have_text(f"{sum(counts[2:6])} posts")
    page.go_back()
    expect(bars).to_have_count(len(counts))
    bars.first.focus()
    for key in ("ArrowRight", "Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#summary b").first).to_have_text(f"{sum(counts[1:3])} posts")
    page.locator("#to").fill("2023-02-30")
    page.locator("#to").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Write a time as")


@pytest.mark.parametrize("count", [2, 400])
def test_stray_times_do_not_flatten_the_timeline(page, show, count):
    usual = [post(("Texas", TEXAS, 1), time=START + 10 * DAY * x // count) for x in range(count)]
    show([post(("Texas", TEXAS, 1), time="1970-01-01"), *usual, post(("Texas", TEXAS, 1))])
    expect(page.locator("#step")).to_contain_text(re.compile("by (day|6 hours)"))
    expect(page.locator("#period-note")).to_contain_text("1 post far earlier")
    expect(page.locator("#period-note")).to_contain_text("1 post with no time")
    page.locator("#bars .earlier").click()
    expect(page.locator("#posts small")).to_contain_text(["1970-01-01"])


def test_the_posts_are_spread_over_time_and_confidence_in_time_order(page, show):
    show(
        post(("Texas", TEXAS, 0.9 if x % 2 else 0.2), time=START - 60 * x, id_=str(x))
        for x in range(1000)
    )
    details = page.locator("#posts small").all_inner_texts()
    ids = [int(x.rpartition(" ")[2]) for x in details]
    assert ids == sorted(ids, reverse=True) and set(Counter(x // 100 for x in ids).values()) == {3}
    assert 12 <= sum("confidence 0.2" in x for x in details) <= 18
    page.locator("#more-posts").click()
    expect(page.locator("#posts li")).to_have_count(120)


def test_a_sampled_report_says_so_and_still_lists_posts(page, show, monkeypatch):
    monkeypatch.setattr(columns, "MAX_MENTIONS", 300)
    monkeypatch.setattr(report, "MAX_BYTES", 0)
    monkeypatch.setattr(report, "_SHARES", [1])
    show(mixed())
    expect(page.locator("#summary")).to_contain_text("About")
    expect(page.locator("#posts li")).to_have_count(10)
    expect(page.locator("#posts li").first).to_contain_text("the text is not kept")
    expect(page.locator("#left-out")).to_contain_text("one post in 4")
    first = downloaded(page, "mentions as CSV")[0]
    assert first["stands_for_posts"] == "4" and "not kept" in first["note"]
    assert "Counts are estimates" in first["about"]


def test_search_areas_and_unlinked_names(page, show):
    show(results := mixed())
    for typed, names in {
        "MONTREAL": ["Montréal"],
        "nyc": ["New York City.*written as NYC"],
        "portland maine": ["Maine"],
        "quebec": ["Montréal"],
        "portland united sta": ["Portland", "Portland"],
        "st portland": [],
        "zzz": [],
    }.items():
        page.locator("#search").fill(typed)
        expect(page.locator("#places li")).to_have_text([re.compile(x) for x in names])
    page.locator("#sample").get_by_role("button", name="Clear filters").click()
    expect(page.locator(".place-label", has_text="Portland, Oregon")).to_be_visible()

    def posts_with(*links):
        return str(sum(any(y.link in links for y in x.mentions) for x in results))

    page.get_by_role("tab", name="Areas").click()
    in_us = posts_with(MAINE, OREGON, NEW_YORK, TEXAS)
    expect(page.locator("#places b")).to_have_text([in_us, posts_with(MONTREAL)])
    assert downloaded(page, "areas as CSV")[0]["posts"] == in_us
    page.get_by_role("button", name="United States").click()
    page.get_by_role("button", name="Maine").click()
    expect(page.locator("#summary")).to_contain_text(
        f"{posts_with(MAINE)} posts with a place · 1 place"
    )
    page.locator("#clear").click()
    page.get_by_role("tab", name="Unlinked names").click()
    expect(page.locator("#places b")).to_have_text([posts_with(None)])
    page.locator("#places button").click()
    expect(page.locator("#posts mark.chosen").first).to_have_text(re.compile("elm st", re.I))
    assert [x["posts"] for x in downloaded(page, "unlinked names as CSV")] == [posts_with(None)]


def test_a_click_opens_the_circle_aimed_at_and_labels_keep_apart(page, show):
    rng = Random(0)
    malls = [
        town(f"Mall {x}", 1.3 + x // 4 / 400, 103.8 + x % 4 / 400, kind="poi") for x in range(10)
    ]
    shops = [
        town(f"Shop {x}", 1.3 + rng.random() / 99, 103.8 + rng.random() / 99) for x in range(60)
    ]
    links = [x for at, x in enumerate(malls) for _ in range(40 - 3 * at)]
    links += [*shops, town("Kiosk", malls[0].lat, malls[0].lon)]
    show((post((x.name, x, 1)) for x in links), "#view=1.3,103.8,12")
    boxes = [x.bounding_box() for x in page.locator(".place-label").all()]
    assert len(boxes) >= 10
    for a, b in combinations(boxes, 2):
        assert any(
            a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at]
            for at, size in (("x", "width"), ("y", "height"))
        )
    for mall in reversed(malls):
        page.mouse.click(*screen_point(page, mall.lat, mall.lon))
        expect(page.locator("#chosen")).to_have_text(mall.name)
    page.locator("#nearby").select_option(label="Kiosk (city): 1")
    expect(page.locator("#posts p")).to_have_text(["Kiosk"])


def test_fiji_and_samoa_are_shown_together_and_a_box_crosses_the_date_line(page, show):
    links = [town("Suva", -18.1, 178.4), town("Apia", -13.8, -171.8)]
    show(post((x.name, x, 1)) for x in links)
    expect(page.locator(".place-label")).to_have_count(2)
    assert page.evaluate("map.getBounds().getEast() - map.getBounds().getWest()") < 30
    page.get_by_role("button", name="Filter to this view").click()
    expect(page.locator("#summary")).to_contain_text(
        "2 places Filtered from 2 posts: inside the box"
    )


def test_by_keyboard_a_place_is_revealed_and_its_posts_are_one_tab_away(page, show):
    show(mixed(), "#view=0,0,9")
    page.locator("#places button").first.focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    name = page.locator("#places button:focus[aria-current=true] > span > bdi").inner_text()
    expect(page.locator(".place-label.chosen")).to_contain_text(name)
    page.keyboard.press("Tab")
    expect(page.locator("#reading")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#chosen")).to_have_text("Posts")
    expect(page.locator("#places button:focus")).to_have_count(1)


def test_on_a_phone_a_chosen_place_and_its_posts_are_on_the_screen(page, show):
    page.set_viewport_size({"width": 360, "height": 640})
    show(mixed())
    page.get_by_role("button", name="Texas").click()
    expect(page.locator("#posts li").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".place-label.chosen")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_no_fitted_place_lies_under_a_control(page, show):
    page.set_viewport_size({"width": 1100, "height": 620})
    corners = [town("North", -13.8, -172), town("South", -21.2, -172), town("West", -17, 178)]
    show(post((x.name, x, 1), time=START) for x in corners)
    for corner in corners:
        page.mouse.click(*screen_point(page, corner.lat, corner.lon))
        expect(page.locator("#chosen")).to_have_text(corner.name)


def test_dates_get_no_bar_shorter_than_a_day_and_no_times_no_time_order(page, show):
    show(post(("Texas", TEXAS, 1), time=f"2024-02-0{x}") for x in (1, 1, 3))
    assert bar_counts(page) == [2, 0, 1]
    show(post(("Texas", TEXAS, 1)) for _ in range(2))
    expect(page.locator("#sample")).to_have_text("All 2 posts, in file order.")


def test_a_report_with_no_link_leads_to_its_unlinked_names(page, show):
    show([post(("Elm St", None, 0.5))])
    page.get_by_role("button", name="Show 1 unlinked name").click()
    expect(page.locator("#posts mark")).to_have_text("Elm St")


def test_each_post_of_a_packed_run_has_its_own_text(page, show):
    texts = [f"{x},\n" + '"é",\n' * 300 for x in range(30)]
    show(post(x, ("Texas", TEXAS, 1)) for x in texts)
    assert page.locator("#posts p").all_text_contents() == [f"{x}Texas" for x in texts]


def test_a_fragment_that_makes_no_sense_is_survived(page, show):
    show(mixed(), "#confidence=x&from=soon&view=a,b&box=1&tab=%&level=9&place=gone")
    expect(page.locator("#places li")).to_have_count(5)
    expect(page.locator("#about")).to_have_text("This report has no gone.")


def test_downloads_are_safe_in_a_spreadsheet_and_have_points(page, show):
    text = '=SUM(1,2) "so"\n'
    show(
        [post(text, ("Portland", MAINE, 0.5), author="@ann"), post(("Texas", TEXAS, 1))],
        "#place=me",
    )
    row, _ = downloaded(page, "mentions as CSV")
    assert (row["text"], row["author"], row["lon"]) == (f"'{text}Portland", "'@ann", "-70.26")
    page.locator("#download summary").click()
    page.locator("#only-chosen").check()
    (feature,) = downloaded(page, "mentions as GeoJSON")["features"]
    assert feature["geometry"]["coordinates"] == [-70.26, 43.66]
    assert feature["properties"].items() >= {"place_id": "me", "text": f"{text}Portland"}.items()


def test_locations_have_their_radii(page, open_report):
    open_report([{"text": "fire 20 miles north of Calgary"}, {"text": "snow in Oslo"}], "--locate")
    expect(page.locator("#summary")).to_contain_text("2 posts with a location")
    expect(page.locator("#size-key")).to_contain_text("radius")
    page.get_by_role("button", name="20 miles north").click()
    rows = {x["method"]: x for x in downloaded(page, "places as CSV")}
    expect(page.locator("#about")).to_contain_text(f"radius {rows['offset']['radius_km']} km")
    expect(page.locator("footer")).to_contain_text("GeoNames")


def test_one_row_with_two_radii_is_told_apart(page, tmp_path):
    def located(km):
        spot = Location(
            lat=31.0, lon=-99.0, radius_km=km, method="place", start=0, end=5, link=TEXAS
        )
        return of_location(LocatedResult(None, "Texas", (), location=spot))

    with (tmp_path / "map.html").open("wb") as stream:
        report.MapReport("", True, False, {}, list, None).write(map(located, (9, 9, 40)), stream)
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.locator("#places li")).to_contain_text(["within 9 km", "within 40 km"])


def test_in_a_sandboxed_frame_it_filters_and_downloads(page):
    page.set_content(
        '<iframe sandbox="allow-scripts allow-downloads" width=1200 height=700 hidden></iframe>'
    )
    page.locator("iframe").evaluate(
        "(frame, html) => frame.src = URL.createObjectURL(new Blob([html], { type: 'text/html' }))",
        page_of(mixed()),
    )
    frame = page.frame_locator("iframe")
    expect(frame.locator("#places li")).to_have_count(5)
    page.locator("iframe").evaluate("frame => frame.hidden = false")
    expect(frame.locator(".place-label")).to_have_count(5)
    frame.locator("#kind").select_option("state")
    expect(frame.locator("#places li")).to_have_count(1)
    frame.locator("#download summary").click()
    with page.expect_download() as download:
        frame.get_by_role("button", name="Download places as CSV").click()
    assert "Texas" in download.value.path().read_text("utf-8")


def test_markup_in_a_post_or_a_place_stays_text(page, open_report, tmp_path):
    (tmp_path / "places.csv").write_text(
        f"id,name,address,lat,lon\n{MARKUP},Harbour Mall ({MARKUP}),{MARKUP},1,2"
    )
    post = {"text": f"{MARKUP} meet me at Harbour Mall", "author": MARKUP, "id": MARKUP}
    open_report([post], "--gazetteer", tmp_path / "places.csv")
    page.mouse.click(*screen_point(page, 1, 2))
    page.mouse.move(*screen_point(page, 1, 2))
    for selector in (
        "#places",
        "#chosen",
        "#about",
        "#posts p",
        "#posts small",
        ".leaflet-tooltip",
    ):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_an_empty_report_on_a_narrow_screen(page, open_report):
    page.set_viewport_size({"width": 360, "height": 640})
    open_report([])
    expect(page.locator("#timeline")).to_be_hidden()
    expect(page.locator("#sample")).to_have_text("No post has a place on the map.")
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
    boxes = [x.bounding_box() for x in page.locator("#posts small bdi").all()]
    corners = [(round(x["y"] / 10), x["x"]) for x in boxes]
    assert len(corners) == 4 and corners == sorted(corners)

import re
from collections import Counter
from random import Random

import pytest

from jorl._io.writers import report
from jorl._io.writers.disclosure import disclosed
from jorl._io.writers.map_data import columns, names, spool
from tests.io.writers.map_data.support import START, page_of, post, town, unpacked
from tests.support import jorl

OSLO = town("Oslo")


def noise(rng, length):
    return "".join(chr(rng.randrange(0x4E00, 0x9FFF)) for _ in range(length))


def counts(data):
    total = Counter()
    for each in data.posts:
        total.update(dict.fromkeys((name for name, _ in each.mentions), each.weight))
    return total


@pytest.fixture
def little_room(monkeypatch):
    size = len(page_of([post(("Oslo", OSLO, 1))]).encode()) + 300_000
    monkeypatch.setattr(report, "MAX_BYTES", size)
    monkeypatch.setattr(report, "_LEAST_BYTES_OF_TEXTS", 50_000)
    return size


def test_copies_keep_their_own_time_and_confidence_in_time_order():
    given = [(START + 9, 0.9), (None, 0.7), ("0001-01-01", 0.2), (START, 0.333)]
    data = unpacked(page_of(post(("Oslo", OSLO, sure), time=time) for time, sure in given))
    assert [(x.time, x.mentions[0][1], x.text) for x in data.posts] == [
        (-62_135_596_800, 0.2, "Oslo"),
        (START, 0.333, "Oslo"),
        (START + 9, 0.9, "Oslo"),
        (None, 0.7, "Oslo"),
    ]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a &amp; b &amp;amp; c &gt; &#39;d&#x27;", "a & b & c > 'd'"),
        ("?a=1&copy=2 &nothing; &notit; R&D", "?a=1&copy=2 &nothing; &notit; R&D"),
        ("half a pair \ud83d\nand a line", "half a pair ?\nand a line"),
    ],
)
def test_escapes_are_shown_as_their_characters(written, shown):
    (kept,) = unpacked(page_of([post(written, ("Oslo", OSLO, 1))])).posts
    assert kept.text == f"{shown}Oslo"


def test_sampled_texts_cover_every_place_period_and_confidence(little_room):
    rng, rare = Random(0), [town(f"Rare {x}") for x in range(100)]
    links = [OSLO] * 5900 + rare
    results = [
        post(noise(rng, 60), (x.name, x, 0.1 if at == 77 else 0.9), time=START + at, id_=str(at))
        for at, x in enumerate(links)
    ]
    page = page_of(results)
    data = unpacked(page)
    kept = [x for x in data.posts if x.text]
    assert len(page.encode()) <= little_room and len(kept) < 3000 and page == page_of(results)
    assert counts(data) == Counter(x.name for x in links)
    assert {x.mentions[0] for x in kept} == {x.mentions[0] for x in data.posts}
    tenths = Counter((x.time - START) // 590 for x in kept if x.mentions[0][0] == "Oslo")
    assert len(tenths) == 10 and max(tenths.values()) < 1.5 * min(tenths.values())
    assert all(x.details[0] == str(x.time - START) for x in kept)
    assert data.ids == [[str(x)] for x in range(6000)]


def test_texts_are_cut_before_a_place_goes_without(little_room):
    rng = Random(0)
    results = (post(noise(rng, 900), ("X", town(f"T{x}"), 1)) for x in range(600))
    assert all(x.text.startswith("[…]") for x in unpacked(page_of(results)).posts)


def test_names_and_mentions_give_way_before_the_file_grows_too_large(little_room, monkeypatch):
    monkeypatch.setattr(names, "_BYTES_OF_PLACES", 600_000)
    rng = Random(0)
    links = [OSLO] * 50 + [town(noise(rng, 40)) for _ in range(4000)]
    page = page_of(post((x.name, x, 1)) for x in links)
    data = unpacked(page)
    assert len(page.encode()) <= little_room and counts(data)["Oslo"] == 50
    assert any(x.text for x in data.posts)
    assert f"not counted: {len(links) - len(data.posts):,}" in page


def test_past_the_most_mentions_rare_places_stay_exact_and_others_close(monkeypatch):
    monkeypatch.setattr(columns, "MAX_MENTIONS", 900)
    # Two places take turns, which taking every nth post would be in step with.
    links = [OSLO, town("Bergen")] * 3000 + [town(f"Rare {x}") for x in range(50)] * 2
    data = unpacked(page_of(post(("X", x, 1)) for x in links))
    found = counts(data)
    assert len(data.posts) <= 900 and {found[f"Rare {x}"] for x in range(50)} == {2}
    assert found["Oslo"] == pytest.approx(3000, rel=0.15)
    assert found.total() == pytest.approx(len(links), abs=20)


def test_past_the_most_places_the_rarest_are_left_out_and_said_to_be(monkeypatch):
    monkeypatch.setattr(spool, "MAX_NAMES", 20)
    monkeypatch.setattr(spool, "_MENTIONS_A_CHUNK", 10)
    links = [town(f"T{x}") for x in range(200)] + [OSLO] * 30
    page = page_of(post((x.name, x, 1)) for x in links)
    data = unpacked(page)
    assert len(data.places) == 20 and counts(data)["Oslo"] == 30 and len(data.posts) == 49
    assert max(int(x["name"][1:]) for x in data.places[1:]) > 100
    assert "rarer places than the 20 on the map, not counted: 181" in page


@pytest.mark.parametrize("command", ["link", "geocode"])
def test_the_options_are_disclosed_without_folders(tmp_path, command):
    (rules := tmp_path / "mine.csv").write_text("text,id\nSnow,\n")
    options = ["--min-confidence", "0.4", "--within", "NO", "--within", "SE", "--near", "Bergen"]
    options += ["--max-radius", "90", "--no-retweets", "--rules", rules, "--gazetteer", "world"]
    page = jorl(command, "--format", "html", *options, stdin="Oslo\n").stdout
    shown = re.sub("<.*?>", "", re.search(r'id="options">(.*?)</p>', page)[1])
    assert shown.strip() == (
        "Linked with --min-confidence 0.4 --within NO --within SE --near Bergen --max-radius 90 "
        "--rules mine.csv --gazetteer world --no-retweets"
    )
    assert tmp_path.name not in page


def test_a_folder_of_any_system_is_hidden():
    given = {"model": r"C:\Users\ann\a.model", "gazetteer": ["/home/ann/b.csv"], "adapt": False}
    assert disclosed(given) == [("--model", "a.model"), ("--gazetteer", "b.csv")]

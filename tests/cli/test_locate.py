import csv
import json
import re
import sys
from subprocess import PIPE, Popen, run
from urllib.request import Request, urlopen

import pytest

from jorl import Linker
from tests.io.writers.map_data.support import unpacked
from tests.support import ROOT, jorl, json_lines, serving

TEXTS = ["Flooding in Houston, Texas", "RT @a: snow in Oslo", "so what", "Fires across Australia"]
POSTS = "\n".join(TEXTS * 5) + "\n"


@pytest.mark.parametrize("more", ["", "--jobs 2", "--author-context", "--adapt"])
@pytest.mark.parametrize("format_", ["jsonl", "csv"])
def test_one_row_a_post_and_a_count_of_those_located(format_, more):
    options = f"--locate --max-radius 50km --no-retweets --format {format_} {more}".split()
    done = jorl("link", *options, stdin=POSTS)
    if format_ == "csv":
        rows = [(x["id"], x["method"] or None) for x in csv.DictReader(done.stdout.splitlines())]
    else:
        rows = [(x["id"], (x["location"] or {}).get("method")) for x in json_lines(done.stdout)]
    assert rows == [(str(x), "place" if x % 4 == 1 else None) for x in range(1, 21) if x % 4 != 2]
    assert "with a location: 5.\nReposts left out: 5." in done.stderr


def test_one_text_may_be_a_repost():
    done = jorl("link", "--text", TEXTS[1], "--no-retweets")
    assert (done.returncode, done.stdout) == (0, "") and "left out: 1" in done.stderr


def places_on(page):
    return unpacked(page).places


def test_the_report_maps_the_locations_alone():
    texts = [TEXTS[0], "fire 20 miles north of Calgary", "help at 29.7604, -95.3698", "so what"]
    posts = "".join(f"{json.dumps({'text': x})}\n" for x in texts)
    page = jorl("link", "--locate", "--format", "html", stdin=posts).stdout
    spots = [x["location"] for x in json_lines(jorl("link", "--locate", stdin=posts).stdout)]
    named = {x["name"]: x for x in places_on(page)}
    pins = [named[x.mentions[0][0]] for x in unpacked(page).posts]
    assert [x["name"] for x in pins] == ["Houston", texts[1][5:], texts[2][8:]]
    assert [(x["lat"], x["lon"]) for x in pins] == [(x["lat"], x["lon"]) for x in spots[:3]]
    assert "Posts with no location: 1" in page


def test_plain_linking_loads_none_of_it():
    command = [sys.executable, "-X", "importtime", "-m", "jorl", "link"]
    imports = run(command, input=POSTS, capture_output=True, text=True, cwd=ROOT).stderr
    assert "jorl._places.finding" in imports
    assert not re.findall(r"jorl\S*\.(?:locating|geocoding|reposts|sifting|radii|streets)", imports)


def test_a_bad_radius():
    done = jorl("link", "--text", "a", "--max-radius", "-3")
    assert done.returncode == 2 and "maximum radius" in done.stderr


def test_geocode_gives_its_mention_as_the_location():
    done = jorl("geocode", "--locate", "--max-radius", "50", stdin="norman ok\nTexas\n")
    town, state = json_lines(done.stdout)
    assert town["location"]["lat"] == town["mentions"][0]["link"]["lat"]
    assert (state["mentions"], state["location"]) == ([], None)


@pytest.mark.parametrize(
    "text", ["12 km NNE of Anza, CA", "between Leeds and York", "iPhone: 51.5074,-0.1278"]
)
def test_geocode_does_not_pin_the_place_that_a_spot_is_told_by(text):
    linker = Linker.load()
    result = linker.geocode(text, locate=True)
    assert result.mentions == linker.geocode(text).mentions
    assert result.location == linker.link(text, locate=True).location
    assert result.location.method != "place"


def test_geocode_does_not_fall_back_on_the_anchor_of_too_wide_an_offset():
    result = Linker.load().geocode("90 km north of Anza, CA", locate=True, max_radius=5)
    assert result.mentions and result.location is None


def test_a_live_stream_is_answered_post_by_post():
    command = [sys.executable, "-m", "jorl", "link", "--locate", "--no-retweets"]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True, cwd=ROOT) as linking:
        for number in (2, 4):
            for text in (TEXTS[1], TEXTS[0]):
                print(json.dumps({"text": text}), file=linking.stdin, flush=True)
            result = json.loads(linking.stdout.readline())
            assert (result["id"], result["location"]["method"]) == (str(number), "place")
        assert "left out: 2" in linking.communicate()[1]


def test_the_servers_report_takes_the_options_that_leave_posts_out():
    with serving() as address:
        url = f"{address}/report?name=a.txt&max_radius=50&no_retweets=true&locate=true"
        with urlopen(Request(url, POSTS.encode(), {"Content-Type": "application/json"})) as reply:
            page = reply.read().decode()
    assert "Reposts left out: 5" in page and "Posts with no location: 10" in page
    assert [x["name"] for x in places_on(page)] == ["Houston"]

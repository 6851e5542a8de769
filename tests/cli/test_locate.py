import csv
import json
import sys
from subprocess import PIPE, Popen
from urllib.request import Request, urlopen

import pytest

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


def test_the_report_says_that_it_maps_mentions():
    page = jorl("link", "--text", TEXTS[0], "--locate", "--format", "html").stdout
    assert "this map shows every place named" in page and "geonames:4699066" in page


def test_a_bad_radius():
    done = jorl("link", "--text", "a", "--max-radius", "-3")
    assert done.returncode == 2 and "maximum radius" in done.stderr


def test_geocode_gives_its_mention_as_the_location():
    done = jorl("geocode", "--locate", "--max-radius", "50", stdin="norman ok\nTexas\n")
    town, state = json_lines(done.stdout)
    assert town["location"]["lat"] == town["mentions"][0]["link"]["lat"]
    assert (state["mentions"], state["location"]) == ([], None)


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
        url = f"{address}/report?name=a.txt&max_radius=50&no_retweets=true"
        with urlopen(Request(url, POSTS.encode(), {"Content-Type": "application/json"})) as reply:
            page = reply.read().decode()
    assert "Reposts left out: 5" in page and "Houston" in page and "Fires across" not in page

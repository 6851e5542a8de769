import csv

import pytest

from tests.support import jorl, json_lines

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

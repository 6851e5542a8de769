import dataclasses
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jorl import Linker, Post, PostError
from jorl._core.evaluation import Scores
from jorl._io.readers.labeled_files import read_labeled
from tests.support import FIXTURES, ROOT, TOWN, found

FAULTS = list(read_labeled(FIXTURES / "reported-faults.jsonl"))
PIECES = ["in Paris", "New York", "#", "@", "&amp;", "&", "İ", "ß", "\u0301", "🌧️", "\ud83d", ", TX"]


def test_the_shape_of_an_answer(linker):
    answer = linker.link(Post("flooding in #Houston", id="7")).to_dict()
    assert answer["mentions"][0].pop("confidence") > 0.8
    assert 10 < answer["mentions"][0]["link"].pop("radius_km") < 40
    assert answer == {
        "id": "7",
        "text": "flooding in #Houston",
        "mentions": [
            {
                **{"start": 13, "end": 20, "text": "Houston"},
                "link": {
                    **{"id": "geonames:4699066", "name": "Houston", "kind": "city"},
                    **{"country": "US", "lat": 29.76328, "lon": -95.36327},
                    **{"country_name": "United States", "admin1": "Texas"},
                    **{"admin2": "Harris County", "admin1_code": "US-TX", "admin2_code": "48201"},
                },
            }
        ],
    }


@pytest.mark.parametrize("post", FAULTS, ids=lambda post: post.text)
def test_faults_reported_of_other_geoparsers(linker, post):
    scores = Scores()
    scores.add(post, linker.link(post.text).mentions)
    for counts in (scores.recognition, scores.linking):
        assert counts.right == counts.predicted == counts.gold


@pytest.mark.parametrize("text", ["", " \n", "Nice work", "Paris Hilton is back", "I ran home"])
def test_no_place(linker, text):
    assert linker.link(text).mentions == ()


def test_a_venue_and_a_street_with_no_row_are_nil(linker):
    result = linker.link("meet at the Blue Door Cafe on Elm Street")
    assert found(result) == [("Blue Door Cafe", None), ("Elm Street", None)]


@pytest.mark.parametrize(
    ("name", "kind", "country"),
    [
        ("Kenya", "country", "KE"),
        ("the UK", "country", "GB"),
        ("Queensland", "state", "AU"),
        ("Harris County", "county", "US"),
        ("NYC", "city", "US"),
        ("Lake Michigan", "water", None),
        ("Heathrow Airport", "airport", "GB"),
    ],
)
def test_kinds_of_the_world_gazetteer(linker, name, kind, country):
    (mention,) = linker.link(f"severe storms reported near {name} this morning").mentions
    assert mention.link.kind == kind
    assert country in (None, mention.link.country)


@given(st.lists(st.text(max_size=6) | st.sampled_from([*PIECES, " "]), max_size=12).map("".join))
def test_mentions_are_slices_that_never_overlap(linker, text):
    mentions = linker.link(text, alternatives=2).mentions
    assert all(x.text == text[x.start : x.end] == x.text.strip() != "" for x in mentions)
    assert all(0 <= x.confidence <= 1 for x in mentions)
    assert all(first.end <= second.start for first, second in pairwise(mentions))


def test_near_picks_the_namesake_and_a_posts_own_comes_first(linker):
    text, maine, oregon = "roads closed in Portland", (43.7, -70.3), (45.5, -122.7)
    assert linker.link(text).mentions[0].link.lon < -120
    assert linker.link(text, near=maine).mentions[0].link.lon > -71
    assert linker.link(Post(text, near=oregon), near=maine).mentions[0].link.lon < -120


def test_alternatives_are_ranked_and_leave_out_the_answer(linker):
    (mention,) = linker.link("flooding in Springfield", alternatives=3).mentions
    confidences = [x.confidence for x in (mention, *mention.alternatives)]
    assert len({x.link.id for x in (mention, *mention.alternatives)}) == 4
    assert confidences == sorted(confidences, reverse=True)


def test_min_confidence_drops_the_less_certain(linker):
    text = "flooding in Kenya and Springfield"
    kenya, springfield = linker.link(text).mentions
    assert springfield.confidence < kenya.confidence
    assert linker.link(text, min_confidence=kenya.confidence).mentions == (kenya,)


def test_a_post_has_one_answer_alone_in_a_batch_and_across_threads(linker):
    texts = [post.text for post in FAULTS] * 5
    alone = [linker.link(text) for text in reversed(texts)][::-1]
    assert list(linker.link_many(texts)) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(linker.link, texts)) == alone


def test_a_bad_post_is_refused_alone(linker):
    posts = ["x" * 1_000_001, {"id": 2, "text": None}, {"id": "3", "text": "snow in Oslo"}]
    too_long, no_text, good = linker.link_many(posts)
    assert "limit is 1,000,000" in too_long.error
    assert (no_text.id, no_text.mentions) == ("2", ()) and "text" in no_text.error
    assert (good.id, good.error, good.mentions[0].text) == ("3", None, "Oslo")


@pytest.mark.parametrize(
    "arguments",
    [
        {"text": "x" * 1_000_001},
        {"text": b"bytes"},
        {"text": "", "near": (91, 0)},
        {"text": "", "near": (float("nan"), 0)},
        {"text": "", "min_confidence": 90},
        {"text": "", "alternatives": -1},
    ],
)
def test_bad_arguments(linker, arguments):
    with pytest.raises(PostError):
        linker.link(**arguments)


def test_results_are_frozen(linker):
    with pytest.raises(dataclasses.FrozenInstanceError):
        linker.link("snow in Oslo").mentions[0].link.name = "Bergen"


def test_a_gazetteer_replaces_the_world_unless_both_are_named():
    text = "flew from Oslo and went to VivoCity"
    assert dict(found(Linker.load(gazetteers=TOWN).link(text))).get("Oslo") is None
    assert found(Linker.load(gazetteers=[TOWN, "world"]).link(text)) == [
        ("Oslo", "geonames:3143244"),
        ("VivoCity", "vivo"),
    ]


def test_linking_imports_no_heavy_library():
    program = (
        "import sys, jorl; jorl.Linker.load().link('in Oslo');"
        "print(sorted({'numpy', 'typer', 'rich'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"[]"


def test_gazetteers_that_share_an_id_are_warned_of(tmp_path):
    for name in ("Mill", "Forge"):
        (tmp_path / name).write_text(f"name,lat,lon\n{name},1,2")
    with pytest.warns(UserWarning, match="'row:1' is both 'Mill' and 'Forge'"):
        Linker.load(gazetteers=[tmp_path / "Mill", tmp_path / "Forge"])

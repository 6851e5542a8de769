import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jorl import Linker, Post
from jorl._core.post import MAX_PIECE_LENGTH
from tests.support import stored_model

TEXTS = [
    "Tornado in Moore, OK",
    "no place",
    "Fire 10 km west of Leeds, England",
    "Flooding in Calgary, Canmore and High River",
    "at 51.5007, -0.1246",
]
PIECES = st.sampled_from(
    [
        *("Leeds", "York", "#Calgary", "Alberta", "東京", "İzmir'in", "Fiji", "Antarctica"),
        *("20 km", "north of", "off the coast of", "between", "and", ",", "near", "-", "\n", "#"),
        *("89.9999, 179.9999", "0 km", "99999 miles", "\ud800", "\0", "@", "http://", "*", "の北"),
    ]
)


def test_without_locate_a_result_has_no_location(linker):
    result = linker.link(TEXTS[0])
    assert result.location is None
    assert "location" not in result.to_dict()


@pytest.mark.parametrize("options", [{}, {"alternatives": 2}, {"min_confidence": 0.8}])
def test_the_mentions_stay_as_they_are(linker, options):
    located = linker.link_many(TEXTS, locate=True, **options)
    assert [x.mentions for x in located] == [x.mentions for x in linker.link_many(TEXTS, **options)]


def test_a_post_is_located_the_same_alone_in_a_batch_a_stream_and_threads(linker):
    alone = [linker.link(text, locate=True) for text in TEXTS]
    assert sum(x.location is not None for x in alone) == 4
    assert list(linker.link_many(TEXTS, locate=True)) == alone
    assert list(linker.link_many(map(Post, TEXTS), locate=True)) == alone
    assert list(linker.link_many([{"text": x} for x in TEXTS], locate=True)) == alone
    with ThreadPoolExecutor(2) as pool:
        batches = pool.map(lambda _: list(linker.link_many(TEXTS * 50, locate=True)), range(4))
        assert list(batches) == [alone * 50] * 4
    assert pickle.loads(pickle.dumps(alone)) == alone


def test_a_refused_post_has_an_error_and_no_location(linker):
    (result,) = linker.link_many([{"id": "a", "text": 7}], locate=True)
    assert result.error
    assert (result.id, result.to_dict()["location"]) == ("a", None)


def test_a_location_may_rest_on_a_place_that_is_too_wide_to_keep(linker):
    result = linker.link("Tornado in Moore, OK", locate=True, max_radius=50)
    assert [x.text for x in result.mentions] == ["Moore"]
    assert result.location.link.admin1 == "Oklahoma"
    several = linker.link(TEXTS[3], locate=True, max_radius=50)
    assert (len(several.mentions), several.location) == (3, None)


def test_a_long_text_is_located(linker):
    text = "Rain fell. " * (MAX_PIECE_LENGTH // 10) + "Flooding in Houston, Texas. " * 200
    assert linker.link(text, locate=True).location.link.name == "Houston"


def test_the_pipeline_baseline_is_located():
    linker = Linker(stored_model("format-1/pipeline.jorl.gz"))
    link = linker._model.gazetteer.link(0)
    assert linker.link(f"fire at {link.name}", locate=True).location.link == link


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=10).map(" ".join))
def test_any_location_is_on_the_globe_and_in_the_text(linker, text):
    result = linker.link(text, locate=True)
    assert result.mentions == linker.link(text).mentions
    if spot := result.location:
        assert abs(spot.lat) <= 90 and abs(spot.lon) <= 180 and spot.radius_km > 0
        assert 0 <= spot.start < spot.end <= len(text)

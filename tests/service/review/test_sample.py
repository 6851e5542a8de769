from collections import Counter

import pytest

from jorl import Post
from jorl._places.linker import bound_batch
from jorl._service.review import collection
from jorl._service.review.collection import Collection
from jorl._service.review.sample import Tally, wilson

TEXTS = [f"{n} roads closed in {town}" for n in range(20) for town in ("Oslo", "Lima")]


@pytest.mark.parametrize(
    ("right", "of", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))],
)
def test_wilsons_interval(right, of, interval):
    assert wilson(right, of) == pytest.approx(interval, abs=1e-4)


def test_a_skip_may_have_been_right_or_wrong():
    assert Tally(8, 0, 2).interval() == (wilson(8, 10)[0], wilson(10, 10)[1])


def test_chosen_answers_and_rules_do_not_count_and_the_figure_outlasts_a_restart(start):
    review = start(TEXTS)
    review.walk("found", "Oslo")
    review.answer("no_place", scope="every")
    assert review.walk("sample")["standing"]["precision"] is None
    names = Counter()
    for _ in range(8):
        names[name := review.question["name"]] += 1
        assert review.question["proposed"]  # as the model has it, whatever the rule says
        review.accept() if name == "Lima" else review.answer("no_place")
    precision = review.view["standing"]["precision"]
    assert 0 < names["Lima"] < 8
    assert precision.startswith(f"{names['Lima']} of ")
    assert start(TEXTS).view["standing"]["precision"] == precision
    other = start(TEXTS[1:]).view["standing"]
    assert (other["precision"], other["earlier"]) == (None, [precision])


def test_a_sample_of_everything_counts_each_copy_and_each_earlier_answer(start):
    review = start(["snow in Oslo"] * 3 + ["rain in Lima", "fog in Quito"])
    review.walk("found", "Lima")
    review.answer("no_place")
    review.walk("sample")
    review.accept()
    assert review.accept()["question"] is None
    assert review.view["standing"]["precision"].startswith("4 of 5 right")


def test_draws_are_uniform_over_mentions_though_few_posts_are_kept(linker, monkeypatch):
    monkeypatch.setattr(collection, "KEPT_BYTES", 100_000)
    texts = ["snow in Oslo"] * 2000 + [f"{n} flights from Lima to Quito" for n in range(4000)]
    kept = Collection(map(Post, texts), bound_batch(linker), seed=0)
    assert len(kept.passages) < 100
    assert kept.count(kept.uses_of("Lima")) == pytest.approx(4000, rel=0.3)
    shares = Counter(use.mention.text for use in kept.draws[:1000])
    assert shares == pytest.approx({"Oslo": 200, "Lima": 400, "Quito": 400}, abs=50)


def test_a_figure_that_rests_on_chosen_answers_says_so(start):
    review = start(["snow in Oslo", "rain in Lima"])
    assert review.accept()["standing"]["precision"] is None
    assert "chosen answers count too" in review.accept()["standing"]["precision"]

"""Each formula on a case small enough to work out on paper."""

from dataclasses import replace
from math import log

import numpy as np
import pytest
from pytest import approx

from jorl._entities.base import KEYWORD, Keyphrases, KnowledgeBase, word_id
from jorl._entities.coherence import kore, milne_witten
from jorl._entities.methods import Evidence, edge_weights
from jorl._entities.similarity import cover_length, phrase_score, similarity
from jorl._entities.weights import Weights
from tests.entities.wikipedia.test_building import built, tables

GRAMMY, AWARD, WINNER, ROCK = range(4)


def keyphrases(*phrases):
    rows = [
        (*x, weight * (at == 0)) for words, weight in phrases for at, x in enumerate(words.items())
    ]
    return Keyphrases(np.array(rows, KEYWORD))


def test_a_partly_matched_keyphrase():
    # "Grammy x x winner": two words in a cover of four, with 3 + 1 of the weight of 6.
    weights, context = {GRAMMY: 3, AWARD: 2, WINNER: 1}, {GRAMMY: [0], WINNER: [3, 9]}
    assert phrase_score(weights, context) == approx(2 / 4 * (4 / 6) ** 2)
    phrases = keyphrases(*((x, 1) for x in (weights, {WINNER: 5}, {ROCK: 1})))
    assert similarity(phrases, context) == approx(2 / 9 + 1 + 0)


def test_the_cover_is_the_shortest():
    assert cover_length([[0, 10], [4, 12], [7, 9]]) == 4


def test_keyword_weights_count_the_entity_and_those_that_link_to_it(tmp_path):
    # Of 8 articles, 2 have "grunge": Kurt, and Bleach, which links to Kurt. 4 have "music".
    pages = [
        "Kurt\tgrunge, music",
        "Bleach\tgrunge",
        *(f"Mu{x}\tmusic" for x in "abc"),
        *(f"No{x}\t" for x in "abc"),
    ]
    base = KnowledgeBase(built(tables(tmp_path, pages=pages, links=["Bleach\tKurt"]))[0])
    weights = {word: x for phrase in base.keyphrases(1).phrases for word, x in phrase.words.items()}
    assert base.article(1).id == "Kurt"
    assert weights[word_id("grunge")] == approx(
        log((2 / 8) / (2 / 8 * 2 / 8)) / -log(2 / 8), abs=0.005
    )
    assert weights[word_id("music")] == approx(log((1 / 8) / (2 / 8 * 4 / 8)), abs=0.005)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([1, 2, 3, 4], [3, 4], 1 - (log(4) - log(2)) / (log(32) - log(2))),
        ([1, 2], [1, 2], 1),
        ([1, 2], [3], 0),
        ([], [3], 0),
    ],
)
def test_milne_witten(first, second, expected):
    assert milne_witten(np.array(first, "u4"), np.array(second, "u4"), 32) == approx(expected)


def test_kore():
    first = keyphrases(({GRAMMY: 80, AWARD: 20}, 50), ({ROCK: 100}, 25))
    second = keyphrases(({GRAMMY: 40, WINNER: 60}, 25))
    overlap = 0.4 / (0.8 + 0.2 + 0.6)
    assert [kore(first, second), kore(second, first)] == approx(
        [overlap**2 * 0.25 / (0.75 + 0.25)] * 2
    )
    assert kore(keyphrases(), keyphrases()) == 0


@pytest.mark.parametrize(
    ("priors", "similarities", "edges"),
    [
        # They agree (L1 0.1), so the name is settled before the graph: .5 × .7 + .5 × 3/5.
        ((0.7, 0.3), (3, 1), {0: 0.65}),
        # They disagree, and the prior is clear: both count.
        ((0.95, 0.05), (1, 3), {0: 0.575, 1: 0.325}),
        # They disagree, and no prior stands out: it is disregarded.
        ((0.28, 0.26, 0.24, 0.22), (0, 0, 1, 3), {0: 0, 1: 0, 2: 0.2, 3: 0.6}),
    ],
)
def test_both_robustness_tests_act_at_their_shipped_thresholds(priors, similarities, edges):
    name = Evidence(dict(enumerate(priors)), dict(enumerate(similarities)))
    mixing = replace(Weights.load().mixing, prior_share=0.5, similarity_smoothing=1)
    assert edge_weights(name, mixing) == approx(edges, abs=1e-6)

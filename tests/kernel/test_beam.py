"""The beam against a search of every structure, under random weights."""

from dataclasses import replace

import pytest

from jorl._kernel.core import Segment
from tests.support import random_weights, town_model, with_weights

POSTS = [
    "at Golden Village VivoCity excited",
    "kfc at lot 1",
    "Starbucks Café or Cable Car Bar",
    "kfc kfc kfc",
    "nothing to see",
]
WIDE = 100_000


def all_structures(spans, count, left=0):
    if left == count:
        yield []
        return
    starting = [span for span in spans if span[0] == left]
    steps = []
    if not any(right == left and matched for _, right, matched, _ in starting):
        steps.append((left, left, Segment.O, -1))
    for _, right, matched, rows in starting:
        steps += [(left, right, Segment.NPOI, -1)] * matched
        steps += [(left, right, Segment.POI, row) for row in (*rows, -1)]
    for step in steps:
        for rest in all_structures(spans, count, step[1] + 1):
            yield [step, *rest]


def dot(table, decoder, text, structure, near):
    return sum(float(table[slot]) for slot, *_ in decoder.features(text, structure, near))


@pytest.fixture(scope="module", params=[(1, False), (2, False), (3, True)])
def weighted(request):
    seed, has_phrases = request.param
    table, model = random_weights(seed), town_model()
    model = replace(model, language=replace(model.language, has_phrases=has_phrases))
    return table, with_weights(model, table)


@pytest.mark.parametrize("near", [(), [(10.1, 19.95)]])
@pytest.mark.parametrize("text", POSTS)
def test_a_wide_beam_equals_exhaustive_search(weighted, text, near):
    table, model = weighted
    decoder = model.decoder(WIDE)
    score, best, spans = decoder.inspect(text, near)
    scored = [
        (dot(table, decoder, text, structure, near), structure)
        for structure in all_structures(spans, best[-1][1] + 1)
    ]
    assert score == pytest.approx(max(scored)[0])
    assert best in [structure for total, structure in scored if total == pytest.approx(score)]


@pytest.mark.parametrize("width", [1, 5])
@pytest.mark.parametrize("text", [*POSTS, " and ".join(POSTS * 3)])
def test_the_score_is_weights_times_features(weighted, text, width):
    table, model = weighted
    decoder = model.decoder(width)
    score, best, _ = decoder.inspect(text)
    assert score == pytest.approx(dot(table, decoder, text, best, ()))


def test_a_beam_of_one_misses_some_best_structures(weighted):
    _, model = weighted
    narrow, wide = model.decoder(1), model.decoder(1000)
    text = " ".join(POSTS * 10)
    assert narrow.inspect(text)[0] < wide.inspect(text)[0] - 1e-6

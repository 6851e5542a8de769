import numpy as np
import pytest

from jorl import Post
from jorl._places.training.multiview import VIEW_SLOTS, VIEWS, disagreement_steps, learn_to_agree
from jorl._places.training.trainer import Settings, Trainer
from tests.support import random_weights, town_model, with_weights

TEXT = "kfc at lot 1 or Golden Village VivoCity"
RATE = 10.0


def views(tables):
    return [
        Trainer(with_weights(town_model(), table), Settings(), 0, templates)
        for table, templates in zip(tables, VIEWS, strict=True)
    ]


def split(table):
    first, second = table.copy(), table.copy()
    first[VIEW_SLOTS:] = second[:VIEW_SLOTS] = 0
    return first, second


@pytest.mark.parametrize("seed", [1, 3])
def test_the_update_is_the_numerical_gradient_of_the_disagreement(seed):
    table, gazetteer = random_weights(seed), town_model().gazetteer
    trainers = views(split(table))
    decoders = [trainer.decoder(gazetteer) for trainer in trainers]
    structures = [decoder.inspect(TEXT)[1] for decoder in decoders]
    u, v = (np.array([x[0] for x in decoders[0].features(TEXT, y)]) for y in structures)

    def loss(w):
        f1, f2 = (w[x[x < VIEW_SLOTS]].sum() for x in (u, v))
        g1, g2 = (w[x[x >= VIEW_SLOTS]].sum() for x in (u, v))
        return ((f1 - f2) / f1) ** 2 / 2 + ((g2 - g1) / g2) ** 2 / 2

    assert learn_to_agree(trainers, gazetteer, Post(TEXT), RATE)
    change = trainers[0].current() + trainers[1].current() - table
    slots, w = np.union1d(u, v), table.astype(float)
    gradient = []
    for slot in slots:
        w[slot] += 1e-5
        above = loss(w)
        w[slot] -= 2e-5
        gradient.append((above - loss(w)) / 2e-5)
        w[slot] += 1e-5
    assert change[slots] == pytest.approx(-RATE * np.array(gradient), abs=1e-5)
    assert np.abs(change[slots]).max() > 1e-2
    assert not np.delete(change, slots).any()


def test_views_that_agree_stay_as_they_are():
    trainers = views(split(np.zeros(2 * VIEW_SLOTS, "<f4")))
    assert not learn_to_agree(trainers, town_model().gazetteer, Post(TEXT), RATE)
    assert not any(trainer.current().any() for trainer in trainers)


def test_a_score_near_zero_gives_no_step():
    assert disagreement_steps(1e-9, -40) == (0, 0)

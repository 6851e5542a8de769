"""`jorl train` on a user's labels in other languages."""

from itertools import product

import numpy as np
import pytest

from jorl import Linker
from jorl._kernel.core import VIEW_SLOTS, WITH_FOREIGN_WEIGHTS
from jorl._places.training import steps
from jorl._places.training.fitting import Fitting
from jorl._places.training.trainer import Settings, Trainer, dense_table
from tests.support import labeled, town_model

CASES = {
    "ru": (["встретимся у [{}] вечером", "мы уже около [{}], выходи"], "ротонды качелей голубятни"),
    "ja": (["[{}]、めっちゃ混んでる", "昨日の[{}]は最高だった"], "ポムテラ ズンダリ ヌーベラ"),
    "pl": (["spotkajmy się koło [{}] wieczorem", "już jesteśmy obok [{}]"], "okrąglaka zieleniaka"),
}


@pytest.mark.parametrize("code", CASES)
def test_training_learns_what_the_labels_call_a_place(code):
    patterns, names = CASES[code]
    posts = [labeled(x.format(name)) for x, name in product(patterns, names.split())]
    trained = Fitting(town_model(), steps.Options(epochs=4)).fit(posts * 3, []).model

    def found(model):
        return sum(
            [(x.start, x.end) for x in Linker(model).link(post.text).mentions]
            == [(post.labels[0].start, post.labels[0].end)]
            for post in posts
        )

    assert found(town_model()) < found(trained) == len(posts)


def test_the_other_languages_are_trained_without_changing_english():
    model, english = town_model(), 2 * VIEW_SLOTS
    trainer = Trainer(model, Settings(), 0, WITH_FOREIGN_WEIGHTS, first_slot=english)
    for text in ("we are at the [zorblat] now", "встретимся у [ротонды]"):
        assert trainer.learn(labeled(text), model.gazetteer)
    changed = np.flatnonzero(trainer.current() != dense_table(model.weights))
    assert changed.min() >= english

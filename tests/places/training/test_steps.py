from dataclasses import replace

import numpy as np
import pytest

from jorl import Post
from jorl._kernel.core import Template
from jorl._places.model import SparseWeights
from jorl._places.training import steps
from jorl._places.training.changes import State
from jorl._places.training.epochs import run_epochs
from jorl._places.training.multiview import VIEW_SLOTS
from jorl._places.training.store import FolderStore
from jorl._places.training.trainer import Settings, Trainer, dense_table, sparse_weights
from tests.support import labeled, town_model, untrained

POSTS = [
    labeled(text)
    for text in (
        "dinner at [vivocity|vivo] later",
        "my bag smells like kfc",
        "[kfc|kfc-lot] at [lot 1|lot] hahaha",
        "meet at [Teddy Cafe|] please",
        "stuck in the cable car",
    )
]
UNLABELED = [Post(x) for x in ("kfc or starbucks", "cable car at vivo", "lot one kfc", "no names")]


def train(folder, options, start=None, dev=(), unlabeled=()):
    store = FolderStore(folder)
    plan = steps.plan(store, start or untrained(town_model()), POSTS, unlabeled, dev, options)
    return store, list(run_epochs(store, plan))


def weights(store, epoch):
    return dense_table(steps.model_at(store, epoch).weights)


def test_one_shard_equals_a_perceptron_that_never_stops(tmp_path, monkeypatch):
    seen, learn = [], Trainer.learn
    monkeypatch.setattr(Trainer, "learn", lambda *x: seen.append(x[1]) or learn(*x))
    model, settings = town_model(), Settings(dropout=0, missed_cost=900)
    store, _ = train(tmp_path, steps.Options(epochs=3, settings=settings), model)
    plain = Trainer(model, settings, seed=0)
    for post in seen:
        learn(plain, post, model.gazetteer)
    assert len(seen) == 3 * (len(POSTS) + 3)  # with a copy of each post that names a place
    assert np.abs(plain.averaged() - dense_table(model.weights)).max() > 1
    assert np.abs(plain.averaged() - weights(store, 3)).max() < 1e-4


def test_the_mix_counts_each_shard_by_its_posts(tmp_path):
    store, _ = train(tmp_path, steps.Options(epochs=1, shards=2, swaps_names=False))
    zeros = dense_table(SparseWeights())
    first, second, mixed = (
        State.unpack(store.read(f"epoch-1/labeled/{x}")) for x in (0, 1, "mixed")
    )
    assert (first.examples, second.examples, mixed.examples) == (3, 2, 5)
    for part in ("current", "averaged"):
        a, b, mean = (getattr(x, part).applied_to(zeros) for x in (first, second, mixed))
        assert a.any() and b.any() and np.abs(0.6 * a + 0.4 * b - mean).max() < 1e-5


def test_steps_repeated_and_out_of_order_give_what_the_pool_gives(tmp_path):
    options = steps.Options(two_views=True, epochs=2, shards=2, unlabeled_weight=50)
    pooled, _ = train(tmp_path / "pool", options, unlabeled=UNLABELED)
    store = FolderStore(tmp_path / "by-hand")
    plan = steps.plan(store, untrained(town_model()), POSTS, UNLABELED, [], options)
    assert plan.sizes == {"labeled": [3, 2], "unlabeled": [2, 1]}
    for epoch in (1, 2):
        for phase in plan.sizes:
            for shard in (1, 0, 1):
                steps.run_shard(store, epoch, phase, shard)
            steps.mix(store, epoch, phase)
            steps.mix(store, epoch, phase)
    assert steps.model_at(store, 2).weights == steps.model_at(pooled, 2).weights


def test_more_shards_than_posts(tmp_path):
    plan = steps.plan(FolderStore(tmp_path), town_model(), POSTS, [], [], steps.Options(shards=9))
    assert plan.sizes == {"labeled": [1] * 5}


def test_training_stops_when_dev_stops_gaining_and_keeps_the_best(tmp_path):
    dev = [labeled("lunch at [KFC|kfc-central]"), labeled("at [Cable Car|cable]")]
    contrary = Settings(dropout=0, false_cost=2000, link_cost=2000, missed_cost=2000, step_size=3)
    _, stoppings = train(
        tmp_path, steps.Options(epochs=40, patience=2, settings=contrary), town_model(), dev
    )
    assert [x.is_done for x in stoppings] == [False] * (stoppings[-1].best_epoch + 1) + [True]


def test_each_view_learns_alone_and_unlabeled_posts_move_both(tmp_path):
    options = steps.Options(two_views=True, epochs=2, unlabeled_weight=50, swaps_names=False)
    taught = weights(train(tmp_path / "a", replace(options, unlabeled_weight=0))[0], 2)
    more = map(
        Post, ("lunch at golden village", "my car is at lot 1", "starbucks at vivocity later")
    )
    nudged = weights(train(tmp_path / "b", options, unlabeled=[*UNLABELED, *more])[0], 2)
    for half in (slice(VIEW_SLOTS), slice(VIEW_SLOTS, None)):
        assert np.any(taught[half] != nudged[half])
        alone = np.zeros_like(taught)
        alone[half] = taught[half]
        decoder = replace(town_model(), weights=sparse_weights(alone)).decoder()
        assert [x[:2] for x in decoder.decode("dinner at vivocity later")] == [(10, 18)]


@pytest.mark.parametrize("frozen", [(), ("WORD_FOLDED",)])
def test_a_frozen_template_keeps_its_weights(tmp_path, frozen):
    store, _ = train(tmp_path, steps.Options(epochs=1, frozen=frozen))
    decoder = steps.model_at(store, 1).decoder()
    features = decoder.features("at vivocity", decoder.inspect("at vivocity")[1])
    assert any(x[1] for x in features if x[2] == Template.WORD_FOLDED) != bool(frozen)

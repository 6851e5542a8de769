"""Iterative parameter mixing, as steps that share nothing but a store.

    plan
    for each epoch, from 1:
        for each phase:  run_shard for each shard, in any order or at once; then mix
        evaluate
    finish

A step reads only what earlier ones wrote and is seeded by its arguments, so it is safe to repeat.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from random import Random
from typing import Any

from jorl._core.labels import LabeledPost, labeled_post
from jorl._core.post import Post, post_from_fields
from jorl._kernel.core import Template
from jorl._places.model import Model
from jorl._places.pieces import as_short_posts
from jorl._places.training.calibration import calibrate, part_way
from jorl._places.training.changes import Change, State
from jorl._places.training.multiview import VIEW_RANGES, VIEWS, learn_to_agree
from jorl._places.training.scoring import score_model
from jorl._places.training.store import Store
from jorl._places.training.swapping import with_swapped_names
from jorl._places.training.trainer import (
    ALL_TEMPLATES,
    Settings,
    Table,
    Trainer,
    dense_table,
    sparse_weights,
)

LABELED, UNLABELED = "labeled", "unlabeled"

# Wider margins than the default model's, so that a few hundred posts move it.
_FOR_FEW_POSTS = Settings(dropout=0.2, step_size=4, false_cost=150, missed_cost=340, link_cost=80)


@dataclass(frozen=True)
class Options:
    two_views: bool = False
    shards: int = 1
    epochs: int = 15  # at most
    patience: int = 4  # epochs without a gain on dev
    seed: int = 0
    unlabeled_weight: float = 0.01  # the paper's λ
    frozen: tuple[str, ...] = ()  # the names of templates whose weights stay as they are
    swaps_names: bool = True
    settings: Settings = _FOR_FEW_POSTS
    share: float = 1.0  # of the change in the weights, and in the confidence, that the model keeps


@dataclass(frozen=True)
class Plan:
    options: Options
    sizes: dict[str, list[int]]  # for each phase in order, the posts of each shard
    start_checksum: str


@dataclass(frozen=True)
class EarlyStopping:
    best_epoch: int
    best_score: float
    is_done: bool


def plan(
    store: Store,
    start: Model,
    labeled: Sequence[LabeledPost],
    unlabeled: Sequence[Post],
    dev: Sequence[LabeledPost],
    options: Options,
) -> Plan:
    """Write the shards, the starting model and the plan to the store.

    With no dev posts, all epochs run and the last is the best.
    """
    phases: dict[str, list[dict[str, Any]]] = {LABELED: [post.to_dict() for post in labeled]}
    if options.two_views and options.unlabeled_weight:
        # As in section 5.1, a post with no name of the inventory has nothing to teach.
        matches = start.decoder().inventory_matches
        phases[UNLABELED] = [
            {"text": x.text, "near": x.near} for x in as_short_posts(unlabeled) if matches(x.text)
        ]
    sizes = {}
    for phase, posts in phases.items():
        Random(options.seed).shuffle(posts)
        shards = [posts[at :: options.shards] for at in range(min(options.shards, len(posts)))]
        for number, shard in enumerate(shards):
            _write_json(store, f"{phase}/{number}", shard)
        if shards:
            sizes[phase] = list(map(len, shards))
    bundle = start.pack()
    store.write("start", bundle)
    _write_json(store, "dev", [post.to_dict() for post in dev])
    planned = Plan(options, sizes, hashlib.sha256(bundle).hexdigest())
    _write_json(store, "plan", asdict(planned))
    return planned


def run_shard(store: Store, epoch: int, phase: str, shard: int) -> None:
    """Train one pass over a shard's posts, from the weights of the last mix."""
    planned = _read_plan(store)
    options, start = planned.options, _start(store, planned.start_checksum)
    seed = f"{options.seed}/{epoch}/{phase}/{shard}"
    table = _state_before(store, planned, epoch, phase).current.applied_to(start.table)
    trainers = _trainers(start.model, table, options, seed)
    records, gazetteer = _read_json(store, f"{phase}/{shard}"), start.model.gazetteer
    if phase == LABELED:
        posts = list(map(labeled_post, records))
        copies = with_swapped_names(posts, Random(seed)) if options.swaps_names else []
        examples = [(post, gazetteer) for post in posts + copies]
        for trainer in trainers:
            trainer.run_epoch(examples)
        averaged = Change.between(start.table, _joined([x.averaged() for x in trainers]))
        state = State(averaged=averaged, examples=len(examples))
    else:
        rate = (
            options.unlabeled_weight * sum(planned.sizes[LABELED]) / sum(planned.sizes[UNLABELED])
        )
        for record in Random(seed).sample(records, len(records)):
            learn_to_agree(trainers, gazetteer, post_from_fields(record), rate)
        state = State()
    current = Change.between(start.table, _joined([x.current() for x in trainers]))
    store.write(f"epoch-{epoch}/{phase}/{shard}", replace(state, current=current).pack())


def mix(store: Store, epoch: int, phase: str) -> None:
    """Average the shards' weights, and their running means, weighted by their numbers of posts."""
    planned = _read_plan(store)
    sizes = planned.sizes[phase]
    shards = [State.unpack(store.read(f"epoch-{epoch}/{phase}/{at}")) for at in range(len(sizes))]
    states = [_state_before(store, planned, epoch, phase), *shards]
    examples = [state.examples for state in states]
    mixed = State(
        Change.mean([shard.current for shard in shards], sizes),
        Change.mean([state.averaged for state in states], examples),
        sum(examples),
    )
    store.write(f"epoch-{epoch}/{phase}/mixed", mixed.pack())


def evaluate(store: Store, epoch: int) -> EarlyStopping:
    """Score the epoch's averaged weights on dev, and say whether to go on."""
    options = _read_plan(store).options
    score = score_model(model_at(store, epoch), _dev(store)).overall
    best_epoch, best_score = epoch, score
    if epoch > 1:
        earlier = EarlyStopping(**_read_json(store, f"epoch-{epoch - 1}/early-stopping"))
        if earlier.best_score > score:
            best_epoch, best_score = earlier.best_epoch, earlier.best_score
    is_done = epoch >= min(options.epochs, best_epoch + options.patience)
    stopping = EarlyStopping(best_epoch, best_score, is_done)
    _write_json(store, f"epoch-{epoch}/early-stopping", asdict(stopping))
    return stopping


def finish(store: Store, epoch: int) -> Model:
    """The model of that epoch, with its confidence calibrated on dev."""
    model, share = model_at(store, epoch), _read_plan(store).options.share
    calibration = part_way(model.calibration, calibrate(model, _dev(store)), share)
    return replace(model, calibration=calibration)


def model_at(store: Store, epoch: int) -> Model:
    planned = _read_plan(store)
    start = _start(store, planned.start_checksum)
    averaged = _state_before(store, planned, epoch + 1, LABELED).averaged
    kept = replace(averaged, amounts=averaged.amounts * planned.options.share)
    return replace(start.model, weights=sparse_weights(kept.applied_to(start.table)))


@dataclass(frozen=True)
class _Start:
    model: Model
    table: Table


@lru_cache(1)
def _start(store: Store, checksum: str) -> _Start:
    """Load the starting model once for each worker. The checksum keys the cache by run."""
    model = Model.unpack(store.read("start"), "the starting model", "train again")
    return _Start(model, dense_table(model.weights))


def _state_before(store: Store, planned: Plan, epoch: int, phase: str) -> State:
    if phase == UNLABELED:
        return State.unpack(store.read(f"epoch-{epoch}/{LABELED}/mixed"))
    if epoch == 1:
        return State()
    return State.unpack(store.read(f"epoch-{epoch - 1}/{list(planned.sizes)[-1]}/mixed"))


def _trainers(model: Model, table: Table, options: Options, seed: str) -> list[Trainer]:
    tables, templates = [table], [ALL_TEMPLATES]
    if options.two_views:
        tables, templates = [table.copy(), table], list(VIEWS)
        for first, second in zip(*VIEW_RANGES, strict=True):
            tables[0][second] = tables[1][first] = 0
    # Mixing divides each update among the shards, so their steps are longer.
    settings = replace(options.settings, step_size=options.settings.step_size * options.shards**0.5)
    frozen = {Template[name] for name in options.frozen}
    return [
        Trainer(replace(model, weights=sparse_weights(weights)), settings, seed, learned - frozen)
        for weights, learned in zip(tables, templates, strict=True)
    ]


def _joined(views: list[Table]) -> Table:
    """Sum the views' weights, so that they score together (equation 13)."""
    return sum(views[1:], views[0])


def _read_plan(store: Store) -> Plan:
    fields = _read_json(store, "plan")
    options = fields["options"] | {"settings": Settings(**fields["options"]["settings"])}
    return Plan(**fields | {"options": Options(**options)})


def _dev(store: Store) -> list[LabeledPost]:
    return list(map(labeled_post, _read_json(store, "dev")))


def _read_json(store: Store, key: str) -> Any:
    return json.loads(store.read(key))


def _write_json(store: Store, key: str, value: object) -> None:
    store.write(key, json.dumps(value).encode())

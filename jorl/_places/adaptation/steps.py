"""Adaptation as steps that share nothing but a store and the model.

    plan
    run_shard for each shard, in any order or at once
    finish

A step reads only what earlier ones wrote, so it is safe to repeat. The number of shards does not
change the result.
"""

import json
from collections.abc import Sequence

from jorl._core.post import Post, post_from_fields
from jorl._places.adaptation.inference import adapted
from jorl._places.adaptation.survey import Survey, survey
from jorl._places.expectation import Expectation
from jorl._places.model import Model
from jorl._places.training.store import Store


def plan(store: Store, posts: Sequence[Post], shards: int) -> range:
    """Split a sample into at most so many shards, and return their numbers."""
    numbers = range(max(1, min(shards, len(posts))))
    for shard in numbers:
        records = [
            {"text": x.text, "near": x.near, "language": x.language}
            for x in posts[shard :: len(numbers)]
        ]
        store.write(f"posts/{shard}", json.dumps(records).encode())
    store.write("plan", json.dumps({"shards": len(numbers)}).encode())
    return numbers


def run_shard(store: Store, model: Model, shard: int, expected: Expectation | None = None) -> None:
    """Survey how a shard's posts use their words. `expected` overrides their language tags."""
    posts = list(map(post_from_fields, json.loads(store.read(f"posts/{shard}"))))
    store.write(f"surveys/{shard}", survey(model, posts, expected).pack())


def finish(store: Store, model: Model) -> Model:
    """The model, adapted to the shards' merged surveys."""
    shards = range(json.loads(store.read("plan"))["shards"])
    return adapted(model, Survey.merged(Survey.unpack(store.read(f"surveys/{x}")) for x in shards))

import math
from dataclasses import replace

import pytest

from jorl import BundleError, Linker
from jorl._places.model import Model
from jorl._places.training.trainer import dense_table
from tests.support import FIXTURES, json_lines, stored_model, with_weights

TEXTS = [
    x["text"] for x in json_lines((FIXTURES / "varied-posts.jsonl").read_text(encoding="utf-8"))
]


def with_floors(model, floors):
    return replace(model, weights=replace(model.weights, floors=floors))


def links(model):
    return [[x[:3] for x in found] for found in map(model.finder().decode, TEXTS)]


def test_the_default_floors_change_no_link_here(default_model):
    assert default_model.weights.floors
    assert links(default_model) == links(with_floors(default_model, None))


def test_floors_that_nothing_is_under_change_nothing(default_model):
    low, unpruned = (with_floors(default_model, x).finder() for x in ([-1e9] * 3, None))
    assert list(map(low.decode, TEXTS)) == list(map(unpruned.decode, TEXTS))


@pytest.mark.parametrize(
    ("floors", "left"),
    [
        ([1e9, -1e9, -1e9], {"Houston", "Paris", "Texas"}),
        ([-1e9, 1e9, -1e9], {"Zorblax Creek", "Paris", "Texas"}),
        ([-1e9, -1e9, 1e9], set()),
    ],
)
def test_each_floor_prunes_its_own_spans(default_model, floors, left):
    text = "Flooding at Zorblax Creek today. Houston is wet. Calm in Paris, Texas"
    found = Linker(with_floors(default_model, floors)).link(text).mentions
    assert {x.text for x in found} & {"Zorblax Creek", "Houston", "Paris", "Texas"} == left


def test_floors_are_stored_with_their_weights_and_no_others():
    model = with_floors(stored_model("format-2/joint.jorl.gz"), [-1, -2, -3])
    assert Model.unpack(model.pack(), "model").weights.floors == [-1, -2, -3]
    assert with_weights(model, dense_table(model.weights)).weights.floors is None
    assert stored_model("format-1/joint.jorl.gz").weights.floors is None


@pytest.mark.parametrize("floors", [[1, 2], "abc", [0, 0, math.nan]])
def test_malformed_floors_are_refused(floors):
    packed = with_floors(stored_model("format-2/joint.jorl.gz"), floors).pack()
    with pytest.raises(BundleError, match="no usable model"):
        Model.unpack(packed, "model")

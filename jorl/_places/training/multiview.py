"""Algorithm 3's step on an unlabeled post: two views of the features learn to agree."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jorl._core.post import Post, as_points
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import FOREIGN_VIEW_SLOTS, SECOND_VIEW, VIEW_SLOTS
from jorl._places.training.trainer import ALL_TEMPLATES, Trainer

VIEWS = (ALL_TEMPLATES - SECOND_VIEW, SECOND_VIEW)
# Each view's stretches of the table: its English weights, and those of the other languages.
_PARTS = (0, VIEW_SLOTS), (2 * VIEW_SLOTS, FOREIGN_VIEW_SLOTS)
VIEW_RANGES = [
    [slice(first + view * size, first + (view + 1) * size) for first, size in _PARTS]
    for view in (0, 1)
]

# The loss divides by a view's best score, so its steps explode where that is near zero.
_SMALLEST_SCORE = 1.0
_WIDEST_RELATIVE_GAP = 2.0


def disagreement_steps(own: float, other: float) -> tuple[float, float]:
    """The η of equations 11 and 12, for a view's scores of its own structure and the other's.

    They are the negative gradient of ½((own − other) / own)² along each structure's features.
    """
    if abs(own) < max(_SMALLEST_SCORE, abs(own - other) / _WIDEST_RELATIVE_GAP):
        return 0, 0
    return (other - own) * other / own**3, (own - other) / own**2


def learn_to_agree(views: Sequence[Trainer], gazetteer: Gazetteer, post: Post, rate: float) -> bool:
    """Update both views toward agreement on a post; return whether they disagreed.

    Each trainer holds one view's weights, and zeros for the other's. `rate` is λ·n/m.
    """
    near = as_points(post.near)
    decoders = [view.decoder(gazetteer) for view in views]
    (_, own, spans), (_, other, _) = (decoder.inspect(post.text, near) for decoder in decoders)
    # Each view's first search chooses some candidates, so the other's link may not be on offer.
    offered = {(left, right, row) for left, right, _, rows in spans for row in rows}
    if own == other or any(
        row >= 0 and (left, right, row) not in offered for left, right, _, row in other
    ):
        return False
    structures = own, other
    features = [decoders[0].slots(post.text, structure, near) for structure in structures]
    for at, view in enumerate(views):
        pair = [in_view(features[x], at) for x in (at, 1 - at)]
        steps = disagreement_steps(*map(view.perceptron.dot, pair))
        for slots, step in zip(pair, steps, strict=True):
            view.perceptron.add(slots, rate * step)
    return True


def in_view(slots: bytes, view: int) -> NDArray[np.uint32]:
    numbers = np.frombuffer(slots, "<u4")
    inside = [(x.start <= numbers) & (numbers < x.stop) for x in VIEW_RANGES[view]]
    return numbers.compress(inside[0] | inside[1])

"""Feeds labeled posts to the kernel's perceptron."""

import random
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from jorl._core.labels import LabeledPost, LinkLabel
from jorl._core.post import as_points
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import WEIGHT_SLOTS, InspectingDecoder, Perceptron, Template
from jorl._places.model import BEAM_WIDTH, Model, SparseWeights

# A post with the gazetteer that it is linked against.
Example = tuple[LabeledPost, Gazetteer]
Table = NDArray[np.float32]  # a weight for each slot

ALL_TEMPLATES = frozenset(Template)


@dataclass(frozen=True)
class Settings:
    beam_width: int = BEAM_WIDTH
    dropout: float = 0.3  # the share of tokens whose identity is hidden
    step_size: float = 1.0
    # The margins by which a false mention, a missed one and a wrong link must lose.
    false_cost: float = 60
    missed_cost: float = 70
    link_cost: float = 30


class Trainer:
    """Runs the structured perceptron (Algorithm 2).

    Only the weights of `templates` change, and of those only the ones from `first_slot` on.
    """

    def __init__(
        self,
        start: Model,
        settings: Settings,
        seed: int | str,
        templates: frozenset[Template] = ALL_TEMPLATES,
        first_slot: int = 0,
    ) -> None:
        self._start = start
        self._weights = start.weights.dense()
        self._random = random.Random(seed)
        self.perceptron = Perceptron(
            self._weights,
            seed=self._random.getrandbits(64),
            templates=templates,
            first_slot=first_slot,
            **asdict(settings),
        )
        self._decoders: dict[Gazetteer, InspectingDecoder] = {}

    def decoder(self, gazetteer: Gazetteer) -> InspectingDecoder:
        """A decoder that scores with the weights being trained."""
        if gazetteer not in self._decoders:
            self._decoders[gazetteer] = self.decoder_of(replace(self._start, gazetteer=gazetteer))
        return self._decoders[gazetteer]

    def decoder_of(self, model: Model) -> InspectingDecoder:
        return model.decoder_with(self._weights)

    def run_epoch(
        self, examples: Iterable[Example], advance: Callable[[], object] = lambda: None
    ) -> None:
        shuffled = list(examples)
        self._random.shuffle(shuffled)
        for post, gazetteer in shuffled:
            self.learn(post, gazetteer)
            advance()

    def learn(
        self, post: LabeledPost, gazetteer: Gazetteer, decoder: InspectingDecoder | None = None
    ) -> bool:
        labels = [
            (x.start, x.end, x.ignore, partial(_accepts, x.link, gazetteer) if x.link else None)
            for x in post.labels
        ]
        return self.perceptron.learn(
            decoder or self.decoder(gazetteer), post.text, labels, as_points(post.near)
        )

    def current(self) -> Table:
        return np.frombuffer(self.perceptron.current(), "<f4")

    def averaged(self) -> Table:
        return np.frombuffer(self.perceptron.averaged(), "<f4")


def dense_table(weights: SparseWeights) -> Table:
    table = np.zeros(WEIGHT_SLOTS, "<f4")
    table[np.frombuffer(weights.slots, "<u4")] = np.frombuffer(weights.values, "<f4")
    return table


def sparse_weights(table: Table) -> SparseWeights:
    slots = np.flatnonzero(table != 0)
    return SparseWeights(slots.astype("<u4").tobytes(), table[slots].tobytes())


def _accepts(label: LinkLabel, gazetteer: Gazetteer, row: int) -> bool:
    return label.accepts(gazetteer.link(row))

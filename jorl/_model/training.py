"""Feeds labeled posts to the kernel's perceptron, an epoch at a time."""

import random
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Decoder, Perceptron
from jorl._model.model import BEAM_WIDTH, Language, SparseWeights
from jorl._posts.labeled import LabeledPost, LinkLabel

# A post with the gazetteer that it is linked against.
Example = tuple[LabeledPost, Gazetteer]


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
    def __init__(
        self, language: Language, start: SparseWeights, settings: Settings, seed: int
    ) -> None:
        self._language = language
        self._weights = start.dense()
        self._random = random.Random(seed)
        self._perceptron = Perceptron(
            self._weights, seed=self._random.getrandbits(64), **asdict(settings)
        )
        self._decoders: dict[Gazetteer, Decoder] = {}

    @property
    def unreachable_labels(self) -> int:
        """How often a labeled span was none that the lattice offers."""
        return self._perceptron.unreachable

    def run_epoch(
        self, examples: Iterable[Example], advance: Callable[[], object] = lambda: None
    ) -> None:
        shuffled = list(examples)
        self._random.shuffle(shuffled)
        for post, gazetteer in shuffled:
            self.learn(post, gazetteer)
            advance()

    def learn(self, post: LabeledPost, gazetteer: Gazetteer) -> bool:
        if gazetteer not in self._decoders:
            self._decoders[gazetteer] = self._language.decoder(gazetteer, self._weights)
        labels = [
            (x.start, x.end, x.ignore, partial(_accepts, x.link, gazetteer) if x.link else None)
            for x in post.labels
        ]
        return self._perceptron.learn(self._decoders[gazetteer], post.text, labels, post.near)

    def averaged(self) -> SparseWeights:
        return sparse_weights(self._perceptron.averaged())


def sparse_weights(table: bytes, smallest: float = 0) -> SparseWeights:
    dense = np.frombuffer(table, "<f4")
    slots = np.flatnonzero(np.abs(dense) > smallest)
    return SparseWeights(slots.astype("<u4").tobytes(), dense[slots].tobytes())


def _accepts(label: LinkLabel, gazetteer: Gazetteer, row: int) -> bool:
    return label.accepts(gazetteer.link(row))

"""A trained CRF as a bundle holds it."""

from dataclasses import dataclass
from functools import cached_property

from jorl._core.arrays import Array
from jorl._kernel.core import Chain, FeatureTable

Features = list[int]  # of one token, as hashes


@dataclass(frozen=True, repr=False)
class Crf:
    tags: list[str]
    keys: Array  # the features' hashes, sorted
    weights: Array  # float32, for each key and tag
    transitions: list[list[float]]

    @cached_property
    def chain(self) -> Chain:
        if len(self.tags) != len(self.transitions) or not all(map(str.isascii, self.tags)):
            raise ValueError("the tags are malformed")
        return Chain(self.transitions)

    @cached_property
    def table(self) -> FeatureTable:
        return FeatureTable(self.keys, self.weights, len(self.tags))

"""What a model has learned from labels about single names, and its place in a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from jorl._core.arrays import Array
from jorl._core.spec import Spec, check_spec
from jorl._kernel import core


@dataclass(frozen=True, repr=False)
class Corrections:
    """The tables of corrections.pxi. They hold hashes of the labeled words, and no text."""

    names: Sequence[tuple[int, int, int]] = ()
    places: Sequence[tuple[int, float, bool]] = ()
    links: Sequence[tuple[int, int, float, float, bool]] = ()
    splits: Sequence[tuple[int, int]] = ()  # of hashtags, as the tokenizer takes them
    judgements: Array = b""  # that the tables were made from, packed, for the next training
    spec: Spec = field(default_factory=lambda: Spec(rules={"corrections": 1}))

    def __post_init__(self) -> None:
        check_spec(self.spec)

    @cached_property
    def compiled(self) -> core.Corrections:
        return core.Corrections(self.names, self.places, self.links)

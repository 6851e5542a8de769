"""What a label says of one use of a name, in the form that a model keeps."""

from collections.abc import Iterable
from typing import NamedTuple

import msgpack

from jorl._core.arrays import Array
from jorl._kernel.core import FAMOUS_PRIORITY, Context


class LabeledUse(NamedTuple):
    """As labeled_uses.pxi describes it."""

    name: int
    first_word: int
    tokens: int
    contexts: tuple[int, ...]  # a key for each `Context`
    case: int
    setting: int
    follows_content_word: bool
    precedes_content_word: bool
    follows_rare_word: bool
    precedes_rare_word: bool
    has_content_in_window: bool
    is_everyday: bool
    priority: int  # of the best known row of its name
    ends_with_token: bool
    is_settled: bool  # the post's wording gives its row: "Paris, Texas"

    @property
    def key(self) -> int:
        return self.contexts[Context.SAME_POST_AND_POINT]

    @property
    def is_famous(self) -> bool:
        return self.priority >= FAMOUS_PRIORITY


class Judgement(NamedTuple):
    use: LabeledUse
    is_place: bool
    site: int | None = None  # of its link, if that is labeled
    # By how much the weights alone prefer the labeled answer. It is negative where they are wrong.
    place_margin: float = float("inf")
    link_margin: float = float("inf")
    # It is wrong only as a piece of a longer name, so it says nothing of the name alone.
    is_fragment: bool = False
    # It was refused with another span, of which one is a famous name: "#BostonMarathon", "Boston".
    overlaps_famous_name: bool = False


def pack_judgements(judgements: Iterable[Judgement]) -> bytes:
    packed: bytes = msgpack.packb(list(judgements))
    return packed


def unpack_judgements(packed: Array) -> list[Judgement]:
    rows = msgpack.unpackb(packed, use_list=False) if packed else ()
    return [Judgement(LabeledUse(*use), *rest) for use, *rest in rows]

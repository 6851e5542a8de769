"""The type of a mention as its post and its words tell it, before any article is chosen."""

from collections.abc import Mapping, Sequence

from jorl._entities.base import KnowledgeBase
from jorl._entities.cleaning import Word
from jorl._entities.entity_types import LOCATION, ORGANIZATION, name_type
from jorl._entities.recognisers import Reading, type_shares
from jorl._entities.spotting import Spot

# Each multiplies the odds of a type.
_FOR_A_SURE_PLACE = 8.0
_FOR_NO_PLACE = 0.4
_FOR_ITS_HEAD = 6.0


class MentionTypes:
    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base

    def shares(
        self, words: Sequence[Word], readings: Mapping[str, Reading], spot: Spot
    ) -> dict[str, float]:
        """The probability of each type. `words` are the spot's own."""
        odds = type_shares(readings, spot.span)
        odds[LOCATION] *= _FOR_A_SURE_PLACE**spot.place.confidence if spot.place else _FOR_NO_PLACE
        if len(words) > 1 and (head := self._head_type([x.text for x in words])):
            odds[head] *= _FOR_ITS_HEAD
        total = sum(odds.values()) or 1
        return {type_: x / total for type_, x in odds.items()}

    def _head_type(self, words: list[str]) -> str | None:
        """By its last noun, or by an organisation's name that ends it: "Kenya Red Cross"."""
        tail = self._base.named(" ".join(words[-2:])) if len(words) > 2 else None
        if tail and self._base.type_of(tail.senses[0].entity) == ORGANIZATION:
            return ORGANIZATION
        return name_type(" ".join(words))

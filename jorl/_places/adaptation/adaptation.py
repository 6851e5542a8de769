"""What a model has learned of one collection of posts, and its place in a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from jorl._kernel.core import Priors


class Region(NamedTuple):
    """A circle in which the collection names many places."""

    name: str
    lat: float
    lon: float
    radius_km: float
    bonus: float  # for the rows in it, of names that have no sense
    share: float  # of the collection's names


class Sense(NamedTuple):
    """What a name usually means: its rows that touch a circle, or with no radius, none."""

    text: str
    key: int
    posts: int
    lat: float = 0.0
    lon: float = 0.0
    radius_km: float = 0.0
    lead: float = 0.0  # over the other links, in a post that points to none of them
    place: str = ""
    former: str = ""  # the place that it meant before, if that was another


class Word(NamedTuple):
    """A spelling that is a place more often, or less often, than single posts suggest."""

    text: str
    key: int
    case: int
    bonus: float
    uses: int
    change: int  # in its mentions among those uses


@dataclass(frozen=True, repr=False)
class Adaptation:
    posts: int  # distinct ones that it was learned from
    regions: Sequence[Region] = ()
    senses: Sequence[Sense] = ()
    words: Sequence[Word] = ()

    @classmethod
    def from_part(cls, posts: int, regions: Any, senses: Any, words: Any) -> Self:
        return cls(
            int(posts), _records(Region, regions), _records(Sense, senses), _records(Word, words)
        )

    @cached_property
    def priors(self) -> Priors:
        return Priors(
            [(x.key, x.case, x.bonus) for x in self.words],
            [(x.key, x.lat, x.lon, x.radius_km, x.lead) for x in self.senses],
            [(x.lat, x.lon, x.radius_km, x.bonus) for x in self.regions],
        )


def _records(record: Any, stored: Any) -> list[Any]:
    types = record.__annotations__.values()
    return [record(*(kind(x) for kind, x in zip(types, row, strict=True))) for row in stored]

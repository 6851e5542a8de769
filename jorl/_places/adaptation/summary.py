"""What an adapted model learned, so that a user can check it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from jorl._core.display import printable
from jorl._places.adaptation.adaptation import Adaptation, Region, Sense, Word
from jorl._places.model import Model

_LISTED = 20


@dataclass(frozen=True)
class Summary:
    """Each list has what matters most first."""

    posts: int
    regions: Sequence[Region]
    senses: Sequence[Sense]  # that changed
    dropped: Sequence[Word]
    added: Sequence[Word]

    def to_dict(self) -> dict[str, Any]:
        return {
            "posts": self.posts,
            "regions": _fields(self.regions, "name", "lat", "lon", "radius_km", "share"),
            "senses": _fields(self.senses, "text", "place", "former", "posts"),
            "dropped": _fields(self.dropped, "text", "uses", "change"),
            "added": _fields(self.added, "text", "uses", "change"),
        }

    def lines(self) -> list[str]:
        return list(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        yield f"Learned from {_count(self.posts, 'distinct post')}."
        for region in self.regions:
            yield (
                f"Region: within {region.radius_km:.0f} km of {region.name} "
                f"({region.share:.0%} of the names)"
            )
        if not self.regions:
            yield "Region: none stands out"
        yield f"Senses changed: {len(self.senses) or 'none'}"
        for x in self.senses[:_LISTED]:
            yield f'  "{x.text}" is {x.place}; it was {x.former} ({_count(x.posts, "post")})'
        if len(self.senses) > _LISTED:
            yield f"  and {len(self.senses) - _LISTED:,} more"
        yield f"Words dropped: {_listed(self.dropped)}"
        yield f"Words added: {_listed(self.added)}"


def summarise(model: Model) -> Summary:
    learned = model.adaptation or Adaptation(0)
    words = sorted(_by_spelling(learned.words), key=lambda x: (-abs(x.change), x.text))
    return Summary(
        learned.posts,
        learned.regions,
        sorted((x for x in learned.senses if x.former), key=lambda x: (-x.posts, x.text)),
        [x for x in words if x.change < 0],
        [x for x in words if x.change > 0],
    )


def _by_spelling(words: Sequence[Word]) -> Iterable[Word]:
    """A piece of a hashtag may be another word to the model, and look the same."""
    merged: dict[str, Word] = {}
    for word in words:
        same = merged.get(word.text, word._replace(uses=0, change=0))
        merged[word.text] = same._replace(
            uses=same.uses + word.uses, change=same.change + word.change
        )
    return merged.values()


def _fields(records: Sequence[object], *names: str) -> list[dict[str, Any]]:
    return [{name: getattr(record, name) for name in names} for record in records]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _listed(words: Sequence[Word]) -> str:
    listed = ", ".join(f'"{x.text}" ({x.change:+,} of {x.uses:,} uses)' for x in words[:_LISTED])
    more = f", and {len(words) - _LISTED:,} more" if len(words) > _LISTED else ""
    return listed + more or "none"

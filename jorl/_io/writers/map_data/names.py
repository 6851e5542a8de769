"""Numbers the places, and the other words for them and for unlinked names, most used first."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from jorl._io.writers.map_data.entries import as_json
from jorl._io.writers.map_data.packing import packed
from jorl._io.writers.map_data.spool import Spool, wording

LEFT_OUT = 0

_BYTES_OF_PLACES = 4_000_000
_BYTES_OF_WORDINGS = 1_000_000
_OWN_FIELDS = ("name", "id", "lat", "lon", "radius_km", "address")


class Names:
    """A mention's number is `LEFT_OUT`, or one of a place by its own name, or one of a wording.

    A wording is a place's position, or -1 for none, with the words that a post used.
    `share` is how much of their usual room both lists get.
    """

    def __init__(self, spool: Spool, share: float) -> None:
        places = spool.places.ranked()
        self.places = packed(_rows(places), share * _BYTES_OF_PLACES)
        self._places = {place: at for at, place in enumerate(places[: len(self.places)])}
        self._place_counts = spool.places.counts

        positions = self._places | {"": -1}
        split = (key.split("\t", 1) for key in spool.wordings.ranked())
        wordings = [(place, words) for place, words in split if place in positions]
        items = (as_json([positions[place], words]) for place, words in wordings)
        self.wordings = packed(items, share * _BYTES_OF_WORDINGS)
        del wordings[len(self.wordings) :]
        self._wordings = {wording(*x): at for at, x in enumerate(wordings, 1 + len(self._places))}
        # For each number, that of its place by its own name. An unlinked name is its own.
        self.senses = [
            *range(1 + len(self._places)),
            *(
                1 + positions[place] if place else at
                for at, (place, _) in enumerate(wordings, 1 + len(self._places))
            ),
        ]

    def number(self, place: str, words: str) -> int:
        known = words and self._wordings.get(wording(place, words))
        return known or 1 + self._places.get(place, -1)

    def rarest(self, mentions: float) -> set[str]:
        """The least named places, with up to so many mentions in all."""
        rare = set()
        for place in reversed(self._places):
            if (mentions := mentions - self._place_counts[place]) < 0:
                break
            rare.add(place)
        return rare

    def read_places(self) -> Iterator[dict[str, Any]]:
        return map(json.loads, self._places)


def _rows(places: Iterable[str]) -> Iterator[bytes]:
    """Each place's own fields, then its setting: its kind and areas, which many places share.

    A setting is written out once. Later rows have the position of the place that it came with.
    """
    first_with: dict[bytes, int] = {}
    for at, place in enumerate(map(json.loads, places)):
        own = [place.pop(x, None) for x in _OWN_FIELDS]
        first = first_with.setdefault(as_json(place), at)
        yield as_json([*own, place if first == at else first])

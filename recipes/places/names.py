"""Pools of place names to put into posts."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Generic, TypeVar

from jorl._gazetteer.categories import kind_of
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import WordClass
from jorl._languages.words import name_words, word_classes

Item = TypeVar("Item")

_PLAIN_NAME = re.compile(r"[A-Z][\w'.&-]*( [\w'.&-]+){0,4}")
_SITE_WORDS = (WordClass.VENUE_WORD, WordClass.STREET_WORD, WordClass.NATURE_WORD)
_STREET_WORDS = (
    *("Street", "St", "Road") * 2,
    *("Rd", "Avenue", "Ave", "Blvd", "Boulevard", "Drive", "Lane", "Highway"),
)
_ROUTE_WORDS = ("I-", "I-", "Highway ", "Hwy ", "Route ", "Interstate ")


class Pool(Generic[Item]):
    def __init__(self, items: Sequence[Item], weights: Sequence[float]) -> None:
        self._items, self._totals = items, list(accumulate(weights))

    def draw(self, rng: Random) -> Item:
        return rng.choices(self._items, cum_weights=self._totals)[0]


def wikipedia_places(data: Path) -> list[Profile]:
    """Geotagged articles whose titles read like names."""
    path = data / "gazetteers" / "wikipedia-places.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as lines:
        return [
            Profile(
                row["id"],
                row["name"],
                float(row["lat"]),
                float(row["lon"]),
                kind_of((row["category"],)),
                popularity=float(row["popularity"]),
            )
            for row in csv.DictReader(lines)
            if _PLAIN_NAME.fullmatch(row["name"])
        ]


def word_pool(texts: Iterable[str]) -> Pool[str]:
    """Words of all sorts, the rare ones too, to name shops after."""
    counts = Counter(word for text in texts for word in text.lower().split() if word.isalpha())
    words = [word for word in counts if word.isascii() and counts[word] > 1]
    return Pool(words, [counts[word] ** 0.5 for word in words])


def listed_words(word_class: WordClass) -> list[str]:
    """The English words of a class, with capitals."""
    return [word.title() for word, listed in word_classes().items() if listed == word_class]


def is_site(name: str) -> bool:
    """Whether the name says that it is a venue, a street or a piece of nature."""
    words = name_words(name)
    ends = (words[-1], words[0] if words[1:2] == ["of"] or words[0] == "lake" else "")
    return len(words) > 1 and any(word_classes().get(word) in _SITE_WORDS for word in ends)


def street_name(word: str, rng: Random) -> str:
    draw, number = rng.random(), rng.randrange(1, 99)
    if draw < 0.12:
        return f"{rng.choice(_ROUTE_WORDS)}{number}"
    if draw < 0.27:
        ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 if number // 10 != 1 else 0, "th")
        word = f"{number}{ending}"
    return f"{word} {rng.choice(_STREET_WORDS)}"

"""Holds the entries on disk, and counts enough of them to decide what the report can keep."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple
from zlib import crc32

from jorl._io.writers.map_data.entries import Entry, Named

MAX_NAMES = 100_000  # of places, and of the words for them

_MENTIONS_A_CHUNK = 5000


class Spooled(NamedTuple):
    seconds: int | None
    mentions: list[Named]
    text_at: int


class Frequent:
    """Counts keys, and forgets the rarest once there are too many."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def add(self, keys: Iterable[str]) -> None:
        self.counts.update(keys)
        if len(self.counts) > MAX_NAMES * 3 // 2:
            self.counts = Counter({key: self.counts[key] for key in self.ranked()})

    def ranked(self) -> list[str]:
        """A hash breaks ties, so that those that are kept are not just the first in the file."""
        counts = self.counts
        hashed = sorted(counts, key=lambda key: crc32(key.encode(errors="replace")))
        return sorted(hashed, key=counts.__getitem__, reverse=True)[:MAX_NAMES]


def wording(place: str, words: str) -> str:
    """The key of a place, or none, as it was written. JSON has no raw tab."""
    return f"{place}\t{words}"


@dataclass
class Spool:
    facts: IO[bytes]
    texts: IO[bytes]
    places: Frequent = field(default_factory=Frequent)
    wordings: Frequent = field(default_factory=Frequent)
    posts: int = 0
    placed: int = 0  # the posts with a place
    untimed: int = 0  # of those
    unclear_times: int = 0
    cut: int = 0  # the texts that were too long to keep whole
    mentions: int = 0
    linked: int = 0
    _chunks: int = 0

    def fill(self, entries: Iterable[Entry | None]) -> None:
        """None stands for a post with no mention."""
        chunk: list[Spooled] = []
        text_at = saved = 0
        for entry in entries:
            self.posts += 1
            if entry is None:
                continue
            chunk.append(Spooled(entry.seconds, entry.mentions, text_at))
            text_at += self.texts.write(entry.text + b"\n")
            self._count(entry)
            if self.mentions - saved >= _MENTIONS_A_CHUNK:
                self._save(chunk)
                chunk, saved = [], self.mentions
        self._save(chunk)

    def _count(self, entry: Entry) -> None:
        self.mentions += len(entry.mentions)
        self.cut += entry.is_cut
        if linked := sum(1 for place, _, _ in entry.mentions if place):
            self.linked += linked
            self.placed += 1
            self.unclear_times += entry.has_unclear_time
            self.untimed += entry.seconds is None and not entry.has_unclear_time

    def _save(self, chunk: list[Spooled]) -> None:
        named = [x for post in chunk for x in post.mentions]
        self.places.add(place for place, _, _ in named if place)
        self.wordings.add(wording(place, words) for place, words, _ in named if words)
        pickle.dump(list(map(tuple, chunk)), self.facts)
        self._chunks += 1

    def __iter__(self) -> Iterator[Spooled]:
        self.facts.seek(0)
        for _ in range(self._chunks):
            yield from map(Spooled._make, pickle.load(self.facts))

    def text(self, at: int) -> bytes:
        self.texts.seek(at)
        return self.texts.readline().rstrip()

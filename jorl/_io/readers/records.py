"""A run of sound records, which costs the reading process little and travels as it was read."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

Record = dict[str, Any]


@dataclass(slots=True)
class Records:
    lines: Sequence[int]  # where each starts
    size: int  # in characters, roughly
    make: Callable[[], Iterable[Record]]
    made: list[Record] | None = None  # where the reader had to make them to check them

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        return zip(self.lines, self.made or self.make(), strict=True)

    def all(self) -> list[Record]:
        self.made = self.made or list(self.make())
        return self.made

    def pack(self) -> None:
        """Keep them as one run of bytes, to be sent. Their objects are freed while still cached."""
        self.make, self.made = partial(_unpacked, pickle.dumps(self.make)), None


def _unpacked(packed: bytes) -> Iterable[Record]:
    make: Callable[[], Iterable[Record]] = pickle.loads(packed)
    return make()

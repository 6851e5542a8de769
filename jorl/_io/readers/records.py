"""A run of sound records, which costs the reading process little and travels as it was read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

Record = dict[str, Any]


@dataclass(slots=True)
class Records:
    lines: Sequence[int]  # where each starts
    size: int  # in characters, roughly
    make: Callable[[], Iterable[Record]]
    made: list[Record] | None = None  # where the reader had to make them to check them

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        return zip(self.lines, self.made or self.make(), strict=True)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self.lines, self.size, self.make)

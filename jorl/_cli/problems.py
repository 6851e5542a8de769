"""Reports bad lines as they are found, and sets the exit status if there were any."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from jorl._core.tables.lines import BadLine
from jorl._io.progress import note

SOME_LINES_SKIPPED = 1
FAILED = 2

Item = TypeVar("Item")


class Problems:
    def __init__(self) -> None:
        self.count = 0

    def report(self, problem: BadLine | str) -> None:
        self.count += 1
        note(problem)

    def sift(self, items: Iterable[Item | BadLine]) -> Iterator[Item]:
        for item in items:
            if isinstance(item, BadLine):
                self.report(item)
            else:
                yield item

    def exit_if_any(self) -> None:
        if self.count:
            note(f"jorl: skipped {self.count:,} problem{'s' * (self.count > 1)}, named above.")
            sys.exit(SOME_LINES_SKIPPED)

"""Lends each thread a decoder of its own, so that threads do not take turns."""

import os
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Protocol

from jorl._core.post import Point
from jorl._places.pipeline import Decoded


class Finder(Protocol):
    """What links a post: the kernel's decoder, or the pipeline's."""

    def expect(self, language: int, is_certain: bool) -> None: ...

    def decode(
        self, text: str, near: Sequence[Point], allowed: bytes | None = None
    ) -> list[Decoded]: ...


class Finders:
    """They are made as needed, up to one for each core, as each has its own caches."""

    def __init__(self, make: Callable[[], Finder]) -> None:
        self._make = make
        self._idle = [make()]  # the last one back has the warmest caches
        self.are_several = False
        self._turns: SimpleQueue[None] = SimpleQueue()  # a semaphore, at a tenth of the cost
        for _ in range(os.cpu_count() or 1):
            self._turns.put(None)

    def borrow(self) -> Finder:
        self._turns.get()
        try:
            return self._idle.pop()
        except IndexError:
            return self._new()

    def give_back(self, finder: Finder) -> None:
        self._idle.append(finder)
        self._turns.put(None)

    def _new(self) -> Finder:
        self.are_several = True
        try:
            return self._make()
        except BaseException:
            self._turns.put(None)
            raise

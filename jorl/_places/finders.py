"""Gives each thread a decoder of its own, so that threads do not take turns."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from jorl._core.post import Point
from jorl._places.pipeline import Decoded, Ruling

Answer = TypeVar("Answer")


class Finder(Protocol):
    """What links a post: the kernel's decoder, or the pipeline's."""

    def expect(self, language: int, is_certain: bool) -> None: ...

    def decode(
        self, text: str, near: Sequence[Point], allowed: bytes | None = None
    ) -> list[Decoded]: ...

    def overrule(
        self, text: str, decoded: list[Decoded], allowed: bytes | None = None
    ) -> tuple[list[Decoded], list[Ruling]]: ...


@dataclass(slots=True)
class _Seat:
    finder: Finder | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Finders:
    """They are made as needed, up to one for each core, as each has its own caches."""

    def __init__(self, make: Callable[[], Finder]) -> None:
        self._make, self._process = make, os.getpid()
        self._seats = [_Seat(make()), *(_Seat() for _ in range(1, os.cpu_count() or 1))]
        self.are_several = False

    def run(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """Call `work` with a finder, and then these arguments."""
        seat = self._seats[0]  # its caches are the warmest
        if seat.lock.locked():
            seat = self._other_seat()
        with seat.lock:
            if seat.finder is None:
                seat.finder = self._make()
            return work(seat.finder, *arguments)

    def _other_seat(self) -> _Seat:
        self.are_several = True
        if self._process != os.getpid():  # no thread is left to free a seat that a fork caught
            self._seats = [_Seat() if seat.lock.locked() else seat for seat in self._seats]
            self._process = os.getpid()
        free = (seat for seat in self._seats if not seat.lock.locked())
        return next(free, None) or self._seats[threading.get_native_id() % len(self._seats)]

"""Runs batches on worker processes, and keeps their order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from jorl._core.errors import JorlError
from jorl._core.pool import sharing_pool

Batch = TypeVar("Batch")
Answer = TypeVar("Answer")

_BATCHES_A_WORKER = 3


@contextmanager
def worker_pool(
    work: Callable[[Batch], Answer], jobs: int
) -> Iterator[Callable[[Iterable[Batch]], Iterator[Answer]]]:
    def ordered(batches: Iterable[Batch]) -> Iterator[Answer]:
        running: deque[tuple[Batch, Future[Answer]]] = deque()
        unread, failure = iter(batches), None
        while True:
            try:
                batch = next(unread)
            except StopIteration:
                break
            except JorlError as error:  # what was read before it is still answered
                failure = error
                break
            running.append((batch, submit(batch)))
            if len(running) > _BATCHES_A_WORKER * jobs:
                yield answer(*running.popleft())
        while running:
            yield answer(*running.popleft())
        if failure:
            raise failure

    def answer(batch: Batch, future: Future[Answer]) -> Answer:
        try:
            return future.result()
        except RecursionError:  # pickle takes less deep a record than the readers do
            return work(batch)

    with sharing_pool(work, jobs, "--jobs") as submit:
        yield ordered

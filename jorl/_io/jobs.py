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
        running: deque[Future[Answer]] = deque()
        failure = None
        unread = iter(batches)
        while True:
            try:
                running.append(submit(next(unread)))
            except StopIteration:
                break
            except JorlError as error:  # what was read before it is still answered
                failure = error
                break
            if len(running) > _BATCHES_A_WORKER * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
        if failure:
            raise failure

    with sharing_pool(work, jobs, "--jobs") as submit:
        yield ordered

"""A process pool whose workers exit with their parent; a killed worker gives a clear error."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from jorl._core.errors import JorlError
from jorl._core.garbage import collect_seldom

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_MOST_ON_WINDOWS = 61  # the executor's own limit

_work: list[Callable[[Any], Any]] = []  # a worker's own


@contextmanager
def process_pool(
    workers: int, start_method: str, option: str, prepare: Callable[[], object] | None = None
) -> Iterator[ProcessPoolExecutor]:
    """Start workers that each run `prepare` first. `option` is the flag that errors name."""
    context = multiprocessing.get_context(start_method)
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (prepare,))
    try:
        yield pool
    except BrokenProcessPool:
        raise JorlError(
            f"A worker was killed, perhaps for lack of memory; use fewer {option}."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def sharing_pool(
    work: Callable[[Task], Answer], workers: int, option: str
) -> Iterator[Callable[[Task], Future[Answer]]]:
    """Yield what submits a task to `work`, which each worker inherits or is sent once."""
    # Only on Linux is a fork both offered and safe.
    usual = "fork" if sys.platform == "linux" else "spawn"
    method = multiprocessing.get_start_method(allow_none=True) or usual
    with process_pool(workers, method, option, partial(_keep, work)) as pool:
        with _interrupts_held():  # all start now, before a progress bar starts its thread
            for _ in range(workers):
                pool.submit(int)
        yield lambda task: pool.submit(_run, task)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this, so Ctrl-C cannot make it print a traceback while it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _keep(work: Callable[[Any], Any]) -> None:
    _work.append(work)
    collect_seldom()
    # JSON that the parent could just read must not be too deep here, further down a stack.
    sys.setrecursionlimit(sys.getrecursionlimit() + 100)


def _run(task: object) -> Any:
    return _work[0](task)


def _start_worker(prepare: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

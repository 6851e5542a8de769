"""A process pool whose workers exit with their parent; a killed worker gives a clear error."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from jorl._core.errors import JorlError
from jorl._core.garbage import collect_seldom

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_MOST_ON_WINDOWS = 61  # the executor's own limit
_HELD_SIGNALS = () if sys.platform == "win32" else (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_work: list[Callable[[Any], Any]] = []  # a worker's own


class _Pool(ProcessPoolExecutor):
    def map(self, fn: Callable[..., Answer], *tasks: Iterable[Any], **_: Any) -> Iterator[Answer]:
        """Cancels nothing: Python 3.11 prints a traceback if workers die after a cancellation."""
        running = [self.submit(fn, *task) for task in zip(*tasks, strict=True)]
        return (future.result() for future in running)


@contextmanager
def process_pool(
    workers: int, start_method: str, option: str, prepare: Callable[[], object] | None = None
) -> Iterator[ProcessPoolExecutor]:
    """Start workers that each run `prepare` first. `option` is the flag that errors name."""
    context = multiprocessing.get_context(start_method)
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    with _signals_held():  # this may start multiprocessing's tracker, which a hang-up would kill
        pool = _Pool(workers, context, _start_worker, (prepare,))
    try:
        with _signals_held():  # all start now, before a progress bar starts its thread
            for _ in range(workers):
                pool.submit(int)
        yield pool
    except BrokenProcessPool:
        raise JorlError(
            f"A worker was killed, perhaps for lack of memory; use fewer {option}."
        ) from None
    except BaseException:
        _kill_workers(pool)
        raise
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
        yield lambda task: pool.submit(_run, task)


def _kill_workers(pool: Any) -> None:
    """End tasks that may have minutes to go. The executor has no public way before Python 3.14."""
    # With our copies of the workers' ends open, half a message would be waited on for ever.
    for end in (pool._call_queue._reader, pool._result_queue._writer):
        with suppress(OSError):
            end.close()
    for worker in list(pool._processes.values()):
        worker.kill()


@contextmanager
def _signals_held() -> Iterator[None]:
    """A worker inherits this, so a signal cannot make it print a traceback while it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _HELD_SIGNALS)
    # Another thread, such as numpy's, can still take a signal, and its handler then runs here.
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {}
    taken: list[int] = []
    try:
        for number in _HELD_SIGNALS:
            if is_main and callable(signal.getsignal(number)):
                handlers[number] = signal.signal(number, lambda number, _: taken.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        if taken:
            signal.raise_signal(taken[0])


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
    if sys.platform != "win32":  # a hang-up stays held: it too is the parent's to act on
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

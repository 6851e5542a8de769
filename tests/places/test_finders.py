import os
import threading
from itertools import count

import pytest

from jorl._places.finders import Finders


def holding(finders, threads, then):
    """Call `then` while that many threads each hold a finder; return theirs, and its answer."""
    held, inside, done = [], threading.Semaphore(0), threading.Event()

    def hold(finder):
        held.append(finder)
        inside.release()
        done.wait(60)

    started = [threading.Thread(target=finders.run, args=(hold,)) for _ in range(threads)]
    try:
        for thread in started:
            thread.start()
            assert inside.acquire(timeout=60)
        return held, then()
    finally:
        done.set()
        for thread in started:
            thread.join()


@pytest.fixture
def finders(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    return Finders(count().__next__)


def test_threads_hold_different_finders_and_one_alone_keeps_the_first(finders):
    assert [finders.run(int), finders.run(int), finders.are_several] == [0, 0, False]
    assert holding(finders, 2, lambda: finders.run(int)) == ([0, 1], 2)
    assert [finders.run(int), finders.are_several] == [0, True]


def test_an_interrupt_frees_its_finder(finders):
    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        finders.run(interrupted)
    assert finders.run(int) == 0


def test_a_forked_process_does_not_wait_for_its_parents_threads(finders, monkeypatch):
    def as_a_child():
        monkeypatch.setattr(os, "getpid", lambda: -1)
        return finders.run(int)

    assert holding(finders, 3, as_a_child) == ([0, 1, 2], 3)

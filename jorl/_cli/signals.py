"""Turns Ctrl-C, a kill and a hang-up into one exit, which removes what is half written."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # Windows lacks one, and the rest another
_SECONDS_TO_TIDY = 5


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """A repeat would break off the tidying, so it counts only once that seems stuck."""
    first_at: float | None = None

    def stop(number: int, _: object) -> None:
        nonlocal first_at
        if first_at is None:
            first_at = time.monotonic()
            sys.exit(128 + number)
        if time.monotonic() - first_at > _SECONDS_TO_TIDY:
            os._exit(128 + number)

    stops = [getattr(signal, name) for name in _STOPS if hasattr(signal, name)]
    for number in stops:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)
    try:
        yield
    finally:
        for number in stops:  # the exit status is settled
            signal.signal(number, signal.SIG_IGN)

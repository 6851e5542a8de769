"""The command's standard streams, any of which may be closed before or during a run."""

import io
import os
import sys
from typing import Any, TextIO


class _Notes(io.FileIO):
    """Standard error. A note that nobody can read is no reason to lose the output."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


def prepare_streams() -> None:
    # A closed input or output is opened the wrong way round, so that using it is still an error.
    sys.stdin = sys.stdin or _stand_in(os.O_WRONLY, "r")
    sys.stdout = sys.stdout or _stand_in(os.O_RDONLY, "w")
    sys.stderr = sys.stderr or _stand_in(os.O_WRONLY, "w")
    is_windows = sys.platform == "win32"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would give a redirected output its legacy code page.
        sys.stdout.reconfigure(encoding="utf-8" if is_windows else None, errors="backslashreplace")
    if not (is_windows and sys.stderr.isatty()):  # its console is no plain file
        # A buffer would write a note again if a signal came just after the first time.
        notes = _Notes(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(
            notes, sys.stderr.encoding, "backslashreplace", line_buffering=True
        )


def flush_or_drop_output() -> None:
    """Python would try a failed write again as it exits, and change the exit status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stand_in(access: int, mode: str) -> TextIO:
    """Takes the closed stream's number, which would otherwise go to the next file opened."""
    os.set_inheritable(descriptor := os.open(os.devnull, access), True)
    return io.TextIOWrapper(io.FileIO(descriptor, mode, closefd=False), "utf-8", "backslashreplace")

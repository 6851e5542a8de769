"""The `jorl` command: how it starts, and how it ends when something goes wrong."""

import errno
import gc
import io
import os
import signal
import sys
import warnings
from typing import TYPE_CHECKING

from jorl._cli.problems import FAILED
from jorl._core.errors import JorlError
from jorl._core.garbage import collect_seldom
from jorl._core.opening import reason
from jorl._io.progress import note

_PIPE_CLOSED = 1

if TYPE_CHECKING:
    from jorl._cli.commands import app as app
else:

    def __getattr__(name):
        """Import `app` lazily: a plain `jorl link` and a spawned worker do without it."""
        if name != "app":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from jorl._cli.commands import app

        return app


def main() -> None:
    collect_seldom()
    # SIGTERM raises an exception, so that half-written files are removed. So does Ctrl-Break.
    for stop in (signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    warnings.showwarning = lambda message, *_, **__: note(f"jorl: {message}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would give a redirected output its legacy code page.
        encoding = "utf-8" if sys.platform == "win32" else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        _run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except JorlError as error:
        note(f"jorl: {error}")
        sys.exit(FAILED)
    except OSError as error:
        if not (is_closed := _is_closed_pipe(error)):
            note(f"jorl: Cannot write {error.filename or 'the output'}: {reason(error)}.")
        # Python would try to flush the same output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_PIPE_CLOSED if is_closed else FAILED)
    finally:
        gc.freeze()  # spares the collections at exit


def _run(words: list[str]) -> None:
    from jorl._cli.shortcut import link_arguments

    if (arguments := link_arguments(words)) is None:
        from jorl._cli.commands import app

        app(prog_name="jorl")
    else:
        from jorl._cli.link import link

        link(**arguments)


def _is_closed_pipe(error: OSError) -> bool:
    is_windows_way = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return is_windows_way or error.errno == errno.EPIPE

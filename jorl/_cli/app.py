"""The `jorl` command: how it starts, and how it ends when something goes wrong."""

import errno
import gc
import sys
import warnings
from typing import TYPE_CHECKING

from jorl._cli.problems import FAILED
from jorl._cli.signals import stopping_on_signals
from jorl._cli.standard_streams import flush_or_drop_output, prepare_streams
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
    prepare_streams()
    warnings.showwarning = lambda message, *_, **__: note(f"jorl: {message}")
    with stopping_on_signals():
        try:
            _run_and_report(sys.argv[1:])
        finally:
            flush_or_drop_output()
            gc.freeze()  # spares the collections at exit


def _run_and_report(words: list[str]) -> None:
    try:
        _run(words)
    except JorlError as error:
        note(f"jorl: {error}")
        sys.exit(FAILED)
    except OSError as error:
        if not (is_closed := _is_closed_pipe(error)):
            note(f"jorl: Cannot write {error.filename or 'the output'}: {reason(error)}.")
        sys.exit(_PIPE_CLOSED if is_closed else FAILED)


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

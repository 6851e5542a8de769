import os
import stat
from collections.abc import Iterable
from pathlib import Path

from jorl._core.errors import JorlError
from jorl._core.opening import reason
from jorl._core.replacing import descriptor_named_by, is_replaced

_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1


def check_output(output: Path | None, inputs: Iterable[Path | str | None]) -> None:
    """Fail early if the output cannot be written or is an input. None is standard output."""
    if output:
        _check_name(output)
    if (written := _identity(output or _STANDARD_OUTPUT)) is None:
        return
    verb = "replace" if output and is_replaced(output) else "go into"
    for name in filter(None, inputs):
        if _identity(name) == written:
            raise JorlError(f"The output would {verb} the input {name}; give it another name.")
    if _identity(_STANDARD_INPUT) == written:
        raise JorlError(
            f"The output would {verb} the file on standard input; give it another name."
        )


def _check_name(output: Path) -> None:
    if not output.parent.is_dir() or output.is_dir():
        raise JorlError(f"Cannot write {output}: name a file in a folder that exists.")
    if descriptor_named_by(output) is not None:
        if not output.exists():  # its number would go to the next file that we open
            raise JorlError(f"Cannot write {output}: it is not open; name a file.")
    elif output.is_file() and not os.access(output, os.W_OK):  # a rename would not ask
        raise JorlError(f"Cannot write {output}: it is read-only; give the output another name.")


def _identity(file: Path | str | int) -> tuple[int, int] | None:
    """What all the names of a regular file share. None for anything else, such as a terminal."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def check_writable(output: Path) -> None:
    """Try a file beside the output, before work too long to lose to a read-only folder."""
    from tempfile import TemporaryFile

    try:
        check_output(output, ())
        if is_replaced(output):
            TemporaryFile(dir=Path(os.path.realpath(output)).parent).close()
    except OSError as error:
        raise JorlError(f"Cannot write {output}: {reason(error)}.") from None

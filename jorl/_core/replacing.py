"""Atomic writes: the old file is replaced only once the new one is complete."""

import os
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_MOST_LINKS = 40  # Linux's own limit
_NAME_IN_DRAFT = 48  # characters, so that the draft of a long name is still a legal one


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    if not is_replaced(path):
        descriptor = descriptor_named_by(path)
        with (
            path.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream
        ):
            yield stream
        return
    target = Path(os.path.realpath(path))  # `resolve` has no OSError for a loop of links
    name = target.name[:_NAME_IN_DRAFT]
    draft = target.with_name(f".{name}.{os.getpid()}.{threading.get_ident()}.tmp")
    try:
        with _created(draft, path) as stream:
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
        _move(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def is_replaced(path: Path) -> bool:
    """False for a pipe, a device or a stream that the shell opened, which are written in place."""
    return descriptor_named_by(path) is None and (path.is_file() or not path.exists())


def descriptor_named_by(path: Path) -> int | None:
    """1 for /dev/stdout, /dev/fd/1 or a link to either, whatever file is behind it."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _created(draft: Path, path: Path) -> BinaryIO:
    try:
        return draft.open("wb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _move(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        if sys.platform != "win32":
            raise
        problem = "it is read-only or in use; close the program that has it, or write elsewhere"
        raise PermissionError(error.errno, problem, str(target)) from None


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)

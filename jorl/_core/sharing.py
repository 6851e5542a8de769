"""One copy of a bundle for all of a user's processes on a machine.

A user's own file is never mapped: overwriting it would change the arrays under the kernel, and
Windows could not replace or delete it. A copy in the temporary folder is mapped in its place. Each
process that maps a copy holds a lock on it, and the last to let go deletes it.
"""

import io
import os
import shutil
import stat
import sys
import tempfile
import weakref
from contextlib import ExitStack, suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import BinaryIO

from jorl._core.arrays import Array

if sys.platform == "win32":
    _PREFIX = "jorl-"  # each user has a temporary folder
else:
    import fcntl

    _PREFIX = f"jorl-{os.getuid()}-"

Stream = io.FileIO | io.BytesIO

LEAST_BYTES = 2**20  # a smaller bundle is not worth a file

_ENDING = ".mapped"
_STEP = 2**18

_mappings: weakref.WeakValueDictionary[Path, mmap] = weakref.WeakValueDictionary()


def shared(source: Stream, version: str) -> Array:
    """All the stream's bytes, which never change. They are private if no copy can be made."""
    if source.seek(0, io.SEEK_END) >= LEAST_BYTES:
        with suppress(OSError, ValueError):
            path = Path(tempfile.gettempdir(), f"{_PREFIX}{version}{_ENDING}")
            mapping, is_new = _mappings.get(path), False
            if mapping is None:
                is_new = not path.exists() and _write(path, source)
                mapping = _mappings[path] = _mapped(path)
            if is_new or _holds(memoryview(mapping), source):
                return memoryview(mapping)
    source.seek(0)
    return source.read()


def _write(path: Path, source: Stream) -> bool:
    """False if another process was quicker. Those that start together must all map one copy."""
    _sweep(path.parent)
    handle, draft = tempfile.mkstemp(_ENDING, _PREFIX, path.parent)
    try:
        with os.fdopen(handle, "wb") as stream:
            _hold(stream)
            source.seek(0)
            shutil.copyfileobj(source, stream, _STEP)
        os.link(draft, path)
    except FileExistsError:
        return False
    finally:
        Path(draft).unlink(missing_ok=True)
    return True


def _mapped(path: Path) -> mmap:
    with ExitStack() as held:
        _hold(lock := held.enter_context(_opened(path)))
        # A mapping would keep the lock of its own descriptor until the process is gone.
        with _opened(path) as stream:
            mapping = mmap(stream.fileno(), 0, access=ACCESS_READ)
        held.pop_all()
    weakref.finalize(mapping, _let_go, lock, path.parent)
    return mapping


def _holds(copy: memoryview, source: Stream) -> bool:
    if source.seek(0, io.SEEK_END) != len(copy):
        return False
    source.seek(0)
    piece = bytearray(_STEP)  # unlike bytes, it is compared with a view at once
    for at in range(0, len(copy), _STEP):
        del piece[source.readinto(piece) :]
        if piece != copy[at : at + _STEP]:
            return False
    return True


def _opened(path: Path) -> BinaryIO:
    """Others can write in the temporary folder too, so only this user's own file will do."""
    if sys.platform == "win32":
        return path.open("rb", 0)
    stream = os.fdopen(os.open(path, os.O_RDWR | os.O_NOFOLLOW), "rb", 0)
    status = os.fstat(stream.fileno())
    if status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        stream.close()
        raise PermissionError
    return stream


def _hold(stream: BinaryIO) -> None:
    if sys.platform != "win32":  # there, no open file can be deleted
        fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)


def _let_go(lock: BinaryIO, folder: Path) -> None:
    lock.close()
    _sweep(folder)


def _sweep(folder: Path) -> None:
    """Delete the copies that no process holds, including those that a killed one left."""
    with suppress(OSError):
        for path in folder.glob(f"{_PREFIX}*{_ENDING}"):
            with suppress(OSError):
                _delete_unless_held(path)


def _delete_unless_held(path: Path) -> None:
    if sys.platform == "win32":
        path.unlink()
    else:
        with _opened(path) as stream:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()

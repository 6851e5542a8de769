"""The folder of downloads. A file gets its own name there only once it has passed its check."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from jorl._core.errors import GazetteerError
from jorl._core.opening import reason
from jorl._gazetteer.fetching.server import Server
from jorl._gazetteer.fetching.transfer import ProgressBar, Receipt, Transfer


class DamagedFileError(Exception):
    """A file fails its check. The message says how."""


@dataclass(frozen=True)
class Download:
    server: Server
    name: str  # in the cache
    urls: Sequence[str]  # the first that the server has is used
    # Says what it checked, or raises DamagedFileError. The flag is true for a new download.
    check: Callable[[Path, Receipt, bool], str]
    advice: str = ""  # for when the server lacks the file


@dataclass(frozen=True)
class Cache:
    folder: Path
    refresh: bool
    bar: ProgressBar
    note: Callable[[str], None]

    def get(self, download: Download) -> Path:
        """The checked file. It is downloaded if it is absent or damaged, or is to be refreshed."""
        file = self.folder / _folder_name(download.server) / download.name
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with self._locked(file):
                receipt = self._receipt_if_sound(download, file)
                if receipt and not self.refresh:
                    day = date.fromtimestamp(file.stat().st_mtime)
                    self.note(f"Using {file}, fetched on {day}; --refresh looks for a newer one.")
                else:
                    self._fetch(download, file, receipt.etag if receipt else None)
        except OSError as error:
            raise GazetteerError(
                f"Cannot write {file}: {reason(error)}. Give --cache a folder with room."
            ) from None
        return file

    def _receipt_if_sound(self, download: Download, file: Path) -> Receipt | None:
        if receipt := Receipt.of(file):
            try:
                _check(download, file, receipt, is_new=False)
            except DamagedFileError as error:
                self.note(f"{file} is damaged ({error}); fetching it again.")
                Receipt.discard(file)
                return None
        return receipt

    def _fetch(self, download: Download, file: Path, cached_etag: str | None) -> None:
        part = Path(f"{file}.part")
        transfer = Transfer(download.server, download.urls, part, self.bar)
        if (receipt := transfer.run(cached_etag)) is None:
            self.note(f"Using {file}, which is up to date.")
            return
        try:
            checked = _check(download, part, receipt, is_new=True)
        except DamagedFileError as error:
            Receipt.discard(part)
            if transfer.resumed_at:  # the file may have changed with no sign in its headers
                self.note(f"The resumed {file.name} fails its check; starting it again.")
                return self._fetch(download, file, None)
            raise GazetteerError(
                f"{receipt.url} is damaged: {error}. The download was deleted. Run the command "
                "again; if it fails again, the server's copy is bad, so try later or elsewhere."
            ) from None
        part.replace(file)
        receipt.save(file)
        Receipt.discard(part)
        resumed = f", resumed at {transfer.resumed_at:,}" if transfer.resumed_at else ""
        self.note(f"Fetched {receipt.url} ({file.stat().st_size:,} bytes{resumed}) to {file}.")
        self.note(f"  {checked}")

    @contextmanager
    def _locked(self, file: Path) -> Iterator[None]:
        """Keep two runs from appending to one partial file. On Windows, only its check tells."""
        with (file.parent / ".lock").open("ab") as lock:
            if sys.platform != "win32":
                import fcntl

                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    self.note(f"Waiting for another download into {file.parent}.")
                    fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def usual_folder() -> Path:
    """jorl's folder in the user's cache."""
    if named := os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"):
        return Path(named, "jorl")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "jorl"


def _folder_name(server: Server) -> str:
    """Each server has its own folder, so that a mirror's file never passes for another's."""
    readable = re.sub(r"[^\w.]+", "-", server.url.partition("://")[2])[:60]
    if not server.is_mirror:
        return readable
    return f"{readable}-{hashlib.sha256(server.url.encode()).hexdigest()[:8]}"


def _check(download: Download, file: Path, receipt: Receipt, is_new: bool) -> str:
    if receipt.length not in (None, size := file.stat().st_size):
        raise DamagedFileError(f"it has {size:,} bytes, not {receipt.length:,}")
    with file.open("rb") as stream:
        if stream.read(256).lstrip().lower().startswith((b"<!doctype", b"<html")):
            raise DamagedFileError("it is a web page, such as a login or an error page")
    return download.check(file, receipt, is_new)

"""The files inside a user's file: itself, decompressed; each file of a zip; each sheet as CSV."""

import math
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedReader, FileIO
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from jorl._core.decoding import UTF_8, as_utf_8, checked_encoding
from jorl._core.errors import JorlError, StoreError, Warn, warn_user
from jorl._core.opening import PEEK_BYTES, Allowance, decompressed, reading, seekable, stream_of

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

Item = TypeVar("Item")
# Picks, out of the names in a zip, those to read, in order.
Choose = Callable[[list[str]], list[str]]

_ZIP_STARTS = (b"PK\3\4", b"PK\5\6")
_MOST_LAYERS = 2  # a workbook in a zip
_DOCUMENT_PARTS = frozenset(("[Content_Types].xml", "META-INF/manifest.xml"))
_NO_DATA = re.compile(
    r"(^|/)(__MACOSX/|\.[^./]|~\$|(read_?me|licen[cs]e|thumbs|desktop)(\.\w+)?$|$)", re.IGNORECASE
)
_NAMED_REFUSALS = 5


@dataclass(frozen=True)
class Member:
    """`name` is for messages. It ends as the member's own does, and a sheet's in .csv."""

    name: str
    raw: BufferedReader
    encoding: str | None
    warn: Warn

    def text(self) -> BufferedReader:
        """It as UTF-8. A binary file is refused."""
        return as_utf_8(self.raw, self.name, self.encoding, self.warn)


def data_files(names: list[str]) -> list[str]:
    """Leave out folders, readmes, and what operating systems add."""
    return [name for name in names if not _NO_DATA.search(name)]


def members(
    stream: BufferedReader,
    source: str,
    encoding: str | None = None,
    most_bytes: float = math.inf,
    choose: Choose = data_files,
    warn: Warn = warn_user,
) -> Generator[Member, None, None]:
    """Each is readable until the next is asked for. Use them inside `reading`."""
    walk = _Walk(checked_encoding(encoding), Allowance(most_bytes), choose, warn)
    return walk.members(stream, source)


def read_members(
    found: Iterator[Member], read: Callable[[Member], Iterator[Item]], warn: Warn = warn_user
) -> Iterator[Item]:
    """What `read` gives for each. One that it refuses outright, such as a photo or a sheet of
    notes, is left out with a warning; but if no other gives anything, that is the error.
    """
    refusals: list[JorlError] = []
    has_items = False
    for member in found:
        member.raw.peek()  # damage is no refusal
        try:
            items = read(member)
            first = list(islice(items, 1))
        except StoreError:
            raise
        except JorlError as error:
            refusals.append(error)
            continue
        has_items |= bool(first)
        yield from first
        yield from items
    if refusals and not has_items:
        raise refusals[0]
    for refusal in refusals[:_NAMED_REFUSALS]:
        warn(f"Left out: {refusal}")
    if unnamed := len(refusals[_NAMED_REFUSALS:]):
        warn(f"Left out: {unnamed:,} more files.")


@contextmanager
def open_members(
    path: Path, encoding: str | None = None, failure: type[JorlError] = JorlError
) -> Iterator[Iterator[Member]]:
    """The members of a file on disk. A failure to read them becomes `failure`."""
    with reading(path, failure):
        stream: BufferedReader = BufferedReader(FileIO(path), PEEK_BYTES)
        with stream, closing(members(stream, str(path), encoding)) as found:
            yield found


@dataclass(frozen=True)
class _Walk:
    encoding: str | None
    allowance: Allowance
    choose: Choose
    warn: Warn

    def members(
        self, given: BufferedReader, name: str, layers: int = 0
    ) -> Generator[Member, None, None]:
        stream = decompressed(given, self.allowance, is_outermost=not layers)
        if layers == _MOST_LAYERS or not stream.peek().startswith(_ZIP_STARTS):
            yield Member(name, stream, self.encoding, self.warn)
            return
        from zipfile import ZipFile

        with seekable(stream) as file:
            if stream is given and not layers:
                self.allowance.packed += file.seek(0, 2)
            with _unzipping():
                archive = ZipFile(file)
            # The library gives no more of a file than its stated size.
            self.allowance.spend(sum(entry.file_size for entry in archive.infolist()))
            names = archive.namelist()
            if "xl/workbook.xml" in names:
                yield from self._sheets(archive, file, name)
            elif not _DOCUMENT_PARTS.isdisjoint(names):
                raise JorlError(f"{name} is a kind of document; save it as .xlsx, CSV or text.")
            elif not (chosen := self.choose(names)):
                raise JorlError(f"{name} holds no file to read.")
            else:
                for inner in chosen:
                    unzipped = stream_of(_unzipped(archive, archive.getinfo(inner)))
                    yield from self.members(unzipped, f"{name}/{inner}", layers + 1)

    def _sheets(self, archive: "ZipFile", file: BufferedReader, name: str) -> Iterator[Member]:
        from jorl._core.workbooks import sheets

        for entry in archive.infolist():
            _check_method(entry)
        for title, blocks in sheets(file, name, self.allowance, self.warn):
            yield Member(f"{name}/{title}.csv", stream_of(blocks), UTF_8, self.warn)


def _unzipped(archive: "ZipFile", entry: "ZipInfo") -> Iterator[bytes]:
    _check_method(entry)
    with _unzipping(), archive.open(entry) as file:
        yield from iter(partial(file.read, PEEK_BYTES), b"")


def _check_method(entry: "ZipInfo") -> None:
    """The library unpacks the other methods with no bound on memory."""
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    is_encrypted = entry.flag_bits & 1
    if is_encrypted or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise OSError("it has a password, or is not zipped in the usual way; unpack it")


@contextmanager
def _unzipping() -> Iterator[None]:
    from zipfile import BadZipFile

    try:
        yield
    except (BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise OSError("the zip is cut off or damaged; copy it again") from None

"""Builds a knowledge base's arrays from a dump or a folder of tables."""

import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from io import BufferedReader, FileIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from jorl._core import newest_specs
from jorl._core.errors import JorlError
from jorl._core.members import Member, members, read_members
from jorl._core.opening import PEEK_BYTES, bytes_read, reading
from jorl._entities.base import GEOTAG, Arrays
from jorl._entities.entity_types import LOCATION, TYPES
from jorl._entities.wikipedia.aliases import compile_aliases
from jorl._entities.wikipedia.facts import Anchor, Fact, Page, PageLink, Redirect, Site, Skipped
from jorl._entities.wikipedia.keyphrases import compile_keyphrases
from jorl._entities.wikipedia.scratch import Scratch
from jorl._entities.wikipedia.tables import read_table, table_files

_NAMED_PAGES = 20
# Battles, ships and firms are geotagged too, and are no places.
_GEOTAGS = """
SELECT id, lat, lon FROM entity JOIN page USING (title)
WHERE lat IS NOT NULL AND (type IS NULL OR type = ?) ORDER BY id
"""

# Shows a stage's title, its size if known, and how much of it is done.
Watching = Callable[[str, int | None, Callable[[], int]], AbstractContextManager[object]]


@dataclass
class Build:
    source: Path
    watching: Watching = lambda *_: nullcontext()
    encoding: str | None = None  # of tables, as a dump names its own
    site: str = "https://en.wikipedia.org/wiki/"
    counts: dict[str, int] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    unparsed: list[str] = field(default_factory=list)  # titles of the first pages that failed
    is_part: bool = False
    _done: int = 0
    _stream: BufferedReader | None = None

    def files(self) -> dict[str, Path]:
        """Those that the build reads, by their table. A dump is none."""
        with reading(self.source):
            return table_files(self.source) if self.source.is_dir() else {"": self.source}

    def run(self, scratch_in: Path) -> Arrays:
        with TemporaryDirectory(prefix=".jorl-", dir=scratch_in) as folder:
            try:
                with closing(Scratch(Path(folder))) as scratch:
                    return self._compile(scratch)
            except sqlite3.OperationalError as error:
                raise JorlError(f"Cannot use scratch space in {scratch_in}: {error}.") from None

    def _compile(self, scratch: Scratch) -> Arrays:
        files = self.files()
        with reading(self.source):
            size = sum(path.stat().st_size for path in files.values())
        with self.watching("Reading", size, self._position):
            scratch.add(self._stored(files))
        with self.watching("Following redirects", None, int):
            if self.source.is_dir():
                scratch.merge_copies()
            self.is_part = scratch.resolve(has_wiki_links=not self.source.is_dir())
        if not (count := scratch.count("entity")):
            raise JorlError(f"{self.source} holds no article.")
        with self.watching("Counting names", None, int):
            aliases = compile_aliases(scratch)
        title_offsets, titles = array("I", [0]), bytearray()
        for (title,) in scratch.rows("SELECT title FROM entity ORDER BY id"):
            titles += title.encode()
            title_offsets.append(len(titles))
        inlinks = np.fromiter(
            (x for (x,) in scratch.rows("SELECT source FROM edge ORDER BY target, source")), "<u4"
        )
        offsets = np.zeros(count + 1, "<u4")
        for target, links in scratch.rows("SELECT target, count(*) FROM edge GROUP BY target"):
            offsets[target + 1] = links
        offsets, self._done = offsets.cumsum(dtype="<u4"), 0
        with self.watching("Weighing keyphrases", 2 * count, lambda: self._done):
            keywords = compile_keyphrases(
                scratch,
                aliases.entities["popularity"],
                lambda x: inlinks[offsets.item(x) : offsets.item(x + 1)],
                self._advance,
            )
        self.counts = {"articles": count, "names": len(aliases.keys) // 8, "links": len(inlinks)}
        return Arrays(
            self.site,
            aliases.entities.tobytes(),
            title_offsets.tobytes(),
            bytes(titles),
            offsets.tobytes(),
            inlinks.tobytes(),
            *keywords,
            aliases.keys,
            aliases.aliases,
            aliases.sense_offsets,
            aliases.senses,
            newest_specs.KNOWLEDGE,
            bytes(
                TYPES.index(x) + 1 if x else 0
                for (x,) in scratch.rows("SELECT type FROM entity ORDER BY id")
            ),
            np.fromiter(scratch.rows(_GEOTAGS, LOCATION), GEOTAG).tobytes(),
        )

    def _stored(self, files: dict[str, Path]) -> Iterator[Page | Redirect | Anchor | PageLink]:
        for table, path in files.items():
            for fact in self._facts(table, path):
                if isinstance(fact, Skipped):
                    self.skipped[fact.reason] += 1
                    if fact.title and len(self.unparsed) < _NAMED_PAGES:
                        self.unparsed.append(fact.title)
                elif not isinstance(fact, Site):
                    yield fact
                elif fact.url.startswith(("https://", "http://")):
                    self.site = fact.url
            self._done += path.stat().st_size

    def _facts(self, table: str, path: Path) -> Iterator[Fact]:
        read = partial(read_table, table) if table else _dump_reader()
        with reading(path):
            stream: BufferedReader = BufferedReader(FileIO(path), PEEK_BYTES)
            with stream as self._stream:
                yield from read_members(members(stream, str(path), self.encoding), read)

    def _position(self) -> int:
        return self._done + bytes_read(self._stream)

    def _advance(self) -> None:
        self._done += 1


def _dump_reader() -> Callable[[Member], Iterator[Fact]]:
    try:
        from jorl._entities.wikipedia.dump import read_dump
    except ModuleNotFoundError:
        raise JorlError(
            "Reading a dump needs mwparserfromhell; install jorl with its `wiki` extra."
        ) from None
    return read_dump

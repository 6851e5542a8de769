"""Gathers what a reader gives into batches, and links and encodes one batch, in any process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from jorl._core.errors import JorlError
from jorl._core.post import FilePost, NoPost, Post
from jorl._core.results import Result
from jorl._core.tables.lines import BadLine
from jorl._io.direct import Direct, direct_lines
from jorl._io.readers.platforms.platform import REPOST
from jorl._io.readers.posts import Block, Item, Part, items_of
from jorl._io.writers.formats import Format, Style, writer
from jorl._io.writers.jsonl import is_located

LinkBatch = Callable[[Sequence[Post]], list[Result[Any]]]
# What makes one. It can be pickled, though what it makes may not be.
Binder = Callable[[], LinkBatch]

BATCH_CHARACTERS = 50_000
# JSON Lines makes few objects, so each step can run for longer with its data in the cache.
_BATCH_CHARACTERS_OF_JSON = 400_000

_CHARACTERS_AROUND_A_POST = 50
_FORMATS_OF_LINES = (Format.JSONL, Format.TEXT)


def batches(parts: Iterable[Part], characters: int = BATCH_CHARACTERS) -> Iterator[list[Part]]:
    """End each batch once it is that long. With 0, none waits for the next part."""
    batch: list[Part] = []
    size = 0
    try:
        for part in parts:
            batch.append(part)
            size += _size(part)
            if size >= characters:
                yield batch
                batch, size = [], 0
    except JorlError:
        yield batch  # what was read before the failure is still answered
        raise
    if batch:
        yield batch


def _size(part: Part) -> int:
    if isinstance(part, Block):
        return max(part.records.size, _CHARACTERS_AROUND_A_POST * len(part.records.lines))
    return _CHARACTERS_AROUND_A_POST + (len(part.text) if isinstance(part, FilePost) else 0)


def linked(batch: list[Part], link: LinkBatch) -> tuple[list[Item], list[FilePost], list[Result]]:
    """The batch's items, the posts among them, and their results."""
    items = list(items_of(batch))
    posts = [item for item in items if type(item) is FilePost]
    return items, posts, link(posts) if posts else []


def one_by_one(link: Callable[[Post], Result[Any]]) -> LinkBatch:
    return lambda posts: list(map(link, posts))


@dataclass(frozen=True, slots=True)
class Encoded:
    """A batch's counts, and its output: runs of the writer's pieces, with bad lines between."""

    posts: int
    named: int  # the posts with a mention
    mentions: int
    others: list[str]  # the kind of each record that is no post
    output: list[list[Any] | BadLine]
    ignored: Sequence[str] = ()  # as the posts have it
    located: int = 0


@dataclass(frozen=True)
class Work:
    bind: Binder
    format: Format
    style: Style
    drops_reposts: bool = False  # as its parts were read

    @cached_property
    def _tools(self) -> tuple[LinkBatch, Callable[[FilePost, Result[Any]], Any]]:
        return self.bind(), writer(self.format, self.style).encode

    @cached_property
    def _direct(self) -> Direct:
        return direct_lines(self._tools[0])

    @property
    def batch_characters(self) -> int:
        return _BATCH_CHARACTERS_OF_JSON if self.format == Format.JSONL else BATCH_CHARACTERS

    def __reduce__(self) -> tuple[type[Self], tuple[Binder, Format, Style, bool]]:
        return type(self), (self.bind, self.format, self.style, self.drops_reposts)

    def __call__(self, batch: list[Part]) -> Encoded:
        if self.format == Format.JSONL and (encoded := self._directly(batch)):
            return encoded
        link, encode = self._tools
        items, posts, results = linked(batch, link)
        pieces = list(map(encode, posts, results))
        output: list[list[Any] | BadLine] = []
        others, start, end = [], 0, 0
        for item in items if len(items) > len(posts) else ():
            if isinstance(item, FilePost):
                end += 1
            elif isinstance(item, NoPost):
                others.append(item.kind)
            else:
                output += self._joined(pieces[start:end]), item
                start = end
        output.append(self._joined(pieces[start:]))
        counts = [len(result.mentions) for result in results]
        named, ignored = len(posts) - counts.count(0), [x for post in posts for x in post.ignored]
        located = sum(x.location is not None for x in results) if self._locates else 0
        return Encoded(len(posts), named, sum(counts), others, output, ignored, located)

    def _directly(self, batch: list[Part]) -> Encoded | None:
        parts, are_kept = batch, list[bool]()
        if self.drops_reposts:
            from jorl._io.sifting import sifted

            parts, are_kept = sifted(batch)
        if not (direct := self._direct(parts)):
            return None
        lines, counts = direct
        named, reposts = len(lines) - counts.count(0), [REPOST.kind] * are_kept.count(False)
        located = sum(map(is_located, lines)) if self._locates else 0
        return Encoded(len(lines), named, sum(counts), reposts, [self._joined(lines)], (), located)

    @property
    def _locates(self) -> bool:
        return self.style.layout == "locations"

    def _joined(self, pieces: list[Any]) -> list[Any]:
        return [b"".join(pieces)] if pieces and self.format in _FORMATS_OF_LINES else pieces

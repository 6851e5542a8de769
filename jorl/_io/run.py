"""Links a stream of posts into one output, for the command and for the page's file upload."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from jorl._core.errors import JorlError
from jorl._core.post import FilePost, NoPost, ignored_fields
from jorl._core.tables.lines import BadLine
from jorl._io.batches import Encoded, Work, batches
from jorl._io.readers.platforms.platform import REPOST
from jorl._io.readers.posts import Block, Item, Part

_CHARACTERS_A_TASK = 250_000  # enough to hide the cost of sending it to a worker


@dataclass
class Run:
    report: Callable[[BadLine], object]
    posts: int = 0
    mentions: int = 0
    named: int = 0  # the posts with a mention
    located: int = 0
    bad_lines: int = 0
    others: Counter[str] = field(default_factory=Counter)
    ignored: Counter[str] = field(default_factory=Counter)

    def sift(self, items: Iterable[Item]) -> Iterator[FilePost]:
        """Yield the posts and count the rest."""
        for post in self.posts_only(items):
            self.posts += 1
            self.ignored.update(post.ignored)
            yield post
        self._check_any_read()

    def posts_only(self, items: Iterable[Item]) -> Iterator[FilePost]:
        """As `sift`, for posts that `count` is yet to see."""
        for item in items:
            if isinstance(item, FilePost):
                yield item
            else:
                self._leave_out(item)

    def count(self, encoded: Iterable[Encoded]) -> Iterator[Any]:
        """Yield the pieces for the writer."""
        for batch in encoded:
            self.posts += batch.posts
            self.named += batch.named
            self.mentions += batch.mentions
            self.located += batch.located
            self.others.update(batch.others)
            self.ignored.update(batch.ignored)
            for output in batch.output:
                if isinstance(output, BadLine):
                    self._leave_out(output)
                else:
                    yield from output
        self._check_any_read()

    def _leave_out(self, item: NoPost | BadLine) -> None:
        if isinstance(item, NoPost):
            self.others[item.kind] += 1
        else:
            self.bad_lines += 1
            self.report(item)

    def _check_any_read(self) -> None:
        """Fail if every line is bad, so no output is replaced."""
        if self.bad_lines and not (self.posts or self.others[REPOST.kind]):
            raise JorlError("No post could be read.")

    def remarks(self) -> list[str]:
        return [
            f"Reposts left out: {count:,}"
            if kind == REPOST.kind
            else f"Records that are not posts: {count:,} ({kind})"
            for kind, count in self.others.most_common()
        ] + ignored_fields(self.ignored)

    def left_out(self) -> list[str]:
        unread = [f"Records that could not be read: {self.bad_lines:,}"] if self.bad_lines else []
        return self.remarks() + unread


@contextmanager
def encoding(
    work: Work, jobs: int = 1, is_live: bool = False
) -> Iterator[Callable[[Iterable[Part]], Iterator[Encoded]]]:
    """Yield a function that does the work in batches. A live stream's hold what has arrived."""
    if jobs == 1:
        yield lambda parts: map(work, batches(parts, 0 if is_live else work.batch_characters))
        return
    from jorl._io.jobs import worker_pool

    with worker_pool(partial(_run_task, work), jobs) as ordered:
        yield lambda parts: chain.from_iterable(
            ordered(batches(map(_packed, parts), _CHARACTERS_A_TASK))
        )


def _run_task(work: Work, parts: list[Part]) -> list[Encoded]:
    """In several batches, as the objects of a whole task would not fit the processor's cache."""
    return list(map(work, batches(parts, work.batch_characters)))


def _packed(part: Part) -> Part:
    if isinstance(part, Block):
        part.records.pack()
    return part

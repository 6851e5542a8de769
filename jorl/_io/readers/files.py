"""From a user's file, however it is packed and encoded, to the streams that the readers take."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from io import BufferedReader

from jorl._core.errors import JorlError, Warn, warn_user
from jorl._core.members import Member, members, read_members
from jorl._core.opening import reading, seekable
from jorl._core.tables.columns import USUAL_FIELDS, NamedFields
from jorl._io.readers.account_archives import LongPosts, post_files
from jorl._io.readers.posts import Part, read_parts
from jorl._io.readers.typed_tables import is_parquet

Read = Callable[[BufferedReader, str, NamedFields, bool], Iterator[Part]]

_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|svg)\b", re.IGNORECASE)


@dataclass
class PostFiles:
    """Reads files one after another. An archive's long posts are in a file of their own."""

    named: NamedFields = USUAL_FIELDS
    encoding: str | None = None
    read: Read = read_parts
    most_bytes: float = math.inf  # that one file may unpack to
    warn: Warn = warn_user
    drops_reposts: bool = False
    _long_posts: LongPosts = field(default_factory=LongPosts)

    def only(self, stream: BufferedReader, source: str) -> Iterator[Part]:
        """The parts of a file that comes alone."""
        yield from self.parts(stream, source)
        yield from self.rest()

    def parts(self, stream: BufferedReader, source: str) -> Iterator[Part]:
        found = members(stream, source, self.encoding, self.most_bytes, post_files, self.warn)
        with reading(source), closing(found):
            yield from read_members(found, self._member_parts, self.warn)

    def rest(self) -> Iterator[Part]:
        """What waited for a file that never came."""
        return self._long_posts.unclaimed()

    def _member_parts(self, member: Member) -> Iterator[Part]:
        if is_parquet(member.raw, member.name):
            with seekable(member.raw) as file:
                yield from self.read(file, member.name, self.named, self.drops_reposts)
            return
        text = member.text()
        if _MARKUP.match(text.peek()):
            raise JorlError(f"{member.name} is HTML or XML; export the posts as JSON, CSV or text.")
        if self.read is read_parts and self._long_posts.are_in(text):
            yield from self._long_posts.keep(text, member.name)
        else:
            parts = self.read(text, member.name, self.named, self.drops_reposts)
            yield from self._long_posts.complete(parts, text)

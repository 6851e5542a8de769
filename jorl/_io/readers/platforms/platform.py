"""What each platform's module gives the readers, and what those modules share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from jorl._core.post import NoPost
from jorl._io.readers.records import Record

# What `post_from_fields` reads, and: "columns", the record as the output is to repeat it; "urls";
# and "around", a point that acts as `near` though it is not the author's exact position.
Fields = dict[str, Any]
Contents = Sequence[Record | NoPost]

PRIVATE = NoPost("private posts")
GONE = NoPost("deleted or hidden posts")
EMPTY_PAGE = NoPost("pages with no post")
PROFILE = NoPost("profiles and other records")
NO_TEXT = NoPost("photos and other posts with no text")
REPOST = NoPost("reposts")

REPOSTED = "jorl repost"  # a key that no record has, for a repost that only its envelope tells


def _nothing(_: Record) -> None:
    return None


class Platform(NamedTuple):
    """Each function gives None for a record that is not the platform's."""

    fields: Callable[[Record], Fields | NoPost | None] = _nothing
    keys: Sequence[str] = ()  # a nested record is tried if it has one of these
    row_marks: Sequence[Sequence[str]] = ()  # any record is, if it has all the columns of one
    row_columns: Sequence[str] = ()  # those that `fields` reads, which a table may spell otherwise
    contents: Callable[[Record], Contents | None] = _nothing  # of an envelope, one level down
    envelope_keys: Sequence[str] = ()
    lists: Sequence[str] = ()  # the paths to an envelope's posts, by which a long one is split
    profile_location: Callable[[Record], str | None] = _nothing


def paragraphs(*texts: object) -> str:
    """One text of a post's parts, such as its title and body."""
    return "\n\n".join(text for text in texts if isinstance(text, str) and text.strip())

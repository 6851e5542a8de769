"""The archive of an account at X or Mastodon: which of its files hold posts, and X's long posts."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from io import BufferedReader
from itertools import takewhile
from pathlib import Path

from jorl._core.errors import PostError
from jorl._core.members import data_files
from jorl._core.nested import dig
from jorl._core.post import FilePost, post_from_fields
from jorl._core.tables.lines import BadLine, read_text
from jorl._core.times import parse_time
from jorl._io.readers.json_records import json_records
from jorl._io.readers.posts import Part, items_of

_POSTS = re.compile(r"(^|/)(((note-|community-)?tweets?(-part\d+)?)\.js|outbox\.json)$")
_LONG_POSTS = re.compile(r"(^|/)note-tweet(-part\d+)?\.js$")
_ARCHIVE_FOLDER = re.compile(r"(|.*/)(data/tweets?\.js|outbox\.json)")
_TWEETS_START = re.compile(rb"(\xef\xbb\xbf)?\s*window\.YTD\.(community_)?tweets?\.")
_LONG_POSTS_START = re.compile(rb"(\xef\xbb\xbf)?\s*window\.YTD\.note_tweet\.")
# A reply's handles and a picture's link are in the short text alone, and links may differ.
_NOT_COMPARED = re.compile(r"^(@\w+\s+)+|https?://\S*|\W")
_CUT_OFF = re.compile(r"(…|\.\.\.)(\s+https?://\S+){0,2}\s*$")
_SECONDS_APART = 2
_SECONDS_TO_EDIT = 3600


def post_files(names: list[str]) -> list[str]:
    """Those of a zip's files that may hold posts, long posts first. An archive's others, such as
    its direct messages, are never read.
    """
    names = data_files(names)
    folders = tuple(found[1] for found in map(_ARCHIVE_FOLDER.fullmatch, names) if found)
    wanted = (
        x for x in names if _POSTS.search(x) or not (x.startswith(folders) or x[-3:] == ".js")
    )
    return sorted(wanted, key=lambda name: not _LONG_POSTS.search(name))


def archive_files(path: Path) -> list[Path]:
    """The files of posts in an archive's folder, or those to read for one of X's; else none."""
    if path.is_dir():
        found = [*path.glob("*.js*"), *path.glob("data/*.js")]
        files = [file for file in found if _POSTS.search(file.name)]
    elif path.suffix == ".js" and _POSTS.search(path.name) and not _LONG_POSTS.search(path.name):
        files = [path, *(x for x in path.parent.glob("*.js") if _LONG_POSTS.search(x.name))]
    else:
        return []
    return sorted(files, key=lambda file: (not _LONG_POSTS.search(file.name), file.stem))


class LongPosts:
    """X keeps them apart, under ids of their own, so they are matched by their start and time."""

    def __init__(self) -> None:
        self._posts: list[tuple[str, FilePost]] = []  # sorted by the letters that are compared
        self._claimed: set[FilePost] = set()

    def are_in(self, stream: BufferedReader) -> bool:
        return _LONG_POSTS_START.match(stream.peek()) is not None

    def keep(self, stream: BufferedReader, source: str) -> Iterator[BadLine]:
        for found in json_records(read_text(stream)[1], source):
            if isinstance(found, BadLine):
                yield found
                continue
            paths = {"text": "core.text", "id": "noteTweetId", "time": "createdAt"}
            try:
                post = post_from_fields({x: dig(found[1], f"noteTweet.{paths[x]}") for x in paths})
                self._posts.append((_letters(post.text), post))
            except PostError as error:
                yield BadLine(source, found[0], str(error))
        self._posts.sort(key=lambda entry: entry[0])

    def complete(self, parts: Iterator[Part], stream: BufferedReader) -> Iterator[Part]:
        """The parts that are read from the stream, with the whole text of each long post."""
        if not (self._posts and _TWEETS_START.match(stream.peek())):
            return parts
        return (self._whole(x) if isinstance(x, FilePost) else x for x in items_of(parts))

    def unclaimed(self) -> Iterator[FilePost]:
        return (post for _, post in self._posts if post not in self._claimed)

    def _whole(self, short: FilePost) -> FilePost:
        if not (start := _letters(short.text)):
            return short
        first = bisect_left(self._posts, start, key=lambda entry: entry[0])
        after = map(self._posts.__getitem__, range(first, len(self._posts)))
        alike = [post for _, post in takewhile(lambda entry: entry[0].startswith(start), after)]
        nearest = min(alike, key=lambda post: _seconds_apart(post, short), default=None)
        most_seconds = _SECONDS_TO_EDIT if _CUT_OFF.search(short.text) else _SECONDS_APART
        if nearest and _seconds_apart(nearest, short) <= most_seconds:
            self._claimed.add(nearest)
            return replace(short, text=nearest.text)
        return short


def _letters(text: str) -> str:
    return _NOT_COMPARED.sub("", unescape(text))


def _seconds_apart(one: FilePost, other: FilePost) -> float:
    first, second = parse_time(one.time), parse_time(other.time)
    return abs((first - second).total_seconds()) if first and second else _SECONDS_TO_EDIT

"""Streams posts from JSON Lines or from plain text with one post a line."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from jorl._errors import JorlError, PostError
from jorl._files import content_suffix
from jorl._posts.lines import BadLine, parse_object, read_lines
from jorl._posts.post import Post, check_text, post_from_fields

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*("|$)')


def check_readable_format(source: str) -> None:
    if content_suffix(source) in _TABLE_SUFFIXES:
        raise JorlError(
            f"{source} is a table; save its posts as JSON Lines or as text with one post a line."
        )


def is_json_lines(source: str, first_line: str) -> bool:
    return content_suffix(source) in _JSON_SUFFIXES or _JSON_START.match(first_line) is not None


def read_posts(stream: BinaryIO, source: str) -> Iterator[Post | BadLine]:
    """A post's default id is its line's number."""
    is_json = None
    for item in read_lines(stream, source):
        if isinstance(item, BadLine):
            yield item
            continue
        number, line = item
        if is_json is None:
            is_json = is_json_lines(source, line)
        try:
            if is_json:
                post = post_from_fields(parse_object(line), str(number))
            else:
                post = Post(line, str(number))
            check_text(post.text)
        except PostError as error:
            yield BadLine(source, number, str(error))
        else:
            yield post

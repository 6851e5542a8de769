"""Opens the files of a build, whatever their container and encoding."""

from collections.abc import Callable, Iterator
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import TypeVar

from jorl._core.errors import GazetteerError, JorlError
from jorl._core.members import Member, open_members, read_members

Item = TypeVar("Item")


def read_file(
    path: Path, encoding: str | None, read: Callable[[Member], Iterator[Item]]
) -> Iterator[Item]:
    """What `read` gives for the file, or for each file or sheet in it."""
    try:
        with open_members(path, encoding) as found:
            yield from read_members(found, read)
    except JorlError as error:
        raise GazetteerError(str(error)) from None


def text_lines(member: Member) -> "TextIOWrapper[BufferedReader]":
    return TextIOWrapper(member.text(), "utf-8-sig", newline="")

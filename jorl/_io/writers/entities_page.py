"""The HTML result of entities: a list of the posts with their links."""

from collections.abc import Callable, Iterable
from typing import BinaryIO

from jorl._core.results import Article, Result
from jorl._io.pages import render
from jorl._io.writers.text import parts


def write_entities(
    title: str,
    left_out: Callable[[], list[str]],
    results: Iterable[Result[Article]],
    stream: BinaryIO,
) -> None:
    stream.writelines(
        render("entities.html", title=title, results=results, parts=parts, notes=left_out)
    )

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from jorl._cli.inputs import STANDARD_INPUT, Inputs
from jorl._cli.options import GazetteerOption, MinConfidenceOption, ModelOption, NearOption
from jorl._cli.outputs import check_output
from jorl._cli.problems import Problems
from jorl._cli.progress import watching
from jorl._errors import JorlError
from jorl._files import replacing
from jorl._linker import Linker
from jorl._posts.authors import with_author_context
from jorl._posts.post import Post, check_text, checked_point
from jorl._posts.writers import highlighted, json_line
from jorl._results import Result

# An output with such a name would not hold what the name promises.
_OTHER_FORMATS = (".csv", ".tsv", ".geojson", ".html", ".xlsx", ".parquet", ".gz")


class Format(StrEnum):
    JSONL = "jsonl"
    TEXT = "text"


def link(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="JSON Lines, or text with one post a line; also gzipped. `-` is standard input.",
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Link this one post.")] = None,
    model: ModelOption = None,
    gazetteer: GazetteerOption = None,
    near: NearOption = None,
    min_confidence: MinConfidenceOption = 0.0,
    alternatives: Annotated[
        int, typer.Option(min=0, help="List up to this many other rows for each mention.")
    ] = 0,
    author_context: Annotated[
        bool,
        typer.Option(
            "--author-context",
            help="Let each post's five earlier ones by its `author` settle its links.",
        ),
    ] = False,
    format_: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="By default text on a terminal, else jsonl."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
) -> None:
    """Find and link the places in posts."""
    if text is not None and files:
        raise JorlError("Give either --text or files, not both.")
    if text is None and not files and sys.stdin.isatty():
        raise JorlError('Give a file of posts, or one post with --text "flooding in #Houston".')
    output = None if output == Path("-") else output
    if output and not format_ and output.suffix.lower() in _OTHER_FORMATS:
        raise JorlError(f"Cannot write {output.suffix} files; name the output .jsonl.")
    point, problems = checked_point(near), Problems()
    inputs = Inputs([] if text is not None else files or [STANDARD_INPUT])
    if output:
        check_output(output, [*(files or ()), *(gazetteer or ()), model])
    posts: Iterator[Post] = problems.sift(inputs.posts())
    if author_context:
        posts = with_author_context(posts)
    if text is not None:
        check_text(text)
        posts = iter([Post(text, "1")])
    results = Linker.load(model, gazetteers=gazetteer or ()).link_many(
        posts, near=point, min_confidence=min_confidence, alternatives=alternatives
    )
    on_terminal = output is None and sys.stdout.isatty()
    render = _renderer(format_, on_terminal)
    # Someone is waiting for each answer when posts trickle in.
    eager = on_terminal or (output is None and inputs.size is None)
    with (
        _opened(output) as stream,
        watching("Linking", inputs.size, inputs.position, not on_terminal),
    ):
        for result in results:
            stream.write(render(result).encode())
            if eager:
                stream.flush()
        stream.flush()
    problems.exit_if_any()


def _renderer(format_: Format | None, on_terminal: bool) -> Callable[[Result], str]:
    if format_ == Format.TEXT or (format_ is None and on_terminal):
        return partial(highlighted, colour=on_terminal and not os.environ.get("NO_COLOR"))
    return json_line


def _opened(output: Path | None) -> AbstractContextManager[BinaryIO]:
    return replacing(output) if output else nullcontext(sys.stdout.buffer)

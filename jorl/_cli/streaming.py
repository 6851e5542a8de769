"""The reading, progress and writing that `jorl link` and `jorl entities` share."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from jorl._cli.inputs import STANDARD_INPUT, Inputs
from jorl._cli.outputs import check_output
from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._core.post import post_from_fields
from jorl._core.replacing import replacing
from jorl._core.tables.columns import NamedFields
from jorl._io.batches import Binder, Work
from jorl._io.progress import note, watching
from jorl._io.readers.files import Read
from jorl._io.readers.posts import Part, items_of, read_parts, unless_repost
from jorl._io.run import Run, encoding
from jorl._io.writers.formats import Format, Style, format_named_by, writer

_TERMINAL_VARIABLES = ("WT_SESSION", "TERM", "TERM_PROGRAM")


@dataclass(frozen=True)
class Request:
    files: list[str]
    text: str | None
    named: NamedFields
    encoding: str | None
    author_context: bool
    format: Format | None
    output: Path | None
    jobs: int
    drops_reposts: bool
    read: Read = read_parts

    @cached_property
    def inputs(self) -> Inputs:
        if self.text is not None:
            if self.files:
                raise JorlError("Give either --text or files, not both.")
            return Inputs([])
        if not self.files and sys.stdin.isatty():
            raise JorlError('Give a file of posts, or one post with --text "flooding in #Houston".')
        return Inputs(self.files or [STANDARD_INPUT], self.named, self.encoding, self.drops_reposts)

    def parts(self) -> Iterable[Part]:
        if self.text is None:
            return self.inputs.parts(self.read)
        post = post_from_fields({"text": self.text}, "1")
        return [unless_repost(post, {}) if self.drops_reposts else post]


def link_and_write(
    request: Request,
    style: Style,
    load: Callable[[], Binder],
    also_read: Iterable[Path | str | None],
) -> None:
    """Link the request's posts and write them. `load` is slow, so the request is checked first."""
    output = None if request.output == Path("-") else request.output
    on_terminal = output is None and sys.stdout.isatty()
    format_ = request.format or (
        format_named_by(output) if output else Format.TEXT if on_terminal else Format.JSONL
    )
    inputs, problems = request.inputs, Problems()
    check_output(output, [*inputs.names, *also_read])
    run = Run(problems.report)
    parts = request.parts()
    if request.author_context:
        from jorl._io.readers.authors import with_author_context

        parts = with_author_context(run.posts_only(items_of(parts)))
    bind = load()
    style = replace(
        style,
        title=", ".join(Path(name).name for name in request.files[:3] if name != STANDARD_INPUT)
        or style.title,
        has_colour=on_terminal and _shows_colour(),
        is_eager=on_terminal or (output is None and inputs.size is None),
    )
    options = {"no_retweets": request.drops_reposts, "author_context": request.author_context}
    chosen = writer(
        format_, replace(style, left_out=run.left_out, options={**style.options, **options})
    )
    work = Work(bind, format_, replace(style, gazetteer=None), request.drops_reposts)
    with (
        encoding(work, request.jobs, inputs.size is None) as encode,
        replacing(output) if output else nullcontext(sys.stdout.buffer) as stream,
        watching("Linking", inputs.size, inputs.position, not on_terminal),
    ):
        chosen.write(run.count(encode(parts)), stream)
        stream.flush()
    if output or run.remarks():
        counts = f"Posts: {run.posts:,}; with a mention: {run.named:,}; mentions: {run.mentions:,}"
        located = f"; with a location: {run.located:,}" if style.layout == "locations" else ""
        note(f"{counts}{located}.")
        for line in run.remarks():
            note(f"{line}.")
    problems.exit_if_any()


def _shows_colour() -> bool:
    """Windows' own console would print the codes; terminals that take them set a variable."""
    is_able = sys.platform != "win32" or any(map(os.environ.get, _TERMINAL_VARIABLES))
    return is_able and not os.environ.get("NO_COLOR")

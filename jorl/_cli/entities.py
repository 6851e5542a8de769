from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from jorl._cli import options
from jorl._cli.streaming import Request, link_and_write
from jorl._core.errors import JorlError
from jorl._core.tables.columns import NamedFields
from jorl._entities.choices import DEFAULT_METHOD, Step
from jorl._io.batches import Binder, one_by_one
from jorl._io.writers.formats import Style

_CLEANING = "Cleaning"


def entities(
    files: options.Files = None,
    text: options.Text = None,
    kb: options.KnowledgeBase = None,
    method: options.EntityMethod = DEFAULT_METHOD,
    min_confidence: options.MinConfidence = 0.0,
    alternatives: options.Alternatives = 0,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    author_context: options.AuthorContext = False,
    no_retweets: options.NoRetweets = False,
    display_names: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A CSV of a handle, then its name.", rich_help_panel=_CLEANING
        ),
    ] = None,
    without: Annotated[
        list[Step] | None,
        typer.Option(
            case_sensitive=False, help="Switch a step off. It repeats.", rich_help_panel=_CLEANING
        ),
    ] = None,
    handles_are_people: Annotated[
        bool,
        typer.Option(
            "--handles-are-people", help="Make each handle a PERSON.", rich_help_panel=_CLEANING
        ),
    ] = False,
    format_: options.OutputFormat = None,
    output: options.Output = None,
    jobs: options.Jobs = 1,
) -> None:
    """Find the people, organisations, places and things in posts, and link them to Wikipedia."""
    if kb is None:
        raise JorlError("Give --kb a file; `jorl kb build DUMP -o FILE` makes one from Wikipedia.")

    def load() -> Binder:
        # These bring in numpy, which `jorl link` does without.
        from jorl._entities.linker import EntityLinker
        from jorl._gazetteer.sources.pairs import read_pairs

        pairs = (
            read_pairs(
                display_names,
                ("handle", "username", "screen_name"),
                ("name", "display_name"),
                encoding,
            )
            if display_names
            else []
        )
        linker = EntityLinker.load(
            kb,
            display_names={handle: name for _, handle, name in pairs},
            without=without or (),
            handles_are_people=handles_are_people,
        )
        link = partial(
            linker.link, method=method, min_confidence=min_confidence, alternatives=alternatives
        )
        return partial(one_by_one, link)

    named = NamedFields(text_field, id_field)
    request = Request(
        files or [], text, named, encoding, author_context, format_, output, jobs, no_retweets
    )
    link_and_write(request, Style("entities"), load, [kb, display_names])

from functools import cache, partial
from typing import Annotated

import typer

from jorl._cli import options
from jorl._cli.streaming import Request, link_and_write
from jorl._core.radius import parse_radius
from jorl._core.tables.columns import NamedFields
from jorl._io.batches import Binder, one_by_one
from jorl._io.readers.locations import read_locations
from jorl._io.writers.formats import Style
from jorl._places.linker import Linker
from jorl._places.loading import load_model


def geocode(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="CSV, TSV, .xlsx, JSON or Parquet with a place column, platforms' exports, or "
            "text with one place a line; also zipped or compressed. `-` is standard input.",
        ),
    ] = None,
    text: Annotated[
        str | None, typer.Option(help="Geocode this one string.", rich_help_panel=options.INPUT)
    ] = None,
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    rules: options.Rules = None,
    near: options.Near = None,
    within: options.Within = None,
    language: options.Language = None,
    min_confidence: options.MinConfidence = 0.0,
    alternatives: options.Alternatives = 0,
    locate: options.Locate = False,
    max_radius: options.MaxRadius = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    author_context: options.AuthorContext = False,
    no_retweets: options.NoRetweets = False,
    format_: options.OutputFormat = None,
    output: options.Output = None,
    tiles: options.Tiles = False,
    jobs: options.Jobs = 1,
) -> None:
    """Give one place, or none, for each profile location or cell of a place column."""

    loaded_model = cache(partial(load_model, model, gazetteer or (), encoding, rules))

    def load() -> Binder:
        linker = Linker(loaded_model())
        geocode_post = partial(
            linker.geocode,
            near=near,
            within=within,
            language=language,
            min_confidence=min_confidence,
            alternatives=alternatives,
            locate=locate,
            max_radius=parse_radius(max_radius),
        )
        geocode_post("")  # checks the options before any record is read
        return partial(one_by_one, geocode_post)

    named = NamedFields(text_field, id_field)
    request = Request(
        files or [],
        text,
        named,
        encoding,
        author_context,
        format_,
        output,
        jobs,
        no_retweets,
        read_locations,
    )
    shaping = {
        "min_confidence": min_confidence,
        "within": within,
        "near": near,
        "language": language,
        "locate": locate,
        "max_radius": max_radius,
        "rules": rules,
        "model": model,
        "gazetteer": gazetteer,
    }
    style = Style(
        "locations" if locate else "places",
        has_tiles=tiles,
        keeps_every_post=True,
        options=shaping,
        gazetteer=lambda: loaded_model().gazetteer,
    )
    link_and_write(request, style, load, [*(gazetteer or ()), model, rules])

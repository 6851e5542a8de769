import os
from functools import cache, partial
from typing import Annotated

import typer

from jorl._cli import options
from jorl._cli.streaming import Request, link_and_write
from jorl._core.post import Post
from jorl._core.radius import parse_radius
from jorl._core.tables.columns import NamedFields
from jorl._io.batches import Binder
from jorl._io.progress import note
from jorl._io.readers.posts import items_of
from jorl._io.writers.formats import Style
from jorl._places.linker import Linker, bound_batch
from jorl._places.loading import load_model
from jorl._places.model import Model


def link(
    files: options.Files = None,
    text: options.Text = None,
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    rules: options.Rules = None,
    adapt: Annotated[
        bool,
        typer.Option(
            "--adapt",
            help="First learn the posts' regions, senses and words, as `jorl adapt` does. "
            "No answer comes before the input ends.",
        ),
    ] = False,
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
    """Find the places in posts, and link them to coordinates."""

    loaded_model = cache(partial(load_model, model, gazetteer or (), encoding, rules))

    def bound(loaded: Model) -> Binder:
        return partial(
            bound_batch,
            Linker(loaded),
            near=near,
            within=within,
            language=language,
            min_confidence=min_confidence,
            alternatives=alternatives,
            locate=locate,
            max_radius=parse_radius(max_radius),
        )

    def load() -> Binder:
        loaded = loaded_model()
        unadapted = bound(loaded)
        unadapted()  # checks the options before any post is read
        return bound(_adapted(loaded, request, near, language)) if adapt else unadapted

    named = NamedFields(text_field, id_field)
    request = Request(
        files or [], text, named, encoding, author_context, format_, output, jobs, no_retweets
    )
    shaping = {
        "min_confidence": min_confidence,
        "within": within,
        "near": near,
        "language": language,
        "locate": locate,
        "max_radius": max_radius,
        "adapt": adapt,
        "rules": rules,
        "model": model,
        "gazetteer": gazetteer,
    }
    style = Style(
        "locations" if locate else "places",
        has_tiles=tiles,
        options=shaping,
        gazetteer=lambda: loaded_model().gazetteer,
    )
    link_and_write(request, style, load, [*(gazetteer or ()), model, rules])


def _adapted(model: Model, request: Request, near: str | None, language: str | None) -> Model:
    # BLAS's idle threads would spin for longer than adapting's few small products take.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # These bring in numpy, which plain linking does without.
    from jorl._cli.adapting import Adapting
    from jorl._places.adaptation.summary import summarise

    adapting = Adapting.checked(model, near, language, request.jobs)
    request.inputs.spool()
    # Bad lines are reported by the second reading, which links.
    posts = (item for item in items_of(request.parts()) if isinstance(item, Post))
    adapted = adapting.adapted(posts, request.inputs)
    if adapted is None:
        return model
    for line in summarise(adapted).lines():
        note(line)
    return adapted

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from jorl._cli import options
from jorl._cli.inputs import STANDARD_INPUT
from jorl._cli.outputs import check_output, check_writable
from jorl._cli.problems import Problems
from jorl._cli.streaming import Request
from jorl._core.errors import JorlError
from jorl._core.garbage import collect_seldom
from jorl._core.opening import reason
from jorl._core.replacing import is_replaced
from jorl._core.tables.columns import NamedFields
from jorl._io.progress import note, watching
from jorl._io.run import Run
from jorl._places.finding import Finding
from jorl._places.linker import Linker, bound_batch
from jorl._places.loading import load_model

if TYPE_CHECKING:
    from jorl._service.review.collection import Collection
    from jorl._service.review.commands import Commands
    from jorl._service.review.session import Session
    from jorl._service.review.site import ReviewSite
    from jorl._service.review.store import Paths
    from jorl._service.server import Server

_USUAL_PORT = 8000
_NOT_TEXT = (".gz", ".bz2", ".xz", ".zst", ".zip", ".xlsx", ".parquet")


def review(
    labels: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="Where the answers go, for `jorl train` and `jorl evaluate`. If it exists, they "
            "are added to it.",
        ),
    ],
    files: options.Files = None,
    rules: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The CSV for answers that cover every use of a name; by default NAME.rules.csv "
            "beside the labels. If it exists, they are added to it.",
        ),
    ] = None,
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    near: options.Near = None,
    within: options.Within = None,
    language: options.Language = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    no_retweets: options.NoRetweets = False,
    seed: Annotated[int, typer.Option(help="The same seed draws the same random sample.")] = 0,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help=f"0 takes a free one. By default {_USUAL_PORT}, if it is free."
        ),
    ] = None,
) -> None:
    """Check and correct the places found in posts, on a page served to this computer alone."""
    # These are slow to import, and `jorl link` does without them.
    from jorl._service.review.commands import Commands
    from jorl._service.review.site import ReviewSite
    from jorl._service.review.store import Paths, Store
    from jorl._service.server import HOST

    if not files and os.isatty(0):
        raise JorlError("Give a file of posts to review.")
    named = NamedFields(text_field, id_field)
    request = Request(files or [], None, named, encoding, False, None, None, 1, no_retweets)
    check_output(labels, ())
    paths = Paths(labels, rules or labels.with_name(f"{labels.stem}.rules.csv"))
    _check(paths, [*request.inputs.names, *(gazetteer or ()), model])
    loaded = load_model(model, gazetteer or (), encoding)
    finding = cast(
        Finding, bound_batch(Linker(loaded), near=near, within=within, language=language)
    )
    store = Store(paths, loaded.gazetteer, encoding)
    with store.opened():  # a bad file is refused before the posts are read
        pass
    run = Run(Problems().report)
    collect_seldom()
    collection = _collect(request, run, finding, seed)
    reading = _options(near=near, within=within, language=language, id_field=id_field)
    commands = Commands.of(
        paths,
        files or [STANDARD_INPUT],
        _options(model=model, gazetteer=gazetteer),
        _options(encoding=encoding),
        _options(text_field=text_field),
        reading + ["--no-retweets"] * no_retweets,
    )
    site = ReviewSite(finding, collection, store, commands, seed)
    server = _listen(site, port)
    with store.opened():
        store.create_rules()
    collect_seldom()  # the posts stay for good
    try:
        note(f"Serving on http://{HOST}:{server.port}/ until Ctrl-C")
        _note_size(collection, run)
        _note_standing(site.session)
        server.run()
    finally:
        _note_commands(commands, _note_standing(site.session))


def _check(paths: "Paths", inputs: list[str | None]) -> None:
    if len({os.path.realpath(path) for path in paths}) < len(list(paths)):
        raise JorlError("The labels and the rules need a file each; give --rules another name.")
    for path in paths:
        check_output(path, inputs)
        if str(path) == STANDARD_INPUT or not is_replaced(path):
            raise JorlError(f"Cannot keep answers in {path}: name an ordinary file.")
        check_writable(path)
    if paths.labels.suffix.lower() in (*_NOT_TEXT, ".csv", ".tsv"):
        raise JorlError("The labels are written as JSON Lines; end their name in .jsonl.")
    if paths.rules.suffix.lower() in (*_NOT_TEXT, ".tsv", ".json", ".jsonl"):
        raise JorlError("Review writes the rules as CSV; save them so, with a name ending in .csv.")


def _collect(request: Request, run: Run, finding: Finding, seed: int) -> "Collection":
    from jorl._service.review.collection import Collection

    inputs = request.inputs
    with watching("Linking", inputs.size, inputs.position):
        collection = Collection(run.sift(inputs.posts()), finding, seed)
    if not collection.posts:
        raise JorlError(". ".join(["There is no post to review", *run.left_out()]) + ".")
    return collection


def _listen(site: "ReviewSite", port: int | None) -> "Server":
    from jorl._service.api import MAX_BODY_BYTES
    from jorl._service.server import Server

    try:
        return Server(site, _USUAL_PORT if port is None else port, lambda *_: MAX_BODY_BYTES)
    except OSError as error:
        if port is None:  # `jorl serve` or another review has it
            return _listen(site, 0)
        raise JorlError(f"Cannot listen on port {port}: {reason(error)}; try --port.") from None


def _options(**values: str | list[str] | None) -> list[str]:
    return [
        word
        for name, given in values.items()
        for value in ([given] if isinstance(given, str) else given or ())
        for word in (f"--{name.replace('_', '-')}", value)
    ]


def _note_size(collection: "Collection", run: Run) -> None:
    note(f"Posts: {collection.posts:,}; mentions: {collection.mentions:,}.")
    for line in run.left_out():
        note(f"{line}.")
    if collection.share < 1:
        note(
            f"Questions are chosen from a random {collection.share:.0%} of the posts, and the "
            "sample is drawn from all."
        )


def _note_standing(session: "Session") -> int:
    """Returns the number of corrections that take training."""
    paths = session.store.paths
    with session.store.opened():
        standing = session.standing()
    note(f"In {paths.labels} and {paths.rules}: {standing.counts}.")
    if standing.precision:
        note(f"The model's precision in the random sample: {standing.precision}")
    return standing.needs_training


def _note_commands(commands: "Commands", needs_training: int) -> None:
    waiting = f" ({needs_training:,} now)" if needs_training else ""
    for line in (
        "To link with the corrections that cover every use of a name:",
        f"  {commands.link}",
        f"For those that cover one use only{waiting}, train first, and read what else changes:",
        f"  {commands.train}",
        f"  {commands.link_trained}",
        "Add -o map.html for a map, or -o places.csv for a spreadsheet.",
    ):
        note(line)

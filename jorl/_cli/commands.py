"""The subcommands of `jorl`."""

from typing import Annotated

import typer

from jorl._cli import fetch, gazetteer, kb
from jorl._cli.adapt import adapt
from jorl._cli.entities import entities
from jorl._cli.evaluate import evaluate
from jorl._cli.explain import explain
from jorl._cli.geocode import geocode
from jorl._cli.link import link
from jorl._cli.publish import publish
from jorl._cli.review import review
from jorl._cli.serve import serve
from jorl._cli.several import SeveralValues
from jorl._cli.train import train

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (link, geocode, entities, explain, evaluate, adapt, review, train, serve, publish):
    app.command(cls=SeveralValues)(command)
for name, commands, help_ in (
    ("gazetteer", (gazetteer.build, fetch.fetch), "Make gazetteers from open data or your lists."),
    ("kb", (kb.build, kb.add), "Make knowledge bases from Wikipedia and your lists."),
):
    group = typer.Typer(help=help_, no_args_is_help=True)
    for subcommand in commands:
        group.command()(subcommand)
    app.add_typer(group, name=name)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"jorl {version('jorl')}")
        raise typer.Exit


@app.callback()
def _jorl(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Link the places in short posts to coordinates, and other names to Wikipedia."""

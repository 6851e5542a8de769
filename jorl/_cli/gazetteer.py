from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jorl._cli import options
from jorl._cli.inputs import Inputs
from jorl._cli.outputs import check_output
from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._gazetteer.boxes import parse_box
from jorl._gazetteer.gazetteer import WORLD, Gazetteer
from jorl._io.progress import counting, note

if TYPE_CHECKING:
    from jorl._gazetteer.sources.building import Build

_FILTERS = "Filters"


def build(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="CSV, TSV, .xlsx, GeoJSON, a GeoNames dump, Overpass JSON, an OpenStreetMap PBF, "
            "or Parquet from Foursquare or Overture, each also compressed or zipped; a built "
            "gazetteer; or `world`, the built-in one. A place that several have keeps the first "
            "one's id.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the gazetteer.")
    ],
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=COLUMN", help="Name a column, as in name=Title. It repeats."),
    ] = None,
    checkins: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Check-in tweets to take names and popularity from."),
    ] = None,
    aliases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of an alias, then the id or name that it means."),
    ] = None,
    blocklist: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ids and names never to link: a list or a table."),
    ] = None,
    box: Annotated[
        str | None,
        typer.Option(
            metavar="W,S,E,N", help="Keep rows inside these degrees.", rich_help_panel=_FILTERS
        ),
    ] = None,
    country: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE,...", help="Keep these countries.", rich_help_panel=_FILTERS),
    ] = None,
    category: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...", help="Keep these categories or kinds.", rich_help_panel=_FILTERS
        ),
    ] = None,
    exclude_category: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...", help="Drop these categories or kinds.", rich_help_panel=_FILTERS
        ),
    ] = None,
    min_popularity: Annotated[
        float | None, typer.Option(help="Drop less popular rows.", rich_help_panel=_FILTERS)
    ] = None,
    min_visitors: Annotated[
        int | None,
        typer.Option(
            help="Drop rows with fewer visitors, by a column or check-ins.",
            rich_help_panel=_FILTERS,
        ),
    ] = None,
    no_homes: Annotated[
        bool, typer.Option("--no-homes", help="Drop private homes.", rich_help_panel=_FILTERS)
    ] = False,
    latin_only: Annotated[
        bool,
        typer.Option(
            "--latin-only", help="Drop names with other letters.", rich_help_panel=_FILTERS
        ),
    ] = False,
    encoding: options.Encoding = None,
) -> None:
    """Compile and merge lists of places into one file for --gazetteer."""
    # These bring in numpy, which `jorl link` does without.
    from jorl._gazetteer.sources.building import Build
    from jorl._gazetteer.sources.columns import Columns
    from jorl._gazetteer.sources.filters import Filters

    inputs = Inputs(list(map(str, checkins or ())), encoding=encoding)
    check_output(output, [*(x for x in sources if x != WORLD), *inputs.names, aliases, blocklist])
    filters = Filters(
        parse_box(box) if box else None,
        _split(country),
        _split(category),
        _split(exclude_category),
        min_popularity,
        min_visitors,
        no_homes,
        latin_only,
    )
    columns = Columns(dict(map(_named_column, column or ())))
    posts = inputs.posts() if checkins else None
    world = Gazetteer.world()
    given = [world if source == WORLD else Path(source) for source in dict.fromkeys(sources)]
    run_build(Build(given, columns, filters, posts, aliases, blocklist, world, encoding), output)


def run_build(plan: "Build", output: Path) -> None:
    """Write the gazetteer, and say what became of the rows."""
    with counting("Building", None) as advance:
        gazetteer, report = plan.run(advance)
    gazetteer.save(output)
    note(f"Kept {report.kept:,} of {report.kept + report.dropped.total():,} rows in {output}.")
    for reason in report.reasons():
        note(f"  dropped: {reason}")
    for doubt in report.doubts():
        note(f"  kept: {doubt}")
    for outcome, count in (+report.merged).most_common():
        note(f"  kept: {count:,} {outcome}")
    if report.streets:
        note(f"  kept: {report.streets}")
    for outcome, count in report.check_ins.most_common():
        note(f"  check-ins: {count:,} {outcome}")
    for line in report.notes:
        note(f"  {line}")
    problems = Problems()
    for bad_line in report.bad_lines:
        problems.report(bad_line)
    problems.exit_if_any()


def _split(values: list[str] | None) -> tuple[str, ...]:
    return tuple(part.strip() for value in values or () for part in value.split(","))


def _named_column(option: str) -> tuple[str, str]:
    field, _, column = option.partition("=")
    if not column:
        raise JorlError(f"Give --column a field and its column, as in name=Title, not {option!r}.")
    return field.strip().lower(), column

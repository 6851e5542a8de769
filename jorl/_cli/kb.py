from pathlib import Path
from typing import Annotated

import typer

from jorl._cli import options
from jorl._cli.outputs import check_output
from jorl._core.replacing import is_replaced, write_whole
from jorl._io.progress import note, watching


def build(
    source: Annotated[
        Path,
        typer.Argument(
            help="A MediaWiki XML dump, also compressed; or a folder with pages.tsv, "
            "redirects.tsv, anchors.tsv and links.tsv."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the base.")
    ],
    encoding: options.Encoding = None,
) -> None:
    """Compile Wikipedia, or a part of it, into one file for --kb."""
    from jorl._entities.wikipedia.building import Build  # it brings in numpy

    building = Build(source, watching, encoding)
    check_output(output, building.files().values())
    packed = building.run(output.parent if is_replaced(output) else Path()).pack()
    write_whole(output, packed)
    note(f"Wrote {', '.join(f'{x:,} {what}' for what, x in building.counts.items())} to {output}.")
    if building.is_part:
        note("  The source is a small part of its wiki, so the pages that it links to count too.")
    for reason, count in building.skipped.most_common():
        note(f"  skipped pages: {count:,} {reason}")
    for title in building.unparsed:
        note(f"  would not parse: {title}")


def add(
    base: Annotated[Path, typer.Argument(help="A knowledge base from `jorl kb build`.")],
    tables: Annotated[
        list[Path],
        typer.Argument(
            help="CSV or .xlsx files with a column called name, and any of type, aliases, "
            "handles, description, url, id, lat and lon."
        ),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="Where to write; it may be BASE."),
    ],
    encoding: options.Encoding = None,
) -> None:
    """Add your own people, agencies and places to a knowledge base."""
    # These bring in numpy.
    from jorl._entities.added.adding import Addition
    from jorl._entities.base import Arrays, KnowledgeBase

    check_output(output, tables)
    arrays = Arrays.unpack(base, str(base))
    addition = Addition(arrays, KnowledgeBase.checked(arrays, str(base)))
    write_whole(output, addition.run(tables, encoding).pack())
    rows = addition.rows.values()
    aliases, handles = sum(len(x.aliases) for x in rows), sum(len(x.handles) for x in rows)
    counts = f"Entities added: {len(rows):,}; aliases: {aliases:,}; handles: {handles:,}"
    note(f"Wrote {output}. {counts}.")
    if amending := sum(x.article is not None for x in rows):
        note(f"  linked to an article by their url: {amending:,}")
    for line in addition.notes:
        note(f"  {line}")

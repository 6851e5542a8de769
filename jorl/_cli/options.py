"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

from jorl._entities.choices import Method
from jorl._io.writers.formats import Format

INPUT, OUTPUT = "Input", "Output"
_MOST_JOBS = 256

Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="FILE",
        help="A model from `jorl train` or `jorl adapt`, or s3://BUCKET for the one published "
        "there.",
    ),
]
Gazetteers = Annotated[
    list[str] | None,
    typer.Option(
        "--gazetteer",
        metavar="FILE",
        help="A built gazetteer or a source file to use in place of the model's own, or `world` "
        "for the built-in one. Repeat it to use several; an earlier one's names come first.",
    ),
]
Rules = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="FILE",
        help="A CSV of text,id: that name always means that row or, with no id, is never a place.",
    ),
]
KnowledgeBase = Annotated[
    str | None,
    typer.Option(
        "--kb",
        metavar="FILE",
        help="A knowledge base from `jorl kb build`, or s3://BUCKET for the one published there.",
    ),
]
EntityMethod = Annotated[
    Method, typer.Option(case_sensitive=False, help="How to choose between a name's articles.")
]
Near = Annotated[
    str | None,
    typer.Option(
        metavar="PLACE",
        help='Favour places close to LAT,LON, or to a place by name or id: "Moore, Oklahoma".',
    ),
]
Within = Annotated[
    list[str] | None,
    typer.Option(
        metavar="AREA",
        help='Link only inside this area: a code (US, US-TX), a name ("Harris County, Texas"), '
        "an id, or a box W,S,E,N. Repeat it to allow several.",
    ),
]
Language = Annotated[
    str | None,
    typer.Option(
        metavar="CODE",
        help="Read every post as this language, such as es or ja. By default it is detected.",
    ),
]
PlaceTypes = Annotated[
    str | None,
    typer.Option(metavar="TYPE,...", help="The types of label that are places, such as LOC,GPE."),
]
MinConfidence = Annotated[
    float, typer.Option(min=0, max=1, help="Leave out mentions that are less certain.")
]
Alternatives = Annotated[
    int, typer.Option(min=0, help="List up to this many other links for each mention.")
]
Locate = Annotated[
    bool,
    typer.Option(
        "--locate",
        help="Give each post one location or none: the spot that it is about, with a radius. "
        "CSV, Parquet and GeoJSON then have one row a post.",
    ),
]
MaxRadius = Annotated[
    str | None,
    typer.Option(
        metavar="KM",
        help="Leave out places and locations whose radius is over this, such as 25 or 500m.",
    ),
]
Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Platforms' exports and archives, JSON, CSV, TSV, .xlsx, text with one post a line, "
        "or Parquet. Any may be zipped or compressed. `-` is standard input. Parquet output "
        "(`-o NAME.parquet`) keeps a Parquet file's types, but for a categorical's order and "
        "unused categories.",
    ),
]
Text = Annotated[str | None, typer.Option(help="Link this one post.", rich_help_panel=INPUT)]
TextField = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The column or key with the text; a.b is a key inside another.",
        rich_help_panel=INPUT,
    ),
]
IdField = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column or key with the id.", rich_help_panel=INPUT),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The encoding of files that are not UTF-8, such as cp1251 or shift_jis. UTF-16 and "
        "Windows-1252 need none.",
        rich_help_panel=INPUT,
    ),
]
AuthorContext = Annotated[
    bool,
    typer.Option(
        "--author-context",
        help="Let the five posts of its author that are nearest in time settle a post's links.",
        rich_help_panel=INPUT,
    ),
]
NoRetweets = Annotated[
    bool,
    typer.Option(
        "--no-retweets",
        help='Leave out reposts: those that a platform marks, and texts that start "RT @name".',
        rich_help_panel=INPUT,
    ),
]
OutputFormat = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="By default as the output's name ends, text on a terminal, and else jsonl.",
        rich_help_panel=OUTPUT,
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write to this file.", rich_help_panel=OUTPUT
    ),
]
Tiles = Annotated[
    bool,
    typer.Option(
        "--tiles",
        help="Put OpenStreetMap's streets under the report's map. It then goes online.",
        rich_help_panel=OUTPUT,
    ),
]
Jobs = Annotated[
    int, typer.Option(min=1, max=_MOST_JOBS, help="Processes to work with. The output is the same.")
]

"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    Path | None,
    typer.Option("--model", metavar="FILE", help="A model from `jorl train`, for the default one."),
]
GazetteerOption = Annotated[
    list[str] | None,
    typer.Option(
        "--gazetteer",
        metavar="FILE",
        help="A built gazetteer or a source file to use in place of the model's own, or `world` "
        "for the built-in one. Repeat it to use several; an earlier one's names come first.",
    ),
]
NearOption = Annotated[
    str | None, typer.Option(metavar="LAT,LON", help="Favour places close to this point.")
]
PlaceTypesOption = Annotated[
    str | None,
    typer.Option(metavar="TYPE,...", help="The types of label that are places, such as LOC,GPE."),
]
MinConfidenceOption = Annotated[
    float, typer.Option(min=0, max=1, help="Leave out mentions that are less certain.")
]

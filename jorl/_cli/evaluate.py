import json
from pathlib import Path
from typing import Annotated

import typer

from jorl._cli.labels import read_labels
from jorl._cli.options import (
    GazetteerOption,
    MinConfidenceOption,
    ModelOption,
    NearOption,
    PlaceTypesOption,
)
from jorl._cli.problems import Problems
from jorl._cli.progress import counting
from jorl._linker import Linker
from jorl._loading import load_model
from jorl._model.evaluation import Scores
from jorl._model.mistakes import Mistake, listing, mistakes
from jorl._posts.post import checked_point


def evaluate(
    gold: Annotated[
        Path, typer.Argument(help="Labeled posts, in a format that `jorl train` reads.")
    ],
    model: ModelOption = None,
    gazetteer: GazetteerOption = None,
    near: NearOption = None,
    min_confidence: MinConfidenceOption = 0.0,
    place_types: PlaceTypesOption = None,
    errors: Annotated[
        bool, typer.Option("--errors", help="List the errors by kind, before the scores.")
    ] = False,
) -> None:
    """Print the precision, recall and F1 of recognition, linking, NIL and NPOI."""
    point, problems, scores = checked_point(near), Problems(), Scores()
    loaded, posts = load_model(model, gazetteer or ()), read_labels([gold], place_types, problems)
    linker, matches = Linker(loaded), loaded.decoder().inventory_matches
    found: list[Mistake] = []
    with counting("Scoring", len(posts)) as advance:
        for post in posts:
            result = linker.link(post.unlabeled(), near=point, min_confidence=min_confidence)
            scores.add(post, result.mentions, matches(post.text))
            found += mistakes(post, result.mentions) if errors else ()
            advance()
    print(*listing(found), json.dumps(scores.to_dict()), sep="\n", flush=True)
    problems.exit_if_any()

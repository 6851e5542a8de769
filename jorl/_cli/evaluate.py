import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from jorl._cli import options
from jorl._cli.labels import read_labels
from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._core.evaluation import Scores
from jorl._core.mistakes import Mistake, listing, mistakes
from jorl._core.post import Post
from jorl._core.results import Result
from jorl._entities.choices import DEFAULT_METHOD
from jorl._io.progress import counting
from jorl._io.readers.labeled_files import ANY_TYPE
from jorl._places.expectation import DETECTED, Expectations
from jorl._places.linker import Linker, bound_link
from jorl._places.loading import load_model

# A function that links a post, and one that finds the inventory's matches in a text.
System = tuple[Callable[[Post], Result[Any]], Callable[[str], list[tuple[int, int]]]]


def evaluate(
    gold: Annotated[
        Path, typer.Argument(help="Labeled posts, in a format that `jorl train` reads.")
    ],
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    near: options.Near = None,
    within: options.Within = None,
    language: options.Language = None,
    min_confidence: options.MinConfidence = 0.0,
    kb: options.KnowledgeBase = None,
    method: options.EntityMethod = DEFAULT_METHOD,
    place_types: options.PlaceTypes = None,
    errors: Annotated[
        bool, typer.Option("--errors", help="List the errors by kind, before the scores.")
    ] = False,
) -> None:
    """Print the precision, recall and F1 of recognition, linking, NIL and NPOI.

    With --kb it scores entities, whose labels have Wikipedia titles as ids.
    """
    if kb and (model or gazetteer or near or within or language):
        raise JorlError(
            "--kb scores entities; leave out --model, --gazetteer, --near, --within and --language."
        )
    problems, scores = Problems(), Scores()
    link, matches = (
        _entities(kb, method, min_confidence)
        if kb
        else _places(model, gazetteer or [], near, within, language, min_confidence)
    )
    posts = read_labels([gold], place_types or (ANY_TYPE if kb else None), problems)
    found: list[Mistake] = []
    with counting("Scoring", len(posts)) as advance:
        for post in posts:
            mentions = link(post.unlabeled()).mentions
            scores.add(post, mentions, matches(post.text))
            found += mistakes(post, mentions) if errors else ()
            advance()
    figures = {task: x for task, x in scores.to_dict().items() if not (kb and task == "npoi")}
    print(*listing(found), json.dumps(figures), sep="\n", flush=True)
    problems.exit_if_any()


def _places(
    model: str | None,
    gazetteers: list[str],
    near: str | None,
    within: list[str] | None,
    language: str | None,
    min_confidence: float,
) -> System:
    loaded = load_model(model, gazetteers)
    link = bound_link(
        Linker(loaded), near=near, within=within, language=language, min_confidence=min_confidence
    )
    decoder = loaded.decoder()
    decoder.expect(*Expectations(loaded.lexicons).of_option(language) or DETECTED)
    return link, decoder.inventory_matches


def _entities(kb: str, method: str, min_confidence: float) -> System:
    from jorl._entities.linker import EntityLinker  # it brings in numpy

    link = partial(EntityLinker.load(kb).link, method=method, min_confidence=min_confidence)
    return link, lambda _: []

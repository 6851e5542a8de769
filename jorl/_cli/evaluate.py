import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from jorl._cli import options
from jorl._cli.labels import TYPES_HINT, name_a_place, read_labels
from jorl._cli.outputs import check_output
from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._core.mistakes import Mistake, listing, mistakes
from jorl._core.post import Post
from jorl._core.results import Result
from jorl._entities.choices import DEFAULT_METHOD
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._io.progress import counting, note
from jorl._io.readers.label_types import ANY_TYPE
from jorl._io.readers.sheets.labels import SheetUse
from jorl._places.expectation import DETECTED, Expectations
from jorl._places.linker import Linker, bound_link
from jorl._places.loading import load_model
from jorl._places.model import Model
from jorl._places.training.known_links import in_terms_of, linked_ids

# A function that links a post, and one that finds the inventory's matches in a text.
System = tuple[Callable[[Post], Result[Any]], Callable[[str], list[tuple[int, int]]]]


def evaluate(
    gold: Annotated[
        Path, typer.Argument(help="Labeled posts, in a format that `jorl train` reads.")
    ],
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    rules: options.Rules = None,
    near: options.Near = None,
    within: options.Within = None,
    language: options.Language = None,
    min_confidence: options.MinConfidence = 0.0,
    kb: options.KnowledgeBase = None,
    method: options.EntityMethod = DEFAULT_METHOD,
    encoding: options.Encoding = None,
    place_types: options.PlaceTypes = None,
    errors: Annotated[
        bool, typer.Option("--errors", help="List the errors by kind, before the scores.")
    ] = False,
) -> None:
    """Print the precision, recall and F1 of recognition, linking, NIL and NPOI.

    With --kb it scores entities, whose labels have Wikipedia titles as ids.
    """
    if kb and (model or gazetteer or rules or near or within or language):
        raise JorlError(
            "--kb scores entities; leave out --model, --gazetteer, --rules, --near, --within and "
            "--language."
        )
    check_output(None, [gold, model, kb, rules, *(gazetteer or ())])
    problems, scores = Problems(), Scores()
    if kb:
        posts = read_labels([gold], place_types or ANY_TYPE, encoding, problems)
        link, matches = _entities(kb, method, min_confidence)
    else:
        loaded = load_model(model, gazetteer or (), encoding, rules)
        link, matches = _places(loaded, near, within, language, min_confidence)
        use = SheetUse(loaded, options={"near": near, "within": within, "language": language})
        posts = read_labels([gold], place_types, encoding, problems, use)
        posts = in_terms_of(loaded.gazetteer, posts)
        _note_unknown_ids(posts, loaded.gazetteer)
    found: list[Mistake] = []
    with counting("Scoring", len(posts)) as advance:
        for post in posts:
            mentions = link(post.unlabeled()).mentions
            scores.add(post, mentions, matches(post.text))
            found += mistakes(post, mentions) if errors else ()
            advance()
    # Posts that were found to name nothing still show how well non-places are passed over.
    lost_labels = any(post.labels or post.had_other_types for post in posts)
    if not name_a_place(posts) and (
        lost_labels or not (scores.npoi.gold or scores.recognition.predicted)
    ):
        raise JorlError(f"The posts of {gold} name no place, so there is no score. {TYPES_HINT}")
    if not scores.linking.gold and any(x.link for p in posts if not p.linked for x in p.labels):
        note('jorl: No link is scored, since no post that has one says "linked": true.')
    figures = {task: x for task, x in scores.to_dict().items() if not (kb and task == "npoi")}
    print(*listing(found), json.dumps(figures), sep="\n", flush=True)
    problems.exit_if_any()


def _note_unknown_ids(posts: Sequence[LabeledPost], gazetteer: Gazetteer) -> None:
    ids = linked_ids([post for post in posts if post.linked])
    if ids and not gazetteer.rows_with_ids(ids):
        note(
            f"jorl: The gazetteer has no row {min(ids)!r}, nor any other that the labels name, so "
            "those links count as missed; give the --gazetteer that they were made for."
        )


def _places(
    loaded: Model,
    near: str | None,
    within: list[str] | None,
    language: str | None,
    min_confidence: float,
) -> System:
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

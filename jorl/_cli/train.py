from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from jorl._cli import options
from jorl._cli.inputs import Inputs
from jorl._cli.labels import TYPES_HINT, name_a_place, read_labels
from jorl._cli.outputs import check_output, check_writable
from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._core.evaluation import Scores
from jorl._core.labels import Label, LabeledPost
from jorl._core.post import Post
from jorl._core.tables.columns import NamedFields
from jorl._io.progress import counting, note
from jorl._io.readers.sheets.labels import SheetUse
from jorl._places.loading import load_model

_MOST_SHARDS = 256
_UNTOUCHED_POSTS = 20  # to take from a CSV with few edits
_LISTED_LABELS = 20


class TrainingMethod(StrEnum):
    JOINT = "joint"
    MULTIVIEW = "multiview"
    PIPELINE = "pipeline"


def train(
    labeled: Annotated[
        list[Path],
        typer.Option(
            metavar="FILE...",
            help="Labeled posts: our JSON Lines, our CSV output with your corrections, doccano, "
            "Prodigy, Label Studio or CoNLL.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the model.")
    ],
    unlabeled: Annotated[
        list[str] | None, typer.Option(metavar="FILE...", help="Posts as `jorl link` reads them.")
    ] = None,
    dev: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Labeled posts that choose the epoch and calibrate the confidence. Without it, "
            "a fifth of the labeled posts do.",
        ),
    ] = None,
    gazetteer: options.Gazetteers = None,
    method: Annotated[
        TrainingMethod | None,
        typer.Option(
            case_sensitive=False, help="By default multiview with --unlabeled, else joint."
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Start from this model, not the default one."),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from weights of zero.")
    ] = False,
    shards: Annotated[
        int,
        typer.Option(min=1, max=_MOST_SHARDS, help="Train this many parts at once, and mix them."),
    ] = 1,
    epochs: Annotated[int, typer.Option(min=1, help="The most passes over the posts.")] = 20,
    unlabeled_weight: Annotated[
        float, typer.Option(min=0, max=1e6, help="How much unlabeled posts count: the paper's λ.")
    ] = 0.01,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    place_types: options.PlaceTypes = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
) -> None:
    """Train a model on your own labeled posts."""
    # These bring in numpy, which `jorl link` does without.
    from jorl._places.training.fitting import Fitting, for_training, hold_back
    from jorl._places.training.known_links import with_known_links
    from jorl._places.training.reach import out_of_reach
    from jorl._places.training.scoring import score_model
    from jorl._places.training.steps import Options

    method = method or (TrainingMethod.MULTIVIEW if unlabeled else TrainingMethod.JOINT)
    if unlabeled and method != TrainingMethod.MULTIVIEW:
        note(f"jorl: The {method} method does not read unlabeled posts; multiview does.")
    if shards > 1 and method == TrainingMethod.PIPELINE:
        raise JorlError("The pipeline trains in one piece; leave out --shards.")
    problems = Problems()
    raw = Inputs(
        (unlabeled or []) if method == TrainingMethod.MULTIVIEW else [],
        NamedFields(text_field),
        encoding,
    )
    others_read = [*raw.names, *(unlabeled or ()), *(gazetteer or ())]
    check_output(output, [*labeled, dev, *others_read])  # a model may be trained in place
    check_writable(output)
    start = load_model(model, gazetteer or (), encoding)
    is_from_nothing = from_scratch or method == TrainingMethod.PIPELINE
    use = SheetUse(start, None if is_from_nothing else _UNTOUCHED_POSTS)
    posts = with_known_links(
        read_labels(labeled, place_types, encoding, problems, use), start.gazetteer, problems.report
    )
    if not name_a_place(posts):
        raise JorlError(
            f"The labeled posts name no place, so there is nothing to learn. {TYPES_HINT}"
        )
    ignored = out_of_reach(for_training(start, posts), posts)
    if len(ignored) == sum(not label.ignore for post in posts for label in post.labels):
        _report_ignored(ignored)
        raise JorlError(
            "Every label was ignored, so there is nothing to learn. Check that the offsets count "
            "from 0, and that each end is one past the name's last character."
        )
    if dev:
        train_posts = posts
        held_back = with_known_links(
            read_labels([dev], place_types, encoding, problems, SheetUse(start)),
            start.gazetteer,
            problems.report,
        )
        if not name_a_place(held_back):
            raise JorlError(
                f"The posts of {dev} name no place to choose the epoch by. {TYPES_HINT}"
            )
    else:
        train_posts, held_back = hold_back(posts, seed)
    note(f"Before: {_summary(score_model(start, held_back))}")
    if from_scratch:
        start = start.untrained()
    settings = Options(
        method == TrainingMethod.MULTIVIEW,
        shards,
        epochs,
        seed=seed,
        unlabeled_weight=unlabeled_weight,
    )
    with counting("Training", None) as advance:
        others = [x for x in problems.sift(raw.posts()) if isinstance(x, Post)]
        fitting = Fitting(start, settings, method == TrainingMethod.PIPELINE, others, advance)
        fitted = fitting.fit(train_posts, held_back)
        trained = fitted.model if dev else fitting.refit(fitted, posts)
    note(
        f"After:  {_summary(fitted.scores)}" + (f" (epoch {fitted.epoch})" if fitted.epoch else "")
    )
    if method != TrainingMethod.PIPELINE:
        _report_ignored(out_of_reach(trained, posts))
    trained.save(output)
    problems.exit_if_any()


def _report_ignored(labels: list[tuple[LabeledPost, Label]]) -> None:
    if labels:
        note(f"Ignored labels that cut a word or cannot be a name: {len(labels):,}")
    for post, label in labels[:_LISTED_LABELS]:
        note(f"  {post.origin}: {post.text[label.start : label.end][:80]!r}")


def _summary(scores: Scores) -> str:
    if not scores.recognition.gold:
        return f"no score, as the {scores.posts:,} held-back posts name no place; label more posts"
    linking = f", linking F1 {scores.linking.f1:.3f}" if scores.linking.gold else ""
    return (
        f"recognition F1 {scores.recognition.f1:.3f}{linking} on {scores.posts:,} held-back posts"
    )

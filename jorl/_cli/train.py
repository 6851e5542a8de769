from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from jorl._cli import options
from jorl._cli.inputs import Inputs
from jorl._cli.labels import TYPES_HINT, name_a_place, read_labels
from jorl._cli.outputs import check_output, check_writable
from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._core.labels import LabeledPost
from jorl._core.post import Post
from jorl._core.tables.columns import NamedFields
from jorl._io.progress import counting, note
from jorl._io.readers.sheets.labels import SheetUse
from jorl._places.loading import load_model
from jorl._places.model import Model
from jorl._places.rules.table import read_rules

_MOST_SHARDS = 256
_LISTED_LABELS = 20


class TrainingMethod(StrEnum):
    JOINT = "joint"
    MULTIVIEW = "multiview"
    PIPELINE = "pipeline"


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the model.")
    ],
    labeled: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE...",
            help="Labeled posts: our JSON Lines, our CSV output with your corrections, doccano, "
            "Prodigy, Label Studio or CoNLL.",
        ),
    ] = None,
    unlabeled: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE...",
            help="Posts as `jorl link` reads them. What changes on them is shown.",
        ),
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
    rules: options.Rules = None,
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
    """Train a model on your own labeled posts, or save one with your rules."""
    # These bring in numpy, which `jorl link` does without.
    from jorl._cli import train_report
    from jorl._places.training.differences import compare
    from jorl._places.training.evidence import weights_share
    from jorl._places.training.fitting import Fitting, hold_back
    from jorl._places.training.scoring import score_without_rules
    from jorl._places.training.steps import Options

    method = method or (TrainingMethod.MULTIVIEW if unlabeled else TrainingMethod.JOINT)
    is_pipeline = method == TrainingMethod.PIPELINE
    if not (labeled or rules):
        raise JorlError("Give --labeled posts to train on, or --rules for the model to carry.")
    if not labeled and (from_scratch or is_pipeline or dev):
        raise JorlError("--from-scratch, --dev and the pipeline need --labeled posts to train on.")
    if shards > 1 and is_pipeline:
        raise JorlError("The pipeline trains in one piece; leave out --shards.")
    problems = Problems()
    raw = Inputs(unlabeled or [], NamedFields(text_field), encoding)
    others_read = [*raw.names, *(unlabeled or ()), *(gazetteer or ()), rules]
    check_output(output, [*(labeled or ()), dev, *others_read])  # a model may be trained in place
    check_writable(output)
    given = load_model(model, gazetteer or (), encoding)
    trained = start = (
        given.with_rules(read_rules(Path(rules), given.gazetteer, encoding)) if rules else given
    )
    others: Iterable[Post] = (x for x in problems.sift(raw.posts()) if isinstance(x, Post))
    if labeled:
        is_from_nothing = from_scratch or is_pipeline
        reader = _LabelReader(start, place_types, encoding, problems)
        posts = reader.to_train_on(labeled, is_from_nothing)
        share = 1.0 if is_from_nothing else weights_share(start, posts)
        _check_labels(start, posts, trains_weights=bool(share))
        train_posts, held_back = (posts, reader.to_judge_by(dev)) if dev else hold_back(posts, seed)
        train_report.report_share(share)
        has_two_views = method == TrainingMethod.MULTIVIEW and bool(share)
        settings = Options(
            has_two_views, shards, epochs, seed=seed, unlabeled_weight=unlabeled_weight, share=share
        )
        with counting("Training", None) as advance:
            to_learn_from = list(others) if has_two_views else []
            others = chain(to_learn_from, others)
            first = start.untrained() if from_scratch else start
            fitting = Fitting(first, settings, is_pipeline, to_learn_from, advance)
            fitted = fitting.fit(train_posts, held_back)
            trained = fitted.model if dev or not held_back else fitting.refit(fitted, posts)
        train_report.report_scores(
            score_without_rules(start, held_back), fitted.scores, fitted.epoch
        )
        train_report.report_own_labels(given, trained, posts)
    if unlabeled:
        train_report.report_differences(compare(given, trained, others))
    if trained.rules:
        note(f"The model carries {len(trained.rules):,} rule{'s' * (len(trained.rules) > 1)}.")
    trained.save(output)
    problems.exit_if_any()


@dataclass(frozen=True)
class _LabelReader:
    model: Model
    place_types: str | None
    encoding: str | None
    problems: Problems

    def to_train_on(self, paths: list[Path], is_from_nothing: bool) -> list[LabeledPost]:
        return self._read(paths, SheetUse(self.model, edits_only=not is_from_nothing))

    def to_judge_by(self, path: Path) -> list[LabeledPost]:
        if not name_a_place(posts := self._read([path], SheetUse(self.model))):
            raise JorlError(
                f"The posts of {path} name no place to choose the epoch by. {TYPES_HINT}"
            )
        return posts

    def _read(self, paths: list[Path], use: SheetUse) -> list[LabeledPost]:
        from jorl._places.training.known_links import with_known_links

        posts = read_labels(paths, self.place_types, self.encoding, self.problems, use)
        return with_known_links(posts, self.model.gazetteer, self.problems.report)


def _check_labels(start: Model, posts: list[LabeledPost], trains_weights: bool) -> None:
    """Refuse labels that leave nothing to learn. "No place" alone can correct a model."""
    from jorl._places.training.own_labels import count_labels
    from jorl._places.training.reach import unusable_labels

    if not name_a_place(posts):
        # Spans of other types hint that the places were among them.
        has_other_types = any(x.had_other_types or any(y.type for y in x.labels) for x in posts)
        if trains_weights or has_other_types or not count_labels(posts):
            raise JorlError(
                f"The labeled posts name no place, so there is nothing to learn. {TYPES_HINT}"
            )
        return
    ignored = unusable_labels(start, posts)
    if len(ignored) == count_labels(posts) or (
        trains_weights and len(ignored) == sum(not y.ignore for x in posts for y in x.labels)
    ):
        for post, label in ignored[:_LISTED_LABELS]:
            note(f"  {post.origin}: {post.text[label.start : label.end][:80]!r} cuts a word")
        raise JorlError(
            "Every label was ignored, so there is nothing to learn. Check that the offsets count "
            "from 0, and that each end is one past the name's last character."
        )

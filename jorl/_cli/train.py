from pathlib import Path
from typing import Annotated

import typer

from jorl._cli.options import GazetteerOption, ModelOption
from jorl._cli.problems import Problems
from jorl._cli.progress import counting, note
from jorl._errors import JorlError
from jorl._loading import load_model
from jorl._model.evaluation import Scores
from jorl._posts.labeled import LabeledPost, read_labeled


def train(
    labeled: Annotated[
        list[Path], typer.Option(metavar="FILE...", help="Labeled posts, as JSON Lines.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the model.")
    ],
    dev: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Labeled posts that choose the epoch and calibrate the confidence. Without it, "
            "a fifth of the labeled posts do.",
        ),
    ] = None,
    model: ModelOption = None,
    gazetteer: GazetteerOption = None,
    epochs: Annotated[int, typer.Option(min=1, help="The most passes over the posts.")] = 15,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
) -> None:
    """Adapt a model to your own labeled posts."""
    from jorl._model.fitting import Fitting  # brings in numpy, which `jorl link` does without

    if not output.parent.is_dir() or output.is_dir():
        raise JorlError(f"Cannot write {output}: name a file in a folder that exists.")
    if output.exists() and any(x.exists() and output.samefile(x) for x in (*labeled, dev) if x):
        raise JorlError(f"The output would replace the input {output}; give it another name.")
    problems = Problems()
    posts = [post for path in labeled for post in _read(path, problems)]
    dev_posts = _read(dev, problems) if dev else None
    fitting = Fitting(load_model(model, gazetteer or ()), posts, dev_posts, seed)
    note(f"Before: {_summary(fitting.before)}")
    with counting("Training", None) as advance:
        fitted = fitting.run(epochs, advance)
    note(f"After:  {_summary(fitted.scores)} (epoch {fitted.epoch})")
    if fitted.unreachable_labels:
        note(f"Ignored {fitted.unreachable_labels:,} labels that cut a word or cannot be a name.")
    fitted.model.save(output)
    problems.exit_if_any()


def _read(path: Path, problems: Problems) -> list[LabeledPost]:
    posts = list(problems.sift(read_labeled(path)))
    if not posts:
        raise JorlError(f"{path} holds no labeled post.")
    return posts


def _summary(scores: Scores) -> str:
    linking = f", linking F1 {scores.linking.f1:.3f}" if scores.linking.gold else ""
    return (
        f"recognition F1 {scores.recognition.f1:.3f}{linking} on {scores.posts:,} held-back posts"
    )

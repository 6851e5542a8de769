import json
from pathlib import Path
from typing import Annotated

import typer

from jorl._cli.options import GazetteerOption, MinConfidenceOption, ModelOption, NearOption
from jorl._cli.problems import Problems
from jorl._cli.progress import counting
from jorl._errors import JorlError
from jorl._linker import Linker
from jorl._model.evaluation import Scores
from jorl._posts.labeled import read_labeled
from jorl._posts.post import checked_point


def evaluate(
    gold: Annotated[Path, typer.Argument(help="Labeled posts, as JSON Lines.")],
    model: ModelOption = None,
    gazetteer: GazetteerOption = None,
    near: NearOption = None,
    min_confidence: MinConfidenceOption = 0.0,
) -> None:
    """Print the precision, recall and F1 of recognition and of linking."""
    point, problems, scores = checked_point(near), Problems(), Scores()
    linker = Linker.load(model, gazetteers=gazetteer or ())
    with counting("Scoring", None) as advance:
        for post in problems.sift(read_labeled(gold)):
            result = linker.link(post.text, near=post.near or point, min_confidence=min_confidence)
            scores.add(post, result.mentions)
            advance()
    if not scores.posts:
        raise JorlError(f"{gold} holds no labeled post.")
    print(json.dumps(scores.to_dict()), flush=True)
    problems.exit_if_any()

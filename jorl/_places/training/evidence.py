"""How much a set of labels can say about posts and names that it does not hold."""

from collections.abc import Iterator, Sequence
from math import sqrt

from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._places.model import Model

TOO_FEW = 50  # fully labeled posts, or places
ENOUGH_POSTS, ENOUGH_PLACES = 250, 125
_FEWEST_TO_JUDGE = 50  # labeled places; F1 on so many is still uncertain by about a tenth
_CHARACTERS_A_POST = 1000  # a longer one counts as several


def weights_share(start: Model, posts: Sequence[LabeledPost]) -> float:
    """How much of what training changes in the weights is to be kept, from 0 to 1.

    Most weights serve every name, so a few labels would move them by chance.
    """
    if start.pipeline or not start.weights.slots:
        return 1.0  # there are no weights to stay close to
    posts = [post for post in posts if not post.only_corrects]
    places = sum(not label.ignore for post in posts for label in post.labels)
    progress = min(
        (sum(map(_size, posts)) - TOO_FEW) / (ENOUGH_POSTS - TOO_FEW),
        (places - TOO_FEW) / (ENOUGH_PLACES - TOO_FEW),
    )
    # The first half of the change brings most of its gain, so that comes early, but with no jump.
    return round(min(1.0, 2 * progress, sqrt(progress)), 3) if progress > 0 else 0.0


def too_few_to_judge(scores: Scores) -> bool:
    return scores.recognition.gold < _FEWEST_TO_JUDGE


def judged_stretches(post: LabeledPost) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch of the text that is not ignored."""
    at = 0
    for label in sorted((x for x in post.labels if x.ignore), key=lambda x: x.start):
        if at < label.start:
            yield at, label.start
        at = max(at, label.end)
    if at < len(post.text):
        yield at, len(post.text)


def _size(post: LabeledPost) -> float:
    judged = sum(end - start for start, end in judged_stretches(post))
    return judged / min(max(1, len(post.text)), _CHARACTERS_A_POST)

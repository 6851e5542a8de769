"""What `jorl train` tells of the model that it made."""

from collections.abc import Sequence

from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from jorl._core.results import Link
from jorl._io.progress import note
from jorl._places.model import Model
from jorl._places.training.differences import Change, Difference, Differences
from jorl._places.training.evidence import ENOUGH_PLACES, ENOUGH_POSTS, TOO_FEW, too_few_to_judge
from jorl._places.training.own_labels import (
    Miss,
    check_labels,
    count_labels,
    describe_link,
    with_reasons,
)

_LISTED = 20


def report_share(share: float) -> None:
    if not share:
        note(
            "With so few labels, only the names that they hold are corrected. Training the "
            f"weights takes over {TOO_FEW} fully labeled posts, with over {TOO_FEW} places."
        )
    elif share < 1:
        note(
            f"The weights move {share:.0%} of the way that training takes them. They move fully "
            f"with {ENOUGH_POSTS} fully labeled posts and {ENOUGH_PLACES} places."
        )


def report_scores(before: Scores, after: Scores, epoch: int | None) -> None:
    if before.posts:
        note(f"Before: {_summary(before)}")
        note(f"After:  {_summary(after)}" + (f" (epoch {epoch})" if epoch else ""))
    if too_few_to_judge(after):
        note(
            f"jorl: Warning: the held-back set is too small to mean anything: "
            f"{_count(after.recognition.gold, 'labeled place')} in {_count(after.posts, 'post')}. "
            "Give --dev with more, or see what changes on --unlabeled posts."
        )


def report_own_labels(start: Model, trained: Model, posts: Sequence[LabeledPost]) -> None:
    before, after = check_labels(start, posts), check_labels(trained, posts)
    note(
        f"Own labels: {after.right:,} of {count_labels(posts):,} are now right; "
        f"{before.right:,} before."
    )
    if before.extra or after.extra:
        note(
            f"Mentions where a fully labeled post has none: {len(after.extra):,} now; "
            f"{len(before.extra):,} before."
        )
    explained = list(with_reasons(trained, posts, [*after.wrong, *after.extra]))
    if explained:
        note("Still wrong:")
    # Those that a rule contradicts are never left out, as no training can put them right.
    listed = [x for at, x in enumerate(explained) if at < _LISTED or x[2]]
    for miss, reason, _ in listed:
        note(f"  {miss.post.origin}: {_labeled_as(miss)}, but {reason}")
    if len(explained) > len(listed):
        note(f"  and {len(explained) - len(listed):,} more; `jorl evaluate --errors` lists them")


def report_differences(differences: Differences) -> None:
    totals = ", ".join(f"{count:,} {change}" for change, count in differences.totals().items())
    note(
        f"Changed {differences.changed_posts:,} of {_count(differences.posts, 'unlabeled post')}"
        + (f". Mentions: {totals}." if differences.counts else ".")
    )
    for difference, count in differences.counts.most_common(_LISTED):
        note(f"  {count:>6,}  {difference.name[:80]!r}: {_described(difference)}")
    if (rest := len(differences.counts) - _LISTED) > 0:
        note(f"  and {_count(rest, 'rarer change')}")


def _described(difference: Difference) -> str:
    change, _, before, after = difference
    if change == Change.ADDED:
        return f"no place -> {describe_link(after)}"
    old = describe_link(before) if isinstance(before, Link | None) else f"the span {before[:80]!r}"
    return f"{old} -> {'no place' if change == Change.DROPPED else describe_link(after)}"


def _labeled_as(miss: Miss) -> str:
    label = "no place" if miss.label is None else miss.label.link or "a place"
    return f"{miss.post.text[miss.start : miss.end][:80]!r} is labeled {label}"


def _summary(scores: Scores) -> str:
    posts = _count(scores.posts, "held-back post")
    if not scores.recognition.gold:
        return f"no score, as no place is labeled in the {posts}"
    linking = f", linking F1 {scores.linking.f1:.3f}" if scores.linking.gold else ""
    return f"recognition F1 {scores.recognition.f1:.3f}{linking} on {posts}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

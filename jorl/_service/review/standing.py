"""How far a review has come, in words for the page and the terminal."""

from dataclasses import dataclass

from jorl._service.review.linking import Linking
from jorl._service.review.sample import Precision, Sample
from jorl._service.review.store import Store
from jorl._service.review.wording import counted

_EARLIER_SAMPLES = 3


@dataclass(frozen=True)
class Standing:
    counts: str
    needs_training: int  # answers that linking with the rules still goes against
    precision: str | None
    earlier: list[str]  # samples of other models or posts, the latest first


def standing(store: Store, linking: Linking, sample: Sample, fingerprint: str) -> Standing:
    answers = [step for step in store.steps if not step.is_skip]
    sampled = sum(step.draw is not None for step in answers)
    counts = (
        f"{counted(len(answers), 'answer')} ({len(answers) - sampled:,} chosen, {sampled:,} "
        f"sampled), {len(store.steps) - len(answers):,} skipped, "
        f"{counted(len(store.rules), 'rule')}"
    )
    records = list(filter(None, map(store.labels.get, {step.post for step in answers})))
    found = linking.mentions([x.post.unlabeled() for x in records], store.rules.values())
    wrong = sum(len(record.errors(x)) for record, x in zip(records, found, strict=True))
    latest = {step.draw.sample: step.draw.precision for step in store.steps if step.draw}
    earlier = [_worded(x) for name, x in reversed(latest.items()) if name != fingerprint]
    precision = sample.precision()
    words = _worded(precision) if precision != Precision() else None
    if words and sample.reached < len(sample.draws) and sample.next() is None:
        words += " No mention is left to draw, so the chosen answers count too."
    return Standing(counts, wrong, words, earlier[:_EARLIER_SAMPLES])


def _worded(precision: Precision) -> str:
    mentions, pins = precision.mentions, precision.pins
    return f"{mentions}." + (f" Of the pins alone, {pins}." if pins != mentions else "")

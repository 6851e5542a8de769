"""Chooses the mention whose answer is likely to mend the most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean, median

from jorl._places.rules.rule import RuleKey, rule_key
from jorl._service.review.collection import Collection
from jorl._service.review.passages import Use, link_id, span_of
from jorl._service.review.store import Store

# With the count in full, the commonest names would come first however sure the model is of them.
_COUNT_POWER, _DOUBT_POWER = 0.65, 3
_UNUSUAL = 2.0  # for uses that go elsewhere than most of the name's
_UNPINNED = 0.2  # for a name that never has a pin: a wrong pin is worse than none
_ASKED_BEFORE = 0.2  # for each answer about the same name
_MOST_CORRECTIONS = 2  # of one sense, if no rule came of them
_TRIED_USES = 8

SenseKey = tuple[RuleKey, str | None]


@dataclass(frozen=True)
class Sense:
    """A name's uses that go to one row, or to none."""

    key: SenseKey
    worth: float
    typical: list[Use]  # an answer about one of these is likely to hold for the rest


class Priorities:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        senses = (x for name, uses in collection.uses.items() for x in self._senses(name, uses))
        self._ranked = sorted(senses, key=lambda sense: -sense.worth)

    def next(self, store: Store, is_open: Callable[[Use], bool]) -> Use | None:
        """A sense is asked about once, unless that use was wrong and the others are still open."""
        settled, corrections = self._answered(store)
        asked = Counter(name for name, _ in (*settled, *corrections.elements()))
        best, best_worth = None, -1.0
        for sense in self._ranked:
            if sense.worth <= best_worth:
                break
            if sense.key in settled or corrections[sense.key] >= _MOST_CORRECTIONS:
                continue
            worth = sense.worth * _ASKED_BEFORE ** asked[sense.key[0]]
            if worth > best_worth and (use := next(filter(is_open, sense.typical), None)):
                best, best_worth = use, worth
        return best

    def _answered(self, store: Store) -> tuple[set[SenseKey], Counter[SenseKey]]:
        """The senses that were found right or were skipped, and those that were found wrong."""
        settled: set[SenseKey] = set()
        corrections: Counter[SenseKey] = Counter()
        by_key = self._collection.by_key
        for record in store.labels:
            for label in (x for x in record.places if x.link):
                name = rule_key(record.post.text[label.start : label.end])
                settled.update((name, x) for x in (label.link and label.link.ids) or [None])
            for mention in by_key[record.key].mentions if record.key in by_key else ():
                if record.verdict(mention) is False:
                    corrections[rule_key(mention.text), link_id(mention)] += 1
        for step in store.steps:
            if step.is_skip and step.post in by_key:
                skipped = (x for x in by_key[step.post].mentions if span_of(x) == step.span)
                settled.update((rule_key(x.text), link_id(x)) for x in skipped)
        return settled, corrections

    def _senses(self, name: RuleKey, uses: list[Use]) -> Iterator[Sense]:
        by_row = defaultdict(list)
        for use in uses:
            by_row[link_id(use.mention)].append(use)
        usual = max(by_row, key=lambda id_: len(by_row[id_]))
        for id_, group in by_row.items():
            confidences = [use.mention.confidence for use in group]
            count, doubt = self._collection.count(group), 1 - fmean(confidences)
            worth = count**_COUNT_POWER * doubt**_DOUBT_POWER * (1 if id_ == usual else _UNUSUAL)
            worth *= 1 if any(by_row) else _UNPINNED
            yield Sense((name, id_), worth, _closest(group, median(confidences)))


def _closest(uses: list[Use], confidence: float) -> list[Use]:
    return sorted(uses, key=lambda use: abs(use.mention.confidence - confidence))[:_TRIED_USES]

"""Tries a rule on the posts, to tell what it would change beside the use that was judged."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random
from statistics import median

from jorl._core.evaluation import overlapping
from jorl._core.results import Link, Mention
from jorl._places.rules.rule import UNLISTED, Rule, rule_key
from jorl._service.review.collection import Collection, letters
from jorl._service.review.linking import Linking
from jorl._service.review.passages import Passage, Span, Use, link_id, overlap, span_of
from jorl._service.review.store import Store
from jorl._service.review.wording import counted, place_name

_TRIED_CHARACTERS = 300_000
_MANY_PINS = 100
_FEW_ADDED = 0.1  # as a share of the name's uses
_LESS_SURE = 0.15  # than the name's median, from which on a use is not like the others
_EXAMPLES = 6


@dataclass(frozen=True)
class Judged:
    """An answer about `span`, where linking gave `old`, or nothing."""

    passage: Passage
    span: Span
    old: Mention | None
    link: Link | None


@dataclass
class Reach:
    """Other uses, each with the number of mentions that it stands for."""

    alike: dict[Use, float] = field(default_factory=dict)  # read as the judged one was
    unlinked: dict[Use, float] = field(default_factory=dict)  # they have no pin to lose
    unlike: dict[Use, float] = field(default_factory=dict)  # now linked to another row
    placed: dict[Use, float] = field(default_factory=dict)  # the post names the old row's area
    longer: dict[Use, float] = field(default_factory=dict)  # other names, with no pin so far
    added: dict[Use, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    is_estimate: bool = False

    def total(self) -> int:
        return sum(map(_total, self._groups()))

    def examples(self) -> list[Use]:
        """From each group in turn, the doubtful ones first."""
        groups = [list(group)[:_EXAMPLES] for group in self._groups()]
        return [x[at] for at in range(_EXAMPLES) for x in groups if at < len(x)][:_EXAMPLES]

    def _groups(self) -> list[dict[Use, float]]:
        return [self.placed, self.unlike, self.longer, self.added, self.alike, self.unlinked]


@dataclass(frozen=True)
class Trial:
    collection: Collection
    store: Store
    linking: Linking
    judged: Judged
    rule: Rule

    def mends(self) -> bool:
        """A rule cannot, for one, cut a longer name short."""
        passage, span = self.judged.passage, self.judged.span
        found = overlapping(self.linking.of_post(passage.post, self._rules()), *span)
        if self.rule.id is None:
            return not found
        return [(span_of(x), link_id(x) or UNLISTED) for x in found] == [(span, self.rule.id)]

    def reach(self) -> Reach:
        reach = Reach(is_estimate=self.collection.share < 1)
        named = dict.fromkeys(x.passage for x in self.collection.uses_of(self.rule.text))
        others = [x for x in self.collection.containing(self.rule.text) if x not in named]
        for passages in (list(named), others):
            tried = _some(passages)
            reach.is_estimate |= len(tried) < len(passages)
            posts = [x.post for x in tried]
            before = self.linking.mentions(posts, self.store.rules.values())
            after = self.linking.mentions(posts, self._rules())
            for passage, old, new in zip(tried, before, after, strict=True):
                weight = passage.copies * len(passages) / len(tried) / self.collection.share
                for group, mention in self._changes(reach, old, new):
                    is_own = passage is self.judged.passage
                    if not (is_own and overlap(span_of(mention), self.judged.span)):
                        group[Use(passage, mention)] = weight
        reach.warnings = list(self._warnings(reach))
        return reach

    def _rules(self) -> tuple[Rule, ...]:
        return tuple((self.store.rules | {rule_key(self.rule.text): self.rule}).values())

    def _changes(
        self, reach: Reach, before: Sequence[Mention], after: Sequence[Mention]
    ) -> Iterator[tuple[dict[Use, float], Mention]]:
        kept = {(span_of(x), link_id(x)) for x in after}
        old = self.judged.old
        for mention in (x for x in before if (span_of(x), link_id(x)) not in kept):
            is_other_name = rule_key(mention.text) != rule_key(self.rule.text)
            if mention.link is None and self.judged.link and is_other_name:
                yield reach.longer, mention
            elif mention.link is None or mention.link == self.judged.link:
                yield reach.unlinked, mention
            elif old is None or mention.link != old.link:
                yield reach.unlike, mention
            else:
                areas = _areas(mention.link) - _areas(self.judged.link)
                is_placed = any(
                    x is not mention and x.link and x.link.name in areas for x in before
                )
                yield reach.placed if is_placed else reach.alike, mention
        yield from ((reach.added, x) for x in after if not overlapping(before, x.start, x.end))

    def _warnings(self, reach: Reach) -> Iterator[str]:
        rule = self.store.rules.get(rule_key(self.rule.text))
        if rule and rule.id != self.rule.id:
            yield f"It replaces the rule for “{rule.text}”."
        if spoiled := self._spoiled():
            yield f"It goes against {counted(spoiled, 'earlier answer')}."
        if reach.unlike:
            rows = Counter(x.mention.link for x in reach.unlike if x.mention.link).most_common(3)
            names = "; ".join(f"{place_name(link)} ({link.kind})" for link, _ in rows)
            is_own = rule_key(self.rule.text) in (rule_key(x.mention.text) for x in reach.unlike)
            lead = "The name now goes to several rows. " * is_own
            yield f"{lead}It would change {counted(_total(reach.unlike), 'pin')} on {names}."
        if reach.placed:
            yield (
                f"It would change {counted(_total(reach.placed), 'pin')} whose own post names the "
                "area that the pin lies in."
            )
        if reach.longer:
            names = ", ".join(list(dict.fromkeys(f"“{x.mention.text}”" for x in reach.longer))[:3])
            count = counted(_total(reach.longer), "other name")
            yield f"It would put a pin inside {count}: {names}."
        uses = self.collection.uses_of(self.rule.text)
        if _total(reach.added) > _FEW_ADDED * self.collection.count(uses):
            yield f"It would add {counted(_total(reach.added), 'mention')} where none is found now."
        if (pins := _total(reach.alike)) >= _MANY_PINS:
            yield f"It would {'move' if self.judged.link else 'remove'} {counted(pins, 'pin')}."
        elif reach.alike and self.judged.old:
            usual = median(x.mention.confidence for x in reach.alike)
            if self.judged.old.confidence < usual - _LESS_SURE:
                yield "The model is surer of the other uses than of this one."

    def _spoiled(self) -> int:
        wanted = letters(self.rule.text)
        records = [x for x in self.store.labels if wanted in letters(x.post.text)]
        posts = [x.post.unlabeled() for x in records]
        before = self.linking.mentions(posts, self.store.rules.values())
        after = self.linking.mentions(posts, self._rules())
        return sum(
            len(record.errors(new) - record.errors(old))
            for record, old, new in zip(records, before, after, strict=True)
        )


def _some(passages: list[Passage]) -> list[Passage]:
    """As many as can be linked twice with no felt wait, at random."""
    shuffled = Random(0).sample(passages, len(passages))
    lengths = accumulate(len(x.post.text) for x in shuffled)
    return [x for x, length in zip(shuffled, lengths, strict=True) if length <= _TRIED_CHARACTERS]


def _areas(link: Link | None) -> set[str | None]:
    return {link.admin2, link.admin1, link.country_name} if link else set()


def _total(group: dict[Use, float]) -> int:
    return round(sum(group.values()))

"""Which of the labels that it was given a model gets right, and why not the others."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from jorl._core.evaluation import judge, overlapping
from jorl._core.labels import NIL, Label, LabeledPost
from jorl._core.results import Link, Mention
from jorl._places.adaptation.senses import full_name
from jorl._places.linker import Linker
from jorl._places.model import Model
from jorl._places.rules.rule import rule_key
from jorl._places.training.correcting.labeled_rows import named_row, other_row
from jorl._places.training.evidence import judged_stretches
from jorl._places.training.reach import unusable_labels

Mentions = Sequence[Mention[Link]]

_LONGEST_ANSWER = 60  # characters; a post with a longer judged stretch is labeled in full
_WORD_CHARACTER = re.compile(r"\w")


class Miss(NamedTuple):
    post: LabeledPost
    start: int
    end: int
    label: Label | None  # None for "no place"
    found: Mentions  # what the model has there


@dataclass
class LabelCheck:
    """A label is a place, a stretch that is said to be none, or a whole post without one."""

    labels: int = 0
    wrong: list[Miss] = field(default_factory=list)
    # Mentions in the rest of a fully labeled post, which are wrong but go against no one label.
    extra: list[Miss] = field(default_factory=list)

    @property
    def right(self) -> int:
        return self.labels - len(self.wrong)


def count_labels(posts: Sequence[LabeledPost]) -> int:
    return sum(len(_places(post)) + len(_no_places(post)) for post in posts)


def check_labels(model: Model, posts: Sequence[LabeledPost]) -> LabelCheck:
    check = LabelCheck(count_labels(posts))
    results = Linker(model).link_many(post.unlabeled() for post in posts)
    for post, result in zip(posts, results, strict=True):
        for label in _places(post):
            found = overlapping(result.mentions, label.start, label.end)
            if not any(_fits(label, mention) for mention in found):
                check.wrong.append(Miss(post, label.start, label.end, label, found))
        false = [x for x in result.mentions if not overlapping(post.labels, x.start, x.end)]
        for start, end in _no_places(post):
            if found := overlapping(false, start, end):
                check.wrong.append(Miss(post, found[0].start, found[0].end, None, found))
                false = [x for x in false if x not in found]
        check.extra += [Miss(post, x.start, x.end, None, [x]) for x in false]
    return check


def with_reasons(
    model: Model, posts: Sequence[LabeledPost], misses: Sequence[Miss]
) -> Iterator[tuple[Miss, str, bool]]:
    """Each miss, why the model has it, and whether that is a rule."""
    linker = Linker(replace(model, rules=()))
    unusable = set(unusable_labels(model, list(dict.fromkeys(x.post for x in misses))))
    rules = {rule_key(rule.text): rule for rule in model.rules}
    copies = defaultdict(list)
    for post in posts:
        copies[post.text].append(post)
    for miss in misses:
        post, start, end, label, found = miss
        name, own = post.text[start:end], linker.link(post.unlabeled()).mentions
        rule = next(filter(None, (rules.get(rule_key(x)) for x in (*_texts(found), name))), None)
        if rule or _answers(found) != _answers(overlapping(own, start, end)):
            which = f"the rule for {rule.text!r}" if rule else "a rule"
            yield miss, f"{which} contradicts it, and gives {_described(found)}", True
        elif (post, label) in unusable:
            yield miss, _why_unusable(name), False
        elif other := next((x for x in copies[post.text] if _agrees(x, miss)), None):
            yield miss, f"{other.origin} labels the same text otherwise", False
        elif label and label.link and label.link != NIL and not _has_row(model, name, label):
            yield miss, "the gazetteer has no such row", False
        else:
            yield miss, f"the model gives {_described(found)}", False


def _why_unusable(name: str) -> str:
    if name != name.strip().lstrip("#@"):
        return "a span must leave out a leading # or @, and the spaces around it"
    return "it cuts a word, or cannot be a name"


def _places(post: LabeledPost) -> list[Label]:
    return [label for label in post.labels if not label.ignore]


def _no_places(post: LabeledPost) -> list[tuple[int, int]]:
    """The stretches that are judged and hold no labeled place."""
    stretches = [x for x in judged_stretches(post) if _WORD_CHARACTER.search(post.text, *x)]
    places = _places(post)
    if any(end - start > _LONGEST_ANSWER for start, end in stretches):
        return [] if places else [(0, len(post.text))]
    return [x for x in stretches if not overlapping(places, *x)]


def _fits(label: Label, mention: Mention[Link]) -> bool:
    if (label.start, label.end) != (mention.start, mention.end):
        return False
    if label.link is None:
        return True
    return label.link.accepts(mention.link) if mention.link else label.link == NIL


def _agrees(copy: LabeledPost, miss: Miss) -> bool:
    """Whether a copy of the post has labels that ask for the model's answer."""
    if not miss.found:
        return not overlapping(copy.labels, miss.start, miss.end)
    is_span_right = all(judge(copy, x.start, x.end, None)[0] for x in miss.found)
    return is_span_right and any(_fits(x, miss.found[0]) for x in _places(copy))


def _has_row(model: Model, name: str, label: Label) -> bool:
    link = label.link or NIL
    return any(x(model.gazetteer, name, link) is not None for x in (named_row, other_row))


def _texts(mentions: Mentions) -> list[str]:
    return [mention.text for mention in mentions]


def _answers(mentions: Mentions) -> list[tuple[int, int, Link | None]]:
    return [(x.start, x.end, x.link) for x in mentions]


def _described(mentions: Mentions) -> str:
    return " and ".join(f"{x.text!r} as {describe_link(x.link)}" for x in mentions) or "no place"


def describe_link(link: Link | None) -> str:
    return f"{full_name(link)} ({link.id})" if link else "a place with no row"

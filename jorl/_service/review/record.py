"""One post's line in the labels: what it says of a mention, and how an answer changes it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from jorl._core.evaluation import overlapping
from jorl._core.labels import NIL, Label, LabeledPost, labeled_post, offset
from jorl._core.post import Post
from jorl._core.results import Mention
from jorl._io.writers.jsonl import to_json
from jorl._service.review.passages import Span, overlap, post_key, span_of

_SIGILS = "#@＃＠"

Fields = dict[str, Any]


@dataclass(frozen=True)
class Record:
    """Text that no label covers is judged to be no place, so the rest lies under `ignore`.

    Fields that jorl does not know are kept.
    """

    line: str

    @classmethod
    def unjudged(cls, post: Post) -> Self:
        given = {"id": post.id, "text": post.text, "near": post.near, "context": post.context}
        fields = {name: x for name, x in given.items() if x or name == "text"}
        mentions = [_ignored((0, len(post.text)))] if post.text else []
        return cls(to_json(fields | {"linked": True, "mentions": mentions}))

    @cached_property
    def post(self) -> LabeledPost:
        return labeled_post(json.loads(self.line))

    @cached_property
    def key(self) -> str:
        return post_key(self.post.text, self.post.near)

    @property
    def places(self) -> list[Label]:
        return [x for x in self.post.labels if not x.ignore]

    def verdict(self, mention: Mention) -> bool | None:
        """Whether its span and its link are right; None if that was not judged."""
        labels = overlapping(self.post.labels, mention.start, mention.end)
        places = [x for x in labels if not x.ignore]
        if not places:
            return None if labels else False
        if (places[0].start, places[0].end) != span_of(mention):
            return False
        if (link := places[0].link) is None:
            return None
        return link.accepts(mention.link) if mention.link else link == NIL

    def errors(self, mentions: Sequence[Mention]) -> set[Span]:
        """Where these mentions go against it: those that are wrong, and places that they miss."""
        spans = [span_of(x) for x in mentions]
        labeled = [(x.start, x.end) for x in self.places]
        missed = {x for x in labeled if not any(overlap(x, span) for span in spans)}
        return missed | {span_of(x) for x in mentions if self.verdict(x) is False}

    def with_place(self, span: Span, id_: str | None, is_sampled: bool = False) -> "Record":
        """With no id, the place is not in the gazetteer."""
        label: Fields = {"start": span[0], "end": span[1], "link": {"ids": [id_]} if id_ else None}
        return self._with([*self._without(span), label | ({"sampled": True} if is_sampled else {})])

    def with_no_place(self, span: Span) -> "Record":
        start, end = span
        # A hashtag is one token, which training would ignore along with its sign.
        has_sigil = start > 0 and self.post.text[start - 1] in _SIGILS
        return self._with(self._without((start - has_sigil, end)))

    def with_no_other_place(self, marked: Iterable[Span]) -> "Record":
        """Of the text that was not judged, only the `marked` mentions stay so."""
        unjudged = [(x.start, x.end) for x in self.post.labels if x.ignore]
        places = [(x.start, x.end) for x in self.places]
        kept = [
            _ignored(span)
            for span in marked
            if any(overlap(span, x) for x in unjudged) and not any(overlap(span, x) for x in places)
        ]
        return self._with([*(x for x in self._mentions() if not x.get("ignore")), *kept])

    def _mentions(self) -> list[Fields]:
        return list(json.loads(self.line)["mentions"])

    def _without(self, span: Span) -> Iterator[Fields]:
        """What is left of a label that the span cuts is unjudged again."""
        for mention in self._mentions():
            start, end = _span(mention)
            if not overlap(span, (start, end)):
                yield mention
                continue
            rest = (start, span[0]), (span[1], end)
            yield from (_ignored(part) for part in rest if part[0] < part[1])

    def _with(self, mentions: Iterable[Fields]) -> "Record":
        changed = {"linked": True, "mentions": sorted(mentions, key=_span)}
        return Record(to_json(json.loads(self.line) | changed))


def _span(mention: Fields) -> Span:
    return offset(mention["start"]), offset(mention["end"])


def _ignored(span: Span) -> Fields:
    return {"start": span[0], "end": span[1], "ignore": True}

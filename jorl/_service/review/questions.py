"""A question as the page shows it: the post, the choices, and the name's other uses."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

from jorl._core.evaluation import overlapping
from jorl._core.post import Point
from jorl._core.results import Link, Mention
from jorl._gazetteer.lookup import Lookup
from jorl._io.escapes import escapes_in, unescaped
from jorl._places.rules.rule import rule_key
from jorl._service.place_search import PlaceSearch
from jorl._service.review.collection import Collection
from jorl._service.review.linking import Linking
from jorl._service.review.passages import Passage, Span, Use, digest, link_id, overlap, span_of
from jorl._service.review.record import Record
from jorl._service.review.store import Store
from jorl._service.review.walks import Stop

_CHOICES = 9  # one for each digit
_ENOUGH_CHOICES = 5
_EXAMPLES, _ROWS = 3, 4
_AROUND = 70  # characters on each side of an example

Json = dict[str, Any]


@dataclass(frozen=True)
class Questions:
    collection: Collection
    store: Store
    linking: Linking
    lookup: Lookup
    search: PlaceSearch
    districts: Callable[[list[Point]], Sequence[str | None]]

    def link_with_id(self, id_: str) -> Link | None:
        row = self.lookup.columns.row_with_id(id_)
        return None if row is None else self.lookup.gazetteer.link(row)

    def of(self, stop: Stop, span: Span | None = None) -> Json:
        """`span` is one that the user chose, in place of the stop's or as a missed mention."""
        passage, post = stop.passage, stop.passage.post
        record = self.store.labels.get(passage.key)
        now = self.linking.of_post(post, self.store.rules.values())
        question: Json = {
            "post": passage.key,
            "seen": seen(record),
            "text": post.text,
            "escapes": list(escapes_in(post.text)),
            "copies": passage.copies,
            "marks": self._marks(record, now),
            "near": post.near or next(((x.link.lat, x.link.lon) for x in now if x.link), None),
            "was": stop.span,
            "span": (asked := span or stop.span),
        }
        if asked is None:
            return question
        name = passage.name_at(asked)
        is_own = asked == stop.span
        # A sample is of the model alone. Elsewhere, a rule's row is what the user would get.
        ruled = next((x for x in now if span_of(x) == asked), None) if stop.draw is None else None
        mention = ruled or stop.mention
        proposed = mention.link if mention else None
        if not is_own:
            proposed = self._proposal(name, proposed)
        return question | {
            "name": name,
            "confidence": mention.confidence if mention and is_own else None,
            "is_ruled": rule_key(name) in self.store.rules,
            "proposed": proposed.id if proposed else None,
            "choices": self._choices(passage, asked, proposed, question["near"]),
            "uses": self._uses(name, passage),
        }

    def _proposal(self, name: str, old: Link | None) -> Link | None:
        """For a new span: the old row, unless the new words are the name of others only."""
        named = [self.lookup.gazetteer.link(x.row) for x in self.lookup.matches(name)]
        return named[0] if named and old not in named else old

    def _choices(
        self, passage: Passage, span: Span, proposed: Link | None, near: Point | None
    ) -> list[Json]:
        name = passage.name_at(span)
        links: list[Link | None] = [proposed]
        for mention in overlapping(self.linking.with_alternatives(passage.post), *span):
            links += [mention.link, *(x.link for x in mention.alternatives)]
        links += [x.mention.link for x in self.collection.uses_of(name)]
        found = list(dict.fromkeys(filter(None, links)))
        if len(found) < _ENOUGH_CHOICES:
            found += self.search.search(name, near, _ENOUGH_CHOICES)
        choices = list(dict.fromkeys(found))[:_CHOICES]
        return self.described(choices)

    def described(self, links: Sequence[Link]) -> list[Json]:
        """With a district each, by which the page tells a chain's branches apart."""
        districts = self.districts([(x.lat, x.lon) for x in links]) if links else []
        return [x.to_dict() | {"district": y} for x, y in zip(links, districts, strict=True)]

    def _uses(self, name: str, own: Passage) -> Json:
        uses = self.collection.uses_of(name)
        by_row = defaultdict(list)
        # Under a rule, they no longer go where the model sent them.
        for use in () if rule_key(name) in self.store.rules else uses:
            by_row[link_id(use.mention)].append(use)
        groups = sorted(by_row.values(), key=lambda group: -self.collection.count(group))[:_ROWS]
        # Spread over the file, and over the rows.
        spread = (group[:: max(1, len(group) // (_EXAMPLES + 1))] for group in groups)
        others = (x for row in zip_longest(*spread) for x in row if x and x.passage is not own)
        return {
            "count": self.collection.count(uses),
            "is_estimate": self.collection.share < 1,
            "linked_rows": len(by_row.keys() - {None}),
            "rows": [
                {"count": self.collection.count(x), "link": _link(x[0].mention)} for x in groups
            ],
            "examples": examples(islice(others, _EXAMPLES)),
        }

    def _marks(self, record: Record | None, mentions: Iterable[Mention]) -> list[Json]:
        """The user's places, and the mentions beside them. None overlaps another."""
        places = [(x.start, x.end) for x in record.places] if record else []
        marks = [{"span": span, "state": "answered"} for span in places]
        for mention in mentions:
            if not any(overlap(span_of(mention), span) for span in places):
                is_wrong = record is not None and record.verdict(mention) is False
                marks.append({"span": span_of(mention), "state": "wrong" if is_wrong else "open"})
        return sorted(marks, key=lambda mark: mark["span"])


def seen(record: Record | None) -> str:
    """By this an answer shows that it was given to the post's labels as they now are."""
    return digest(record.line) if record else ""


def examples(uses: Iterable[Use], added: Container[Use] = ()) -> list[Json]:
    """`added` are those that are not found now."""
    found = []
    for passage, mention in uses:
        text = passage.post.text
        start, end = max(0, mention.start - _AROUND), mention.end + _AROUND
        before = "…" * (start > 0) + text[start : mention.start]
        after = text[mention.end : end] + "…" * (end < len(text))
        parts = list(map(unescaped, (before, mention.text, after)))
        is_added = Use(passage, mention) in added
        found.append({"parts": parts, "link": _link(mention), "is_added": is_added})
    return found


def _link(mention: Mention) -> Json | None:
    return mention.link.to_dict() if mention.link else None

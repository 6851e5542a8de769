"""The ways through the posts, and the question that each has come to."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import Annotated, Literal

from msgspec import Meta

from jorl._core.results import Mention
from jorl._places.rules.rule import RuleKey, rule_key
from jorl._service.review.collection import Collection, letters
from jorl._service.review.linking import Linking
from jorl._service.review.passages import Passage, Span, Use, link_id, span_of
from jorl._service.review.priorities import Priorities
from jorl._service.review.sample import Sample
from jorl._service.review.store import Store

_SHORTEST_TELLING_NAME = 4
_TRIED_POSTS = 5_000


@dataclass(frozen=True)
class Walk:
    """`found` goes through the posts with some `words`; with none, through all that is left."""

    mode: Literal["chosen", "sample", "unmarked", "found"] = "chosen"
    words: str = ""
    position: Annotated[int, Meta(ge=0)] = 0  # among those found


@dataclass(frozen=True)
class Stop:
    passage: Passage
    mention: Mention | None = None  # None: the post as a whole
    draw: int | None = None

    @property
    def span(self) -> Span | None:
        return span_of(self.mention) if self.mention else None


class Walks:
    def __init__(self, collection: Collection, store: Store, linking: Linking, seed: int) -> None:
        self._collection, self._store, self._linking, self._seed = collection, store, linking, seed
        self._priorities = Priorities(collection)
        self.found = lru_cache(2)(self._found)

    def stop(self, walk: Walk) -> Stop | None:
        if walk.mode == "sample":
            at = self.sample().next()
            return None if at is None else Stop(*self._collection.draws[at], at)
        if walk.mode == "chosen":
            use = self._priorities.next(self._store, self._is_open)
            return Stop(*use) if use else None
        if walk.mode == "unmarked":
            return next(map(Stop, self._unread(self._unmarked)), None)
        if walk.words:
            found = self.found(walk.words)
            return found[walk.position] if walk.position < len(found) else None
        return next((Stop(*use) for use in self._left()), None)

    def sample(self) -> Sample:
        name = self._collection.fingerprint
        steps = [(x, x.draw) for x in self._store.steps if x.draw and x.draw.sample == name]
        skipped = {(step.post, step.span) for step, _ in steps if step.is_skip}
        reached = max((draw.number + 1 for _, draw in steps), default=0)
        return Sample(self._collection.draws, self._store.labels, skipped, reached)

    def _skipped(self) -> set[tuple[str, Span | None]]:
        return {(step.post, step.span) for step in self._store.steps if step.is_skip}

    def _is_open(self, use: Use) -> bool:
        """Neither judged nor decided by a rule."""
        passage, mention = use
        record = self._store.labels.get(passage.key)
        if mention.confidence >= 1 or (record and record.verdict(mention) is not None):
            return False
        return any(
            (span_of(x), link_id(x)) == (span_of(mention), link_id(mention)) and x.confidence < 1
            for x in self._linking.of_post(passage.post, self._store.rules.values())
        )

    def _left(self) -> Iterator[Use]:
        skipped, rules = self._skipped(), self._store.rules
        for passage in self._collection.passages:
            for mention in passage.mentions:
                is_passed = (
                    rule_key(mention.text) in rules or (passage.key, span_of(mention)) in skipped
                )
                if not is_passed and self._is_open(use := Use(passage, mention)):
                    yield use

    def _unread(self, passages: list[Passage]) -> Iterator[Passage]:
        skipped = self._skipped()
        for passage in passages:
            record = self._store.labels.get(passage.key)
            is_whole = record and not any(label.ignore for label in record.post.labels)
            if not is_whole and (passage.key, None) not in skipped:
                yield passage

    @cached_property
    def _unmarked(self) -> list[Passage]:
        """In random order, after one post for each word that is a place in other posts."""
        passages = [x for x in self._collection.passages if not x.mentions and x.post.text.strip()]
        Random(self._seed).shuffle(passages)
        uses, telling = self._collection.uses, dict[RuleKey, list[Passage]]()
        for passage in passages[:_TRIED_POSTS]:
            for word in passage.post.text.split():
                is_name = len(word) >= _SHORTEST_TELLING_NAME and not word.islower()
                if is_name and len(uses.get(key := rule_key(word), ())) > 1:
                    telling.setdefault(key, []).append(passage)
        # A name that is found far more often than it is passed over was probably missed here.
        ranked = sorted(telling, key=lambda key: len(telling[key]) / len(uses[key]))
        return list(dict.fromkeys([*(telling[key][0] for key in ranked), *passages]))

    def _found(self, words: str) -> list[Stop]:
        """The mentions that hold the words; then the other posts that do, by each mention."""
        wanted, named, others = letters(words), list[Stop](), list[Stop]()
        for passage in self._collection.containing(words) if wanted else ():
            stops = [Stop(passage, x) for x in passage.mentions]
            own = [x for x in stops if x.mention and wanted in letters(x.mention.text)]
            named += own
            others += [] if own else stops or [Stop(passage)]
        named.sort(key=lambda x: not (x.mention and letters(x.mention.text) == wanted))
        return named + others

"""Links posts as `jorl link --rules` would now."""

import gc
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from jorl._core.post import Post
from jorl._core.results import Mention
from jorl._places.finding import Finding
from jorl._places.rules.rule import Rule

_ALTERNATIVES = 8


class Linking:
    def __init__(self, finding: Finding) -> None:
        self._plain = finding
        # For the rules as they are, and for those with one on trial.
        self._obeying = lru_cache(2)(self._with_rules)

    def mentions(self, posts: Sequence[Post], rules: Iterable[Rule]) -> list[tuple[Mention, ...]]:
        return [x.mentions for x in self._obeying(tuple(rules))(posts)] if posts else []

    def of_post(self, post: Post, rules: Iterable[Rule]) -> tuple[Mention, ...]:
        return self._obeying(tuple(rules)).of_post(post).mentions

    def with_alternatives(self, post: Post) -> tuple[Mention, ...]:
        """With no rule but the model's own, as a rule leaves a name no alternative."""
        return replace(self._plain, alternatives=_ALTERNATIVES).of_post(post).mentions

    def _with_rules(self, rules: tuple[Rule, ...]) -> Finding:
        if not rules:
            return self._plain
        gc.collect()  # a model and its decoders form a cycle, with megabytes of caches
        return replace(self._plain, model=self._plain.model.with_rules(rules))

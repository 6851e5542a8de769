"""Runs the steps of adaptation on this machine, for `jorl adapt` and `jorl link --adapt`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from jorl._cli.inputs import Inputs
from jorl._core.pool import sharing_pool
from jorl._core.post import Point, Post
from jorl._io.progress import watching
from jorl._places.adaptation import steps
from jorl._places.adaptation.inference import adapted
from jorl._places.adaptation.sampling import sample
from jorl._places.adaptation.survey import check_adaptable, survey
from jorl._places.expectation import Expectation, Expectations
from jorl._places.model import Model
from jorl._places.scope import Scope
from jorl._places.training.store import FolderStore, Store


@dataclass(frozen=True)
class Adapting:
    model: Model
    near: Point | None
    expected: Expectation | None
    jobs: int

    @classmethod
    def checked(cls, model: Model, near: str | None, language: str | None, jobs: int) -> Self:
        """Fail on a model or an option that will not do, before any post is read."""
        check_adaptable(model)
        expected = Expectations(model.lexicons).of_option(language)
        return cls(model, Scope(model.gazetteer).point(near), expected, jobs)

    def adapted(self, posts: Iterable[Post], inputs: Inputs) -> Model | None:
        """None if no post has any text."""
        with watching("Reading", inputs.size, inputs.position):
            sampled = sample(posts).posts
        if not any(post.text.strip() for post in sampled):
            return None
        if self.near:  # what was learned without the hint would work against it
            sampled = [replace(post, near=post.near or self.near) for post in sampled]
        if min(self.jobs, len(sampled)) == 1:  # nothing to hand over, so no store
            return adapted(self.model, survey(self.model, sampled, self.expected))
        with TemporaryDirectory() as folder:
            store = FolderStore(Path(folder))
            self._run_shards(store, steps.plan(store, sampled, self.jobs))
            return steps.finish(store, self.model)

    def _run_shards(self, store: Store, shards: range) -> None:
        run = partial(steps.run_shard, store, self.model, expected=self.expected)
        with sharing_pool(run, len(shards), "--jobs") as submit:
            for running in list(map(submit, shards)):
                running.result()

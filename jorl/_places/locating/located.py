"""Linking with `locate` or `max_radius`, which are steps after it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from jorl._core.linking import link_in_batches
from jorl._core.post import Post, checked_point
from jorl._core.post_columns import PostColumns
from jorl._core.results import LocatedResult, Location, Result
from jorl._kernel.core import Extents, Findings, Records
from jorl._places.finding import Finding, Inputs
from jorl._places.locating.locator import Locator

_RESULTS: "Records[Result]" = Records(Result)
_LOCATED_RESULTS: "Records[Result]" = Records(LocatedResult)


@dataclass(frozen=True, slots=True)
class Locating:
    """It stands in for its `finding`. With no locator, it only leaves out what is too wide."""

    finding: Finding
    extents: Extents
    locator: Locator | None
    max_radius: float | None

    def of_post(self, post: Post) -> Result:
        details = [post.author], [post.time], [checked_point(post.near)]
        return self._results(self.finding.inputs_of_post(post), [post.id], [post.text], *details)[0]

    def of_many(self, posts: Iterable[object]) -> Iterator[Result]:
        results = link_in_batches(posts, self.of_post, self, self.of_texts)
        return map(_with_no_location, results) if self.locator else results

    def of_texts(self, texts: list[str]) -> list[Result]:
        nothing = repeat(None)
        return self._results(self.finding.inputs_of(texts), nothing, texts, *[nothing] * 3)

    def __call__(self, posts: Sequence[Post]) -> list[Result]:
        columns = PostColumns.of(posts)
        details = columns.author, columns.time, map(checked_point, columns.near)
        return self._results(self.finding.inputs(columns), columns.id, columns.text, *details)

    def find(self, inputs: Inputs) -> tuple[Findings, list[Location | None]]:
        """The mentions that are kept, and each post's location, which rests on them all."""
        findings = self.finding.findings(inputs)
        locations = self.locator.locate(self.finding, inputs, findings) if self.locator else []
        if (most := self.max_radius) is not None:
            self.extents.drop_wider(findings, most)
            locations = [x if x and x.radius_km <= most else None for x in locations]
        return findings, locations

    def _results(
        self, inputs: Inputs, ids: Iterable[Any], texts: list[str], *details: Iterable[Any]
    ) -> list[Result]:
        findings, locations = self.find(inputs)
        fields = ids, texts, self.finding.mentions_in(findings, inputs.texts), repeat(None)
        if not self.locator:
            return _RESULTS.many(*fields, *details)
        return _LOCATED_RESULTS.many(*fields, *details, locations)


def _with_no_location(result: Result) -> Result:
    """If it is that of a refused post."""
    return LocatedResult(result.id, result.text, (), result.error) if result.error else result

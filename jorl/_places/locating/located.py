"""Linking with `locate` or `max_radius`, which are steps after it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

from jorl._core.linking import link_in_batches
from jorl._core.post import Post, checked_point
from jorl._core.post_columns import PostColumns
from jorl._core.results import LocatedResult, Location, Mention, Result
from jorl._kernel.core import Extents, Findings, Records
from jorl._places.finding import Finding, Inputs
from jorl._places.geocoding.answers import at_its_mention
from jorl._places.locating.locator import Locator

_RESULTS: "Records[Result]" = Records(Result)
_LOCATED_RESULTS: "Records[Result]" = Records(LocatedResult)


@dataclass(frozen=True, slots=True)
class Locating:
    """Used in place of its `finding`. With no locator, it only leaves out what is too wide."""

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

    def of_geocoded(self, post: Post, result: Result, place: Mention | None) -> Result:
        """A string is at its place, unless it tells an offset, a crossing or coordinates.

        `place` is the geocoder's answer, even if `result` leaves it out. It chooses the namesake.
        """
        inputs = self.finding.inputs_of_post(post)
        if place and place.link:
            inputs = inputs._replace(near=[((place.link.lat, place.link.lon),)])
        located, (spot,) = at_its_mention(result), self._locations(inputs)[1]
        if spot is None or spot.method == "place":
            return located
        return replace(located, location=self._unless_wide(spot))

    def find(self, inputs: Inputs) -> tuple[Findings, list[Location | None]]:
        """The mentions that are kept, and each post's location, which rests on them all."""
        findings, locations = self._locations(inputs)
        if self.max_radius is not None:
            self.extents.drop_wider(findings, self.max_radius)
            locations = list(map(self._unless_wide, locations))
        return findings, locations

    def _locations(self, inputs: Inputs) -> tuple[Findings, list[Location | None]]:
        findings = self.finding.findings(inputs)
        return findings, self.locator.locate(self.finding, inputs, findings) if self.locator else []

    def _unless_wide(self, spot: Location | None) -> Location | None:
        return None if spot and self.max_radius and spot.radius_km > self.max_radius else spot

    def _results(
        self, inputs: Inputs, ids: Iterable[Any], texts: list[str], *details: Iterable[Any]
    ) -> list[Result]:
        findings, locations = self.find(inputs)
        fields = ids, texts, self.finding.mentions_in(findings, inputs.texts), repeat(None)
        if not self.locator:
            return _RESULTS.many(*fields, *details)
        return _LOCATED_RESULTS.many(*fields, *details, locations)


def _with_no_location(result: Result) -> Result:
    """A refused post's result has a null location too. Any other is left as it is."""
    return LocatedResult(result.id, result.text, (), result.error) if result.error else result

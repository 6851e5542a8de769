"""Chooses among the ways in which a post can tell its spot."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from jorl._core.results import Location
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Cues, Extents, Findings, MainPlaces
from jorl._places.finding import Finding, Inputs
from jorl._places.locating.coordinates import written_point
from jorl._places.locating.main_place import LOCATIONS, relevance_of
from jorl._places.locating.offsets.reader import BETWEEN_CUES, COORDINATE_CUES, Offsets, cue_phrases
from jorl._places.locating.scene import Name, Scene
from jorl._places.pipeline import Ruling
from jorl._places.rules.rulings import ruled_mentions, ruled_out

if TYPE_CHECKING:
    from jorl._places.locating.streets.reader import StreetReader


class Locator:
    def __init__(self, gazetteer: Gazetteer, extents: Extents) -> None:
        self._gazetteer = gazetteer
        self._main_places = MainPlaces(relevance_of(extents), Cues(cue_phrases()), BETWEEN_CUES)
        self._offsets = Offsets(gazetteer)
        self._streets = None
        if gazetteer.streets is not None:
            from jorl._places.locating.streets.reader import StreetReader  # most have none

            self._streets = StreetReader(gazetteer)

    def locate(self, finding: Finding, inputs: Inputs, findings: Findings) -> list[Location | None]:
        curves, link_of = finding.model.calibration.curves, self._gazetteer.link
        least = finding.min_confidence
        locations, cued = self._main_places.of(findings, curves, least, link_of, LOCATIONS)
        for at, classes in cued.items():
            scene = self._scene(finding, inputs, findings, at, locations[at])
            locations[at] = self._read(scene, classes)
        if self._streets:
            for at, rulings in _street_posts(self._streets, finding, inputs, findings):
                if not (known := locations[at]) or known.method != "coordinates":
                    scene = self._scene(finding, inputs, findings, at, known)
                    locations[at] = self._streets.locate(scene, rulings)
        return locations

    def _read(self, scene: Scene, classes: int) -> Location | None:
        if classes & COORDINATE_CUES and (written := written_point(scene, self._gazetteer)):
            return written
        return self._offsets(scene, classes)

    def _scene(
        self, finding: Finding, inputs: Inputs, findings: Findings, at: int, main: Location | None
    ) -> Scene:
        near, expected = inputs.near[at] if inputs.near else (), inputs.expected[at]

        def names(findings: Findings, post: int) -> list[Name]:
            curves, least = finding.model.calibration.curves, finding.min_confidence
            return list(map(Name._make, self._main_places.names(findings, post, curves, least)))

        def link(text: str) -> list[Name]:
            return names(finding.findings(Inputs([text], [near], [expected])), 0)

        return Scene(inputs.texts[at], names(findings, at), main, near, finding.allowed, link)


def _street_posts(
    streets: "StreetReader", finding: Finding, inputs: Inputs, findings: Findings
) -> Iterator[tuple[int, list[Ruling]]]:
    """Those that may join two streets, with the names in each that rules govern."""
    selected = streets.select(inputs.texts)
    if not finding.model.rules:
        yield from ((at, []) for at in selected)
        return
    listed = set(selected)
    for at, (text, expected) in enumerate(zip(inputs.texts, inputs.expected, strict=True)):
        ruled = ruled_mentions(findings, at)
        if at in listed or any(row in streets.street_of for _, _, row in ruled):
            yield at, finding.model.finders.run(ruled_out, text, expected) + ruled

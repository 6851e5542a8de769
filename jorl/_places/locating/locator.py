"""Chooses among the ways in which a post can tell its spot."""

from jorl._core.results import Location
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Cues, Extents, Findings, MainPlaces
from jorl._places.finding import Finding, Inputs
from jorl._places.locating.coordinates import written_point
from jorl._places.locating.main_place import LOCATIONS, relevance_of
from jorl._places.locating.offsets.reader import BETWEEN_CUES, COORDINATE_CUES, Offsets, cue_phrases
from jorl._places.locating.scene import Name, Scene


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
            for at in self._streets.select(inputs.texts):
                if not (known := locations[at]) or known.method != "coordinates":
                    scene = self._scene(finding, inputs, findings, at, known)
                    locations[at] = self._streets.locate(scene)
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

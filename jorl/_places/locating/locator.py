"""Chooses among the ways in which a post can tell its spot."""

from jorl._core.results import Location
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.locating.scene import Scene


class Locator:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def locate(self, scene: Scene) -> Location | None:
        return scene.main

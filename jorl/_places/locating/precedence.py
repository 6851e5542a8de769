"""Whether an offset tells a post's spot, or only helps to explain a place that the post names."""

from jorl._core.results import Location, place_at
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.locating.geodesy import km_apart
from jorl._places.locating.scene import Name, Scene

_RELEVANT = 0.5
_INCIDENTAL = 0.3
_COASTAL_AREAS = ("country", "state")  # what lies near their offsets is on land, and so not meant
# In characters. A name that follows the anchor at once qualifies it: "87 km from Ocós, San Marcos".
_NEARBY = 200
_JOINT = 3


def offset_or_name(offset: Location, scene: Scene, gazetteer: Gazetteer) -> Location | None:
    if named := _explained(offset, scene, gazetteer):
        return named
    anchors = _anchors(offset, scene)
    if not anchors or max(x.relevance for x in anchors) >= _INCIDENTAL:
        return offset
    # "Greetings from just outside Leeds". One who gives a distance means the spot, though.
    is_measured = any(map(str.isdigit, scene.text[offset.start : offset.end]))
    is_elsewhere = scene.main and not _overlap(offset, scene.main)
    return scene.main if is_elsewhere or not is_measured else offset


def named_elsewhere(offset: Location, scene: Scene, gazetteer: Gazetteer) -> Location | None:
    """The place that a post is about, if the offset only says where someone is."""
    anchors = _anchors(offset, scene)
    own = {row for x in anchors for row in (x.row, *gazetteer.ancestors(x.row))}
    others = [
        place_at(gazetteer.link(x.row), x.start, x.end)
        for x in scene.names
        if x.relevance >= _RELEVANT and x.row not in own
        if not 0 <= x.start - offset.end <= _JOINT
    ]
    return (_innermost(others) or scene.main) if others else None


def _explained(offset: Location, scene: Scene, gazetteer: Gazetteer) -> Location | None:
    """The more exact place that lies there: "in West, 20 miles north of Waco"."""
    if offset.link and offset.link.kind in _COASTAL_AREAS:
        return None
    anchors = {x.row for x in _anchors(offset, scene)}
    others = (
        place_at(gazetteer.link(x.row), x.start, x.end)
        for x in scene.names
        if x.relevance >= _RELEVANT and x.row not in anchors
        if 0 <= offset.start - x.end < _NEARBY or 0 <= x.start - offset.end < _NEARBY
    )
    there = [
        x
        for x in others
        if x.link != offset.link and x.radius_km < offset.radius_km and _overlap(x, offset)
    ]
    finest = _innermost(there)
    return None if finest and 0 <= finest.start - offset.end <= _JOINT else finest


def _overlap(a: Location, b: Location) -> bool:
    return km_apart(a, b) < a.radius_km + b.radius_km


def _anchors(offset: Location, scene: Scene) -> list[Name]:
    return [x for x in scene.names if x.row >= 0 and offset.start <= x.start < offset.end]


def _innermost(places: list[Location]) -> Location | None:
    """The finest, if all the others hold it."""
    finest = min(places, key=lambda place: place.radius_km, default=None)
    return finest if finest and all(km_apart(finest, x) <= x.radius_km for x in places) else None

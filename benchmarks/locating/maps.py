"""Made-up maps, as GeoJSON centrelines, and linkers that are built from a map."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from jorl import Linker
from jorl._core.post import Point
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.sources.building import Build

Line = tuple[str, Sequence[Point]]

_CENTRE = (39.1, -94.6)  # Kansas City, which the tweets' events are far from
_BLOCK = (0.001, 0.0013)  # degrees
_NUMBERED = 60
# Common names of streets in the United States, model-written.
_NAMES = """
Main Park Oak Pine Maple Cedar Elm Walnut Chestnut Cherry Willow Spruce Lake Hill River Water Spring
Church Market Mill Bridge School College Union Liberty Center Front High State Broad Canal Railroad
Washington Jefferson Lincoln Madison Jackson Franklin Adams Monroe Grant Wilson Johnson Smith
Williams Brown Jones Davis Miller Lee King Queen Clark Lewis Texas Colorado Virginia California
Boston York Hope Grace Mission Memorial Sunset Highland Forest Valley Garden Green Bread Salt Pepper
Power Summer Winter Victory Commerce Division Bay"""


def built_linker(sources: Sequence[Path | Gazetteer], output: Path) -> Linker:
    """As `jorl gazetteer build` would make it."""
    world = next((x for x in sources if isinstance(x, Gazetteer)), None) or Gazetteer.world()
    Build(sources, world=world).run()[0].save(output)
    return Linker.load(gazetteers=output)


def write_map(lines: Iterable[Line], path: Path) -> Path:
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "LineString", "coordinates": [[x, y] for y, x in points]},
        }
        for name, points in lines
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def grid_city() -> Iterator[Line]:
    """Numbered, lettered and named streets that cross all the avenues, one feature a block."""
    names = _NAMES.split()
    numbered = [_ordinal(number) for number in range(1, _NUMBERED + 1)]
    streets = [f"{x} Street" for x in (*numbered, *"ABCDEFGHIJK", *names[::2])]
    avenues = [f"{x} Avenue" for x in (*numbered[:20], *names[1::2])]
    streets += ["I-35", "Highway 50"]
    avenues += ["Broadway", "I-70", "US 24", "Highway 1"]

    def corner(street: int, avenue: int) -> Point:
        return _CENTRE[0] + street * _BLOCK[0], _CENTRE[1] + avenue * _BLOCK[1]

    for at, name in enumerate(streets):
        yield from ((name, x) for x in pairwise(corner(at, y) for y in range(len(avenues))))
    for at, name in enumerate(avenues):
        yield from ((name, x) for x in pairwise(corner(y, at) for y in range(len(streets))))


def _ordinal(number: int) -> str:
    suffixes = {} if number // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"

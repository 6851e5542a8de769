"""Joins the ways of one name into streets, and draws each with few points."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, product

from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._gazetteer.streets.plane import KM_A_DEGREE, centre_of, foot, reach_km
from jorl._gazetteer.streets.ways import Way

# Pieces in neighbouring cells are one street, as a square or a median may part them.
_CELL_KM = 0.3
_TOLERANCE_KM = 0.01
_MOST_POINTS_AT_ONCE = 400  # simplifying may take the square of this


def connected(keys_of_items: Iterable[Iterable[Hashable]]) -> list[list[int]]:
    """Groups of the items that share a key, directly or through others. All keep their order."""
    parents: list[int] = []
    owners: dict[Hashable, int] = {}

    def root(item: int) -> int:
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    for item, keys in enumerate(keys_of_items):
        parents.append(item)
        for key in keys:
            first, second = sorted((root(owners.setdefault(key, item)), root(item)))
            parents[second] = first
    groups: dict[int, list[int]] = {}
    for item in range(len(parents)):
        groups.setdefault(root(item), []).append(item)
    return list(groups.values())


def touching(pieces: Sequence[Sequence[Way]]) -> list[list[int]]:
    """Groups of the pieces that touch, or nearly do."""
    return connected(map(_cell_corners, pieces)) if len(pieces) > 1 else [[0]]


def _cell_corners(ways: Sequence[Way]) -> set[tuple[int, int]]:
    corners: set[tuple[int, int]] = set()
    for lat, lon in (point for way in ways for point in way.points.tolist()):
        band = math.floor(lat * KM_A_DEGREE / _CELL_KM)
        for parallel in (band, band + 1):
            # Each parallel has its own scale, which both of its bands then agree on.
            squeeze = math.cos(math.radians(parallel * _CELL_KM / KM_A_DEGREE))
            around = max(1, round(360 * KM_A_DEGREE * squeeze / _CELL_KM))
            column = math.floor(lon / 360 * around)
            corners.update(product([parallel], (column % around, (column + 1) % around)))
    return corners


def strokes_of_ways(ways: Sequence[Way]) -> list[list[Point]]:
    """Simplified lines from fork to fork, whatever the pieces were."""
    drawn = [[(lat, lon) for lat, lon in way.points.tolist()] for way in ways]
    neighbours: dict[Point, dict[Point, None]] = {}
    for start, end in (edge for line in drawn for edge in pairwise(line) if edge[0] != edge[1]):
        neighbours.setdefault(start, {})[end] = None
        neighbours.setdefault(end, {})[start] = None
    degrees = Counter({point: len(others) for point, others in neighbours.items()})
    strokes = []
    # Forks and ends come first, so that only rings start elsewhere.
    for start in sorted(neighbours, key=lambda point: degrees[point] == 2):
        while neighbours[start]:
            stroke = [start]
            while len(stroke) == 1 or (degrees[stroke[-1]] == 2 and neighbours[stroke[-1]]):
                following, _ = neighbours[stroke[-1]].popitem()
                del neighbours[following][stroke[-1]]
                stroke.append(following)
            strokes.append([start, *_simplified(stroke)])
    return strokes


def _simplified(line: Sequence[Point]) -> Iterator[Point]:
    """Douglas and Peucker's method. The first point is left out."""
    cuts = [*range(0, len(line) - 1, _MOST_POINTS_AT_ONCE), len(line) - 1]
    waiting = list(pairwise(cuts))[::-1]
    while waiting:
        first, last = waiting.pop()
        inner = range(first + 1, last)
        km, at = max(
            ((foot(line[x], line[first], line[last])[0], x) for x in inner), default=(0, 0)
        )
        if km > _TOLERANCE_KM:
            waiting += ((at, last), (first, at))
        else:
            yield line[last]


def circle_on(strokes: Sequence[Sequence[Point]]) -> tuple[float, float, float]:
    """The point of the strokes nearest to their middle, and the km that cover them from there."""
    points = [point for stroke in strokes for point in stroke]
    middle = centre_of(points)
    _, point = min(foot(middle, *edge) for stroke in strokes for edge in pairwise(stroke))
    return round(point[0], 7), round(point[1], 7), covering_km(point, points)


def covering_km(centre: Point, points: Iterable[Point]) -> float:
    return math.ceil(100 * reach_km(centre, points) + 0.2) / 100


def nearest(point: Point, others: Iterable[Point]) -> Point:
    return min(others, key=lambda other: distance_km(point, other))

"""The way along a street between two of its crossings."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._gazetteer.streets.plane import foot, point_between, reach_km

_BESIDE_KM = 0.06  # a crossing lies this close to both carriageways
_LONGEST_DETOUR = 5  # times the straight line


def middle_of(
    strokes: Sequence[Sequence[Point]], start: Point, end: Point
) -> tuple[Point, float, bool]:
    """The middle, the km from there that cover the stretch, and whether the street is unbroken."""
    edges = [edge for stroke in strokes for edge in pairwise(stroke)]
    if path := _path(edges, start, end):
        middle = _halfway(path)
        return middle, reach_km(middle, path), True
    middle = point_between(start, end, 0.5)
    _, middle = min((foot(middle, *edge) for edge in edges), default=(0, middle))
    return middle, reach_km(middle, (start, end)), False


def _path(edges: Sequence[tuple[Point, Point]], start: Point, end: Point) -> list[Point]:
    """The shortest, by Dijkstra's method. It is empty if there is none."""
    neighbours: dict[Point, list[Point]] = defaultdict(list)
    for edge in edges:
        points = list(edge)
        for crossing in (start, end):
            km, nearest = foot(crossing, *edge)
            if km <= _BESIDE_KM:
                points.append(nearest)
                neighbours[crossing].append(nearest)
                neighbours[nearest].append(crossing)
        for point in points:
            neighbours[point] += points
    longest = _LONGEST_DETOUR * distance_km(start, end) + 1
    came_from: dict[Point, Point] = {}
    waiting = [(0.0, start, start)]
    while waiting and end not in came_from:
        km, point, previous = heapq.heappop(waiting)
        if point not in came_from and km <= longest:
            came_from[point] = previous
            for other in neighbours[point]:
                heapq.heappush(waiting, (km + distance_km(point, other), other, point))
    path = [end] if end in came_from else []
    while path and path[-1] != start:
        path.append(came_from[path[-1]])
    return path


def _halfway(path: Sequence[Point]) -> Point:
    lengths = [distance_km(*edge) for edge in pairwise(path)]
    left = sum(lengths) / 2
    for edge, km in zip(pairwise(path), lengths, strict=True):
        if 0 < km >= left:
            return point_between(*edge, left / km)
        left -= km
    return path[-1]

"""Finds where streets meet: at a node, where they cross, at a roundabout, or by ramps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, product
from operator import itemgetter

import numpy as np

from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._gazetteer.streets.intersections import intersections
from jorl._gazetteer.streets.lines import connected
from jorl._gazetteer.streets.plane import centre_of, point_between, reach_km
from jorl._gazetteer.streets.ways import Role, Street, Way

_CORNER_KM = 0.05  # how far from the middle of a crossing people still say "at" it
_INTERCHANGE_KM = 0.25
_ONE_CROSSING_KM = 0.15  # the points of dual carriageways lie within this
_LARGEST_ROUNDABOUT_KM = 0.25
_OVERSHOOT_KM = 0.008  # a drawn line may stop short of the street that it ends at
_LONGEST_RAMP_KM = 1.2
_FRONTAGE_KM = 0.8  # from a ramp along a frontage road to the street that it serves
_RAMP_ENDS_KM = 0.5  # between a motorway and a street that it does not cross
_MOST_STREETS_AT_A_NODE = 16
_RECENT_CROSSINGS = 8

_Pair = tuple[int, int]  # of streets, the earlier first
_Touches = dict[int, list[Point]]  # by street


def add_crossings(streets: Sequence[Street], unnamed: Sequence[Way]) -> None:
    """Fill each street's `crossings`."""
    for (first, second), found in _Network(streets, unnamed).meetings().items():
        streets[first].crossings += [(streets[second], spot) for spot in _crossings(found)]


class _Network:
    def __init__(self, streets: Sequence[Street], unnamed: Sequence[Way]) -> None:
        self._streets = streets
        self._streets_of: dict[Way, list[int]] = {way: [] for way in unnamed}
        for number, street in enumerate(streets):
            for way in street.ways:
                self._streets_of.setdefault(way, []).append(number)
        self._roads = [way for way in self._streets_of if way.role != Role.RIVER]
        self._motorways = {
            at for at, x in enumerate(streets) if any(way.is_motorway for way in x.ways)
        }
        self._found: dict[_Pair, dict[Point, float]] = defaultdict(dict)  # each with its radius
        self._touches: dict[Way, _Touches] = defaultdict(lambda: defaultdict(list))  # of connectors

    def meetings(self) -> dict[_Pair, dict[Point, float]]:
        for point, ways in self._shared_nodes():
            self._join(ways, point, _CORNER_KM)
        drawn = [way for way in self._roads if way.level is not None]
        for a, b, point in intersections([way.points for way in drawn], _OVERSHOOT_KM):
            if drawn[a].level == drawn[b].level:
                self._join((drawn[a], drawn[b]), point, _drawn_radius_km(drawn[a], drawn[b]))
        self._add_roundabouts()
        self._add_interchanges()
        self._add_bridges()
        # A road's number and the name that it has there are one street.
        for numbers in self._streets_of.values():
            for first, second in combinations(numbers, 2):
                if self._streets[first].is_route != self._streets[second].is_route:
                    self._found.pop((first, second), None)
        return self._found

    def _shared_nodes(self) -> Iterator[tuple[Point, list[Way]]]:
        if not self._roads:
            return
        nodes = np.concatenate([way.nodes for way in self._roads])
        _, number, counts = np.unique(nodes, return_inverse=True, return_counts=True)
        shared = np.flatnonzero(counts[number] > 1)
        shared = shared[np.argsort(nodes[shared], kind="stable")]
        owners = np.repeat(np.arange(len(self._roads)), [len(way.nodes) for way in self._roads])
        points = np.concatenate([way.points for way in self._roads])[shared]
        uses = zip(nodes[shared].tolist(), owners[shared].tolist(), *points.T.tolist(), strict=True)
        for _, group in groupby(uses, itemgetter(0)):
            listed = list(group)
            yield listed[0][2:], [self._roads[use[1]] for use in listed]

    def _join(self, ways: Sequence[Way], point: Point, radius_km: float) -> None:
        ways_of: dict[int, set[Way]] = defaultdict(set)
        for way in ways:
            for street in self._streets_of[way]:
                ways_of[street].add(way)
        if len(ways_of) > _MOST_STREETS_AT_A_NODE:
            return
        for first, second in combinations(sorted(ways_of), 2):
            if ways_of[first] != ways_of[second]:  # or they only run together
                self._found[first, second].setdefault(point, radius_km)
        for way in (x for x in ways if x.role != Role.STREET):
            for street in ways_of:
                self._touches[way][street].append(point)

    def _connectors(self, role: Role, *others: Role) -> Iterator[tuple[list[Way], _Touches]]:
        """Each group of such ways that has the first role, and the streets that it touches."""
        listed = [way for way in self._roads if way.role in (role, *others)]
        for group in connected(way.nodes.tolist() for way in listed):
            ways = [listed[at] for at in group]
            touches: _Touches = defaultdict(list)
            for street, points in (x for way in ways for x in self._touches[way].items()):
                touches[street] += points
            if any(way.role == role for way in ways):
                yield ways, dict(sorted(touches.items()))

    def _add_roundabouts(self) -> None:
        for ways, touches in self._connectors(Role.ROUNDABOUT):
            points = [(lat, lon) for way in ways for lat, lon in way.points.tolist()]
            km = reach_km(centre := centre_of(points), points)
            if km <= _LARGEST_ROUNDABOUT_KM and len(touches) <= _MOST_STREETS_AT_A_NODE:
                for pair in combinations(touches, 2):
                    self._found[pair].setdefault(centre, _CORNER_KM + km)

    def _add_interchanges(self) -> None:
        groups = [touches for _, touches in self._connectors(Role.RAMP, Role.ROUNDABOUT)]
        met: dict[int, _Touches] = defaultdict(dict)
        for (first, second), points in self._found.items() if groups else ():
            met[first][second] = met[second][first] = list(points)
        reached = [self._reached(touches, met) for touches in groups]
        overpasses = self._overpasses({street for x in reached for street in x})
        for touches, beyond in zip(groups, reached, strict=True):
            for street, ends in touches.items():
                for other in beyond.intersection(overpasses[street]):
                    near = _within(overpasses[street][other], ends, _LONGEST_RAMP_KM)
                    self._add_interchange(street, other, near)
        for touches in groups:
            self._add_motorway_ends(touches)

    def _reached(self, touches: _Touches, met: dict[int, _Touches]) -> set[int]:
        """The streets that ramps touch, and those that a frontage road leads on to."""
        found = set(touches)
        for street, ends in touches.items():
            if street not in self._motorways:
                found.update(x for x, at in met[street].items() if _within(at, ends, _FRONTAGE_KM))
        return found

    def _overpasses(self, streets: set[int]) -> dict[int, _Touches]:
        ways = list({way: None for x in sorted(streets) for way in self._streets[x].ways})
        found: dict[int, _Touches] = defaultdict(lambda: defaultdict(list))
        for a, b, point in intersections([way.points for way in ways]):
            for street, other in product(self._streets_of[ways[a]], self._streets_of[ways[b]]):
                found[street][other].append(point)
                found[other][street].append(point)
        return found

    def _add_motorway_ends(self, touches: _Touches) -> None:
        """Ramps may join a motorway to a street that it ends at or runs beside."""
        for street in sorted(self._motorways.intersection(touches)):
            for other in touches.keys() - {street}:
                ends = product(set(touches[street]), set(touches[other]))
                km, *nearest = min((distance_km(*pair), *pair) for pair in ends)
                if 0 < km <= _RAMP_ENDS_KM:
                    middle = point_between(nearest[0], nearest[1], 0.5)
                    self._add_interchange(street, other, [middle], km / 2)

    def _add_interchange(
        self, street: int, other: int, points: list[Point], extra_km: float = 0
    ) -> None:
        if points and street != other:
            found = self._found[min(street, other), max(street, other)]
            new = [x for x in points if not _within([x], list(found), _LONGEST_RAMP_KM)]
            found.update(dict.fromkeys(new, _INTERCHANGE_KM + extra_km))

    def _add_bridges(self) -> None:
        ways = list(self._streets_of)
        lines = [way.points for way in ways] if len(ways) > len(self._roads) else []
        for a, b, point in intersections(lines):
            if (ways[a].role == Role.RIVER) != (ways[b].role == Role.RIVER):
                for pair in product(self._streets_of[ways[a]], self._streets_of[ways[b]]):
                    self._found[min(pair), max(pair)][point] = 2 * _CORNER_KM


def _drawn_radius_km(way: Way, other: Way) -> float:
    """A motorway that shares no point with a street passes over or under it."""
    has_motorway = way.is_motorway or other.is_motorway
    is_overpass = has_motorway and not np.isin(way.nodes, other.nodes).any()
    return _INTERCHANGE_KM if is_overpass else _CORNER_KM


def _within(points: Sequence[Point], others: Sequence[Point], km: float) -> list[Point]:
    return [x for x in points if any(distance_km(x, other) <= km for other in others)]


def _crossings(radii: dict[Point, float]) -> Iterator[tuple[float, float, float]]:
    """One circle for each cluster of the points where two streets meet."""
    clusters: list[list[Point]] = []
    for point in sorted(radii):
        recent = clusters[-_RECENT_CROSSINGS:]
        cluster = next((x for x in recent if distance_km(x[0], point) <= _ONE_CROSSING_KM), None)
        if cluster is None:
            clusters.append([point])
        else:
            cluster.append(point)
    for cluster in clusters:
        centre = centre_of(cluster)
        yield *centre, max(distance_km(centre, point) + radii[point] for point in cluster)

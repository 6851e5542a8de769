"""Gives a post its crossing or its stretch of street."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._core.results import Location, Method
from jorl._gazetteer.columns import Columns
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.streets.plane import centre_of
from jorl._gazetteer.streets.words import street_words
from jorl._places.locating.geodesy import km_apart
from jorl._places.locating.scene import Scene
from jorl._places.locating.streets.matching import Look, Match, Matcher
from jorl._places.locating.streets.phrases import Junction, Phrases, Stretch
from jorl._places.locating.streets.post import Terms
from jorl._places.locating.streets.ruled import overruled
from jorl._places.locating.streets.stretches import middle_of
from jorl._places.locating.streets.towns import Town, Towns, rule_out
from jorl._places.pipeline import Ruling

_ONE_SPOT_KM = 0.2  # as where 5 St NW becomes 5 St SW
_WIDEST_KM = 2  # of a circle around several crossings
_LONGEST_BREAK_KM = 1.5  # of a stretch over two streets of one name that do not touch
_FAR_FROM_NEAR_KM = 150
_LEAD = 1.5  # a hint chooses a spot if the others are this many times as far, plus the margin
_MARGIN_KM = 0.3
_MOST_CORES = 20_000  # of a post, so that no list of numbers takes long
_MOST_PHRASES = 50
_MOST_STRETCHES = 16


class _Spot(NamedTuple):
    point: Point
    radius_km: float
    streets: tuple[int, ...]


class StreetReader:
    """For a gazetteer that has `streets`."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        if gazetteer.streets is None or gazetteer.street_index is None:
            raise ValueError("The gazetteer has no street lines.")
        self._streets, self._index = gazetteer.streets, gazetteer.street_index
        self._columns = Columns(gazetteer)
        self._matcher, self._towns = Matcher(self._streets), Towns(gazetteer)

    def select(self, texts: list[str]) -> list[int]:
        """The indices of the texts that are worth reading."""
        return self._index.select(street_words(), texts)

    @cached_property
    def street_of(self) -> dict[int, int]:
        """By row."""
        return {self._streets.row(street): street for street in range(len(self._streets))}

    def locate(self, scene: Scene, rulings: Sequence[Ruling] = ()) -> Location | None:
        """Several in one post give a circle around them. With none, it is `scene.main`."""
        listed, cores = self._index.read(street_words(), scene.text)
        terms = Terms(scene.text, listed)
        named = self._matcher.matches(terms, cores[:_MOST_CORES])
        if rulings:
            named = overruled(named, terms, rulings[:_MOST_CORES], self.street_of)
        phrases = Phrases(terms, named)
        found: list[Location] = []
        for readings in islice(phrases.stretches(), _MOST_PHRASES):
            found += islice(filter(None, (self._stretch(scene, terms, x) for x in readings)), 1)
        taken = [(x.start, x.end) for x in found]
        main = scene.main
        for junction in islice(phrases.junctions(), _MOST_PHRASES):
            start = terms[junction.other.first].start
            if any(low <= start < high for low, high in taken):
                continue
            matches = junction.street, junction.other
            spots = list(self._crossings(*matches, scene.allowed))
            if spot := self._chosen(spots, scene, terms, matches):
                if location := self._junction(scene, terms, junction, spot):
                    found.append(location)
                    taken.append((start, location.end))
            elif spots and _rests_on(main, terms, junction):
                main = None  # the corner is in doubt, or in another town, and so are its streets
        return (_around(found) if found else None) or main

    def _junction(
        self, scene: Scene, terms: Terms, junction: Junction, spot: _Spot
    ) -> Location | None:
        if junction.km_away > _WIDEST_KM:
            return None
        if not (junction.is_pair or junction.other.look == Look.FULL):
            name = scene.text[
                terms[junction.other.first].start : terms[junction.other.stop - 1].end
            ]
            if self._towns.is_close(name, spot.point):  # "Hwy 1 at Cochrane"
                return None
        spot = spot._replace(radius_km=spot.radius_km + junction.km_away)
        return _location(spot, terms, (junction.street, junction.other), "junction")

    def _stretch(self, scene: Scene, terms: Terms, stretch: Stretch) -> Location | None:
        starts, ends = (
            list(self._crossings(stretch.street, x, scene.allowed)) for x in stretch[1:]
        )
        spots = list(islice(self._stretches(starts, ends), _MOST_STRETCHES + 1))
        if len(spots) > _MOST_STRETCHES or not (spot := self._chosen(spots, scene, terms, stretch)):
            return None
        return _location(spot, terms, stretch, "between")

    def _crossings(self, street: Match, other: Match, allowed: bytes | None) -> Iterator[_Spot]:
        streets = street.streets
        for *pair, crossing in self._index.crossings(streets, other.streets - streets):
            lat, lon, radius_km = self._streets.spot(crossing)
            if allowed is None or allowed[self._nearer_row(pair, (lat, lon))]:
                yield _Spot((lat, lon), radius_km, tuple(pair))

    def _nearer_row(self, streets: Sequence[int], point: Point) -> int:
        """It stands for a crossing in `within`, as a long street's row may lie far from it."""
        rows = map(self._streets.row, streets)
        return min(rows, key=lambda row: distance_km(self._columns.point(row), point))

    def _stretches(self, starts: Sequence[_Spot], ends: Sequence[_Spot]) -> Iterator[_Spot]:
        pairs = [(x, y) for x in starts for y in ends if x.streets[0] == y.streets[0]]
        # "17 Ave" may change its quadrant on the way, and so be two streets.
        for start, end in pairs or islice(((x, y) for x in starts for y in ends), _MOST_STRETCHES):
            if start.streets[1] == end.streets[1]:
                continue
            own = {start.streets[0], end.streets[0]}
            strokes = [stroke for street in own for stroke in self._streets.line(street)]
            middle, km, is_unbroken = middle_of(strokes, start.point, end.point)
            if pairs or is_unbroken or distance_km(start.point, end.point) <= _LONGEST_BREAK_KM:
                radius_km = km + max(start.radius_km, end.radius_km)
                yield _Spot(middle, radius_km, (*start.streets, *end.streets))

    def _chosen(
        self, spots: list[_Spot], scene: Scene, terms: Terms, matches: Sequence[Match]
    ) -> _Spot | None:
        if not spots:
            return None
        first, stop = min(x.first for x in matches), max(x.stop for x in matches)
        towns = self._towns.around(scene, terms, first, stop)
        spots = [spot for spot in spots if not rule_out(towns, spot.point)]
        for town in sorted(towns, key=lambda town: not town.holds_it):
            spots = _in_town(spots, town)
        if scene.near:

            def km_from_near(point: Point) -> float:
                return min(distance_km(point, near) for near in scene.near)

            spots = _nearest(spots, km_from_near)
            # Every city has its own "Main and 1st".
            if not towns and all(match.is_common for match in matches):
                spots = [spot for spot in spots if km_from_near(spot.point) <= _FAR_FROM_NEAR_KM]
        if not spots:
            return None
        spot = _covering(spots)
        if len({x.streets for x in spots}) > 1:
            is_one = all(distance_km(spot.point, x.point) <= _ONE_SPOT_KM for x in spots)
            return spot if is_one else None
        return spot if len(spots) == 1 or spot.radius_km <= _WIDEST_KM else None


def _rests_on(main: Location | None, terms: Terms, junction: Junction) -> bool:
    """Whether it is one of the two streets, or the area that holds them."""
    if not (main and main.method == "place" and main.link):
        return False
    overlaps = (
        terms[match.first].start < main.end and main.start < terms[match.stop - 1].end
        for match in (junction.street, junction.other)
    )
    return any(overlaps) if main.link.kind == "street" else all(overlaps)


def _in_town(spots: list[_Spot], town: Town) -> list[_Spot]:
    levels = [town.level_at(spot.point) for spot in spots]
    if max(levels, default=-1) < 0:
        return spots
    spots = [spot for spot, level in zip(spots, levels, strict=True) if level == max(levels)]
    return _nearest(spots, town.km_outside)


def _nearest(spots: list[_Spot], km_to: Callable[[Point], float]) -> list[_Spot]:
    """Those that are not clearly farther than another."""
    distances = [km_to(spot.point) for spot in spots]
    most = _LEAD * min(distances, default=0) + _MARGIN_KM
    return [spot for spot, km in zip(spots, distances, strict=True) if km <= most]


def _covering(spots: Sequence[_Spot]) -> _Spot:
    """The most central one, as it is a real corner, with a radius that holds the others."""
    middle = centre_of([spot.point for spot in spots])
    best = min(spots, key=lambda spot: round(distance_km(middle, spot.point), 2))
    return best._replace(
        radius_km=max(distance_km(best.point, x.point) + x.radius_km for x in spots)
    )


def _around(found: Sequence[Location]) -> Location | None:
    first = found[0]
    km = max(km_apart(first, x) + x.radius_km for x in found)
    if km > max(_WIDEST_KM, first.radius_km):
        return None
    return replace(first, radius_km=_rounded_up(km))


def _location(spot: _Spot, terms: Terms, matches: Iterable[Match], method: Method) -> Location:
    spans = [(terms[match.first].start, terms[match.stop - 1].end) for match in matches]
    lat, lon = (round(degrees, 6) for degrees in spot.point)
    return Location(lat, lon, _rounded_up(spot.radius_km), min(spans)[0], max(spans)[1], method)


def _rounded_up(km: float) -> float:
    return math.ceil(round(100 * km, 3)) / 100

"""What geocoding asks of a gazetteer: rows by name, by code and by point, and what holds what."""

from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import NamedTuple

from jorl._core.package_data import data_file
from jorl._core.post import Point
from jorl._gazetteer.codes import CODES, code_table
from jorl._gazetteer.columns import KM_A_DEGREE, Columns
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Kind, haversine_km

_CACHED_ROWS = 50_000
# How far a row reaches from its point, where the gazetteer gives no radius.
_REACH_KM = {Kind.REGION: 400, Kind.STATE: 300, Kind.COUNTY: 50, Kind.ISLAND: 150, Kind.NATURE: 100}
_REACH_OF_A_TOWN_KM = 30
_REACH_OF_A_STREET_KM = 2
_REACH_ACROSS_COUNTRIES_KM = 2500


class Place(NamedTuple):
    row: int
    kind: int
    prominence: int
    point: Point
    country: str | None
    ancestors: tuple[int, ...]


class Atlas:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer, self.columns = gazetteer, Columns(gazetteer)
        self.place = lru_cache(_CACHED_ROWS)(self._read_place)

    def area_with_code(self, code: str) -> Place | None:
        """The country or the subdivision with an ISO code."""
        country, _, part = code.partition("-")
        if not part:
            row = self.columns.countries.get(code)
            return None if row is None else self.place(row)
        named = self.columns.entries(data_file(CODES)["flags"].get(code, part))
        states = (*self.states_with_code(part), *(self.place(x.row) for x in named))
        return next((x for x in states if (x.kind, x.country) == (Kind.STATE, country)), None)

    def states_with_code(self, letters: str) -> list[Place]:
        """The states of any country whose ISO code ends in these letters."""
        return [self.place(row) for row in self._states.get(letters, ())]

    def holds(self, area: Place, place: Place) -> bool:
        """Whether `place` lies in `area`: by its parents, or by distance where they cannot tell."""
        if area.row in place.ancestors:
            return True
        if area.row == place.row or place.row in area.ancestors:
            return False
        if area.kind == Kind.COUNTRY:
            own = place.country if place.kind > Kind.COUNTRY else None
            sovereign = code_table("territories").get(place.country or "")
            return area.country is not None and area.country in (own, sovereign)
        if area.country and place.country and area.country != place.country:
            return False
        return self._could_hold(area, place) and (
            haversine_km(*area.point, *place.point) < self._reach_km(area)
        )

    def nearest_town(self, point: Point, most_km: float) -> Place | None:
        south, north = (point[0] + x / KM_A_DEGREE for x in (-most_km, most_km))
        towns = self._towns_by_latitude
        km, row = min(
            (
                (haversine_km(lat, lon, *point), row)
                for lat, lon, row in towns[
                    bisect_left(towns, (south,)) : bisect_left(towns, (north,))
                ]
            ),
            default=(most_km, -1),
        )
        return self.place(row) if km < most_km else None

    def _could_hold(self, area: Place, place: Place) -> bool:
        if area.kind == Kind.REGION:
            return place.kind > (Kind.COUNTRY if area.country else Kind.REGION)
        if area.kind == Kind.STATE:
            has_state = any(self.place(x).kind == Kind.STATE for x in place.ancestors)
            return place.kind > Kind.STATE and not has_state
        if area.kind == Kind.COUNTY:
            # People name historic and neighbouring counties, but not those of another state.
            states = {x for x in area.ancestors if self.place(x).kind == Kind.STATE}
            return place.kind > Kind.COUNTY and states.issubset(place.ancestors)
        if area.kind == Kind.CITY == place.kind:
            return area.prominence > place.prominence
        return place.kind > area.kind or (place.kind == Kind.CITY and area.kind <= Kind.NATURE)

    def _reach_km(self, area: Place) -> float:
        if area.kind == Kind.REGION and not area.country:
            return _REACH_ACROSS_COUNTRIES_KM
        if area.kind > Kind.NATURE:
            return _REACH_OF_A_STREET_KM
        radius = self.gazetteer.stored_link(area.row).radius_km or 0
        return max(radius, _REACH_KM.get(Kind(area.kind), _REACH_OF_A_TOWN_KM))

    def _read_place(self, row: int) -> Place:
        kind, prominence = self.columns.kinds[row], self.columns.prominence[row]
        country, ancestors = self.gazetteer.link(row).country, self.gazetteer.ancestors(row)
        return Place(row, kind, prominence, self.columns.point(row), country, tuple(ancestors))

    @cached_property
    def _states(self) -> dict[str, list[int]]:
        states: dict[str, list[int]] = {}
        for row in self.columns.rows_of_kind(Kind.STATE):
            if code := self.gazetteer.area_code(row):
                states.setdefault(code.partition("-")[2], []).append(row)
        return states

    @cached_property
    def _towns_by_latitude(self) -> list[tuple[float, float, int]]:
        return sorted((*self.columns.point(x), x) for x in self.columns.rows_of_kind(Kind.CITY))

"""Which rows of a gazetteer lie in an area. A mask has a byte for each row, 1 if it is inside."""

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from operator import or_

from jorl._core.results import Link
from jorl._gazetteer.boxes import Box, box_holds
from jorl._gazetteer.codes import alpha_2
from jorl._gazetteer.columns import KM_A_DEGREE
from jorl._gazetteer.lookup import Lookup
from jorl._kernel.core import Kind, haversine_km

# Where a town has no radius: 2 km for a village, 8 for 50,000 people and 25 for two million.
_LEAST_TOWN_KM = 2
_PROMINENCE_THAT_DOUBLES_A_TOWN = 32


class Masks:
    """Makes masks for the rows of `own`, of areas that are its own or the built-in gazetteer's."""

    def __init__(self, own: Lookup, world: Callable[[], Lookup]) -> None:
        self._own, self._world = own, world
        self._link, self._count = own.gazetteer.stored_link, len(own.gazetteer)
        self._codes: dict[str, str | None] = {}

    def of_box(self, box: Box) -> bytes:
        points = self._own.columns.points_between(box[1], box[3])
        return self._of_rows(row for row, lat, lon in points if box_holds(box, lat, lon))

    def of_row(self, source: Lookup, row: int) -> bytes | None:
        """The mask of a row of `source`, or None if nothing tells how far it extends."""
        area, kind = source.gazetteer.stored_link(row), source.columns.kinds[row]
        if kind <= Kind.COUNTY:
            own = row if source is self._own else self._own.counterpart(area)
            if kind == Kind.COUNTRY or row in source.columns.parents:
                return self._of_division(area, own)
            if source is self._own and self._world_holder(area) is not None:
                return self._of_division(area, own)
        km = area.radius_km
        if not km and kind != Kind.CITY and source is self._own:  # older gazetteers have no radii
            km = self._world_radius_km(area)
        if not km and kind == Kind.CITY:
            doublings = source.columns.prominence[row] / _PROMINENCE_THAT_DOUBLES_A_TOWN
            km = _LEAST_TOWN_KM * 2**doublings
        return self._of_circle(area, kind, km) if km else None

    def union(self, masks: Iterable[bytes]) -> bytes:
        return reduce(or_, map(int.from_bytes, masks), 0).to_bytes(self._count)

    def _of_rows(self, rows: Iterable[int]) -> bytes:
        mask = bytearray(self._count)
        for row in rows:
            mask[row] = 1
        return bytes(mask)

    def _of_circle(self, area: Link, kind: int, km: float) -> bytes:
        """The rows of the area's own country that lie within its radius."""
        columns, degrees = self._own.columns, km / KM_A_DEGREE
        country = self._country_code(area.country)

        def fits(row: int) -> bool:
            # A state does not lie in the town that happens to be at its centre.
            is_smaller = kind != Kind.CITY and 0 < (self._link(row).radius_km or 0) <= km
            return columns.kinds[row] >= Kind.CITY or is_smaller

        return self._of_rows(
            row
            for row, lat, lon in columns.points_between(area.lat - degrees, area.lat + degrees)
            if haversine_km(lat, lon, area.lat, area.lon) <= km and fits(row)
            if not country or self._country_code(self._link(row).country) in (None, country)
        )

    def _of_division(self, area: Link, own: int | None) -> bytes:
        """By the rows' parents; where those do not tell, by their countries or coordinates."""
        has_children = own is not None and own in self._own.columns.parents
        is_country = area.kind == "country"
        country = self._country_code(area.country or (area.name if is_country else None))
        inside, unplaced = [], []
        for row in self._orphans if has_children else range(self._count):
            its_country = self._country_code(self._link(row).country)
            if is_country and its_country and its_country == country:
                inside.append(row)
            elif not country or its_country in (None, country):
                unplaced.append(row)
        masks = [self._of_rows(inside), self._of_rows(self._located_in(area, unplaced))]
        if own is not None:
            masks.append(self._own.gazetteer.places.rows_inside(own))
        return self.union(masks)

    def _located_in(self, area: Link, rows: list[int]) -> list[int]:
        """Those of the rows that the built-in gazetteer's nearest towns put in the area."""
        if self._has_world:  # its airports lack a parent only where no town is near
            rows = [row for row in rows if self._own.columns.kinds[row] != Kind.AIRPORT]
        if not rows or (holder := self._world_holder(area)) is None:
            return []
        # These bring in numpy, which only rows with no parent need.
        from jorl._gazetteer.containment import Containment
        from jorl._gazetteer.stacking import rows_of

        world = self._world().gazetteer
        countries = [self._country_code(self._link(row).country) for row in rows]
        areas = Containment(world).areas_of(rows_of(self._own.gazetteer)[rows], countries).tolist()
        inside = world.places.rows_inside(holder)
        return [row for row, at in zip(rows, areas, strict=True) if at >= 0 and inside[at]]

    def _world_holder(self, area: Link) -> int | None:
        """The built-in gazetteer's row for an area, if it holds other rows."""
        world = self._world()
        row = world.counterpart(area)
        return row if row is not None and row in world.columns.parents else None

    def _world_radius_km(self, area: Link) -> float | None:
        world = self._world()
        row = world.counterpart(area)
        return None if row is None else world.gazetteer.link(row).radius_km

    @cached_property
    def _has_world(self) -> bool:
        regions = self._own.columns.rows_of_kind(Kind.REGION)
        return any(self._link(row).kind == "continent" for row in regions)

    @cached_property
    def _orphans(self) -> list[int]:
        """The rows that no country holds, but for seas, ranges and roads that span several."""
        kinds, parents = self._own.columns.kinds, self._own.columns.parents
        roots = [row for row, parent in enumerate(parents) if parent < 0]
        wide = (Kind.ISLAND, Kind.NATURE, Kind.STREET) if self._has_world else ()
        level = {row for row in roots if kinds[row] > Kind.COUNTRY and kinds[row] not in wide}
        found: list[int] = []
        while level:
            found += level
            level = {row for row, parent in enumerate(parents) if parent in level}
        return found

    def _country_code(self, given: str | None) -> str | None:
        """A list may give a country by its name, or by a code that is not ISO's."""
        if not given:
            return None
        if len(code := alpha_2(given)) == 2 and given.isupper():
            return code
        if given not in self._codes:
            world = self._world()
            row = world.country_with_code(given)
            rows = [x.row for x in world.matches(given, (Kind.COUNTRY,))] if row is None else [row]
            self._codes[given] = world.gazetteer.link(rows[0]).country if rows else None
        return self._codes[given]

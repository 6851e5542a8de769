"""Resolves the `near` and `within` options to a point and a mask of rows."""

import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

from jorl._core.display import printable
from jorl._core.errors import GazetteerError, PostError
from jorl._core.post import Point, checked_point
from jorl._core.results import Link
from jorl._gazetteer.boxes import Box, parse_box
from jorl._gazetteer.gazetteer import Gazetteer

if TYPE_CHECKING:  # linking with neither option starts sooner without them
    from jorl._gazetteer.lookup import Lookup
    from jorl._gazetteer.masks import Masks

Near = Point | str
Area = str | Sequence[float]
Within = Area | Iterable[Area]

_CACHED_POINTS = 4096
_CACHED_MASK_BYTES = 32_000_000
_CACHED_MASKS = range(4, 1024)
_LONGEST_NAME = 300
_SHOWN_CHOICES = 10
_SHOWN_NEAR_MISSES = 5
_NUMBERS = re.compile(r"(?=.*\d)[\s\d.+\-eE]*+(,[\s\d.+\-eE]*+)++", re.DOTALL)
_AREAS = "a country's code, an area's name or id, or a box WEST,SOUTH,EAST,NORTH"
_POINTS = "a place's name or id, or a latitude and longitude"


def is_place_name(near: object) -> bool:
    """Whether `near` is to be looked up, and not read as coordinates."""
    return isinstance(near, str) and not _NUMBERS.fullmatch(near)


class Scope:
    """Looks a name up in the model's gazetteer, and then in the built-in one. It caches answers."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        fitting = _CACHED_MASK_BYTES // max(1, len(gazetteer))
        size = min(max(fitting, _CACHED_MASKS.start), _CACHED_MASKS.stop)
        self._cached_mask = lru_cache(size)(self._mask)
        self._cached_point = lru_cache(_CACHED_POINTS)(self._point)

    def point(self, near: Near | None) -> Point | None:
        return self._cached_point(near) if isinstance(near, str) else checked_point(near)

    def place(self, name: str) -> Link:
        """The row that `near` takes a name or an id for."""
        source, row = self._find(name, as_area=False)
        return source.gazetteer.link(row)

    def mask(self, within: Within | None) -> bytes | None:
        """A byte for each row, 1 if it lies in any of the areas. None if no area is given."""
        if within is None:
            return None
        areas = _areas(within)
        return self._cached_mask(areas) if areas else None

    @cached_property
    def _own(self) -> "Lookup":
        return _lookup(self._gazetteer)

    @cached_property
    def _world(self) -> "Lookup":
        return _lookup(Gazetteer.world())

    @cached_property
    def _masks(self) -> "Masks":
        from jorl._gazetteer.masks import Masks

        return Masks(self._own, lambda: self._world)

    def _point(self, near: str) -> Point | None:
        if not is_place_name(near):
            return checked_point(near)
        place = self.place(near)
        return place.lat, place.lon

    def _mask(self, areas: tuple[str | Box, ...]) -> bytes:
        mask = self._masks.union(map(self._mask_of_one, dict.fromkeys(areas)))
        if 1 not in mask:
            message = "No row of the gazetteer lies in the area given, so nothing will be linked."
            warnings.warn(message, stacklevel=5)
        return mask

    def _mask_of_one(self, area: str | Box) -> bytes:
        if not isinstance(area, str) or _NUMBERS.fullmatch(area):
            return self._masks.of_box(_box(area))
        source, row = self._find(area, as_area=True)
        if (mask := self._masks.of_row(source, row)) is None:
            raise PostError(
                f"within: the gazetteer does not say how far {printable(source.describe(row))} "
                "extends; give the areas that it covers, or a box WEST,SOUTH,EAST,NORTH"
            )
        return mask

    def _find(self, given: str, *, as_area: bool) -> tuple["Lookup", int]:
        text = printable(" ".join(given.split()))
        option, wanted = ("within", _AREAS) if as_area else ("near", _POINTS)
        if not 0 < len(text) <= _LONGEST_NAME:
            raise PostError(f"{option} must be {wanted}")
        source = self._own
        if not (rows := source.meanings(text, as_area=as_area)):
            source = self._world
            rows = source.meanings(text, as_area=as_area)
        if len(rows) == 1:
            return source, rows[0]
        if rows:
            more = f"; and {len(rows) - _SHOWN_CHOICES} more" * (len(rows) > _SHOWN_CHOICES)
            choices = "; ".join(map(source.describe, rows[:_SHOWN_CHOICES]))
            raise PostError(
                f'{option}: "{text}" is ambiguous. Add its state or country after a comma, or '
                f"give an id: {printable(choices)}{more}"
            )
        misses = dict.fromkeys(
            source.describe(row)
            for source in (self._own, self._world)
            for row in source.near_misses(text, as_area=as_area)[:_SHOWN_NEAR_MISSES]
        )
        hint = f" Did you mean {printable('; '.join(misses))}?" if misses else ""
        noun = "area" if as_area else "place"
        raise PostError(f'{option}: no {noun} is called "{text}". Give {wanted}.{hint}')


def _lookup(gazetteer: Gazetteer) -> "Lookup":
    from jorl._gazetteer.lookup import Lookup

    return Lookup(gazetteer)


def _areas(within: Any) -> tuple[str | Box, ...]:
    """One area or several, as a key for the cache."""
    if isinstance(within, str):
        return (within,)
    areas = _items(within)
    if areas and not isinstance(areas[0], str) and isinstance(areas[0], Real):
        return (_box(areas),)
    return tuple(area if isinstance(area, str) else _box(_items(area)) for area in areas)


def _items(given: Any) -> tuple[Any, ...]:
    if isinstance(given, bytes | dict) or not isinstance(given, Iterable):
        raise PostError(f"within must be {_AREAS}, or a list of these")
    return tuple(given)


def _box(given: str | Sequence[Any]) -> Box:
    try:
        return parse_box(given)
    except GazetteerError as error:
        raise PostError(f"within: {error}") from None

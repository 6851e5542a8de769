"""Estimates a radius for a row that was stored with none, when its link is read.

The estimates are for users. Stored radii feed the model's features, so those stay as they are.
"""

from collections.abc import Iterator
from functools import cache

from jorl._core.arrays import occurrences
from jorl._core.results import Link
from jorl._gazetteer.categories import kind_of
from jorl._gazetteer.columns import Columns
from jorl._gazetteer.gazetteer import Gazetteer, shared_world
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.sizes import estimated_radius_km, radius_of_members
from jorl._kernel.core import Form, haversine_km

# The upper quartiles of the built-in gazetteer's rows: too small a guess is the worse mistake.
_OF_LARGE_AREAS = {"continent": 4000, "country": 700, "region": 400, "state": 130}
_AREAS = (*_OF_LARGE_AREAS, "county")
_OF_AN_UNKNOWN_KIND = 0.5
_OF_AN_ADDRESS = 0.1
# They tell the kind at the end of a name such as "Bow River", though not in "Inn on the Lake".
_TELLING_WORDS = ("River", "Lake", "Reservoir", "Island", "Valley", "Airport", "County")
# Fitted to the built-in towns: 1 km for a village, 4 for 20,000 people and 16 for a million.
_PROMINENCE_THAT_DOUBLES_A_TOWN = 28
_LARGEST_TOWN_KM = 25
# How far apart two sources may put one place, if its radius does not allow more.
_SAME_PLACE_KM = 3
# With no kind to go by, a namesake must be near the middle: a bar called Texas is not the state.
_MIDDLE_SHARE, _MOST_KM_FROM_THE_MIDDLE = 0.3, 300
_MOST_NAMESAKES = 200


def estimate_radius_km(gazetteer: Gazetteer, row: int, link: Link) -> float:
    """From the built-in gazetteer's row for the place, else the rows in it, else its kind."""
    km = _of_counterpart(link)
    if km is None and link.kind in _AREAS:
        km = radius_of_members(list(_km_to_members(gazetteer, row, link)))
    return float(f"{km or _of_kind(link, gazetteer.prominence(row)):.3g}")


def _of_counterpart(link: Link) -> float | None:
    """It is widened by the distance between the two rows' points, so that it holds the other."""
    is_untyped = link.kind == "poi" and not link.categories
    if link.address and is_untyped:
        return None
    world, found = shared_world(), []
    for row in _namesakes(link):
        other = world.stored_link(row)
        radius = other.radius_km or 0
        km = haversine_km(link.lat, link.lon, other.lat, other.lon)
        if is_untyped:
            reach = min(_MIDDLE_SHARE * radius, _MOST_KM_FROM_THE_MIDDLE)
            is_same = km <= max(reach, 1)
        else:
            is_near = km <= max(radius, _SAME_PLACE_KM)
            is_same = other.kind == link.kind and (is_near or other.id == link.id)
        if is_same and radius:
            # An id is sure. Of a town and the county that is named after it, the town is meant.
            found.append((other.id != link.id, other.kind in _AREAS, km, radius + km))
    return min(found)[-1] if found else None


def _namesakes(link: Link) -> list[int]:
    named = shared_world().places.rows_named(link.name)
    rows = [row for row, form in named if form in (Form.NAME, Form.ALIAS)][:_MOST_NAMESAKES]
    if link.kind == "country" and (row := _countries().get(link.country or "")) is not None:
        rows.append(row)
    return rows


@cache
def _countries() -> dict[str, int]:
    return Columns(shared_world()).countries


def _km_to_members(gazetteer: Gazetteer, area: int, link: Link) -> Iterator[float]:
    point = Columns(gazetteer).point
    for row in occurrences(gazetteer.places.rows_inside(area), b"\1"):
        if row != area:
            yield haversine_km(link.lat, link.lon, *point(row))


def _of_kind(link: Link, prominence: int) -> float:
    kind, categories = link.kind, link.categories
    if kind == "city" and not categories:  # a town of the built-in gazetteer of an older version
        return min(_LARGEST_TOWN_KM, float(2 ** (prominence / _PROMINENCE_THAT_DOUBLES_A_TOWN)))
    if kind == "poi" and not categories:
        if link.address:
            return _OF_AN_ADDRESS
        *own, last = link.name.split() or [""]
        if own and last in _TELLING_WORDS and all(word[0].isupper() for word in own):
            kind, categories = kind_of((last,)), (last,)
    elif not categories:
        categories = (kind,)
    profile = Profile(link.id, link.name, link.lat, link.lon, kind, categories=categories)
    return estimated_radius_km(profile, None) or _OF_LARGE_AREAS.get(kind, _OF_AN_UNKNOWN_KIND)

"""An area's middle, radius and popularity, from its outline and its towns."""

from collections import defaultdict

from jorl._kernel.core import haversine_km, name_key
from recipes.world.areas.area import Area, Areas, bare
from recipes.world.geometry import km_between, middle_of_points, positions, radius_around
from recipes.world.towns import ENGLISH_SPEAKING, Towns, audience
from recipes.world.words import are_alike

_LEAST_POPULARITY = {"state": 50_000, "county": 10_000}
_LEAST_RADIUS_KM = {"state": 15.0, "county": 8.0}
# Counties are named less than their people suggest, and states more, unless they are small.
_LEAST_OF_A_LARGE_STATE = 500_000
_WEIGHT = {"state": 1.5, "county": 0.3}
# An area called after a town that holds this share of it usually means the town. It takes
# more in a state that English posts often name: New York is the city, but Quebec the province.
_SHARE_OF_NAMESAKE = {False: 0.03, True: 0.35}
_NAMESAKE_KM = 60
_POPULARITY_IN_A_LONDON_BOROUGH = 1_800_000
# An outline that holds fewer of an area's towns is an older border, or a namesake's.
_SHARE_IN_OUTLINE = 0.6
# A middle this far from every town may be at sea, halfway to an island.
_EMPTY_KM = 100


def set_circles(areas: Areas, towns: Towns) -> None:
    by_id = {area.profile.id: area for area in areas.all}
    for area in areas.all:
        area.towns = []
    for town in towns.profiles:
        holder = town.parent
        while holder and holder.id in by_id:
            by_id[holder.id].towns.append(town)
            holder = holder.parent
    for area in areas.all:
        area.profile.lat, area.profile.lon, area.profile.radius_km = _circle(area)


def _circle(area: Area) -> tuple[float, float, float]:
    points = positions(area.towns)
    for outline, label in area.outlines:
        # A few towns on a coast may all fall just outside a coarse outline.
        if len(points) < 5 or outline.holds(points).mean() >= _SHARE_IN_OUTLINE:
            return outline.circle(outline.among(area.towns, label))
    middle = middle_of_points(points)
    if all(haversine_km(*middle, *point) > _EMPTY_KM for point in points):
        largest = max(area.towns, key=lambda town: town.popularity)
        middle = largest.lat, largest.lon
    widest_town = max(town.radius_km or 0 for town in area.towns)
    km = max(radius_around(middle, points), widest_town, _LEAST_RADIUS_KM[area.profile.kind])
    return *middle, km


def set_popularity(areas: Areas, towns: Towns) -> None:
    namesakes = defaultdict(list)
    for town in towns.profiles:
        for name in {town.name.removesuffix(" City"), *town.variants}:
            namesakes[town.country, name_key(name)].append(town)
    for area in areas.all:
        place = area.profile
        people = sum(town.popularity for town in area.towns) or place.popularity
        if area.is_london_borough:
            people = _POPULARITY_IN_A_LONDON_BOROUGH
        least = _LEAST_POPULARITY[place.kind] * audience(place.country)
        weight = _WEIGHT[place.kind if people > _LEAST_OF_A_LARGE_STATE else "county"]
        place.popularity = weight * max(people, least)
        is_familiar = place.kind == "state" and place.country in ENGLISH_SPEAKING
        share = _SHARE_OF_NAMESAKE[is_familiar]
        for name in area.names:
            for town in namesakes[place.country, name_key(bare(name))]:
                is_close = km_between(town, place) < _NAMESAKE_KM or place.holds(town)
                is_named_after = (place.kind == "county" and area.towns) or are_alike(
                    town.name.removesuffix(" City"), bare(name)
                )
                if is_close and is_named_after and town.popularity > share * people:
                    place.popularity = min(place.popularity, town.popularity / 2)

"""Natural Earth's states: outlines, English names, and the areas that GeoNames lacks."""

from pathlib import Path
from typing import Any

from jorl._gazetteer.profile import Profile
from jorl._kernel.core import haversine_km
from recipes.world.areas.area import Area, Areas
from recipes.world.geometry import Outline, positions
from recipes.world.sources import shapes, translated_names
from recipes.world.towns import Towns

_SAME_NAME_KM = {"state": 1500, "county": 150}
# A code alone can mislead: some countries have renumbered their states since.
_SAME_CODE_KM = 60
_TOWNS_AROUND = 60


def add_natural_earth(
    areas: Areas, towns: Towns, countries: dict[str, Profile], natural_earth: Path
) -> None:
    ids = {area.profile.id for area in areas.all}
    for fields, shape in shapes(natural_earth, "admin_1_states_provinces_lakes"):
        if fields["iso_a2"] not in countries or not fields["name"]:
            continue
        names = list(filter(None, (fields["name"], fields["name_en"])))
        outline, label = Outline(shape), (fields["latitude"], fields["longitude"])
        area = _same_area(areas, fields, names, outline)
        if area is None:
            country = countries[fields["iso_a2"]]
            area = _new_area(areas, f"ne:{fields['ne_id']}", names[-1], outline, towns, country)
        # A county that only its code matched may be mislabelled there.
        is_named = any(area in areas.named(fields["iso_a2"], name) for name in names)
        if is_named or area.profile.kind == "state":
            areas.add_names(area, names)
        # Several shapes may make up one state, and their names are not its own.
        if is_named or (area.profile.kind == "state" and not area.outlines):
            area.profile.translations = translated_names(fields) | area.profile.translations
        area.outlines.append((outline, label))
        area.types += (fields["type_en"] or "").split("|")
        id_ = f"geonames:{fields['gn_id']}"
        is_coded = area is areas.by_code.get(fields["gn_a1_code"]) and area.profile.kind == "state"
        if is_coded and fields["gn_id"] > 0 and id_ not in ids:
            ids.add(id_)
            area.profile.id = id_


def _same_area(
    areas: Areas, fields: dict[str, Any], names: list[str], outline: Outline
) -> Area | None:
    def km(area: Area) -> float:
        place = area.profile
        return haversine_km(fields["latitude"], fields["longitude"], place.lat, place.lon)

    named = [
        area
        for name in names
        for area in areas.named(fields["iso_a2"], name)
        if km(area) < _SAME_NAME_KM[area.profile.kind]
    ]
    codes = fields["gn_a1_code"], str(fields["gn_id"]), fields["iso_3166_2"]
    coded = [areas.by_code[code] for code in codes if code in areas.by_code]
    near = [
        area
        for area in coded
        if km(area) < _SAME_CODE_KM or (area.towns and outline.holds(positions(area.towns)).all())
    ]
    states = [x for x in named + near if x.profile.kind == "state"]
    is_state = areas.by_code.get(fields["gn_a1_code"]) in states
    ranked = [x for x in coded if x in named] + (states if is_state else []) + named + near
    return next(iter(ranked), None)


def _new_area(
    areas: Areas, id_: str, name: str, outline: Outline, towns: Towns, country: Profile
) -> Area:
    """A county of the state around it, or else a state that takes in the towns that have none."""
    lat, lon, _ = outline.circle()
    parent = towns.area_at(lat, lon, country.country or "") or country
    while parent.kind == "county":
        parent = parent.parent or country
    area = areas.add(id_, name, "state" if parent is country else "county", parent)
    area.profile.lat, area.profile.lon = lat, lon
    around = towns.nearest(lat, lon, _TOWNS_AROUND)
    inside = [x for x, held in zip(around, outline.holds(positions(around)), strict=True) if held]
    # Not the largest: a capital's point would make a borough as popular as the capital.
    area.profile.popularity = sum(sorted(x.popularity for x in inside)[:-1])
    for town in inside:
        if town.parent is country is parent:
            town.parent = area.profile
    return area

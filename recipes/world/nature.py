"""Seas, lakes, rivers, islands, ranges and regions from Natural Earth."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from jorl._gazetteer.profile import Profile
from jorl._kernel.core import haversine_km, name_key
from recipes.world.geometry import on_sphere, radius_around
from recipes.world.sources import shapes, translated_names
from recipes.world.towns import Towns, audience, shared_area

_LAYERS = {
    "geography_marine_polys": "water",
    "geography_regions_polys": "terrain",
    "geography_regions_points": "terrain",
    "lakes": "water",
    "rivers_lake_centerlines": "water",
}
_KIND_OF_CLASS = {
    "island": "island",
    "island group": "island",
    "geoarea": "region",
    "lake": "water",
}
_LISTED_ELSEWHERE = ("Continent", "river")  # the seas' layer has the mouths of rivers
_ABBREVIATIONS = {"I.": "Island", "Is.": "Islands", "Mts.": "Mountains", "Pen.": "Peninsula"}
_WORD_FOR_ISLAND = re.compile(r" (Islands?|Archipelago)$")
# Natural Earth ranks features by the map scale that first shows them, from 0 to 10.
_POPULARITY_AT_RANK_0 = 4_000_000
_SAME_PLACE_KM = 1000
_IN_COUNTRY_KM = 150
_LEAST_RADIUS_KM = 5


def natural_features(natural_earth: Path, towns: Towns, known: list[Profile]) -> list[Profile]:
    named = defaultdict(list)
    for area in known:
        if area.kind in ("continent", "country", "state"):
            for name in (area.name, *area.aliases):
                named[name_key(name)].append(area)
    features: dict[str, Profile] = {}
    for layer, kind in _LAYERS.items():
        for fields, shape in shapes(natural_earth, layer):
            if not fields["name"] or not shape.points or fields["featurecla"] in _LISTED_ELSEWHERE:
                continue
            feature = _feature(fields, shape, layer, kind)
            same = named[name_key(feature.name)]
            # A state may be the island of its name, but not the sea: "Red Sea".
            if all(
                haversine_km(feature.lat, feature.lon, x.lat, x.lon) > _SAME_PLACE_KM
                or (layer == "geography_marine_polys" and x.kind == "state" and " " in feature.name)
                for x in same
            ):
                same.append(feature)
                features.setdefault(feature.id, feature)
                if layer != "geography_marine_polys":
                    _place_in_country(feature, shape, towns)
    return list(features.values())


def _feature(fields: dict[str, Any], shape: Any, layer: str, kind: str) -> Profile:
    local = fields["name"].title() if fields["name"].isupper() else fields["name"]
    local = " ".join(_ABBREVIATIONS.get(word, word) for word in local.split())
    english = fields["name_en"] or local
    kind = _KIND_OF_CLASS.get(fields["featurecla"].lower(), kind)
    variants = []
    if layer == "rivers_lake_centerlines":
        names, variants = [f"{english} River", f"River {english}", f"{local} River"], [english]
    elif layer == "lakes":
        names = [local] if " " in local else [f"Lake {local}"]
        names.append(f"Lake {english}")
    else:
        names = [english, local]
    if kind == "island":
        variants = [_WORD_FOR_ISLAND.sub("", english)]
    points = np.array(shape.points)
    if layer == "rivers_lake_centerlines":
        lon, lat = points[len(points) // 2]
    else:
        # Averaged on the sphere, as some shapes cross the date line.
        x, y, z = on_sphere(points[:, 1], points[:, 0]).mean(0)
        lat, lon = np.degrees((np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)))
    return Profile(
        f"ne:{fields['ne_id']}",
        names[0],
        round(float(lat), 4),
        round(float(lon), 4),
        kind,
        popularity=_POPULARITY_AT_RANK_0 / 1.8 ** fields["scalerank"],
        radius_km=max(_LEAST_RADIUS_KM, radius_around((lat, lon), points[:, ::-1])),
        aliases=names[1:],
        variants=variants,
        translations=translated_names(fields),
    )


def _place_in_country(feature: Profile, shape: Any, towns: Towns) -> None:
    """Give it a country and a state if the towns around its outline agree on them."""
    outline = shape.points[:: max(1, len(shape.points) // 12)]
    around = [towns.nearest(lat, lon, 1)[0] for lon, lat in outline]
    km = min(haversine_km(feature.lat, feature.lon, town.lat, town.lon) for town in around)
    if km > _IN_COUNTRY_KM:
        return
    if area := shared_area(around):
        feature.parent, feature.country = area, area.country
        feature.popularity *= audience(area.country)

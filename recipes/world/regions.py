"""The model-written lists of informal regions and of named roads."""

from collections.abc import Iterator

from jorl._gazetteer.profile import Profile
from jorl._kernel.core import name_key
from recipes.world.geometry import km_between
from recipes.world.sources import MODEL_WRITTEN, written_rows
from recipes.world.towns import audience

_POPULARITY_ACROSS_BORDERS = 8_000_000
_POPULARITY_IN_A_COUNTRY = 500_000
_POPULARITY_OF_ROADS = 50_000


def regions(by_iso_code: dict[str, Profile]) -> Iterator[Profile]:
    for region in _listed("regions.csv", "region", "region", by_iso_code):
        in_country = _POPULARITY_IN_A_COUNTRY * audience(region.country)
        region.popularity = in_country if region.country else _POPULARITY_ACROSS_BORDERS
        yield region


def named_roads(by_iso_code: dict[str, Profile]) -> Iterator[Profile]:
    for road in _listed("roads.csv", "jorl", "street", by_iso_code):
        road.popularity = _POPULARITY_OF_ROADS * audience(road.country)
        yield road


def without_repeats(features: list[Profile], listed: list[Profile]) -> list[Profile]:
    """Natural Earth has a few of the regions too, and lends those its translations."""
    keys = {name_key(region.name): region for region in listed}
    for feature in features:
        region = keys.get(name_key(feature.name)) if feature.kind != "water" else None
        if region and km_between(region, feature) < (region.radius_km or 0):
            region.translations = feature.translations
    return [x for x in features if x.kind == "water" or name_key(x.name) not in keys]


def _listed(file: str, prefix: str, kind: str, areas: dict[str, Profile]) -> Iterator[Profile]:
    for row in written_rows(file):
        parent = areas[row["within"]] if row["within"] else None
        names = list(filter(None, row["aliases"].split("|")))
        yield Profile(
            f"{prefix}:{row['name'].replace(' ', '_')}",
            row["name"],
            float(row["lat"]),
            float(row["lon"]),
            kind,
            parent.country if parent else None,
            categories=(MODEL_WRITTEN,),
            radius_km=float(row["radius_km"]),
            parent=parent,
            aliases=[name for name in names if not name.isupper()],
            codes=[name for name in names if name.isupper()],
            is_fully_named=True,
        )

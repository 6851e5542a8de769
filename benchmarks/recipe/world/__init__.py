"""The built-in gazetteer, from the public sources that NOTICE credits."""

from pathlib import Path

from benchmarks.recipe.world.airports import airports
from benchmarks.recipe.world.areas import add_areas
from benchmarks.recipe.world.countries import continents_and_countries
from benchmarks.recipe.world.nature import natural_features
from benchmarks.recipe.world.short_forms import add_short_forms
from benchmarks.recipe.world.towns import Towns
from jorl._gazetteer.profile import Profile


def world_profiles(natural_earth: Path) -> list[Profile]:
    continents, countries = continents_and_countries(natural_earth)
    towns = Towns(countries)
    profiles = [
        *continents,
        *countries.values(),
        *add_areas(towns, countries, natural_earth),
        *towns.profiles,
    ]
    profiles += natural_features(natural_earth, towns, profiles)
    profiles += airports(towns)
    return add_short_forms(profiles)

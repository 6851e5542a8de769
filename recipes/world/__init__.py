"""The built-in gazetteer, from the public sources that NOTICE credits and this folder's lists."""

from pathlib import Path

from jorl._gazetteer.profile import Profile
from recipes.world.airports import airports
from recipes.world.areas import add_areas
from recipes.world.codes import add_state_codes
from recipes.world.countries import continents_and_countries
from recipes.world.highways import highways
from recipes.world.landmarks import add_landmarks
from recipes.world.landmarks.rows import read_landmarks
from recipes.world.namesakes import Namesakes
from recipes.world.nature import natural_features
from recipes.world.neighbourhoods import mark_neighbourhoods
from recipes.world.regions import named_roads, regions, without_repeats
from recipes.world.short_forms import add_short_forms
from recipes.world.town_names import (
    add_local_names,
    add_metropolitan_names,
    add_names_without_rivers,
    spell_out_letters,
)
from recipes.world.towns import Towns
from recipes.world.translations import add_translations
from recipes.world.variants import drop_misleading_variants


def world_profiles(natural_earth: Path) -> list[Profile]:
    continents, countries = continents_and_countries(natural_earth)
    towns = Towns(countries)
    areas, by_iso_code = add_areas(towns, countries, natural_earth)
    mark_neighbourhoods(towns)
    add_local_names(towns)
    profiles = [*continents, *countries.values(), *areas, *towns.profiles]
    informal = list(regions(countries | by_iso_code))
    profiles += without_repeats(natural_features(natural_earth, towns, profiles), informal)
    profiles += informal
    add_short_forms(profiles)
    namesakes = Namesakes(profiles)
    add_metropolitan_names(towns, namesakes)
    add_names_without_rivers(towns, namesakes)
    profiles += airports(towns, namesakes)
    profiles += (*highways(natural_earth, towns), *named_roads(countries | by_iso_code))
    add_state_codes(profiles, by_iso_code)
    add_landmarks(profiles, read_landmarks(), towns)
    spell_out_letters(profiles)
    drop_misleading_variants(profiles)
    add_translations(profiles)
    return profiles

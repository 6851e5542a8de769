"""Names from Unicode's CLDR, read through Babel."""

from collections import defaultdict

from babel import Locale

from jorl._gazetteer.profile import Profile
from recipes.world.namesakes import Namesakes
from recipes.world.sources import geonames
from recipes.world.translations.languages import (
    LATIN_LANGUAGES,
    NON_LATIN_LANGUAGES,
    OTHER_LATIN_LANGUAGES,
)

_LANGUAGES = (*LATIN_LANGUAGES, *OTHER_LATIN_LANGUAGES, *NON_LATIN_LANGUAGES)


def add_territory_names(profiles: list[Profile]) -> None:
    """Countries by their codes, and continents and world regions by their English names."""
    places = {x.country: x for x in profiles if x.kind == "country"}
    regions = Namesakes(x for x in profiles if x.kind in ("continent", "region") and not x.country)
    for code, name in Locale("en").territories.items():
        if code.isdigit() and (found := regions.of(name)):
            places[code] = found[0]
    for language in _LANGUAGES:
        for code, name in Locale.parse(language).territories.items():
            if code in places:
                places[code].add_translation(language, name)


def add_exemplar_cities(profiles: list[Profile]) -> None:
    """The town that a time zone is named after: Europe/London is "Londres"."""
    zone_of = {f"geonames:{x['geonameid']}": x["timezone"] for x in geonames("cities500").values()}
    in_zone = defaultdict(list)
    for place in profiles:
        in_zone[zone_of.get(place.id)].append(place)
    for zone, towns in in_zone.items():
        named = Namesakes(towns).of(zone.rpartition("/")[2]) if zone else []
        if town := max(named, key=lambda x: x.popularity, default=None):
            for language in _LANGUAGES:
                if name := Locale.parse(language).time_zones.get(zone, {}).get("city"):
                    town.add_translation(language, name)

import math
from pathlib import Path

from jorl._gazetteer.profile import Profile
from recipes.world.geometry import Outline
from recipes.world.sources import geonames, shapes, translated_names
from recipes.world.words import is_written_name

# A country is named far more often than a town of its population.
_WEIGHT = 5
_LEAST_POPULATION = 1_000_000
_CONTINENT_KM = {"AF": 4000, "AN": 2500, "AS": 5000, "EU": 2500, "NA": 4000, "OC": 4000, "SA": 3500}


def continents_and_countries(natural_earth: Path) -> tuple[list[Profile], dict[str, Profile]]:
    continents = {
        code: Profile(
            f"geonames:{row['geonameId']}",
            row["name"],
            float(row["lat"]),
            float(row["lng"]),
            "continent",
            popularity=_WEIGHT * max(row["population"], _LEAST_POPULATION),
            radius_km=_CONTINENT_KM[code],
        )
        for code, row in geonames("continents").items()
    }
    features = sorted(shapes(natural_earth, "admin_0_countries"), key=lambda x: x[0]["pop_est"])
    outlined = {fields["iso_a2_eh"]: (fields, shape) for fields, shape in features}
    by_population = sorted(geonames("cities500").values(), key=lambda town: town["population"])
    largest_town = {town["countrycode"]: town for town in by_population}
    countries = {}
    for code, row in geonames("countries").items():
        names, variants, translations = [], [], {}
        if code in outlined:
            fields, shape = outlined[code]
            lat, lon, km = Outline(shape).circle((fields["label_y"], fields["label_x"]))
            names = [fields["name_en"], fields["name_long"], fields["formal_en"]]
            variants = [fields[f"name_{x}"] for x in ("es", "fr", "pt", "de")]
            translations = translated_names(fields)
            own_name = fields.get(f"name_{row['languages'][:2]}") or ""
            names += filter(is_written_name, [own_name])
        elif town := largest_town.get(code):
            lat, lon = town["latitude"], town["longitude"]
            km = max(1, round(2 * math.sqrt(row["areakm2"] / math.pi)))
        else:
            continue
        countries[code] = Profile(
            f"geonames:{row['geonameid']}",
            row["name"].strip().removeprefix("The "),
            lat,
            lon,
            "country",
            code,
            popularity=_WEIGHT * max(row["population"], _LEAST_POPULATION),
            radius_km=km,
            parent=continents[row["continentcode"]],
            aliases=list(filter(None, names)),
            variants=variants,
            translations=translations,
        )
    return list(continents.values()), countries

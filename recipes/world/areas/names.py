"""An area's names as people write them: with a division word, and without."""

import re
from collections.abc import Iterator

from jorl._gazetteer.profile import Profile
from recipes.world.areas.area import Area, Areas, bare, stem
from recipes.world.geometry import km_between
from recipes.world.namesakes import Namesakes
from recipes.world.sources import UNTAGGED, written_tables
from recipes.world.towns import ENGLISH_SPEAKING, Towns
from recipes.world.words import is_everyday, is_written_name

_SIDE = re.compile(r"^(North|South|East|West|Central) (?=\w{4})(?!North|South|East|West|Cent)")
# A county's stem belongs to a town elsewhere that has this share of its popularity.
_SHARE_OF_RIVAL = 0.25
_SHARE_IF_RIVALLED = 0.9
_OWN_TOWN_KM = 60


def set_names(areas: Areas, towns: Towns, countries: dict[str, Profile]) -> None:
    namesakes = Namesakes((*countries.values(), *towns.profiles))
    own = {(area.profile.country, name) for area in areas.all for name in area.names}
    for area in areas.all:
        place = area.profile
        if place.country == "IE" and area.subdivision and area.subdivision.type == "County":
            place.name = f"County {area.subdivision.name}"
        if "’" in place.name:  # a transliteration, such as "Kharkivs’ka Oblast’"
            place.name = next(iter(_english_names(area)), place.name)
        place.aliases += area.names
        # The city of Moscow is a state too, but "Moscow Oblast" is the one around it.
        place.aliases += (x for x in _with_division_words(area) if (place.country, x) not in own)
        for name in area.names:
            if (short := bare(name)) not in area.names:
                is_safe = not _is_taken(short, place, namesakes)
                (place.aliases if is_safe else place.variants).append(short)
            # An island or a valley is often listed only as its northern and southern parts.
            if (whole := _SIDE.sub("", short)) != short and place.kind == "state":
                place.variants.append(whole)
        _yield_to_towns(place, namesakes)
        if area.subdivision:
            place.translations[UNTAGGED] = list(area.subdivision.aliases)
        # In English-speaking countries the other names are translations.
        if area.subdivision and place.country not in ENGLISH_SPEAKING:
            place.variants += filter(is_written_name, area.subdivision.aliases)


def _with_division_words(area: Area) -> Iterator[str]:
    tables, place = written_tables("areas/divisions.toml"), area.profile
    patterns = tables[place.kind].get(place.country)
    if patterns is None:
        words = {word.title() for type_ in area.types for word in type_.split()[-1:]}
        patterns = [f"{{}} {word}" for word in tables["types"] if word in words]
    for name in (*area.names, *_english_names(area)):
        yield from (pattern.format(stem(name)) for pattern in patterns)


def _english_names(area: Area) -> list[str]:
    """A state's other names that end in an English division word."""
    if area.subdivision is None or area.profile.kind != "state":
        return []
    types = written_tables("areas/divisions.toml")["types"]
    return [name for name in area.subdivision.aliases if name.split()[-1] in types]


def _is_taken(short: str, place: Profile, namesakes: Namesakes) -> bool:
    """Whether the name, once it loses its division word, usually means something else."""
    rivals = _rivals(short, place, namesakes)
    if place.kind == "state":
        return any(x.kind == "country" for x in rivals)
    return is_everyday(short) or bool(rivals)


def _yield_to_towns(place: Profile, namesakes: Namesakes) -> None:
    """A county listed with no division word ranks below its rivals, but for the British ones."""
    if place.kind == "county" and place.country != "GB":
        for rival in _rivals(place.name, place, namesakes):
            place.popularity = min(place.popularity, _SHARE_IF_RIVALLED * rival.popularity)


def _rivals(name: str, place: Profile, namesakes: Namesakes) -> list[Profile]:
    least = _SHARE_OF_RIVAL * place.popularity
    return [
        x
        for x in namesakes.of(name)
        if x.kind == "country"
        or (x.popularity > least and not place.holds(x) and km_between(x, place) > _OWN_TOWN_KM)
    ]

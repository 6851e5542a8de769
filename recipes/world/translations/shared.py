"""Names that a better-known namesake makes frequent: Вашингтон is a state too."""

from collections import defaultdict

from jorl._gazetteer.profile import OTHER_LANGUAGE, Profile
from jorl._gazetteer.scripts import is_latin
from jorl._kernel.core import name_key
from recipes.world.sources import UNTAGGED
from recipes.world.translations.frequencies import fame

Gathered = dict[str, dict[str, list[str]]]  # by id, the translations before any was dropped

_LEAST_FAME = 5.0


def gathered_names(profiles: list[Profile]) -> Gathered:
    kinds = ("state", "city")
    return {x.id: x.translations for x in profiles if x.kind in kinds and fame(x) >= _LEAST_FAME}


def restore_shared_names(profiles: list[Profile], gathered: Gathered) -> None:
    """Give a name back where a row with the same English name has kept it."""
    kept: dict[int, set[str]] = defaultdict(set)
    places = [x for x in profiles if x.id in gathered]
    for place in places:
        for english in (place.name, *place.aliases):
            kept[name_key(english)].update(*place.translations.values())
    for place in places:
        for language, names in gathered[place.id].items():
            for name in names:
                if name in kept[name_key(place.name)] and not is_latin(name):
                    place.add_translation(
                        OTHER_LANGUAGE if language == UNTAGGED else language, name
                    )

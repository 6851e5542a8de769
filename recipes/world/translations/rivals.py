"""A translation must not take a town's own name: in Portuguese, Cairu is no Cairo."""

from math import inf

from jorl._gazetteer.profile import Profile
from jorl._languages.words import name_words
from recipes.world.geometry import km_between
from recipes.world.namesakes import Namesakes
from recipes.world.translations.frequencies import fame
from recipes.world.translations.languages import LATIN_LANGUAGES, languages_of

_SAME_PLACE_KM = 30
# The lead in fame over the town that a short form needs ("Halle"), and that an exonym does.
_LEAD_OF_A_SHORT_FORM = {"city": 0.5, "neighbourhood": 0.5, "water": 1.0}
_LEAD_OF_AN_EXONYM = 2.0


class Rivals:
    """The towns that have a name as their own."""

    def __init__(self, profiles: list[Profile]) -> None:
        self._towns = Namesakes(x for x in profiles if x.kind == "city")

    def allow(self, place: Profile, language: str, name: str, is_guess: bool = False) -> bool:
        fames = [
            fame(town)
            for town in self._towns.of(name)
            if language in languages_of(town.country) and not place.holds(town)
            if km_between(town, place) > _SAME_PLACE_KM
        ]
        if not fames:
            return True
        lead = fame(place) - max(fames)
        if set(name_words(name)) <= set(name_words(place.name)):
            return lead >= _LEAD_OF_A_SHORT_FORM.get(place.kind, -inf)
        return lead >= _LEAD_OF_AN_EXONYM and not is_guess and place.kind != "water"


def drop_names_of_rivals(profiles: list[Profile]) -> None:
    rivals = Rivals(profiles)
    for place in (x for x in profiles if x.kind not in ("continent", "country")):
        for language in place.translations.keys() & set(LATIN_LANGUAGES):
            names = place.translations[language]
            names[:] = [name for name in names if rivals.allow(place, language, name)]

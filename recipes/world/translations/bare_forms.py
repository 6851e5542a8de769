"""A translation without its division word: 茨城 of 茨城県, "Cádiz" of "provincia de Cádiz"."""

import re
from collections import defaultdict

from jorl._gazetteer.profile import OTHER_LANGUAGE, Profile
from jorl._gazetteer.scripts import is_latin
from jorl._kernel.core import name_key
from recipes.world.translations.frequencies import fame
from recipes.world.translations.languages import LATIN_LANGUAGES, languages_of
from recipes.world.translations.selection import offer

_DIVISION_WORD = re.compile(
    r"^(?:provincia|província|province|provincie|estado|état|stato|departamento|département"
    r"|dipartimento|región|região|région|regione|prefectura|préfecture|prefettura|gobernación"
    r"|gouvernorat|governatorato|cantón|cantão|canton|distrito|district|distretto|condado|comté"
    r"|contea|voivodato|voïvodie|emirato|émirat|città metropolitana)"
    r" (?:(?:de|del|do|da|di|du|della) (?!l[aeo]s? |l')|d')"
    r"|^(?:provinz|präfektur|gouvernement|kanton|region|département|provinsi|prefektur"
    r"|kegubernuran|kabupaten|kota"
    r"|республика|провинция|префектура|штат|محافظة|ولاية|مقاطعة"
    r"|منطقة|إقليم|اقليم|جهة|إمارة|مديرية|قضاء|مركز|مدينة|معتمدية|استان) "
    r"| (?:ili|eyaleti|prefektörlüğü|ilçesi)$|(?<=..)[県府都州省市区町村]$|(?<=..) ?[시군]$"
    r"|^จังหวัด",
    re.IGNORECASE,
)
# What is left may be an adjective or a direction: "Região do Norte", "المنطقة الشرقية".
_NO_NAME = re.compile(
    r"(?:ая|ий|ый|ое)$|^ال\w+ية$|^(?:nor[dt]|su[dlr]|o?u?est|centr)\w{0,3}$", re.I
)
_ARTICLES = {
    "fr": re.compile("^Les? "),
    "it": re.compile("^(L['’]|Il )"),
    "nl": re.compile("^['’]s-"),
}
_FAME_WITHOUT_ARTICLE = 4.5
_KINDS = ("state", "county", "city", "neighbourhood")
# The name belongs to a town elsewhere that has this share of the area's popularity.
_SHARE_OF_RIVAL = 0.25


def add_bare_forms(profiles: list[Profile]) -> None:
    owners = defaultdict(list)
    for place in profiles:
        if place.kind in ("country", "city"):
            translated = (name for names in place.translations.values() for name in names)
            for key in {name_key(name) for name in (place.name, *place.aliases, *translated)}:
                owners[key].append(place)
    for place in (x for x in profiles if x.kind in _KINDS):
        for language, names in _full_names(place):
            for name in names:
                bare = _DIVISION_WORD.sub("", name)
                if bare == name or _NO_NAME.search(bare) or bare.islower():
                    continue
                is_unlisted = language == OTHER_LANGUAGE and is_latin(bare)
                if not (is_unlisted or any(_keeps(x, place) for x in owners[name_key(bare)])):
                    offer(place, language, bare)


def add_names_without_articles(profiles: list[Profile]) -> None:
    """A preposition swallows the article of a town's name: "au Havre", "all'Aquila"."""
    for place in (x for x in profiles if x.kind == "city" and fame(x) >= _FAME_WITHOUT_ARTICLE):
        for language, article in _ARTICLES.items():
            own = [place.name] if language in languages_of(place.country) else []
            for name in [*own, *place.translations.get(language, ())]:
                if article.match(name):
                    offer(place, language, article.sub("", name))


def _full_names(place: Profile) -> list[tuple[str, list[str]]]:
    own = [(x, [place.name]) for x in languages_of(place.country) if x in LATIN_LANGUAGES]
    translated = [(language, list(names)) for language, names in place.translations.items()]
    return own + translated if place.kind in ("state", "county") else translated


def _keeps(owner: Profile, place: Profile) -> bool:
    """Whether the name's owner is better known by it than the place, which could outrank it."""
    if owner.kind == "country":
        return True
    if place.holds(owner):
        return place.kind == "county"
    return _SHARE_OF_RIVAL * place.popularity < owner.popularity < place.popularity

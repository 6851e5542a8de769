from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jorl._kernel.core import Kind

if TYPE_CHECKING:
    from jorl._gazetteer.streets.ways import Street

# The language code of translations into any language that has none of its own.
OTHER_LANGUAGE = "other"


@dataclass(slots=True)
class Profile:
    """One place before compiling: the paper's location profile."""

    id: str
    name: str
    lat: float
    lon: float
    kind: str = "poi"
    country: str | None = None
    address: str | None = None
    categories: tuple[str, ...] = ()
    popularity: float = 0  # any measure, as only the rank is kept; 0 is unknown
    visitors: float | None = None
    rating: float | None = None
    radius_km: float | None = None  # of a circle that roughly covers it
    area_code: str | None = None  # ISO 3166-2 for a state, FIPS for a county of the US
    url: str | None = None  # by which check-ins name it
    parent: "Profile | None" = None
    aliases: list[str] = field(default_factory=list)  # other names in everyday use
    variants: list[str] = field(default_factory=list)  # unvetted ones, such as other languages'
    # By language code, in dictionary form. One in Latin letters counts only in that language.
    translations: dict[str, list[str]] = field(default_factory=dict)
    usual_names: tuple[str, ...] = ()  # the translations that usually mean this place
    codes: list[str] = field(default_factory=list)  # "TX", "LHR"
    codes_follow_a_town: bool = False  # "Curitiba, PR"; alone, they mean something else
    is_minor: bool = False  # listed only as its source lists everything, like any creek
    is_fully_named: bool = False  # its short names are all listed, so none is made from its parts
    street: "Street | None" = None  # its line and its crossings

    def add_translation(self, language: str, name: str) -> None:
        if name not in (names := self.translations.setdefault(language, [])):
            names.append(name)

    def holds(self, place: "Profile") -> bool:
        return place.parent is not None and (place.parent is self or self.holds(place.parent))


# Each kind's class in the model, and the category words that may follow such a name.
KINDS: dict[str, tuple[Kind, str]] = {
    "continent": (Kind.REGION, ""),
    "region": (Kind.REGION, "region"),
    "country": (Kind.COUNTRY, ""),
    "state": (Kind.STATE, "state province region district"),
    "county": (Kind.COUNTY, "county district province co"),
    "city": (Kind.CITY, "city town village"),
    "neighbourhood": (Kind.CITY, "neighbourhood neighborhood district area"),
    "island": (Kind.ISLAND, "island islands"),
    "water": (Kind.NATURE, "river lake sea"),
    "terrain": (Kind.NATURE, "mountains desert"),
    "airport": (Kind.AIRPORT, "airport"),
    "street": (Kind.STREET, ""),
    "station": (Kind.STATION, "station"),
    "poi": (Kind.VENUE, ""),
}

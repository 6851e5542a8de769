"""The result types that the library, the command, the API and bulk output share."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar
from urllib.parse import quote

# The fields of a link that say where it lies and how far it reaches, in the order of every output.
AREA_FIELDS = ("country_name", "admin1", "admin2", "admin1_code", "admin2_code", "radius_km")


@dataclass(frozen=True, slots=True)
class Link:
    """A gazetteer row. `country` is an ISO 3166-1 code.

    `country_name`, `admin1` and `admin2` name the country, state and county that hold the row, or
    that it is. `admin1_code` is ISO 3166-2, and `admin2_code` is a US county's FIPS code.
    `radius_km` is that of a circle that roughly covers the place. Each is None where unknown.
    """

    id: str
    name: str
    kind: str
    country: str | None
    lat: float
    lon: float
    address: str | None = None
    categories: tuple[str, ...] = ()
    country_name: str | None = None
    admin1: str | None = None
    admin2: str | None = None
    admin1_code: str | None = None
    admin2_code: str | None = None
    radius_km: float | None = None

    def __hash__(self) -> int:
        return hash(self.id)  # the writers look each link up; hashing every field is slow

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "country": self.country,
            "lat": self.lat,
            "lon": self.lon,
        }
        if self.address:
            fields["address"] = self.address
        if self.categories:
            fields["categories"] = list(self.categories)
        for name in AREA_FIELDS:
            if value := getattr(self, name):
                fields[name] = value
        return fields


@dataclass(frozen=True, slots=True)
class Article:
    """A Wikipedia article, whose `id` is its title with spaces, or an entity that a user added.

    A place has `lat` and `lon` where they are known. Only an added entity can lack a `url`, or
    have a `label`: its name, where that is not its id.
    """

    id: str
    url: str | None
    lat: float | None = None
    lon: float | None = None
    label: str | None = None

    @classmethod
    def titled(cls, title: str, site: str) -> "Article":
        return cls(title, site + quote(title.replace(" ", "_"), safe="/:(),!"))

    @property
    def name(self) -> str:
        return self.label or self.id

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"id": self.id, "name": self.name, "url": self.url}
        if self.lat is not None:
            fields |= {"lat": self.lat, "lon": self.lon}
        return fields


# What a mention links to. A bare `Result` links to places.
if TYPE_CHECKING:
    import typing_extensions

    Target = typing_extensions.TypeVar("Target", bound=Link | Article, default=Link, covariant=True)
else:
    Target = TypeVar("Target", covariant=True)


@dataclass(frozen=True, slots=True)
class Alternative(Generic[Target]):
    """Another row or article that a mention could mean."""

    link: Target
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return {"confidence": self.confidence, "link": self.link.to_dict()}


@dataclass(frozen=True, slots=True)
class Mention(Generic[Target]):
    """A name at `post[start:end]`. `link` is None where there is no row or article for it.

    `confidence` estimates the probability that the span, and its link if it has one, are right.
    An entity has a `type`: PERSON, LOCATION, ORGANIZATION or MISC.
    """

    start: int
    end: int
    text: str
    confidence: float
    link: Target | None
    alternatives: tuple[Alternative[Target], ...] = ()
    type: str | None = None

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "confidence": self.confidence,
            "link": self.link and self.link.to_dict(),
        }
        if self.type:
            fields["type"] = self.type
        if self.alternatives:
            fields["alternatives"] = [other.to_dict() for other in self.alternatives]
        return fields

    def _repr_html_(self) -> str:
        from jorl._core.notebook import mention_html

        return mention_html(self)


Method = Literal["place", "offset", "between", "junction", "coordinates"]


@dataclass(frozen=True, slots=True)
class Location:
    """The spot that a post is about, told by `post[start:end]`. It lies within `radius_km`.

    `link` is the row that it is, or that it was measured from, if there is one such row.
    """

    lat: float
    lon: float
    radius_km: float
    start: int
    end: int
    method: Method
    link: Link | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "lat": self.lat,
            "lon": self.lon,
            "radius_km": self.radius_km,
            "start": self.start,
            "end": self.end,
            "method": self.method,
        }


def place_at(link: Link, start: int, end: int) -> Location:
    return Location(link.lat, link.lon, link.radius_km or 0.0, start, end, "place", link)


@dataclass(frozen=True, slots=True)
class Result(Generic[Target]):
    """A post's mentions, in text order. `error` says why `link_many` refused the post."""

    id: str | None
    text: str
    mentions: tuple[Mention[Target], ...]
    error: str | None = None
    author: str | None = None
    time: str | None = None
    near: tuple[float, float] | None = None

    @property
    def location(self) -> Location | None:
        """With `locate=True`, the spot that the post is about, if it tells one."""
        return None

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention.to_dict() for mention in self.mentions]
        return {"id": self.id, "text": self.text, "mentions": mentions, **self._details()}

    def _repr_html_(self) -> str:
        from jorl._core.notebook import result_html

        return result_html(self)

    def _details(self) -> dict[str, Any]:
        """The optional fields that are set."""
        fields: dict[str, Any] = {}
        if self.error:
            fields["error"] = self.error
        if self.author:
            fields["author"] = self.author
        if self.time:
            fields["time"] = self.time
        if self.near:
            fields["near"] = list(self.near)
        return fields


@dataclass(frozen=True, slots=True)
class LocatedResult(Result):
    """A class of its own, so that a result has a `location` in JSON only if one was looked for."""

    location: Location | None = None

    def to_dict(self) -> dict[str, Any]:
        return {**Result.to_dict(self), "location": self.location and self.location.to_dict()}


AnyResult = Result[Link | Article]

"""The one shape of an answer, for the library and the command."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Link:
    """A gazetteer row. `country` is an ISO 3166-1 code."""

    id: str
    name: str
    kind: str
    country: str | None
    lat: float
    lon: float
    address: str | None = None
    categories: tuple[str, ...] = ()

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
        return fields


@dataclass(frozen=True, slots=True)
class Alternative:
    """Another row that a mention could mean."""

    link: Link
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return {"confidence": self.confidence, "link": self.link.to_dict()}


@dataclass(frozen=True, slots=True)
class Mention:
    """A place named at `post[start:end]`. `link` is None where the gazetteer has no row for it.

    `confidence` estimates the chance that the span, and its link if it has one, are right.
    """

    start: int
    end: int
    text: str
    confidence: float
    link: Link | None
    alternatives: tuple[Alternative, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "confidence": self.confidence,
            "link": self.link and self.link.to_dict(),
        }
        if self.alternatives:
            fields["alternatives"] = [other.to_dict() for other in self.alternatives]
        return fields


@dataclass(frozen=True, slots=True)
class Result:
    """A post's mentions, in text order. `error` says why `link_many` refused the post."""

    id: str | None
    text: str
    mentions: tuple[Mention, ...]
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "id": self.id,
            "text": self.text,
            "mentions": [mention.to_dict() for mention in self.mentions],
        }
        if self.error:
            fields["error"] = self.error
        return fields

from dataclasses import dataclass, field

from jorl._entities.entity_types import TYPES

WEB_SCHEMES = ("https://", "http://")


@dataclass(frozen=True, slots=True)
class AddedEntity:
    """A row of a user's table, as a knowledge base stores it."""

    id: str
    name: str
    type: str | None = None
    aliases: list[str] = field(default_factory=list)
    handles: list[str] = field(default_factory=list)  # in lower case, without the @
    description: str = ""
    url: str | None = None
    lat: float | None = None
    lon: float | None = None
    article: int | None = None  # set if the row only adds names to this article

    def __post_init__(self) -> None:
        texts = (self.id, self.name, self.description, *self.aliases, *self.handles)
        if not (
            all(isinstance(x, str) for x in texts)
            and self.type in (None, *TYPES)
            and (self.url is None or self.url.startswith(WEB_SCHEMES))
            and (self.lat is None) == (self.lon is None)
            and abs(self.lat or 0) <= 90
            and abs(self.lon or 0) <= 180
            and isinstance(self.article, int | None)
        ):
            raise ValueError("an added entity is malformed")

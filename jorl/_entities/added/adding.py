"""Adds the rows of users' tables to a knowledge base. Wikipedia's arrays are left as they are."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from jorl._core.errors import JorlError
from jorl._entities.added.entity import AddedEntity
from jorl._entities.added.table import EntityTable
from jorl._entities.base import REDIRECT, Arrays, KnowledgeBase
from jorl._entities.entity_types import name_type
from jorl._entities.wikipedia.titles import normal_title

_EXAMPLES = 5
_SINGLE_FIELDS = ("name", "type", "description", "url", "lat", "lon")


@dataclass
class Addition:
    arrays: Arrays
    base: KnowledgeBase
    rows: dict[str, AddedEntity] = field(default_factory=dict)  # by id
    notes: list[str] = field(default_factory=list)
    _origins: dict[str, str] = field(default_factory=dict)

    def run(self, tables: Iterable[Path], encoding: str | None = None) -> Arrays:
        joined = []
        for table in (EntityTable(path, encoding) for path in tables):
            for origin, row in table.rows():
                if row.id in self.rows:
                    joined.append(row.id)
                    row = self._joined(self.rows[row.id], row, origin)
                self.rows[row.id] = row
                self._origins.setdefault(row.id, origin)
            self.notes += (f"{table.path}: {note}" for note in table.notes())
        self.rows = {id_: self._completed(row) for id_, row in self.rows.items()}
        earlier = {x.id: x for x in self.base.added}
        every = list((earlier | self.rows).values())
        self._check_handles(every)
        self._note("on several rows, which were joined", joined)
        self._note("replacing earlier entities of their id", [x for x in self.rows if x in earlier])
        self._note("names that several entities share", self._shared_names(every))
        self._note(
            "names that meant an article and now mean yours (to keep it, give its url)",
            self._taken_names(),
        )
        return replace(self.arrays, added=list(map(asdict, every)))

    def _joined(self, first: AddedEntity, second: AddedEntity, origin: str) -> AddedEntity:
        """A table may give an entity a row for each of its aliases."""
        for name in _SINGLE_FIELDS:
            old, new = getattr(first, name), getattr(second, name)
            if old not in (None, "") and new not in (None, "", old):
                raise JorlError(
                    f"{origin}: {first.id!r} is also at {self._origins[first.id]}, with another "
                    f"{name}; give each its own value in a column called id."
                )
        kept = {x: value for x in _SINGLE_FIELDS if (value := getattr(first, x)) not in (None, "")}
        return replace(
            second,
            aliases=list(dict.fromkeys(first.aliases + second.aliases)),
            handles=list(dict.fromkeys(first.handles + second.handles)),
            **kept,
        )

    def _completed(self, row: AddedEntity) -> AddedEntity:
        if (article := self._article_at(row.url)) is not None:
            return replace(row, article=article)
        return replace(row, type=row.type or name_type(row.name))

    def _article_at(self, url: str | None) -> int | None:
        start = self.base.site.partition("://")[2]
        address = (url or "").partition("://")[2].replace(".m.wikipedia.", ".wikipedia.")
        if not address.startswith(start):
            return None
        title = normal_title(urlsplit(f"/{address.removeprefix(start)}").path[1:])
        name = self.base.named(title)
        senses = [x for x in name.senses if x.form <= REDIRECT] if name else []
        exact = [x for x in senses if self.base.article(x.entity).id == title]
        redirected = [x for x in senses if x.form == REDIRECT]
        return next((x.entity for x in exact + redirected), None)

    def _check_handles(self, every: list[AddedEntity]) -> None:
        owners: dict[str, AddedEntity] = {}
        for row in every:
            for handle in row.handles:
                if (owner := owners.setdefault(handle, row)) is not row:
                    origin = self._origins.get(row.id) or self._origins[owner.id]
                    raise JorlError(
                        f"{origin}: @{handle} is given to both {owner.id!r} and {row.id!r}; "
                        "keep one."
                    )

    def _shared_names(self, every: list[AddedEntity]) -> list[str]:
        owners: dict[int, str] = {}
        return [
            name
            for row in every
            for name in (row.name, *row.aliases)
            if owners.setdefault(self.base.name_key(name), row.id) != row.id
        ]

    def _taken_names(self) -> list[str]:
        return [
            name
            for row in self.rows.values()
            for name in (row.name, *row.aliases)
            if row.article is None and self.base.named(name)
        ]

    def _note(self, what: str, names: list[str]) -> None:
        if distinct := list(dict.fromkeys(names)):
            more = len(distinct) - _EXAMPLES
            shown = "; ".join(distinct[:_EXAMPLES]) + (f"; and {more:,} more" if more > 0 else "")
            self.notes.append(f"{what}: {shown}")

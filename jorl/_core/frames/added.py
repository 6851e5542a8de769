"""The columns that a table has after its posts' own: in CSV, Parquet and frames."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from jorl._core.results import AREA_FIELDS, Link, Mention, Result

# A table has a row for each mention of places or of entities, or else for each post's location.
Layout = Literal["places", "entities", "locations"]


class LocatedRow(NamedTuple):
    """A post's location with its words, in the columns' order. It stands in for a mention."""

    lat: float | None = None
    lon: float | None = None
    radius_km: float | None = None
    method: str | None = None
    start: int | None = None
    end: int | None = None
    words: str | None = None
    link: Link | None = None


_NOWHERE = LocatedRow()


def located_row(result: Result[Any]) -> LocatedRow:
    if (x := result.location) is None:
        return _NOWHERE
    words = result.text[x.start : x.end]
    return LocatedRow(x.lat, x.lon, x.radius_km, x.method, x.start, x.end, words, x.link)


class Column(NamedTuple):
    """`cell` takes the mention or, if `is_of_link`, its link. With no link, such a cell is null."""

    name: str
    type: type
    cell: Callable[[Any], Any]
    is_of_link: bool = False


def _of_mention(name: str, type_: type = str, field: str | None = None) -> Column:
    return Column(name, type_, attrgetter(field or name))


def _of_link(name: str, type_: type = str, field: str | None = None) -> Column:
    return Column(name, type_, attrgetter(field or name), is_of_link=True)


def _alternatives(mention: Mention[Any]) -> str | None:
    return "; ".join(x.link.id for x in mention.alternatives) if mention.alternatives else None


def _categories(link: Link) -> str | None:
    return "; ".join(link.categories) or None


_SPAN = (
    _of_mention("mention", str, "text"),
    _of_mention("start", int),
    _of_mention("end", int),
    _of_mention("confidence", float),
)
_POINT = (_of_link("lat", float), _of_link("lon", float))
_ALTERNATIVES = Column("alternatives", str, _alternatives)
_PLACE = (
    _of_link("place_id", str, "id"),
    _of_link("place_name", str, "name"),
    _of_link("kind"),
    _of_link("country"),
)
_PLACE_COLUMNS = (
    *_SPAN,
    *_PLACE,
    *_POINT,
    _of_link("address"),
    Column("categories", str, _categories, is_of_link=True),
    _ALTERNATIVES,
    *(_of_link(name, float if name == "radius_km" else str) for name in AREA_FIELDS),
)
_ENTITY_COLUMNS = (
    *_SPAN,
    _of_mention("type"),
    _of_link("title", str, "name"),
    _of_link("url"),
    _ALTERNATIVES,
    *_POINT,
    _of_link("entity_id", str, "id"),
)
_LOCATION_COLUMNS = (
    *(_of_mention(name, float) for name in ("lat", "lon", "radius_km")),
    _of_mention("method"),
    *(_of_mention(name, int) for name in ("start", "end")),
    _of_mention("location", str, "words"),
    *_PLACE,
    *(_of_link(name) for name in AREA_FIELDS if name != "radius_km"),
)
_COLUMNS = {"places": _PLACE_COLUMNS, "entities": _ENTITY_COLUMNS, "locations": _LOCATION_COLUMNS}


def added_columns(layout: Layout) -> tuple[Column, ...]:
    return _COLUMNS[layout]


def unused_names(names: Iterable[str], own: Iterable[object]) -> list[str]:
    """The names, each with `jorl_` before it while an own column has it, in whatever case."""
    taken = {str(name).lower() for name in own}

    def unused(name: str) -> str:
        return unused(f"jorl_{name}") if name in taken else name

    return list(map(unused, names))


class AddedCells:
    """Collects mentions column by column. Posts name the same places again and again, so a
    link's cells are made once, to be gathered by `link_rows`."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.link_rows: list[int] = []
        self._links: dict[Any, int] = {None: 0}
        self._cells: dict[Column, list[Any]] = {x: [] for x in columns if not x.is_of_link}

    def extend(self, mentions: Sequence[Mention[Any] | LocatedRow]) -> None:
        links = self._links
        self.link_rows += [links.setdefault(x.link, len(links)) for x in mentions]
        for column, cells in self._cells.items():
            cells += map(column.cell, mentions)

    def of(self, column: Column) -> list[Any]:
        """A cell for each mention or, in a link's column, for each distinct link."""
        if column.is_of_link:
            return [link and column.cell(link) for link in self._links]
        return self._cells[column]

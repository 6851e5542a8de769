"""What a row's link cells mean, when some were changed and the others left as jorl wrote them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from jorl._core.errors import PostError
from jorl._core.labels import NIL, LinkLabel
from jorl._core.post import Point
from jorl._core.results import Link, Mention
from jorl._core.tables.cells import plain_id
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.lookup import Lookup
from jorl._io.readers.sheets.link_cells import (
    AREAS,
    SURE_DETAILS,
    is_around,
    is_at,
    is_described,
    is_rounded_id,
    km_to,
    point_of,
    shared_details,
    shows,
)
from jorl._io.readers.sheets.rows import ROUNDED_NUMBER, Row, Sheet

_NEAR_KM = 25  # from a point that was read off a map, to the row that it is for
_NAMED_CHOICES = 4
_GEONAMES_ADDRESS = re.compile(r"https?://(?:\w+\.)?geonames\.org/(\d+)")


def _to(*places: Link) -> LinkLabel:
    return LinkLabel(ids=frozenset(place.id for place in places))


class Links:
    def __init__(self, gazetteer: Gazetteer, sheet: Sheet) -> None:
        self._gazetteer, self._sheet, self._lookup = gazetteer, sheet, Lookup(gazetteer)
        self._named = cache(self._places_named)
        ids = {x for post in sheet.posts for row in post.rows for x in self._ids(row)}
        self._rows = gazetteer.rows_with_ids(ids)
        if len(ids) > 2 and 2 * len(self._rows) < len(ids):
            self._check_gazetteer(sorted(ids - self._rows.keys()))

    def set_link(self, row: Row, text: str, written: Mention | None, others: Sequence[Row]) -> None:
        """`written` is the mention that jorl wrote in the row, if that is known."""
        name = text[slice(*row.span or (0, 0))]
        try:
            if ids := self._ids(row):
                places = [self._place(row, id_) for id_ in ids]
                row.link = _to(*places)
                row.is_edited |= ids != [places[0].id] and not ROUNDED_NUMBER.fullmatch(ids[0])
                if ids == [places[0].id]:
                    self._check_id(row, places[0], name, written)
                    self._check_copied(row, places[0], name, text, others)
            else:
                row.link = self._without_id(row, name, written)
        except PostError as error:
            row.link, row.is_edited = None, True
            self._sheet.refuse(row, f"{name[:60]!r} is read with no link, as {error}")

    def update_released_rows(self) -> None:
        """An earlier jorl wrote no radius, and its gazetteer had other centres, names and ids."""
        rows = (row for post in self._sheet.posts for row in post.rows)
        for row in (x for x in rows if "radius_km" not in x.cells and x.filled("kind")):
            id_, name = next(iter(self._ids(row)), ""), row.filled("place_name")
            own = [self._gazetteer.link(self._rows[id_])] if id_ in self._rows else []
            named = self._named(name)
            places = sorted(
                (x for x in [*own, *named] if is_around(row, x)),
                key=lambda x: (x not in named, x.kind != row.filled("kind")),
            )
            for place in places[:1]:
                row.cells |= {"lat": f"{place.lat}", "lon": f"{place.lon}"}
                if place in named:
                    row.cells["place_name"] = place.name
                if not own and ":" in id_ and id_.split(":")[0] != place.id.split(":")[0]:
                    row.cells["place_id"] = place.id

    def describe(self, id_: str) -> str:
        row = self._rows[id_] if id_ in self._rows else self._lookup.columns.row_with_id(id_)
        return id_ if row is None else self._lookup.describe(row)

    @staticmethod
    def _ids(row: Row) -> list[str]:
        return [plain_id(x.strip()) for x in row.filled("place_id").split(";") if x.strip()]

    def _check_gazetteer(self, unknown: list[str]) -> None:
        """Typed ids are unknown too, but their rows still describe places that it has."""
        rows = [row for post in self._sheet.posts for row in post.rows if self._ids(row)]
        sample = [x for x in rows if self._ids(x)[0] not in self._rows][:20]
        written = [x for x in sample if x.filled("place_name") and x.filled("lat")]
        if written and not any(self._described(x) for x in written):
            raise PostError(
                f"{self._sheet.source}: the gazetteer has no row {unknown[0]!r}, nor most others "
                "that the labels name; give the --gazetteer that they were made for."
            )

    def _place(self, row: Row, id_: str) -> Link:
        """The place of an id, or of whatever else was typed in that cell."""
        if id_ in self._rows:
            return self._gazetteer.link(self._rows[id_])
        described = self._described(row)
        if described and (ROUNDED_NUMBER.fullmatch(id_) or is_rounded_id(described.id, id_)):
            return described
        number = found[1] if (found := _GEONAMES_ADDRESS.match(id_)) else id_
        for spelling in (id_, id_.lower().replace(" ", ""), f"geonames:{number}"):
            if (at := self._lookup.columns.row_with_id(spelling)) is not None:
                return self._gazetteer.link(at)
        if ":" in id_ or id_.isdecimal() or not self._lookup.meanings(id_):
            raise PostError(f"the gazetteer has no row {id_[:60]!r}")
        return self._one(id_, self._lookup.meanings(id_))

    def _check_id(self, row: Row, place: Link, name: str, written: Mention | None) -> None:
        """If the id and the other cells disagree, those that were changed count."""
        if is_described(row, place):
            has_lost_point = {"lat", "lon"} <= row.cells.keys() and not point_of(row)
            if has_lost_point and written and written.link == place:
                raise PostError("its point was cleared and its place_id was not; clear that too")
            return
        old = self._original(row, name, written, place)
        is_new_id = old != place if old or written else bool(self._described(row))
        if not is_new_id:
            row.link = self._typed(row, name, place)
        row.is_edited |= is_new_id or row.link != _to(place)

    def _original(self, row: Row, name: str, written: Mention | None, *others: Link) -> Link | None:
        """The place that jorl wrote in the row, by the cells that people leave alone."""
        known = [written.link] if written and written.link else []
        named = [*self._named(row.filled("place_name")), *self._named(name)]
        places = [*known, *filter(None, [self._described(row)]), *others, *named]
        best = max(places, key=lambda x: shared_details(row, x), default=None)
        return (
            best if best and shared_details(row, best) >= SURE_DETAILS else next(iter(known), None)
        )

    def _check_copied(
        self, row: Row, place: Link, name: str, text: str, others: Sequence[Row]
    ) -> None:
        """A row whose mention was retyped may still have the link of the name that it had."""
        if not (row.is_retyped and row.link == _to(place) and row.filled("place_name")):
            return
        if not is_described(row, place) or place in self._named(name):
            return
        old = text[slice(*row.offsets or (0, 0))]
        is_copy = any(x is not row and self._ids(x) == [place.id] for x in others)
        if is_copy or place in self._named(old):
            row.link = None
            self._sheet.remark(
                row,
                f"{name[:60]!r} is read with no link, as {place.name!r} was that of another "
                "name; give its place_id, and clear place_name if the link is right",
            )

    def _without_id(self, row: Row, name: str, written: Mention | None) -> LinkLabel | None:
        if not (row.filled("place_name") or point_of(row)):
            row.is_edited |= bool(row.filled("kind"))
            is_new = row.is_retyped or (row.cells.get("confidence") == "" and not written)
            has_column = not row.cells.keys().isdisjoint(("place_id", "place_name", "lat"))
            return NIL if has_column and not (is_new and self._named(name)) else None
        old = self._original(row, name, written)
        if not (old or written) and row.filled("kind"):
            old = self._described(row)
        is_left = old is not None and is_described(row, old)
        if "place_id" not in row.cells:
            place = old if is_left else self._described(row)
            return _to(place) if place else self._typed(row, name, old)
        row.is_edited = True
        if not is_left:
            return self._typed(row, name, old)
        return None if row.is_retyped and self._named(name) else NIL

    def _typed(self, row: Row, name: str, old: Link | None) -> LinkLabel:
        """The place that the cells give, but for those that are still the old place's."""
        typed, point = row.filled("place_name"), point_of(row)
        areas = [
            row.filled(x)
            for x in AREAS
            if row.filled(x) and not (old and shows(row.filled(x), getattr(old, x)))
        ]
        is_renamed = bool(typed) and not (old and shows(typed, old.name))
        if point and not (old and is_at(row, old)):
            place = self._near(point, [typed] if is_renamed else [typed, name])
            if old and place and not is_renamed and km_to(old, point) <= (old.radius_km or 0):
                place = place if is_at(row, place) or place.kind == old.kind else old
            if place is None:
                self._sheet.remark(
                    row,
                    f"the gazetteer has no {(typed or name)[:60]!r} near {point[0]}, {point[1]}, "
                    "so it is read as a place with no row; add it with --gazetteer",
                )
                return NIL
        else:
            query = ", ".join([typed or name, *areas])
            place = self._one(query, self._lookup.meanings(query))
        if place == old and "place_id" in row.cells:
            self._sheet.remark(
                row,
                f"its cells still mean {self.describe(place.id)}, whose name and point come from "
                "the gazetteer; for another place, change place_id",
            )
        return _to(place)

    def _one(self, query: str, rows: list[int]) -> Link:
        if len(rows) == 1:
            return self._gazetteer.link(rows[0])
        if not rows:
            raise PostError(
                f"the gazetteer has no {query[:60]!r}; give a place_id, or clear the link's cells"
            )
        choices = "; ".join(map(self._lookup.describe, rows[:_NAMED_CHOICES]))
        raise PostError(f"{query[:60]!r} may be {choices}; put the right id in place_id")

    def _near(self, point: Point, names: Iterable[str]) -> Link | None:
        places = (x for name in names for x in self._named(name))
        near = [x for x in places if km_to(x, point) <= max(_NEAR_KM, x.radius_km or 0)]
        return min(near, key=lambda x: km_to(x, point), default=None)

    def _described(self, row: Row) -> Link | None:
        """The place that has exactly the row's name and point, as jorl wrote them."""
        name, point = row.filled("place_name"), point_of(row)
        places = [x for x in self._named(name) if shows(name, x.name) and is_at(row, x)]
        return max(
            places, key=lambda x: (shared_details(row, x), -km_to(x, point or (0, 0))), default=None
        )

    def _places_named(self, name: str) -> list[Link]:
        if not name:
            return []
        rows = [row for row, _ in self._gazetteer.places.rows_named(name)]
        rows += [match.row for match in self._lookup.matches(name)]
        return list(map(self._gazetteer.link, dict.fromkeys(rows)))

"""Finds the row that a person means by a typed id, code or name, such as "Moore, Oklahoma"."""

import re
from collections.abc import Container, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from jorl._core.results import Link
from jorl._gazetteer.codes import alpha_2
from jorl._gazetteer.columns import Columns
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Form, Kind, haversine_km, translation_key

ANY_KIND = frozenset(Kind)
AREA_KINDS = frozenset(kind for kind in Kind if kind <= Kind.NATURE)

# Scores are on the scale of prominence, where 12 is twice as high a rank by popularity.
# Looser forms than these, such as a part of a name, only serve as near misses.
_PENALTY = {
    Form.NAME: 0,
    Form.ALIAS: 2,
    Form.CODE: 12,
    Form.GENERIC: 12,
    Form.REARRANGED: 24,
    Form.VARIANT: 48,
}
_PENALTY_OF_A_BARE_COUNTY = 24  # "Moore" for Moore County
_LOOSE_FORMS = (Form.REARRANGED, Form.VARIANT)
# The lead over a namesake that makes a row the usual meaning of its name.
_CLEAR_LEAD = 36
_CLEAR_LEAD_OVER_A_SMALL_TOWN = 18
_CLEAR_LEAD_OF_AN_AREA_OVER_A_LARGE_PLACE = 60
_SMALL, _LARGE = 48, 72  # in the built-in gazetteer, about 20,000 and 100,000 people
_SAME_TOWN_KM = 30
_SAME_VENUE_KM = 1
_WORDS_OF_AN_AREA = 3
_ROWS_SEARCHED_FOR_TYPOS = 20_000
_COMMA = re.compile("[,，、،]")
_SHORT_CODE = re.compile("[A-Z]{2,3}")
_FIPS_CODE = re.compile("[0-9]{5}")
_SUBDIVISION_CODE = re.compile(r"([A-Z]{2})-([A-Z0-9]{1,3})")


class Match(NamedTuple):
    row: int
    form: int
    score: int


class Lookup:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer, self.columns = gazetteer, Columns(gazetteer)

    def meanings(self, text: str, *, as_area: bool = False) -> list[int]:
        """The rows that the text may mean, likeliest first: one, unless it is unknown or ambiguous.

        With `as_area`, a name must be some area's, and needs a clearer lead over its namesakes.
        """
        country = self.country_with_code(text)
        if country is not None and (len(text) == 2 or (as_area and text.isupper())):
            return [country]
        if (row := self.columns.row_with_id(text)) is not None:
            return [row]
        if rows := self._subdivisions(text.upper()):
            return rows[:1]
        rows = self._meanings_of_name(text, as_area)
        # Three letters may also be a name, such as Bra, or an airport's code, such as PHL.
        if country is not None and (text.isupper() or country in rows or not rows):
            return [country] if rows[:1] == [country] else list(dict.fromkeys([country, *rows]))
        return rows

    def country_with_code(self, code: str) -> int | None:
        return self.columns.countries.get(alpha_2(code))

    def matches(self, text: str, kinds: Container[int] = ANY_KIND) -> list[Match]:
        """The rows called "X", "X, Area", "X, Area, Country" or "X Area", likeliest first.

        Translations count only if English gives no sizeable place: "Tunis" is also Tunisia.
        """
        found = self._matches(text, kinds, ())
        if any(self.columns.prominence[x.row] >= _SMALL for x in found):
            return found
        return self._matches(text, kinds, self.gazetteer.languages)

    def near_misses(self, text: str, *, as_area: bool = False) -> list[int]:
        """For a text that means no row: those of its name in other areas, or of a similar name."""
        kinds, name = AREA_KINDS if as_area else ANY_KIND, _COMMA.split(text)[0]
        if found := self._named(name, kinds):
            return [x.row for x in found]
        similar = get_close_matches(name.casefold(), self._prominent_names, cutoff=0.75)
        rows = [x.row for other in similar for x in self._named(other, kinds)[:1]]
        rows += [row for row, _ in self.gazetteer.places.rows_named(name)]
        return [row for row in dict.fromkeys(rows) if self.columns.kinds[row] in kinds]

    def counterpart(self, place: Link) -> int | None:
        """This gazetteer's row for a country, state or county of another."""
        link = self.gazetteer.link
        if place.kind == "country" and place.country in self.columns.countries:
            return self.columns.countries[place.country]
        row = self.columns.row_with_id(place.id)
        if row is not None and link(row).name == place.name:
            return row
        # Two sources may put the centre of a large area far apart.
        reach = 50 if place.kind == "county" else 500
        return next(
            (
                x.row
                for x in self._named(place.name, AREA_KINDS)
                if link(x.row).kind == place.kind and _km(link(x.row), place) < reach
            ),
            None,
        )

    def describe(self, row: int) -> str:
        """The row as a choice: "Moore, Cleveland County, Oklahoma, US (city, geonames:4542975)"."""
        place = self.gazetteer.link(row)
        areas = map(self.gazetteer.link, self.gazetteer.ancestors(row))
        names = [place.address, *(x.name for x in areas if x.kind in ("county", "state"))]
        full_name = ", ".join(filter(None, (place.name, *names, place.country)))
        return f"{full_name} ({place.kind}, {place.id})"

    @cached_property
    def _prominent_names(self) -> set[str]:
        rows = range(len(self.gazetteer))
        top = nlargest(_ROWS_SEARCHED_FOR_TYPOS, rows, key=self.columns.prominence.__getitem__)
        wanted = set(top)
        names = enumerate(self.gazetteer.ids_and_names())
        return {name.casefold() for row, (_, name) in names if row in wanted}

    def _matches(self, text: str, kinds: Container[int], languages: Sequence[str]) -> list[Match]:
        for name, *areas in _readings(text):
            found = self._named(name, kinds, languages)
            for area in areas if found else ():
                holders = self._holders(area, languages)
                found = [x for x in found if self._lies_in(x.row, holders, area)]
            if areas and any(x.form == Form.NAME for x in found):
                found = [x for x in found if not self._is_bare_county(x.row, x.form)]
            if found:
                return found
        return []

    def _meanings_of_name(self, text: str, as_area: bool) -> list[int]:
        matches = self.matches(text)
        if as_area:
            matches = self._areas_among(
                [x for x in matches if not self._only_spells_a_town(text, x)]
            )
        if not matches:
            return []
        best = matches[0]
        same = [x for x in matches if self._is_same_place(best.row, x.row)]
        rivals = [x.row for x in matches if x not in same and self._is_rival(best, x, as_area)]
        close = [x for x in same if best.score - x.score < _CLEAR_LEAD]
        chosen = min(close, key=lambda x: self._preference(x, as_area)).row
        if not rivals:
            return [chosen]
        return [x.row for x in matches if x.row == chosen or x not in same]

    def _areas_among(self, matches: list[Match]) -> list[Match]:
        """The areas, and a venue that outranks them, lest "Heathrow" mean a village in Florida."""
        areas = [x for x in matches if self.columns.kinds[x.row] in AREA_KINDS]
        if not areas or self._is_same_place(matches[0].row, areas[0].row):
            return areas
        return [matches[0], *areas]

    def _only_spells_a_town(self, text: str, match: Match) -> bool:
        """Whether the text is written as a code, and only spells a small town's name: "EU"."""
        is_small = self.columns.prominence[match.row] < _SMALL
        is_town = self.columns.kinds[match.row] == Kind.CITY and match.form == Form.NAME
        return is_small and is_town and _SHORT_CODE.fullmatch(text) is not None

    def _subdivisions(self, code: str) -> list[int]:
        if _FIPS_CODE.fullmatch(code):
            return self.columns.rows_with_area_code(code)
        if not (parts := _SUBDIVISION_CODE.fullmatch(code)):
            return []
        # A gazetteer with no area codes may still know "TX" as a short form.
        return self.columns.rows_with_area_code(code) or [
            x.row
            for x in self._named(parts[2], (Kind.STATE,))
            if x.form == Form.CODE and self.gazetteer.link(x.row).country == parts[1]
        ]

    def _named(
        self, name: str, kinds: Container[int], languages: Sequence[str] = ()
    ) -> list[Match]:
        found = [
            Match(row, form, self.columns.prominence[row] - self._penalty(row, form))
            for row, form in self._forms(name, languages).items()
            if form in _PENALTY and self.columns.kinds[row] in kinds
        ]
        return sorted(found, key=lambda match: -match.score)

    def _forms(self, name: str, languages: Sequence[str]) -> dict[int, int]:
        """By row. A translation counts as a variant of its name."""
        forms = dict(self.gazetteer.places.rows_named(name))
        key = self.gazetteer.places.folding.key(name)
        for language in languages:
            for entry in self.columns.entries_with_key(translation_key(language, key)):
                if entry.form <= Form.ALIAS and forms.get(entry.row) not in _PENALTY:
                    forms[entry.row] = Form.VARIANT
        return forms

    def _penalty(self, row: int, form: int) -> int:
        bare = _PENALTY_OF_A_BARE_COUNTY if self._is_bare_county(row, form) else 0
        return _PENALTY[Form(form)] + bare

    def _is_bare_county(self, row: int, form: int) -> bool:
        return form != Form.NAME and self.columns.kinds[row] == Kind.COUNTY

    def _holders(self, area: str, languages: Sequence[str]) -> set[int]:
        rows = {x.row for x in self._named(area, AREA_KINDS, languages)}
        rows.update(self._subdivisions(area.upper()))
        if (country := self.country_with_code(area)) is not None:
            rows.add(country)
        return rows

    def _lies_in(self, row: int, holders: set[int], area: str) -> bool:
        """Whether one of the rows called `area` holds this one, or its own fields say so."""
        link, ancestors = self.gazetteer.link, self.gazetteer.ancestors(row)
        place, code = link(row), area.upper()
        if not holders.isdisjoint(ancestors) or alpha_2(place.country or "") == alpha_2(code):
            return True
        # The areas that a list borrows from the built-in gazetteer are not in its dictionary.
        key = self.gazetteer.places.folding.key
        if key(area) in (key(link(x).name) for x in ancestors):
            return True
        if not set(self._subdivisions(f"{place.country}-{code}")).isdisjoint(ancestors):
            return True
        # No row has a town for its parent.
        return self.columns.kinds[row] >= Kind.CITY and any(
            self.columns.kinds[town] == Kind.CITY and _km(link(town), place) < _SAME_TOWN_KM
            for town in holders - {row}
        )

    def _is_same_place(self, first: int, second: int) -> bool:
        """Whether they are a town and the county or state named after it, or two rows of one."""
        gazetteer = self.gazetteer
        if first in gazetteer.ancestors(second) or second in gazetteer.ancestors(first):
            return True
        are_venues = min(self.columns.kinds[first], self.columns.kinds[second]) >= Kind.STREET
        a, b = gazetteer.link(first), gazetteer.link(second)
        reach = _SAME_VENUE_KM if are_venues else _SAME_TOWN_KM
        return _km(a, b) < reach and (a.country == b.country or not (a.country and b.country))

    def _is_rival(self, best: Match, other: Match, as_area: bool) -> bool:
        kind, lead = self.columns.kinds[other.row], best.score - other.score
        if other.form in _LOOSE_FORMS and best.form not in _LOOSE_FORMS:
            return False
        if kind == Kind.CITY and self.columns.prominence[other.row] < _SMALL:
            return lead < _CLEAR_LEAD_OVER_A_SMALL_TOWN
        if (
            as_area
            and other.form == Form.NAME
            and kind == self.columns.kinds[best.row] == Kind.COUNTY
        ):
            return True
        if as_area and other.score >= _LARGE:
            return lead < _CLEAR_LEAD_OF_AN_AREA_OVER_A_LARGE_PLACE
        return lead < _CLEAR_LEAD

    def _preference(self, match: Match, as_area: bool) -> int:
        """Among rows of one place, the least wins: a state has borders, a town the better point."""
        kind = self.columns.kinds[match.row]
        if kind == Kind.COUNTRY:
            return 0
        if as_area and kind == Kind.STATE and match.form == Form.NAME:
            return 1
        return 2 if kind == Kind.CITY and match.form not in _LOOSE_FORMS else 3


def _readings(text: str) -> Iterator[Sequence[str]]:
    """Each way to cut the text into a name and the areas that hold it."""
    parts = [part.strip() for part in _COMMA.split(text) if part.strip()]
    if len(parts) > 1:
        yield parts
    if parts:
        yield [text]
        words = parts[0].split()
        for cut in range(len(words) - 1, 0, -1)[:_WORDS_OF_AN_AREA]:
            yield [" ".join(words[:cut]), " ".join(words[cut:]), *parts[1:]]


def _km(first: Link, second: Link) -> float:
    return haversine_km(first.lat, first.lon, second.lat, second.lon)

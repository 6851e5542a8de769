"""Filters on a gazetteer's rows. The last three are those of section 5.1."""

from dataclasses import dataclass
from functools import cached_property

from jorl._gazetteer.boxes import Box, box_holds
from jorl._gazetteer.categories import category_key, is_among
from jorl._gazetteer.codes import alpha_2
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.scripts import is_latin


@dataclass(frozen=True)
class Filters:
    box: Box | None = None
    countries: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    excluded_categories: tuple[str, ...] = ()
    min_popularity: float | None = None
    min_visitors: int | None = None
    no_homes: bool = False
    latin_only: bool = False

    def rejection_reason(self, place: Profile) -> str | None:
        """Why the row's own fields fail a filter, or None if they pass."""
        if self.box and not box_holds(self.box, place.lat, place.lon):
            return "outside the box"
        if self.countries and alpha_2(place.country or "") not in self._countries:
            return "in another country" if place.country else "no country given"
        if self.categories and not _has_category(place, self.categories):
            return "of another category"
        if self.excluded_categories and _has_category(place, self.excluded_categories):
            return "of an excluded category"
        if self.no_homes and is_among("homes", place):
            return "a private home"
        if self.latin_only and not is_latin(place.name):
            return "a name that is not in Latin letters"
        return None

    def rejection_reason_by_counts(self, place: Profile) -> str | None:
        """Why the row's counts, check-ins included, fail a filter, or None if they pass."""
        if self.min_popularity is not None and place.popularity < self.min_popularity:
            return "not popular enough"
        if self.min_visitors is not None and (place.visitors or 0) < self.min_visitors:
            return "too few visitors"
        return None

    @cached_property
    def _countries(self) -> set[str]:
        return set(map(alpha_2, self.countries))


def _has_category(place: Profile, listed: tuple[str, ...]) -> bool:
    own = {place.kind, *map(category_key, place.categories)}
    return not own.isdisjoint(map(category_key, listed))

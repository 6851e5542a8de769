"""What merging needs to know of each gazetteer that goes into it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._core.arrays import occurrences
from jorl._gazetteer.compiler import LOCAL_EXTENT_KM, extent_of
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.stacking import named_rows, rows_of
from jorl._gazetteer.titles import Title, title_class
from jorl._kernel.core import Kind

_WORLDWIDE_KM = 6000
_ROWS_OF_A_CATALOGUE = 10_000


@dataclass(frozen=True, eq=False)
class Part:
    gazetteer: Gazetteer
    is_hidden: bool = False  # it only lends areas: none of its names is kept

    @cached_property
    def ids(self) -> list[str]:
        return [id_ for id_, _ in self.gazetteer.ids_and_names()]

    @cached_property
    def is_named(self) -> NDArray[np.bool_]:
        return named_rows(self.gazetteer)

    @cached_property
    def extent_km(self) -> float:
        rows = rows_of(self.gazetteer)[self.is_named]
        return extent_of(rows) if len(rows) else self.gazetteer.extent_km

    @property
    def is_local(self) -> bool:
        return self.extent_km < LOCAL_EXTENT_KM and not self.is_hidden

    @cached_property
    def is_catalogue(self) -> bool:
        """A long list of far-flung places, where being listed says nothing for a row."""
        return bool(self.is_named.sum() >= _ROWS_OF_A_CATALOGUE) and self.extent_km >= _WORLDWIDE_KM

    @cached_property
    def placed_countries(self) -> NDArray[np.bool_]:
        """The countries that lie in a continent, as only those of `world` do."""
        rows = rows_of(self.gazetteer)
        return np.asarray((rows["kind"] == Kind.COUNTRY) & (rows["parent"] >= 0))

    @cached_property
    def titles(self) -> NDArray[Any]:
        """The `Title` of each row. A local list's rows are all taken at their word."""
        if self.is_local or next(occurrences(self.gazetteer.records, b"wiki:"), None) is None:
            return np.full(len(self.gazetteer), Title.NONE, np.uint8)
        return np.fromiter(map(title_class, self.ids), np.uint8)

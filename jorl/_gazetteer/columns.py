"""One field of all a gazetteer's rows at a time, without numpy, which is slow to import."""

import struct
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import msgpack

from jorl._core.arrays import occurrences
from jorl._core.post import Point
from jorl._gazetteer.gazetteer import AREA_CODE_BYTES, UNITS_A_DEGREE, Gazetteer
from jorl._kernel.core import Kind

KM_A_DEGREE = 111  # of latitude; rounded down, so that a band of degrees holds its circle

_ENTRY = struct.Struct("<IBBxB")
_RECORD_START = b"\x94"  # msgpack's mark of an array of four


class Entry(NamedTuple):
    row: int
    form: int
    words: int
    priority: int


class Columns:
    """Views of the `Row` struct of places.pxi, and searches of the other arrays."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        octets = memoryview(gazetteer.rows)
        words = octets.cast("i")
        self._lats, self._lons, self.parents = words[0::4], words[1::4], words[2::4]
        self.kinds, self.prominence = octets[14::16], octets[15::16]
        self._keys = memoryview(gazetteer.keys).cast("Q")

    def point(self, row: int) -> Point:
        return self._lats[row] / UNITS_A_DEGREE, self._lons[row] / UNITS_A_DEGREE

    def entries(self, name: str) -> Iterator[Entry]:
        """The dictionary's entries for a name, likeliest first."""
        return self.entries_with_key(self._gazetteer.places.folding.key(name))

    def entries_with_key(self, key: int) -> Iterator[Entry]:
        at = bisect_left(self._keys, key)
        while at < len(self._keys) and self._keys[at] == key:
            yield Entry(*_ENTRY.unpack_from(self._gazetteer.entries, at * _ENTRY.size))
            at += 1

    def points_between(self, south: float, north: float) -> Iterator[tuple[int, float, float]]:
        """The row, latitude and longitude of each place between two latitudes."""
        low, high = round(south * UNITS_A_DEGREE), round(north * UNITS_A_DEGREE)
        for row, lat in enumerate(self._lats):
            if low <= lat <= high:
                yield row, lat / UNITS_A_DEGREE, self._lons[row] / UNITS_A_DEGREE

    def rows_of_kind(self, kind: int) -> list[int]:
        return list(occurrences(bytes(self.kinds), bytes([kind])))

    @cached_property
    def countries(self) -> dict[str, int]:
        """The row of each country, by its ISO code."""
        rows = self.rows_of_kind(Kind.COUNTRY)
        codes = ((self._gazetteer.stored_link(row).country, row) for row in reversed(rows))
        return {code.upper(): row for code, row in codes if code}

    def row_with_id(self, id_: str) -> int | None:
        offsets = memoryview(self._gazetteer.record_offsets).cast("I")
        for at in occurrences(self._gazetteer.records, _RECORD_START + msgpack.packb(id_)):
            if offsets[row := bisect_left(offsets, at)] == at:
                return row
        return None

    def rows_with_area_code(self, code: str) -> list[int]:
        if not 0 < len(code.encode()) <= AREA_CODE_BYTES:
            return []
        found = occurrences(self._gazetteer.area_codes, code.encode().ljust(AREA_CODE_BYTES, b"\0"))
        return [at // AREA_CODE_BYTES for at in found if at % AREA_CODE_BYTES == 0]

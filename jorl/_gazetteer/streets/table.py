"""What a gazetteer stores of its streets. A street's number here is not that of its row."""

import struct
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import msgpack

from jorl._core.arrays import Array
from jorl._core.errors import BundleError
from jorl._core.post import Point
from jorl._kernel.core import StreetIndex

UNITS_A_DEGREE = 1e5  # of a line's points: about a metre
SPOT_UNITS_A_DEGREE = 1e7
KM_A_RADIUS_UNIT = 0.01

_NAME = struct.Struct("<IIHBB")  # street_index.pxi's StreetName
_SPOT = struct.Struct("<iiB")
_MALFORMED = "The gazetteer has a malformed street; build it again."


@dataclass(frozen=True, eq=False, repr=False)
class Streets:
    rows: Array  # uint32: each street's row
    names: Array
    crossing_offsets: Array  # uint32: where each street's crossings with later ones start
    crossed: Array  # uint32: each crossing's later street
    spots: Array  # each crossing's latitude, longitude and radius
    line_offsets: Array  # uint32
    lines: Array  # for each street, msgpack of its strokes: steps north and east, from 0, 0

    def __len__(self) -> int:
        return len(self.rows) // 4

    def checked_index(self, row_count: int) -> StreetIndex:
        """The kernel's view. Making it checks the arrays; a line is checked when it is read."""
        index = StreetIndex(self.rows, self.names, self.crossing_offsets, self.crossed, row_count)
        if not (
            len(memoryview(self.spots)) == len(self.crossed) // 4 * _SPOT.size
            and len(self._line_offsets) == len(self) + 1
            and self._line_offsets[-1] == len(memoryview(self.lines))
        ):
            raise ValueError("the streets are malformed")
        return index

    def row(self, street: int) -> int:
        return int.from_bytes(self.rows[4 * street : 4 * street + 4], "little")

    def names_between(self, first: int, stop: int) -> list[tuple[int, int, int, int, int]]:
        """The key, street, type, directions and traits of each."""
        return list(_NAME.iter_unpack(self.names[first * _NAME.size : stop * _NAME.size]))

    def spot(self, crossing: int) -> tuple[float, float, float]:
        """Its latitude, longitude and radius in km."""
        lat, lon, radius = _SPOT.unpack_from(self.spots, crossing * _SPOT.size)
        point = _checked(lat / SPOT_UNITS_A_DEGREE, lon / SPOT_UNITS_A_DEGREE)
        return *point, radius * KM_A_RADIUS_UNIT

    def line(self, street: int) -> list[list[Point]]:
        """Its strokes, which touch only at their ends. A river has none."""
        packed = self.lines[self._line_offsets[street] : self._line_offsets[street + 1]]
        try:
            return [
                [
                    _checked(lat / UNITS_A_DEGREE, lon / UNITS_A_DEGREE)
                    for lat, lon in zip(accumulate(x[::2]), accumulate(x[1::2]), strict=True)
                ]
                for x in msgpack.unpackb(packed)
            ]
        except (ValueError, TypeError, LookupError, msgpack.UnpackException):
            raise BundleError(_MALFORMED) from None

    @cached_property
    def _line_offsets(self) -> memoryview:
        return memoryview(self.line_offsets).cast("I")


def _checked(lat: float, lon: float) -> Point:
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        raise BundleError(_MALFORMED)
    return lat, lon

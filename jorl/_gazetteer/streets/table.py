"""What a gazetteer stores of its streets. A street's number here is not that of its row."""

import math
import struct
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import msgpack

from jorl._core.arrays import Array
from jorl._core.errors import BundleError
from jorl._core.post import Point
from jorl._kernel.core import StreetIndex

UNITS_A_DEGREE = 1e5  # about a metre
KM_A_RADIUS_UNIT = 0.01
SPOTS_A_BLOCK = 256  # so that reading one unpacks few others

_NAME = struct.Struct("<IIHBB")  # street_index.pxi's StreetName
_MALFORMED = "The gazetteer has a malformed street; build it again."


@dataclass(frozen=True, eq=False, repr=False)
class Streets:
    rows: Array  # uint32: each street's row
    names: Array
    crossing_offsets: Array  # uint32: where each street's crossings with later ones start
    crossed: Array  # deflated: each crossing's later street
    block_offsets: Array  # uint32: where each block of spots starts
    spots: Array  # for each block, deflated: its crossings' steps north, steps east, and radii
    line_offsets: Array  # uint32
    lines: Array  # for each street, msgpack of its strokes: steps north and east, from 0, 0

    def __len__(self) -> int:
        return len(self.rows) // 4

    @property
    def crossing_count(self) -> int:
        return int.from_bytes(self.crossing_offsets[-4:], "little")

    def checked_index(self, row_count: int) -> StreetIndex:
        """The kernel's view. Making it checks the arrays; lines and spots are checked when read."""
        crossed = self.later_streets()
        index = StreetIndex(self.rows, self.names, self.crossing_offsets, crossed, row_count)
        if not (
            len(self._block_offsets) == math.ceil(self.crossing_count / SPOTS_A_BLOCK) + 1
            and self._block_offsets[-1] == len(memoryview(self.spots))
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
        block, at = divmod(crossing, SPOTS_A_BLOCK)
        norths, easts, radii = self.block(block)
        lat, lon = (sum(steps[: at + 1]) / UNITS_A_DEGREE for steps in (norths, easts))
        return *_checked(lat, lon), radii[at] % 256 * KM_A_RADIUS_UNIT

    def block(self, number: int) -> list[memoryview]:
        """Its three columns."""
        count = min(SPOTS_A_BLOCK, self.crossing_count - number * SPOTS_A_BLOCK)
        packed = self.spots[self._block_offsets[number] : self._block_offsets[number + 1]]
        try:
            numbers = memoryview(_inflated(packed, 3 * count)).cast("i")
        except ValueError:
            raise BundleError(_MALFORMED) from None
        return [numbers[at * count : (at + 1) * count] for at in range(3)]

    def later_streets(self) -> bytes:
        """A uint32 for each crossing."""
        return _inflated(self.crossed, self.crossing_count)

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
    def _block_offsets(self) -> memoryview:
        return memoryview(self.block_offsets).cast("I")

    @cached_property
    def _line_offsets(self) -> memoryview:
        return memoryview(self.line_offsets).cast("I")


def deflated(numbers: bytes) -> bytes:
    """Numbers of four bytes shrink more with all their first bytes together, and so on."""
    return zlib.compress(b"".join(numbers[at::4] for at in range(4)))


def _inflated(packed: Array, count: int) -> bytes:
    stream = zlib.decompressobj()
    try:
        planes = stream.decompress(packed, 4 * count + 1)
    except zlib.error as error:
        raise ValueError(error) from None
    if len(planes) != 4 * count or stream.unused_data or not stream.eof:
        raise ValueError("the crossings are malformed")
    numbers = bytearray(len(planes))
    for at in range(4):
        numbers[at::4] = planes[at * count : (at + 1) * count]
    return bytes(numbers)


def _checked(lat: float, lon: float) -> Point:
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        raise BundleError(_MALFORMED)
    return lat, lon

"""Stored arrays. Those of a loaded bundle are views of it, which lack the methods of bytes."""

from collections.abc import Iterator

Array = bytes | memoryview

_STEP = 2**18  # a copy of this much stays in the processor's cache


def are_equal(first: Array, second: Array) -> bool:
    """Many times faster than `==`, which compares views item by item."""
    return len(first) == len(second) and all(
        bytes(first[at : at + _STEP]) == bytes(second[at : at + _STEP])
        for at in range(0, len(first), _STEP)
    )


def occurrences(array: Array, part: bytes) -> Iterator[int]:
    """Each offset at which `part` starts."""
    for start in range(0, len(array), _STEP):
        piece, at = bytes(array[start : start + _STEP + len(part) - 1]), -1
        while (at := piece.find(part, at + 1)) >= 0:
            yield start + at


class ArrayReader:
    """A stream over an array. `io.BytesIO` would copy a view whole."""

    def __init__(self, array: Array) -> None:
        self._rest = memoryview(array)

    def read(self, size: int) -> bytes:
        piece, self._rest = self._rest[:size], self._rest[size:]
        return bytes(piece)

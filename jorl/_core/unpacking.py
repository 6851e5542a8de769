"""Unpacks msgpack, with views in place of copies of the arrays that its maps hold."""

from typing import Any

import msgpack

from jorl._core.arrays import ArrayReader

# msgpack's marks: a map of up to 15 entries, a longer one, and a bin with the bytes of its length.
_SHORT_MAPS, _MAP_16 = range(0x80, 0x90), 0xDE
_BINS = {0xC4: 1, 0xC5: 2, 0xC6: 4}
_MOST_FIELDS = 64  # a larger map is a table of words, which msgpack unpacks sooner by itself
_DEEPEST = 3  # a part, a CRF's name, and its fields
_READ_BYTES = 2**14


def unpack_in_place(data: memoryview) -> Any:
    """As `msgpack.unpackb`, and with its errors."""
    walk = _Walk(data)
    value = walk.value(0)
    if walk.position() != len(data):
        raise ValueError("there are bytes left over")
    return value


class _Walk:
    def __init__(self, data: memoryview) -> None:
        self._data = data
        self._go_to(0)

    def position(self) -> int:
        return self._start + int(self._unpacker.tell())

    def value(self, depth: int) -> Any:
        at = self.position()
        mark = self._number(at, 1)
        if width := _BINS.get(mark):
            start = at + 1 + width
            self._go_to(start + self._number(at + 1, width))
            return self._data[start : self._start]
        has_fields = mark in _SHORT_MAPS or (
            mark == _MAP_16 and self._number(at + 1, 2) <= _MOST_FIELDS
        )
        if has_fields and depth < _DEEPEST:
            count = self._unpacker.read_map_header()
            return {self._key(): self.value(depth + 1) for _ in range(count)}
        return self._unpacker.unpack()

    def _key(self) -> str:
        if not isinstance(key := self._unpacker.unpack(), str):
            raise ValueError("a key is no string")
        return key

    def _number(self, at: int, width: int) -> int:
        return int.from_bytes(self._data[at : at + width])

    def _go_to(self, at: int) -> None:
        self._start, rest = at, ArrayReader(self._data[at:])
        limit = max(len(self._data), _READ_BYTES)
        self._unpacker = msgpack.Unpacker(rest, read_size=_READ_BYTES, max_buffer_size=limit)

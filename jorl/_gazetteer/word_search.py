"""Finds rows by the first letters of the words of their names, addresses and areas."""

import re
from collections.abc import Iterable
from functools import cached_property

import msgpack
import numpy as np
from numpy.typing import NDArray

from jorl._core.arrays import ArrayReader
from jorl._gazetteer.gazetteer import MAX_DEPTH, Gazetteer
from jorl._gazetteer.stacking import named_rows, rows_of
from jorl._kernel.core import fold

Rows = NDArray[np.intp]

_SEPARATORS = re.compile(r"[\W_]+")
_ASCII_SEPARATORS = bytes(x if chr(x).isalnum() or x > 127 else 32 for x in range(256))


def words_of(text: str) -> list[bytes]:
    """In lower case, without accents. "St. John's" is "st" and "johns"."""
    folded = fold(text).replace("'", "")
    if folded.isascii():
        return folded.encode().translate(_ASCII_SEPARATORS).split()
    return _SEPARATORS.sub(" ", folded).encode(errors="replace").split()


class _Lines:
    """A line of words for each row, in one string: scanning it takes milliseconds."""

    def __init__(self, texts: Iterable[str | None]) -> None:
        text = bytearray()
        for line in texts:
            text += b"\n " + b" ".join(words_of(line)) if line else b"\n"
        self._octets = np.frombuffer(text + b"\n", np.uint8)
        self._starts = np.flatnonzero(self._octets == ord("\n"))
        self._words = np.flatnonzero(self._octets == ord(" ")).astype(np.uint32) + 1
        self._initials = self._octets[self._words]

    def find(self, prefix: bytes) -> tuple[Rows, NDArray[np.bool_]]:
        """The row of each word that starts so, and whether it is the row's first word."""
        at = self._words[self._initials == prefix[0]]
        for offset, octet in enumerate(prefix[1:], 1):
            at = at[self._octets[at + offset] == octet]
        rows = self._starts.searchsorted(at) - 1
        return rows, at - self._starts[rows] == 2

    def mask(self, prefix: bytes) -> NDArray[np.bool_]:
        """By row, with a last False for the parent -1."""
        mask = np.zeros(len(self._starts), np.bool_)
        mask[self.find(prefix)[0]] = True
        return mask

    def lengths(self, rows: Rows) -> Rows:
        return self._starts[rows + 1] - self._starts[rows] - 2


class WordSearch:
    """Making one reads every row."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer, self._parents = gazetteer, rows_of(gazetteer)["parent"]
        self._is_named = named_rows(gazetteer)
        self._names = _Lines(name for _, name in gazetteer.ids_and_names())

    def find(self, text: str) -> tuple[Rows, NDArray[np.float64]]:
        """The rows that have every word, the first in their name, and each one's fit from 0 to 1.

        The fit is the share of the name that was typed, and is halved if it starts otherwise.
        """
        first, *others = list(dict.fromkeys(words_of(text))) or [b""]
        if not first:
            return np.zeros(0, np.intp), np.zeros(0)
        rows, opens = self._names.find(first)
        rows, once = np.unique(rows, return_index=True)
        kept, typed = self._is_named[rows], np.full(len(rows), len(first))
        for word in others:
            in_name = self._names.mask(word)
            typed += in_name[rows] * (len(word) + 1)
            kept &= self._in_areas(in_name, rows) | self._addresses.mask(word)[rows]
        fit = np.minimum(1, typed / self._names.lengths(rows)) * np.where(opens[once], 1, 0.5)
        return rows[kept], fit[kept]

    def _in_areas(self, mask: NDArray[np.bool_], rows: Rows) -> NDArray[np.bool_]:
        found = mask[rows]
        for _ in range(MAX_DEPTH):
            rows = np.where(rows < 0, -1, self._parents[rows])
            found |= mask[rows]
        return found

    @cached_property
    def _addresses(self) -> _Lines:
        records = msgpack.Unpacker(ArrayReader(self._gazetteer.records))
        return _Lines(address for _, _, _, address in records)

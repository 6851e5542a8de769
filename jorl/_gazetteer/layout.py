"""The structs of places.pxi, and the offsets of lists of varying length, for numpy."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jorl._core.arrays import Array

ROW = np.dtype(
    [
        ("lat", "<i4"),
        ("lon", "<i4"),
        ("parent", "<i4"),
        ("category", "<u2"),
        ("kind", "u1"),
        ("prominence", "u1"),
    ]
)
ENTRY = np.dtype(
    [("row", "<u4"), ("form", "u1"), ("words", "u1"), ("jaccard", "u1"), ("priority", "u1")]
)


def sizes_of(offsets: Array) -> NDArray[np.uint32]:
    return np.diff(np.frombuffer(offsets, "<u4"))


def offsets_of(*sizes: ArrayLike) -> bytes:
    return bytes(4) + np.cumsum(np.concatenate(sizes)).astype("<u4").tobytes()

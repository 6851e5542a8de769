"""The structs of places.pxi, for numpy."""

import numpy as np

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

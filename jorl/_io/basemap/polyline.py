"""Google's encoded polylines, which take two or three characters a point in JSON."""

from collections.abc import Iterable
from itertools import groupby, pairwise

from jorl._core.post import Point


def encode(points: Iterable[Point], unit: float) -> str:
    """Each latitude and longitude becomes a step from the last, in units of `unit` degrees."""
    rounded = (x for x, _ in groupby((round(lat / unit), round(lon / unit)) for lat, lon in points))
    octets = bytearray()
    for last, point in pairwise([(0, 0), *rounded]):
        for step in (point[0] - last[0], point[1] - last[1]):
            value = ~(step << 1) if step < 0 else step << 1
            while value >= 32:
                octets.append(95 + (value & 31))
                value >>= 5
            octets.append(63 + value)
    return octets.decode()

"""Where a post was sent from: its coordinates, or the box of the place that it is tagged with."""

import math
from contextlib import suppress
from typing import Any

from jorl._core.errors import PostError
from jorl._core.post import Point, checked_point

# Texas or France fits. The centre of Canada is far from its towns, and nearer to others' towns.
_WIDEST_BOX_KM = 1500
_KM_A_DEGREE = 111.2


def position(lat: Any, lon: Any) -> Point | None:
    """None unless they are a point on the globe. Exports write no position as 0,0."""
    if lat is not None:
        with suppress(PostError):
            point = checked_point((lat, lon))
            return point if point != (0, 0) else None
    return None


def box_centre(box: Any) -> Point | None:
    """The centre of [W, S, E, N] or of a GeoJSON polygon's rings, unless the box is too wide."""
    match box:
        case [[*ring], *_]:
            corners = [position(x[1], x[0]) for x in ring if isinstance(x, list) and len(x) > 1]
        case [west, south, east, north]:
            corners = [position(south, west), position(north, east)]
        case _:
            return None
    points = [corner for corner in corners if corner]
    if not points or len(points) < len(corners):
        return None
    lats, lons = zip(*points, strict=True)
    south, north, west, east = min(lats), max(lats), min(lons), max(lons)
    if east - west > 180:  # it spans the date line
        west, east = east, west + 360
    lat, lon = (south + north) / 2, (west + east) / 2
    degrees = max(north - south, (east - west) * math.cos(math.radians(lat)))
    if degrees * _KM_A_DEGREE > _WIDEST_BOX_KM:
        return None
    return round(lat, 6), round(lon - 360 * (lon > 180), 6)

"""Reads where a post is from, as a person types or pastes it."""

import re
from contextlib import suppress
from urllib.parse import unquote

from jorl._core.coordinates import parse_position
from jorl._core.errors import PostError
from jorl._core.post import Point, checked_point
from jorl._core.results import Link
from jorl._places.scope import Scope

_LONGEST = 2000
_NUMBER = r"(-?\d{1,3}(?:\.\d+)?)"
# In the addresses of map sites. A pin's position comes before the middle of the view.
_IN_A_LINK = (
    rf"!3d{_NUMBER}!4d{_NUMBER}",
    rf"mlat={_NUMBER}&mlon={_NUMBER}",
    rf"(?:^geo:|[?&](?:q|ll|query|cp|coordinate)=|/@){_NUMBER}[,~][ +]?{_NUMBER}",
    rf"#map=[\d.]+/{_NUMBER}/{_NUMBER}",
)
_LINK = re.compile(r"https?://|geo:")
_LABELED_LAT, _LABELED_LON = (
    re.compile(rf"\b(?:{label})[\s\"':=]+{_NUMBER}(?=\s*(?:$|[;&)}}]|,(?!\d)|l))", re.IGNORECASE)
    for label in ("lat|latitude", "lon|lng|long|longitude")
)
_ONLY_ANGLES = re.compile(r"[\W\dNSEWº]*\d[\W\dNSEWº]*[ ,;][\W\dNSEWº]+")


def read_origin(text: str, scope: Scope) -> tuple[Point, Link | None]:
    """From coordinates in any usual form, a map site's address, or a row's name or id."""
    text = text.strip()[:_LONGEST]
    if point := _pasted_point(text):
        return point, None
    place = scope.place(text)
    return (place.lat, place.lon), place


def _pasted_point(text: str) -> Point | None:
    if _LINK.match(text):
        found = next(filter(None, (re.search(x, unquote(text)) for x in _IN_A_LINK)), None)
        if not found:
            raise PostError("That address holds no coordinates. Paste a latitude and a longitude.")
        return checked_point(found.groups())
    if (lat := _LABELED_LAT.search(text)) and (lon := _LABELED_LON.search(text)):
        return checked_point((lat[1], lon[1]))
    with suppress(ValueError):
        if point := parse_position(text):
            return point
    if _ONLY_ANGLES.fullmatch(text):
        with suppress(PostError):
            return checked_point(text)  # 0, 0 is no position in a file, but is one here
        raise PostError(
            "Give a latitude (-90 to 90) and then a longitude (-180 to 180), such as 43.66, -70.26."
        )
    return None

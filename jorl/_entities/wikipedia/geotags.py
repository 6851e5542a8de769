"""Reads an article's own coordinates from its {{coord}} template."""

import re

from jorl._core.post import Point

_COORD = re.compile(r"\{\{\s*coord\s*\|([^{}]{1,400})", re.IGNORECASE)
# An article may give the coordinates of much else; its own are those shown beside its title.
_BESIDE_THE_TITLE = re.compile(r"display\s*=[^|]*\b(title|t|it|ti)\b", re.IGNORECASE)
_OFF_THE_EARTH = re.compile(r"globe\s*[:=]\s*(?!earth)", re.IGNORECASE)
_NUMBER = r"-?\d{1,3}(?:\.\d*)?"
_DECIMAL = re.compile(rf"({_NUMBER})\|({_NUMBER})(?:\||$)")
_SEXAGESIMAL = re.compile(rf"((?:{_NUMBER}\|){{1,3}})([NS])\|((?:{_NUMBER}\|){{1,3}})([EW])\b")


def geotag(wikitext: str) -> Point | None:
    for template in _COORD.findall(wikitext):
        if _BESIDE_THE_TITLE.search(template) and not _OFF_THE_EARTH.search(template):
            values = (x.strip().upper() for x in template.split("|") if "=" not in x)
            point = _point("|".join(filter(None, values)))
            if point and abs(point[0]) <= 90 and abs(point[1]) <= 180:
                return point
    return None


def _point(values: str) -> Point | None:
    if match := _SEXAGESIMAL.match(values):
        return _degrees(match[1], match[2]), _degrees(match[3], match[4])
    if match := _DECIMAL.match(values):
        return float(match[1]), float(match[2])
    return None


def _degrees(parts: str, hemisphere: str) -> float:
    size: float = sum(float(x) / 60**at for at, x in enumerate(parts.split("|")[:-1]))
    return -size if hemisphere in "SW" else size

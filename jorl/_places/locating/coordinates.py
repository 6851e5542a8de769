"""Coordinates written in a post: "Lat=44.90 Lon=10.94", "N41.6/E144.1", "51.5007, -0.1246"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from jorl._core.coordinates import parse_point
from jorl._core.distance import distance_km
from jorl._core.post import Point
from jorl._core.results import Location
from jorl._gazetteer.columns import KM_A_DEGREE
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.locating.geodesy import rounded
from jorl._places.locating.scene import Scene

_LAT_WORDS = "latitudine|latitude|latitud|lat|breite|enlem|широта|lintang"
_LON_WORDS = "longitudine|longitude|longitud|long|lon|lng|länge|boylam|долгота|bujur"
# Hemispheres in other letters.
_SIDES = {"LU": "N", "LS": "S", "BT": "E", "BB": "W", "С.Ш.": "N", "Ю.Ш.": "S", "В.Д.": "E"}
_SIDES |= {"З.Д.": "W", "北緯": "N", "南緯": "S", "東経": "E", "西経": "W"}
_SIDES |= {"NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W"}
_SIDES |= {"NORTE": "N", "SUR": "S", "SUL": "S", "ESTE": "E", "LESTE": "E", "OESTE": "W"}
_SIDES |= {"NORD": "N", "SUD": "S", "SÜD": "S", "EST": "E", "OST": "E", "OUEST": "W", "OVEST": "W"}

CUES = (
    *(f"{word} {mark}" for word in _LAT_WORDS.split("|") for mark in "0:=-./,"),
    *(
        f"{mark}0 {gap} 0{mark}0"
        for mark in ".,"
        for gap in ("", "-", ", -", "/", "/-", ";", "; -")
    ),
    *(f"{mark}0 {side}" for mark in ".," for side in ("n", "s", "°", "º", "ºn", "ºs", "lu", "ls")),
    *(".0, 0.0", "0° 0", "0º 0", "0°n", "0°s", "n 0.0", "s 0.0", ".0 north", ".0 south"),
    *(".0 norte", ".0 sur", ".0 sul", ".0 nord", ".0 sud", ".0 &mlon", '.0, "lon', '.0, "lng'),
    *('.0, "longitude', ', "lat', ', "latitude', "0 0 0 n", "0 0 0 s", "n 0 0.0", "s 0 0.0"),
    *("с.ш.", "ю.ш.", "北緯", "南緯"),
)

# Compiled on first use.
_SIDE = "|".join([*map(re.escape, _SIDES), "[NSEWO]"])
_ANGLE = (
    r"(?<!\d)(?<!\d[.:])(?P<sign>[-−+]?)(?P<size>\d{1,3}(?:[.,]\d{1,15}(?!\d|\.\d))?"
    r"(?: ?[°º度](?: ?\d\d?(?:\.\d+)? ?['′’分](?: ?\d\d?(?:[.,]\d+)? ?(?:''|[\"″”秒]))?)?)?)(?!\d)"
)
_SIDE_BEFORE = rf"(?i)(?<![a-z'’])({_SIDE}) ?\Z"
_SIDE_AFTER = rf"(?i) ?({_SIDE})(?![a-z])"
_GAP = (
    rf'(?i)[ ,;/|&、"-]{{0,4}}(?:and )?(?P<label>m?(?:{_LON_WORDS}|{_LAT_WORDS})\.?[ :="]{{0,4}})?'
)
_LABEL = (
    rf"(?i)(?:(?-i:(?<![a-z]))(?:{_LAT_WORDS})\.?(?:[ /,]+(?:{_LON_WORDS}))?|\bgeo|\bgps"
    r"|[?&](?:q|ll|mlat)|#map=\d+/"
    r'|\b(?P<lon>longitude|lon|lng|(?-i:POINT)(?= ?\()|coordinates(?=": ?\[))(?:[ /,]+lat)?)'
    r'[ :=("\[]*\Z'
)
# As sailors write them, with no marks: "35-12.5N 014-30.2E", "N 47 36.123 W 122 19.456".
_SPACED = r"\d{1,3}[ -]\d\d?(?:[ -]\d\d(?:\.\d{1,4})?|\.\d{1,4})"
_SPACED_PAIR = (
    rf"(?<![\w.])(?:({_SPACED} ?[NS])[ ,/]{{1,3}}({_SPACED} ?[EW])"
    rf"|([NS] ?{_SPACED})[ ,/]{{1,3}}([EW] ?{_SPACED}))\b"
)
_CUT = (".", "…")  # a repost's end, which may have lost digits
_MARKS = str.maketrans("度分秒", "°'\"")

MOST_CHARACTERS = 50_000  # of a text, that are read for offsets and coordinates
_LONGEST_GAP = 24
_MOST_PAIRS = 20
_DECIMALS_ALONE, _DECIMALS_BY_A_PLACE = 4, 2  # that a pair needs if nothing marks it as one
_BY_A_PLACE_KM, _FARTHEST_KM = 150, 2000  # a storm is named with the coast that it heads for
_BY_A_TOWN_KM = 50
_LEAST_RADIUS_KM = 0.02  # a phone's fix


class _Pair(NamedTuple):
    start: int
    end: int
    point: Point
    decimals: float  # of a degree, in the coarser of the two
    is_marked: bool  # by labels, hemispheres or degrees
    has_o: bool  # which is west in Spanish and east in German, so a place must tell


def written_point(scene: Scene, gazetteer: Gazetteer) -> Location | None:
    """The first pair that fits the post's places, with a lost sign or its order put right."""
    text = scene.text[:MOST_CHARACTERS]
    for pair in islice(chain(_pairs(text), _spaced_pairs(text)), _MOST_PAIRS):
        names = [x for x in scene.names if x.row >= 0 and x.start < len(text)]
        places = _circles(gazetteer, {x.row for x in names}) + [(x, 0) for x in scene.near]
        point = _checked(pair, places)
        if not point and pair.decimals >= _DECIMALS_ALONE:  # the link may be the wrong namesake
            rivals = _circles(gazetteer, {row for x in names for row in x.rivals})
            is_by_one = any(distance_km(pair.point, x) < _BY_A_TOWN_KM for x, _ in rivals)
            point = pair.point if is_by_one else None
        if point:
            radius = max(_LEAST_RADIUS_KM, 0.7 * KM_A_DEGREE * 10**-pair.decimals)
            return rounded(Location(*point, radius, pair.start, pair.end, "coordinates"))
    return None


def _circles(gazetteer: Gazetteer, rows: set[int]) -> list[tuple[Point, float]]:
    return [((x.lat, x.lon), x.radius_km or 0) for x in map(gazetteer.link, rows)]


def _checked(pair: _Pair, places: Sequence[tuple[Point, float]]) -> Point | None:
    def km_away(point: Point) -> float:
        return min(distance_km(point, x) - radius for x, radius in places)

    lat, lon = pair.point
    if not pair.is_marked and pair.decimals < _DECIMALS_ALONE:
        # Two prices fall in a large country by chance, but seldom by a town.
        places = [x for x in places if x[1] < _BY_A_PLACE_KM]
        return pair.point if places and km_away(pair.point) < _BY_A_TOWN_KM else None
    if not places:
        is_spread = abs(lat - lon) < max(1, abs(lat) / 10)  # two rates, or two lap times
        return None if pair.has_o or (is_spread and not pair.is_marked) else pair.point
    readings = [(lat, lon), (lat, -lon), (-lat, lon), (-lat, -lon), (lon, lat)]
    fitting = (x for x in readings if abs(x[0]) <= 90 and km_away(x) < _BY_A_PLACE_KM)
    if point := next(fitting, None):
        return point
    if km_away(pair.point) < _FARTHEST_KM:
        return pair.point if pair.is_marked or pair.decimals > _DECIMALS_ALONE else None
    # Far from every name, a marked pair is still surer than a link, unless a sign looks lost.
    is_doubtful = pair.has_o or any(km_away(x) < _FARTHEST_KM for x in readings[1:4])
    return pair.point if pair.is_marked and not is_doubtful else None


def _pairs(text: str) -> Iterator[_Pair]:
    first = None
    for second in re.finditer(_ANGLE, text):
        is_close = first and second.start() - first.end() <= _LONGEST_GAP
        if first and is_close and (pair := _pair(text, first, second)):
            yield pair
        first = second


def _spaced_pairs(text: str) -> Iterator[_Pair]:
    for found in re.finditer(_SPACED_PAIR, text):
        angles = [x.replace("-", " ") for x in found.groups() if x]
        with suppress(ValueError):
            if point := parse_point(*angles):
                yield _Pair(*found.span(), point, min(map(_decimals, angles)), True, False)


def _pair(text: str, first: re.Match[str], second: re.Match[str]) -> _Pair | None:
    decimals = min(_decimals(x["size"]) for x in (first, second))
    has_degrees = all(not x["size"][-1].isdigit() for x in (first, second))
    start, end, sides, gap = _with_sides(text, first, second)
    if not (joint := re.fullmatch(_GAP, gap)) or not (gap or sides[0]):
        return None
    label = re.compile(_LABEL).search(text, max(0, start - _LONGEST_GAP), start)
    if not (
        decimals or has_degrees or (label and joint["label"] and text[end : end + 1] not in _CUT)
    ):
        return None
    # "10.5 s 12.3 w" are seconds and watts.
    has_sides = sides[0] and (has_degrees or decimals > 1 or not text[start:end].islower())
    is_marked = bool(label or has_sides or (has_degrees and decimals >= _DECIMALS_BY_A_PLACE))
    if not is_marked and (decimals < _DECIMALS_BY_A_PLACE or not _stands_alone(text, start, end)):
        return None
    if not is_marked and (joint["label"] or "-" in gap or "&" in gap):
        return None
    angles = [
        x["sign"] + x["size"].translate(_MARKS) + side.replace("O", "W")
        for x, side in zip((first, second), sides, strict=True)
    ]
    orders = [angles[::-1] if label["lon"] else angles] if label else [angles, angles[::-1]]
    for order in orders:
        with suppress(ValueError):
            point, start = parse_point(*order), label.start() if label else start
            return point and _Pair(start, end, point, decimals, is_marked, "O" in sides)
    return None


def _with_sides(
    text: str, first: re.Match[str], second: re.Match[str]
) -> tuple[int, int, list[str], str]:
    """The pair's span, its hemispheres if both are given, and the text between its angles."""
    a, b = (re.compile(_SIDE_AFTER).match(text, x.end()) for x in (first, second))
    if a and b:
        span, gap = (first.start(), b.end()), text[a.end() : second.start()]
    else:
        before = re.compile(_SIDE_BEFORE)
        a, b = (before.search(text, max(0, x.start() - 6), x.start()) for x in (first, second))
        if not (a and b):
            return first.start(), second.end(), ["", ""], text[first.end() : second.start()]
        span, gap = (a.start(), second.end()), text[first.end() : b.start()]
    return *span, [_SIDES.get(x[1].upper(), x[1].upper()) for x in (a, b)], gap


def _decimals(size: str) -> float:
    """A minute is worth 1.8 of them, and a second 3.6."""
    *larger, last = re.findall(r"\d+(?:[.,]\d+)?", size)
    return 1.78 * len(larger) + len(last.replace(",", ".").partition(".")[2])


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Not money, a measure, or two of a longer list."""
    before, after = text[max(0, start - 3) : start], text[end : end + 8]
    return not (
        re.search(r"(?:[$€£¥\w]|\d[,;/] ?)\Z", before)
        or re.match(r"[%$€£a-zA-Z]|[,;/]? ?-?\d+[.,]\d\d", after)
    )

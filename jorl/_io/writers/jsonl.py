"""Writes a result as JSON: the text of `json.dumps(result.to_dict())`, made faster.

Most of that text is links, and posts name the same places again and again.
"""

import json
from functools import lru_cache
from json.encoder import encode_basestring_ascii as quoted
from typing import Any

from jorl._core.results import Article, Link, LocatedResult, Location, Mention, Result

_CACHED_LINKS = 8192

to_json = json.JSONEncoder(check_circular=False).encode

_number_json = lru_cache(2048, typed=True)(str)  # confidences have three decimals
# By a link's identity, as a hash costs a call. Each entry holds its link, so that stays its own.
_links: dict[int, tuple[str, object]] = {}


def json_line(result: Result[Any]) -> bytes:
    return result_json(result, "\n").encode()


def result_json(result: Result[Any], end: str = "") -> str:
    id_ = quoted(result.id) if isinstance(result.id, str) else to_json(result.id)
    mentions = ", ".join(map(_mention_json, result.mentions)) if result.mentions else ""
    details = details_json(result.author, result.time, result.near, result.error)
    if type(result) is LocatedResult:
        details += f', "location": {_location_json(result.location)}'
    return f'{{"id": {id_}, "text": {quoted(result.text)}, "mentions": [{mentions}]{details}}}{end}'


def is_located(line: bytes) -> bool:
    """Of a line that has a `location`, which is its last field."""
    return not line.endswith(b"null}\n")


def details_json(author: object, time: object, near: object, error: str | None = None) -> str:
    """The fields after the mentions."""
    details = f', "error": {quoted(error)}' if error else ""
    if author:
        details += f', "author": {_value_json(author)}'
    if time:
        details += f', "time": {_value_json(time)}'
    if near:
        details += f', "near": {to_json(near)}'
    return details


@lru_cache(_CACHED_LINKS, typed=True)
def circle_json(lat: float, lon: float, radius_km: float) -> bytes:
    """A location's first fields."""
    return to_json({"lat": lat, "lon": lon, "radius_km": radius_km})[1:-1].encode()


def _location_json(location: Location | None) -> str:
    if location is None:
        return "null"
    circle = circle_json(location.lat, location.lon, location.radius_km).decode()
    words = f'"start": {location.start}, "end": {location.end}'
    return f'{{{circle}, {words}, "method": "{location.method}"}}'


def _value_json(value: object) -> str:
    return quoted(value) if isinstance(value, str) else to_json(value)


def _mention_json(mention: Mention[Any]) -> str:
    if mention.type or mention.alternatives:
        return to_json(mention.to_dict())
    link = mention.link
    known = _links.get(id(link)) or _remember(link)
    return (
        f'{{"start": {mention.start}, "end": {mention.end}, "text": {quoted(mention.text)}, '
        f'"confidence": {_number_json(mention.confidence)}, "link": {known[0]}}}'
    )


def _remember(link: Link | Article | None) -> tuple[str, object]:
    if len(_links) >= _CACHED_LINKS:
        _links.clear()
    _links[id(link)] = known = to_json(link and link.to_dict()), link
    return known

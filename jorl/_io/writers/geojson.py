"""Writes GeoJSON with a feature for each mention. One with no point has no geometry."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from jorl._core.post import MAX_PIECE_LENGTH, FilePost
from jorl._core.results import AREA_FIELDS, Article, Mention, Result


def encode(_: FilePost, result: Result) -> bytes:
    return _encoded(_feature(result, x, _place_properties(x)) for x in result.mentions)


def encode_entities(_: FilePost, result: Result[Article]) -> bytes:
    return _encoded(_feature(result, x, _entity_properties(x)) for x in result.mentions)


def write(posts: Iterable[bytes], stream: BinaryIO) -> None:
    stream.write(b'{"type": "FeatureCollection", "features": [')
    for number, features in enumerate(filter(None, posts)):
        stream.write((b",\n" if number else b"\n") + features)
    stream.write(b"\n]}\n")


def _encoded(features: Iterable[dict[str, Any]]) -> bytes:
    return ",\n".join(json.dumps(x, ensure_ascii=False) for x in features).encode(errors="replace")


def _feature(result: Result[Any], mention: Mention[Any], own: dict[str, Any]) -> dict[str, Any]:
    link = mention.link
    point = [link.lon, link.lat] if link and link.lat is not None else None
    is_shown = len(result.text) <= MAX_PIECE_LENGTH or mention is result.mentions[0]
    return {
        "type": "Feature",
        "geometry": point and {"type": "Point", "coordinates": point},
        # GDAL takes a property called "id" for the feature's own, which must not repeat.
        "properties": {
            "post_id": result.id,
            "text": result.text if is_shown else None,
            "author": result.author,
            "time": result.time,
            "mention": mention.text,
            "start": mention.start,
            "end": mention.end,
            "confidence": mention.confidence,
            **own,
        },
    }


def _entity_properties(mention: Mention[Article]) -> dict[str, Any]:
    link = mention.link
    return {
        "type": mention.type,
        "title": link and link.name,
        "url": link and link.url,
        "entity_id": link and link.id,
    }


def _place_properties(mention: Mention) -> dict[str, Any]:
    link = mention.link
    return {
        "place_id": link and link.id,
        "place_name": link and link.name,
        "kind": link and link.kind,
        "country": link and link.country,
        "address": link and link.address,
        **{name: link and getattr(link, name) for name in AREA_FIELDS},
    }

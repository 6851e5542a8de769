"""Writes a map report from results, and reads its data back as the page does."""

import json
import re
import zlib
from base64 import b64decode
from io import BytesIO
from itertools import accumulate, islice
from types import SimpleNamespace

from jorl._core.results import Link, Mention, Result
from jorl._io.writers.formats import Format, Style, writer

START = 1_700_000_000


def town(name, lat=60.0, lon=11.0, **fields):
    return Link(
        **{"id": name, "name": name, "kind": "city", "country": "NO"} | fields, lat=lat, lon=lon
    )


def post(*pieces, time=None, id_=None, author=None):
    """A piece is text, or a mention: its words, its link and its confidence."""
    text, mentions = "", []
    for piece in pieces:
        if not isinstance(piece, str):
            piece, link, confidence = piece
            mentions.append(Mention(len(text), len(text) + len(piece), piece, confidence, link))
        text += piece
    return Result(id_, text, tuple(mentions), author=author, time=time and str(time))


def page_of(results):
    chosen, stream = writer(Format.HTML, Style()), BytesIO()
    chosen.write((chosen.encode(None, x) for x in results), stream)
    return stream.getvalue().decode()


def unpacked(page):
    """Its places, and its posts: each a weight, a time, (place, confidence) pairs and any text."""
    report, texts = (
        json.loads(re.search(f'id="{x}">(.*?)</script>', page)[1]) for x in ("report", "texts")
    )
    places, wordings, columns = [], _list(report["wordings"]), report["columns"]
    for *own, setting in _list(report["places"]):
        fields = zip(("name", "id", "lat", "lon", "radius_km", "address"), own, strict=True)
        places.append((places[setting] if isinstance(setting, int) else setting) | dict(fields))
    names = [None, *(x["name"] for x in places)]
    names += [places[at]["name"] if at >= 0 else words for at, words in wordings]
    count = columns["posts"]
    times = list(
        accumulate(_column(columns["timeSteps"], columns["timed"]), initial=columns["firstTime"])
    )
    numbers, confidences = (
        _column(columns[x], columns["mentions"]) for x in ("names", "confidences")
    )
    mentions = ((names[x], steps / 1000) for x, steps in zip(numbers, confidences, strict=True))
    kept = _list(texts["runs"])
    by_post = dict(
        zip((x % count for x in accumulate(_column(texts["steps"], len(kept)))), kept, strict=True)
    )
    weights, sizes = (_column(columns[x], count) for x in ("weights", "sizes"))
    posts = [
        SimpleNamespace(
            weight=weights[at],
            time=times[at + 1] if at < columns["timed"] else None,
            mentions=list(islice(mentions, sizes[at])),
            details=by_post.get(at, [])[:3],
            text="".join(x if isinstance(x, str) else x[1] for x in by_post.get(at, [])[3:]),
        )
        for at in range(count)
    ]
    return SimpleNamespace(places=places, posts=posts, ids=_list(texts["ids"]))


def _list(runs):
    return [
        item
        for run in runs
        for item in (json.loads(zlib.decompress(b64decode(run))) if isinstance(run, str) else [run])
    ]


def _column(packed, length):
    planes = zlib.decompress(b64decode(packed))
    return [int.from_bytes(planes[at::length], "little") for at in range(length)]

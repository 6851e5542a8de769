"""The HTML results: a map of places, and a list of posts with their entities."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import BinaryIO

from jorl._core.results import Article, Link, Mention, Result
from jorl._io.pages import render
from jorl._io.writers.tally import Tally
from jorl._io.writers.text import parts

# Credits by a row's id prefix. The page itself credits the outlines.
_CREDITS = {
    "geonames": "Places from GeoNames (geonames.org), CC BY 4.0.",
    "osm": "Places © OpenStreetMap contributors, ODbL.",
    "wiki": "Places from Wikipedia, CC BY-SA.",
}
_LONGEST_PIN_NAME = 80


def for_map(result: Result) -> Result | None:
    return result if result.mentions else None


def location_for_map(result: Result) -> Result | None:
    """With its location as its one mention, which is as sure as the surest name in its words."""
    if (spot := result.location) is None:
        return None
    words = result.text[spot.start : spot.end]
    names = [x for x in result.mentions if x.link and spot.start < x.end and x.start < spot.end]
    confidence = max((x.confidence for x in names), default=1.0)
    pin = spot.link
    if pin is None or spot.method != "place":
        # A row's id in the pin's gets its source credited.
        rows = filter(None, (spot.link, *(x.link for x in names)))
        id_ = f"{next((row.id for row in rows), spot.method)} {spot.lat},{spot.lon}"
        pin = Link(id_, words[:_LONGEST_PIN_NAME], spot.method, None, spot.lat, spot.lon)
        pin = replace(pin, radius_km=spot.radius_km)
    return replace(result, mentions=(Mention(spot.start, spot.end, words, confidence, pin),))


def write_map(
    is_of_locations: bool,
    has_tiles: bool,
    title: str,
    left_out: Callable[[], list[str]],
    results: Iterable[Result | None],
    stream: BinaryIO,
) -> None:
    tally = Tally()
    for result in results:
        tally.add(result)
    stream.writelines(
        render(
            "report.html",
            title=title,
            has_tiles=has_tiles,
            totals=tally.totals,
            report=tally.to_dict(),
            notes=[*left_out(), *tally.notes(is_of_locations)],
            credits=[_CREDITS[x] for x in sorted(_CREDITS.keys() & tally.id_prefixes())],
        )
    )


def write_entities(
    title: str,
    left_out: Callable[[], list[str]],
    results: Iterable[Result[Article]],
    stream: BinaryIO,
) -> None:
    stream.writelines(
        render("entities.html", title=title, results=results, parts=parts, notes=left_out)
    )

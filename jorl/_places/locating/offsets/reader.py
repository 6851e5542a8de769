"""Reads a post's offsets and gives the one location that they come to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from jorl._core.post import Point
from jorl._core.results import Location
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import rough_words
from jorl._places.locating.coordinates import CUES, MOST_CHARACTERS
from jorl._places.locating.geodesy import centre, km_apart, rounded
from jorl._places.locating.offsets.anchors import AREAS, Anchor, Anchors, names_within
from jorl._places.locating.offsets.between import betweens, neighbours
from jorl._places.locating.offsets.coasts import off_coast
from jorl._places.locating.offsets.grammar import LANGUAGES, grammar_of
from jorl._places.locating.offsets.phrases import Phrase, phrases_in
from jorl._places.locating.offsets.placing import placed
from jorl._places.locating.offsets.tagging import Tags
from jorl._places.locating.precedence import named_elsewhere, offset_or_name
from jorl._places.locating.scene import Scene

# Classes of cues: a bit for each language's offsets, one for its "between", and one more.
COORDINATE_CUES = 1 << 2 * len(LANGUAGES)
BETWEEN_CUES = COORDINATE_CUES - (1 << len(LANGUAGES))
_MOST_PHRASES = 20
_NEARBY = 200  # characters


def cue_phrases() -> Iterator[tuple[str, int]]:
    """For the kernel's `Cues`. A post with none of them has no offset and no coordinates."""
    for bit, grammar in enumerate(map(grammar_of, LANGUAGES)):
        yield from ((cue, 1 << bit) for cue in grammar.cues())
        for cue in grammar.phrases("between") + grammar.phrases("between_after"):
            yield cue, 1 << len(LANGUAGES) + bit
    yield from ((cue, COORDINATE_CUES) for cue in CUES)


class _Offset(NamedTuple):
    phrase: Phrase
    anchor: Anchor
    location: Location


class Offsets:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def __call__(self, scene: Scene, classes: int) -> Location | None:
        """The post's location: an offset, or the named place that it yields to.

        `classes` are those of the post's cues.
        """
        languages = _languages(classes)
        pairing = _languages(classes >> len(LANGUAGES)) if neighbours(scene.names) else ()
        if not (languages or pairing):
            return scene.main
        text = scene.text[:MOST_CHARACTERS]
        if "@" in text:  # "@40km" is no handle
            text = "".join(("@", " ")[x[:1].isdigit()] + x for x in text.split("@"))[1:]
        words, anchors = rough_words(text), Anchors(self._gazetteer, scene)
        tags = {x: Tags(text, words, grammar_of(x)) for x in {*languages, *pairing}}
        phrases = phrases_in(tags[x] for x in languages)[:_MOST_PHRASES]
        offsets = list(self._offsets(scene, phrases, anchors))
        impersonal = [x for x in offsets if not x.phrase.is_personal]
        if offsets and not impersonal:
            if offsets[0].phrase.kind == "around":
                return scene.main  # "I live 20 miles from Moore" is about Moore, if anything
            if named := named_elsewhere(offsets[0].location, scene, self._gazetteer):
                return named
        found = _combined(impersonal or offsets, phrases) if offsets else None
        for code in pairing:
            if between := next(betweens(tags[code], scene.names, anchors), None):
                found = between if not found or _refines(between, found) else found
                break
        return offset_or_name(rounded(found), scene, self._gazetteer) if found else scene.main

    def _offsets(
        self, scene: Scene, phrases: Sequence[Phrase], anchors: Anchors
    ) -> Iterator[_Offset]:
        for phrase in phrases:
            if not (anchor := anchors.of(phrase)):
                continue
            towns = self._towns_in(scene, anchor) if phrase.kind == "offshore" else ()
            if circle := placed(phrase, anchor.link, towns):
                spans = [anchor[:2], *(phrase.span(x) for x in (phrase.head, phrase.tail) if x)]
                start, end = min(x[0] for x in spans), max(x[1] for x in spans)
                location = Location(*circle[0], circle[1], start, end, "offset", anchor.link)
                yield _Offset(phrase, anchor, location)

    def _towns_in(self, scene: Scene, area: Anchor) -> tuple[Point, ...]:
        if area.link.kind not in AREAS:
            return ()
        names = names_within(scene.names, area.start - _NEARBY, area.end + _NEARBY)
        links = (self._gazetteer.link(x.row) for x in names if x.row >= 0)
        return tuple(
            (x.lat, x.lon)
            for x in links
            if x.country == area.link.country and x.kind != "country" and x != area.link
        )


def _languages(bits: int) -> list[str]:
    return [code for bit, code in enumerate(LANGUAGES) if bits >> bit & 1]


def _combined(offsets: Sequence[_Offset], phrases: Sequence[Phrase]) -> Location:
    """The first that is fully told, else the first, narrowed by the others that agree with it."""
    full = [x for x in offsets if x.phrase.distance and x.phrase.point]
    best: Location = (full or offsets)[0].location
    for phrase, anchor, location in offsets:
        if (
            phrase.kind == "around"
            and phrase.distance
            and any(x.kind == "offshore" for x in phrases)
        ):
            # "Off the coast, 15 miles from Champerico"
            circle = off_coast(anchor.link, phrase.distance.value, None, None, ())
            if circle and not full:
                return replace(location, lat=circle[0][0], lon=circle[0][1], radius_km=circle[1])
        if not full and _refines(location, best):
            best = location
    agreeing = {x.anchor.link: x.location for x in reversed(full) if _agree(x.location, best)}
    if len(agreeing) < 2:
        return best
    lat, lon = centre(((x.lat, x.lon), x.radius_km**-2) for x in agreeing.values())
    finest: Location = min(agreeing.values(), key=lambda x: x.radius_km)
    return replace(finest, lat=lat, lon=lon)


def _agree(a: Location, b: Location) -> bool:
    """Whether one's circle holds the other's point."""
    return km_apart(a, b) < max(a.radius_km, b.radius_km)


def _refines(finer: Location, wider: Location) -> bool:
    return finer.radius_km < wider.radius_km and _agree(finer, wider)

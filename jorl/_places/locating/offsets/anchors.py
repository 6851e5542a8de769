"""Finds the place that an offset is measured from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jorl._core.distance import distance_km
from jorl._core.results import Link
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.locating.offsets.phrases import Phrase
from jorl._places.locating.offsets.shores import has_coast
from jorl._places.locating.offsets.tagging import Tags
from jorl._places.locating.scene import Name, Scene

AREAS = ("continent", "region", "country", "state", "county")
_QUALIFIERS = ("country", "state")
_LEAST_CONFIDENCE = 0.6  # of a name that only the edited post has
_MOST_RIVALS = 4
_SMALL_COUNTY_KM = 15
_CONTEXT = 200  # characters each way that are linked again
_BEYOND_AN_AREA_KM = 50  # a town just over a border is often given the wrong side's name


class Anchor(NamedTuple):
    start: int
    end: int
    link: Link


class Anchors:
    def __init__(self, gazetteer: Gazetteer, scene: Scene) -> None:
        self._gazetteer, self._scene = gazetteer, scene

    def of(self, phrase: Phrase) -> Anchor | None:
        scene, spans = self._scene, [phrase.span(x) for x in (phrase.head, phrase.tail) if x]
        low, high = max(0, spans[0][0] - _CONTEXT), spans[-1][1] + _CONTEXT
        names = names_within(scene.names, low, high)
        is_bare = phrase.kind == "beyond" and not phrase.distance
        if is_bare and (_is_in_a_name(spans[0], names) or _is_a_surname(phrase, names)):
            return None
        edges = _edges(phrase)
        if not edges:
            return None
        name = _name_at(phrase, edges, names)
        if not name and _may_be_a_name(phrase, edges[-1], names):
            for is_cut, text in enumerate(_edited(phrase, edges[-1], low, high)):
                names = [x._replace(start=x.start + low, end=x.end + low) for x in scene.link(text)]
                # A distance is itself a sign that a place follows.
                least = 0 if phrase.distance and not is_cut else _LEAST_CONFIDENCE
                sure = [x for x in names if x.confidence >= least]
                if name := _name_at(phrase, edges, sure):
                    break
        if not name:
            return None
        name = name._replace(end=_end_with_town_word(phrase, name.end))
        if phrase.kind == "offshore":
            name = self._by_the_sea(name)
        anchor = self.resolved(name, names, wants_town=phrase.kind != "offshore")
        return None if anchor and _only_describes(phrase, anchor) else anchor

    def resolved(self, name: Name, names: Sequence[Name], wants_town: bool) -> Anchor | None:
        """The row that fits the name's qualifier, if any does."""
        link, ancestors = self._gazetteer.link, self._gazetteer.ancestors
        rows = [name.row, *(x for x in name.rivals if self._is_allowed(x))]
        if area := self.qualifier(name, names):
            rows = [x for x in rows if any(self._holds(y, x) for y in self._areas(area))]
        elif others := {x.row for x in names if x.row >= 0 and x.row != name.row}:
            # A namesake in an area that the post names, where the link lies in none of them.
            inside = [x for x in rows if not others.isdisjoint(ancestors(x))]
            is_tied = any(self._holds(name.row, x) or self._are_near(name.row, x) for x in others)
            rows = rows if is_tied or not inside or name.row in inside else inside
        if not rows:
            return None
        row = rows[0]
        if wants_town and link(row).kind in AREAS[3:]:  # "20 km north of São Paulo"
            towns = (x for x in rows if link(x).kind == "city" and self._is_seat(x, row))
            row = next((x for x in towns if link(x).name in link(row).name), row)
        return Anchor(name.start, name.end, link(row))

    def qualifier(self, name: Name, names: Sequence[Name]) -> Name | None:
        """The state or the country that is named right after it."""
        after = next((x for x in names if x.start >= name.end), None)
        if not after or after.row < 0 or self._scene.text[name.end : after.start].strip(" ,#("):
            return None
        return after if self._gazetteer.link(after.row).kind in _QUALIFIERS else None

    def _by_the_sea(self, name: Name) -> Name:
        """An unsure link with no coast yields to a likely namesake that has one."""
        link = self._gazetteer.link
        if name.confidence >= _LEAST_CONFIDENCE or not name.rivals or has_coast(link(name.row)):
            return name
        for rival in name.rivals[:_MOST_RIVALS]:
            if self._is_allowed(rival) and has_coast(link(rival)):
                return name._replace(row=rival, rivals=[name.row, *name.rivals])
        return name

    def _is_seat(self, town_row: int, area_row: int) -> bool:
        """A capital may be a district of its own, with the province around it."""
        if area_row in self._gazetteer.ancestors(town_row):
            return True
        town, area = map(self._gazetteer.link, (town_row, area_row))
        km = distance_km((town.lat, town.lon), (area.lat, area.lon))
        is_capital = town.name in (town.admin1 or "")
        return is_capital and town.country == area.country and km < (area.radius_km or 0)

    def _areas(self, name: Name) -> list[int]:
        return [x for x in (name.row, *name.rivals) if self._gazetteer.link(x).kind in AREAS]

    def _is_allowed(self, row: int) -> bool:
        return self._scene.allowed is None or bool(self._scene.allowed[row])

    def _are_near(self, row: int, other: int) -> bool:
        a, b = map(self._gazetteer.link, (row, other))
        return a.country == b.country and b.kind not in AREAS

    def _holds(self, area_row: int, row: int) -> bool:
        if area_row == row or area_row in self._gazetteer.ancestors(row):
            return True
        area, place = map(self._gazetteer.link, (area_row, row))
        if area.kind == "country" and place.country == area.country:
            return True
        km = distance_km((area.lat, area.lon), (place.lat, place.lon))
        is_placed = place.country if area.kind == "country" else place.admin1
        return km < _BEYOND_AN_AREA_KM + (0 if is_placed else 1.5 * (area.radius_km or 0))


def is_area(link: Link) -> bool:
    """A small county is a town in many countries."""
    is_small = link.kind == "county" and (link.radius_km or 0) <= _SMALL_COUNTY_KM
    return link.kind in AREAS and not is_small


def names_within(names: Sequence[Name], low: int, high: int) -> Sequence[Name]:
    first, stop = (bisect_left(names, at, key=lambda x: x.start) for at in (low, high))
    return names[first:stop]


def _is_in_a_name(span: tuple[int, int], names: Sequence[Name]) -> bool:
    """As in "West of Scotland"."""
    return any(x.row >= 0 and x.start < span[1] - 3 and span[1] < x.end for x in names)


def _is_a_surname(phrase: Phrase, names: Sequence[Name]) -> bool:
    """As in "Mae West of Brooklyn": after a capitalised word, but not in a headline."""
    tags, at = phrase.tags, phrase.head.start
    if len(phrase.head) != 2 or not tags.starting("surname", at) or tags.ending("event", at):
        return False
    *earlier, given, surname, of = (tags.word(x).istitle() for x in range(at - 3, at + 2))
    if not (given and surname) or of or all(earlier):
        return False
    return tags.word(at - 2) != "#" and all(x.end != tags.words[at - 1][1] for x in names)


def _end_with_town_word(phrase: Phrase, end: int) -> int:
    """Of "Dagupan City", so that a qualifier after it is seen."""
    tags = phrase.tags
    at = bisect_left(tags.words, (end,))
    return tags.words[at][1] if tags.starting("town_after", at) else end


def _only_describes(phrase: Phrase, anchor: Anchor) -> bool:
    """As a town does after an article: "south of the Dublin branch"."""
    tags = phrase.tags
    at = bisect_left(tags.words, (anchor.start,))
    is_town = anchor.link.kind == "city" and not anchor.link.name.startswith("The ")
    has_article = at - 1 == phrase.head.stop and tags.word(at - 1).lower() == "the"
    return is_town and has_article and not phrase.distance and phrase.kind == "beyond"


def _edges(phrase: Phrase) -> list[int]:
    """The words that the anchor may start with, or end with if it comes first."""
    tags = phrase.tags
    if not phrase.head:
        return [phrase.tail.start - 1] if phrase.tail.start else []
    edges = [phrase.head.stop]
    for _ in range(3):  # "the", "town of", "#"
        at = edges[-1]
        if runs := tags.starting("town", at):
            edges.append(max(runs)[0])
        elif tags.word(at) in ("#", '"', "“", "«"):
            edges.append(at + 1)
    if phrase.distance or tags.starting("settlement", edges[-1]):
        edges += _after_a_description(tags, phrase.head.stop)
    return [at for at in sorted(edges) if at < len(tags.words)]


def _after_a_description(tags: Tags, first: int) -> Iterator[int]:
    """Past "the northern city of", "the Iraqi capital," or "la capital iraquí,"."""
    for at in range(first, first + 4):
        for stop, _ in tags.starting("settlement", at):
            yield stop
            yield from (x + 1 for x in (stop, stop + 1) if tags.word(x) == ",")
        if not tags.word(at).isalpha():
            break


def _name_at(phrase: Phrase, edges: Sequence[int], names: Sequence[Name]) -> Name | None:
    words = [phrase.tags.words[at] for at in edges]
    for name in names:
        if name.row < 0:
            continue
        if phrase.head and any(name.start == word[0] for word in words):
            return name
        # A last character may be left out of the mention, or taken into it: 福島県沖.
        if not phrase.head and name.start < words[0][1] and abs(name.end - words[0][1]) <= 1:
            return name
    return None


def _may_be_a_name(phrase: Phrase, edge: int, names: Sequence[Name]) -> bool:
    """Whether linking again is worth its time and its risk."""
    start, end, _ = phrase.tags.words[edge]
    word = phrase.tags.word(edge)
    if any(x.start < end and start < x.end for x in names):
        return True
    return word.isalpha() and (not word[0].islower() or bool(phrase.distance and phrase.point))


def _edited(phrase: Phrase, edge: int, low: int, high: int) -> Iterator[str]:
    """The post from `low` to `high`, with a plain "in" for the phrase. No word moves."""
    tags, letters = phrase.tags, list(phrase.tags.text[low:high])

    def write(start: int, end: int, words: str) -> None:
        letters[start - low : end - low] = words[: end - start].ljust(end - start)

    if phrase.tail:
        write(*phrase.span(phrase.tail), "" if phrase.head else tags.grammar.locative)
    if phrase.head:
        start, end = phrase.span(phrase.head)[0], tags.words[edge][0]
        write(start, end, f"{tags.grammar.locative} ".rjust(end - start))
    yield "".join(letters)
    for at in range(edge + 1, edge + 4):  # "Dagupan City"
        if tags.starting("town_after", at) and tags.words[at][1] <= high:
            write(*tags.words[at][:2], "")
            yield "".join(letters)
            break

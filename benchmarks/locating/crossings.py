"""Crossings of Liechtenstein in made-up sentences: `python -m benchmarks.locating.crossings DATA`.

The truth is read from the extract here, with none of the gazetteer's code: two named roads cross
where their ways share a node. The reader was developed with `--seed 1 --development`, and
mended once after the other sentences had been run with seed 2.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import osmium
import typer

from benchmarks.locating.maps import built_linker
from benchmarks.locating.sentences import DEVELOPMENT, REPORTED, Sentences
from jorl import Linker, Location
from jorl._core.post import Point
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import haversine_km

_COUNT = 200
_CLOSE_KM = 0.1
_APART_KM = 0.3  # of two streets that never meet, so that no roundabout joins them
_SHARE_SHORTENED, _SHARE_IN_LOWER_CASE = 0.3, 0.2


class _Road(NamedTuple):
    name: str
    nodes: list[int]


class _Case(NamedTuple):
    text: str
    point: Point
    others: Sequence[Point] = ()  # where streets of the same two names meet too


class _Map:
    def __init__(self, pbf: Path) -> None:
        self.roads: list[_Road] = []
        self.points: dict[int, Point] = {}
        self.names_at: dict[int, set[str]] = defaultdict(set)
        for way in osmium.FileProcessor(str(pbf)).with_locations():
            if isinstance(way, osmium.osm.Way) and "highway" in way.tags and "name" in way.tags:
                nodes = [node for node in way.nodes if node.location.valid()]
                self.roads.append(_Road(way.tags["name"], [node.ref for node in nodes]))
                for node in nodes:
                    self.points[node.ref] = node.lat, node.lon
                    self.names_at[node.ref].add(way.tags["name"])
        self.shared: dict[tuple[str, ...], list[Point]] = defaultdict(list)
        for ref, names in sorted(self.names_at.items()):
            for pair in combinations(sorted(names), 2):
                self.shared[pair].append(self.points[ref])

    def stretches(self) -> Iterator[tuple[list[str], Point]]:
        """A road, two others that each meet it once, and the point on it halfway between them."""
        for name, nodes in self.roads:
            ends = [
                (at, other)
                for at, node in enumerate(nodes)
                for other in sorted(self.names_at[node] - {name})
                if len(self.shared[tuple(sorted((name, other)))]) == 1
            ]
            for (first, start), (last, end) in combinations(ends, 2):
                if first < last:
                    yield (
                        [name, start, end],
                        _halfway([self.points[x] for x in nodes[first : last + 1]]),
                    )

    def strangers(self, rng: random.Random) -> Iterator[list[str]]:
        points: dict[str, list[Point]] = defaultdict(list)
        for name, nodes in self.roads:
            points[name] += map(self.points.__getitem__, nodes)
        while True:
            first, second = rng.sample(sorted(points), 2)
            if all(haversine_km(*a, *b) > _APART_KM for a in points[first] for b in points[second]):
                yield [first, second]


def _halfway(points: list[Point]) -> Point:
    left = sum(haversine_km(*a, *b) for a, b in pairwise(points)) / 2
    for a, b in pairwise(points):
        if 0 < (km := haversine_km(*a, *b)) >= left:
            return a[0] + (b[0] - a[0]) * left / km, a[1] + (b[1] - a[1]) * left / km
        left -= km
    return points[-1]


def _written(sentences: Sequence[str], names: Sequence[str], rng: random.Random) -> str:
    if rng.random() < _SHARE_SHORTENED:
        short = rng.choice(("tr.", "tr", "traße"))
        names = [x.replace("trasse", short).replace("Sankt ", "St. ") for x in names]
    text = rng.choice(sentences).format(*names)
    return text.lower() if rng.random() < _SHARE_IN_LOWER_CASE else text


def _cases(
    roads: _Map, sentences: Sentences, seed: int
) -> tuple[list[_Case], list[_Case], list[str]]:
    rng, crossings = random.Random(seed), []
    for pair in rng.sample(sorted(roads.shared), _COUNT):
        text = _written(sentences.crossings, rng.sample(pair, 2), rng)
        crossings.append(_Case(text, rng.choice(roads.shared[pair]), roads.shared[pair]))
    stretches = [
        _Case(_written(sentences.stretches, names, rng), point)
        for names, point in rng.sample(list(roads.stretches()), _COUNT)
    ]
    strangers = roads.strangers(rng)
    apart = [_written(sentences.crossings, next(strangers), rng) for _ in range(_COUNT)]
    return crossings, stretches, apart


def _km(location: Location, point: Point) -> float:
    return haversine_km(location.lat, location.lon, *point)


def _score(linker: Linker, cases: list[_Case], method: str, faults: bool) -> str:
    close = close_to_any = covered = 0
    radii = []
    for case in cases:
        location = linker.link(case.text, locate=True).location
        km = None
        if location and location.method == method:
            km = _km(location, case.point)
            close += km <= _CLOSE_KM
            close_to_any += any(_km(location, x) <= _CLOSE_KM for x in (case.point, *case.others))
            covered += km <= location.radius_km
            radii.append(location.radius_km)
        if faults and (km is None or km > _CLOSE_KM):
            print(f"    {case.text!r}: {km=}, {location}, {len(case.others)} shared nodes")
    return (
        f"{len(radii)} of {len(cases)} found; {close} within 100 m of the true point, "
        f"{close_to_any} of any shared node; the radius holds it in {covered} "
        f"(median {median(radii or [0]):.2f} km)"
    )


def main(
    data: Path,
    pbf: Path | None = None,
    seed: int = 3,
    development: bool = False,
    faults: bool = False,
) -> None:
    pbf = pbf or data.parent / "samples/liechtenstein.osm.pbf"
    crossings, stretches, apart = _cases(_Map(pbf), DEVELOPMENT if development else REPORTED, seed)
    with TemporaryDirectory() as folder:
        built, plain = Path(folder, "built"), Path(folder, "plain")
        for title, others in (("alone", []), ("with world", [Gazetteer.world()])):
            linker = built_linker([pbf, *others], built)
            replace(Gazetteer.load(built), streets=None).save(plain)
            sizes = built.stat().st_size, plain.stat().st_size
            print(
                f"{title}: {sizes[0]:,} bytes, {sizes[0] / sizes[1]:.2f} times those without lines"
            )
            print(f"  crossings: {_score(linker, crossings, 'junction', faults)}")
            print(f"  stretches: {_score(linker, stretches, 'between', faults)}")
            locations = (linker.link(text, locate=True).location for text in apart)
            false = sum(x.method in ("junction", "between") for x in locations if x)
            print(f"  pairs that never meet: {false} of {len(apart)} get a crossing")


if __name__ == "__main__":
    typer.run(main)

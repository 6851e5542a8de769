"""How often a link's radius holds a place that lies in it.

    python -m benchmarks.radii DATA [GAZETTEER]...

The places are geotagged Wikipedia articles whose titles say where they are, as in "Hyde Park,
Chicago", and the built-in gazetteer's own towns. In a town, only buildings and streets count.
Nothing is weighted by how often people post.
"""

import csv
import gzip
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from jorl._core.results import Link
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Form, haversine_km

# A row further from the article than this is taken for another place of the name.
_SAME_NAME_KM, _SAME_NAME_RADII = 50, 3
_QUALIFIER = re.compile(r"(?:, ([^,()]+)(?:, [^,()]+)?| \(([^,()]+)(?:, [^,()]+)?\))$")
_BUILDING = re.compile(
    r"\b(Church|Cathedral|School|College|Library|Museum|Theatre|Hall|House|Building|Hotel|Hospital"
    r"|Stadium|Square|Street|[Ss]tation|Courthouse|Post Office)\b"
)
_TOWN_SIZES = ((2, "under 2 km"), (5, "2 to 5 km"), (10, "5 to 10 km"), (1e9, "10 km or more"))
_FEWEST = 100

Case = tuple[str, int, float, float]  # its group, the row that holds it, and its point


def qualified_articles(world: Gazetteer, path: Path) -> Iterator[Case]:
    """Those whose qualifier fits one row nearby, and not both a town and its province."""
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for article in csv.DictReader(file):
            if not (found := _QUALIFIER.search(article["id"].replace("_", " "))):
                continue
            name, point = found[1] or found[2], (float(article["lat"]), float(article["lon"]))
            named = world.places.rows_named(name) if name[0].isupper() else []
            rows = {row for row, form in named if form <= Form.CORE}
            near = [row for row in rows if _is_near(world.link(row), *point)]
            if len(near) != 1 or (link := world.link(near[0])).name != name:
                continue
            # A village's or a hill's qualifier is the district that bears the town's name.
            if link.kind != "city" or _BUILDING.search(article["name"]):
                yield _group(link), near[0], *point


def towns(world: Gazetteer) -> Iterator[Case]:
    for row in range(len(world)):
        if (town := world.read_link(row)).kind == "city":
            for area in world.ancestors(row):
                yield world.link(area).kind, area, town.lat, town.lon


def _is_near(link: Link, lat: float, lon: float) -> bool:
    reach = _SAME_NAME_KM + _SAME_NAME_RADII * (link.radius_km or 0)
    return haversine_km(link.lat, link.lon, lat, lon) < reach


def _group(link: Link) -> str:
    if link.kind != "city":
        return link.kind
    return "city, " + next(name for km, name in _TOWN_SIZES if (link.radius_km or 0) < km)


def report(title: str, cases: list[Case], gazetteer: Gazetteer) -> None:
    ratios = defaultdict(list)
    for group, row, lat, lon in cases:
        link = gazetteer.link(row)
        ratios[group].append(haversine_km(link.lat, link.lon, lat, lon) / (link.radius_km or 1))
    print(f"\n{title}\n\n| Kind | Places | Held | Factor that holds 90% |\n|---|---|---|---|")
    for group, found in sorted(ratios.items()):
        if len(found) >= _FEWEST:
            held = sum(ratio <= 1 for ratio in found) / len(found)
            factor = sorted(found)[int(0.9 * len(found))]
            print(f"| {group} | {len(found):,} | {held:.0%} | {factor:.1f} |")


def main(data: Path, *others: Path) -> None:
    world, source = Gazetteer.world(), data / "gazetteers/wikipedia-places.csv.gz"
    articles = list(qualified_articles(world, source))
    report("Articles in the place that their title names", articles, world)
    report("Built-in towns in their areas", list(towns(world)), world)
    for path in others:  # such as a model of format 1, whose radii are all estimates
        other = Gazetteer.load(path)
        report(f"Articles, with {path.name}", list(qualified_articles(other, source)), other)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

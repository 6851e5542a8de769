"""Measures offsets and written coordinates: `python -m benchmarks.locating.offsets DATA`."""

import csv
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Annotated

import shapely
import typer

from jorl import Linker
from jorl._core.post import Point
from jorl._core.results import Location, Result
from jorl._kernel.core import haversine_km
from recipes.coasts import land

CASES = Path(__file__).with_suffix(".tsv")

_POINTS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905
_SPELLED = "north|south|east|west"
_PLAIN_OFFSET = re.compile(
    rf"(\d[\d,]*(?:\.\d+)?) ?(km|mi|miles?) ([NSEW]{{1,3}}|(?:(?:{_SPELLED})[ -]?){{1,3}}) of #?",
    re.IGNORECASE,
)
_WRITTEN_PAIR = re.compile(r"\(\s*\d+\.\d+\W?\s?N.*?\)|Lat: .*?, Lon: [-\d.]+")
# The USGS's final epicentres, as a model recalls them, by the magnitudes that bulletins gave.
_GUATEMALA = {r"7[.,][45]": (13.988, -91.895), r"6[.,][256]": (14.129, -92.164)}
_LOST_KM = 300  # an error beyond this and three radii is a namesake's, not the radius's


def _km(location: Location, point: Point) -> float:
    return haversine_km(location.lat, location.lon, *point)


def _is_offset_by(location: Location | None, km: float | None, compass: str | None) -> bool:
    """By its distance and its bearing back to the anchor, with none of the reader's code."""
    if not (location and location.method == "offset" and (anchor := location.link)):
        return False
    moved = _km(location, (anchor.lat, anchor.lon))
    if compass is None:
        return moved < 0.01 and (km is None or km <= location.radius_km)
    if km is not None and abs(moved - km) > 0.05 + 0.02 * km:
        return False
    north = location.lat - anchor.lat
    east = ((location.lon - anchor.lon + 180) % 360 - 180) * math.cos(math.radians(anchor.lat))
    turn = math.degrees(math.atan2(east, north)) - 22.5 * _POINTS.index(compass)
    return km == 0 or abs((turn + 180) % 360 - 180) < 5


def is_right(location: Location | None, answer: str, dry: shapely.Geometry) -> bool:
    if location is None or location.method == "place":
        return answer == "-"
    if "," in answer:
        lat, lon = map(float, answer.split(","))
        return location.method == "coordinates" and _km(location, (lat, lon)) < 0.05
    *name, last = answer.split()
    if last == "between":
        return location.method == "between"
    if not (name and location.link and name[0] in location.link.name):
        return False
    if last == "sea":
        return not shapely.contains_xy(dry, location.lon, location.lat)
    km = None if name[-1] == "?" else float(name[-1])
    return _is_offset_by(location, km, None if last == "?" else last)


def _report_cases(linker: Linker, dry: shapely.Geometry, shown: str) -> None:
    lines = (x for x in CASES.read_text("utf-8").splitlines() if not x.startswith("#"))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        location = linker.link(case["text"], locate=True).location
        is_missed = not location or location.method == "place"
        is_good = is_right(location, case["answer"], dry)
        outcome = "right" if is_good else "missed" if is_missed else "wrong"
        counts[case["half"]][outcome] += 1
        if not is_good and case["half"] == shown:
            print(f"  {outcome}: {case['text']} {location}")
    for half, count in counts.items():
        print(f"Model-labelled cases, {half}: {dict(count)}")


def _report_plain_offsets(results: Iterable[Result], is_shown: bool) -> None:
    counts: Counter[str] = Counter()
    for result in results:
        if not (found := _PLAIN_OFFSET.search(result.text)):
            continue
        km = float(found[1].replace(",", "")) * (1 if found[2].lower() == "km" else 1.609)
        compass = re.sub(rf"(?i)({_SPELLED})[ -]?", lambda x: x[1][0], found[3]).upper()
        is_linked = any(x.link and x.start == found.end() for x in result.mentions)
        is_applied = compass in _POINTS and _is_offset_by(result.location, km, compass)
        counts["written"] += bool(result.location and result.location.method == "coordinates")
        counts.update(all=1, applied=is_applied, linked=is_linked, both=is_linked and is_applied)
        if is_linked and found[2].lower() == "km":
            counts.update(metric=1, metric_applied=is_applied)
        if is_shown and not is_applied:
            print(f"  {'linked' if is_linked else 'unlinked'}: {result.text!r} {result.location}")
    for title, part, whole in (
        ("X is linked", "both", "linked"),
        ("X is linked, with no miles", "metric_applied", "metric"),
        ("all", "applied", "all"),
    ):
        share = counts[part] / counts[whole]
        print(f'"N km DIR of X" applied, {title}: {counts[part]} of {counts[whole]}, {share:.1%}')
    print(f"  {counts['written']} of those not applied give their written coordinates instead")


def _report_coverage(title: str, pairs: Sequence[tuple[Location, Point]]) -> None:
    if not pairs:
        return
    errors = [(_km(location, truth), location.radius_km) for location, truth in pairs]
    held = sum(km <= radius for km, radius in errors)
    lost = sum(km > max(_LOST_KM, 3 * radius) for km, radius in errors)
    error, radius = (median(x) for x in zip(*errors, strict=True))
    print(
        f"{title}: the radius holds {held} of {len(pairs)}, {held / len(pairs):.0%}; {lost} at a "
        f"namesake; median error {error:.1f} km, median radius {radius:.1f} km"
    )


def _report_guatemala(results: Iterable[Result], dry: shapely.Geometry) -> None:
    kinds = {
        "with a direction": r"(?i)\d ?km (al )?(S|SW|SSW|WSW|Sur Oeste) (of|de) (Champerico|Ocos)",
        "off the coast": r"(?i)(off (the )?(\w+ )?coast of|frente a (\w+ )?costas? de) #?Guatemala",
    }
    for title, pattern in kinds.items():
        posts = [(x.text, x.location) for x in results if re.search(pattern, x.text)]
        at_sea = sum(bool(x and not shapely.contains_xy(dry, x.lon, x.lat)) for _, x in posts)
        print(f"Guatemala, {title}: {at_sea} of {len(posts)} at sea")
        pairs = [
            (location, epicentre)
            for text, location in posts
            for magnitude, epicentre in _GUATEMALA.items()
            if location and re.search(magnitude, text)
        ]
        _report_coverage("  of the two large quakes", pairs)


def _report_written_truth(linker: Linker, results: Iterable[Result]) -> None:
    pairs = {}
    for result in results:
        if (truth := result.location) and truth.method == "coordinates":
            location = linker.link(_WRITTEN_PAIR.sub("", result.text), locate=True).location
            if location and location.method == "offset":
                pairs[location.lat, location.lon] = location, (truth.lat, truth.lon)
    _report_coverage("Offsets with their coordinates hidden", list(pairs.values()))


def _report_wikipedia(linker: Linker, data: Path) -> None:
    """An abstract often places its subject by an offset, and the article has coordinates."""
    with gzip.open(data / "gazetteers/wikipedia-places.csv.gz", "rt", encoding="utf-8") as file:
        points = {x["id"]: (x["lat"], x["lon"]) for x in csv.DictReader(file)}
    kinds = {
        "distance and direction": rf"\d (km|kilomet\w+|miles) ({_SPELLED})[-\w]* of [A-Z]",
        "distance alone": r"\d (km|kilomet\w+|miles) from [A-Z]",
        "direction alone": rf"(located|lies|situated|just|,) ({_SPELLED})[-\w]* of [A-Z]",
        "outskirts": r"(just outside|outskirts of) [A-Z]",
        "off the coast": r"off the (\w+ )?coast of [A-Z]",
        "between": r"(located|lies|situated|halfway|midway) between [A-Z]",
    }
    pairs: dict[str, list[tuple[Location, Point]]] = {kind: [] for kind in kinds}
    with gzip.open(data / "wikipedia/pages.tsv.gz", "rt", encoding="utf-8") as file:
        for title, _, abstract in (line.partition("\t") for line in file):
            point = points.get(f"wiki:{title.replace(' ', '_')}")
            for kind, pattern in kinds.items() if point else ():
                if point and (found := re.search(pattern, abstract)):
                    # Without the subject's name, which would be the location.
                    start = max(abstract.find(" is "), found.start() - 100, 0)
                    text = abstract[start : found.end() + 60]
                    location = linker.link(text, locate=True).location
                    if not location or location.method == "place":
                        continue
                    if location.start < found.end() - start <= location.end:
                        pairs[kind].append((location, (float(point[0]), float(point[1]))))
    for kind, found_pairs in pairs.items():
        _report_coverage(f"Wikipedia, {kind}", found_pairs)


def main(
    data: Path,
    show: Annotated[bool, typer.Option(help="List the misses, but not the held half's.")] = False,
) -> None:
    linker, dry = Linker.load(), land()
    _report_cases(linker, dry, "tune" if show else "")
    with gzip.open(data / "unlabeled/crisislex.jsonl.gz", "rt", encoding="utf-8") as file:
        posts = [json.loads(line) for line in file]
    results = list(linker.link_many((x["text"] for x in posts), locate=True))
    _report_plain_offsets(results, show)
    _report_guatemala(results, dry)
    _report_written_truth(linker, results)
    _report_wikipedia(linker, data)


if __name__ == "__main__":
    typer.run(main)

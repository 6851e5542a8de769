"""Scores geocoding on model-labelled strings: `python -m benchmarks.geocoding`."""

import csv
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from jorl import Link, Linker, Mention
from jorl._kernel.core import haversine_km

STRINGS = Path(__file__).with_suffix(".tsv")

_SAME_TOWN_KM = 30
_WIDE_KINDS = ("continent", "region", "country", "state")
_BANDS = (0, 0.6, 0.8, 0.9, 1.01)
_OUTCOMES = ("right", "wider", "missed", "wrong")


def labeled_strings(half: str) -> list[dict[str, str]]:
    lines = (x for x in STRINGS.read_text("utf-8").splitlines() if not x.startswith("#"))
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [row for row in rows if row["half"] == half]


def is_right(link: Link | None, answer: str) -> bool:
    if link is None or answer == "-":
        return link is None and answer == "-"
    if "," in answer:
        lat, lon = map(float, answer.split(","))
        km = haversine_km(link.lat, link.lon, lat, lon)
        return link.kind not in _WIDE_KINDS and km < _SAME_TOWN_KM
    if len(answer) == 2:
        return (link.kind, link.country) == ("country", answer)
    name, _, country = answer.partition("/")
    return link.kind != "city" and link.name == name and country in ("", link.country)


def _outcome(linker: Linker, link: Link | None, answers: list[str]) -> str:
    """A wider answer is the country, state or county of the right town."""
    if any(is_right(link, answer) for answer in answers):
        return "right"
    if link is None:
        return "missed"
    for lat, lon in (map(float, x.split(",")) for x in answers if "," in x):
        for town in (x.link for x in linker.geocode(f"{lat:.2f}, {lon:.2f}").mentions if x.link):
            areas = (town.country_name, town.admin1, town.admin2)
            if link.kind != "city" and link.country == town.country and link.name in areas:
                return "wider"
    return "wrong"


def _report(
    linker: Linker, rows: list[dict[str, str]], answer: Callable[[str], Mention | None], lists: bool
) -> None:
    by_kind: dict[str, Counter[str]] = defaultdict(Counter)
    pins = []
    for row in rows:
        mention = answer(row["text"])
        link = mention.link if mention else None
        outcome = _outcome(linker, link, row["answer"].split(";"))
        by_kind[row["kind"]][outcome] += 1
        if mention:
            pins.append((mention.confidence, outcome != "wrong"))
        if lists and outcome != "right":
            print(f"    {outcome}: {row['text']!r}", link and (link.name, link.kind, link.country))
    for kind, counts in {**by_kind, "all": sum(by_kind.values(), Counter[str]())}.items():
        print(f"  {kind:24}", *(f"{name} {counts[name]:<4}" for name in _OUTCOMES))
    for low, high in pairwise(_BANDS):
        if band := [pin for pin in pins if low <= pin[0] < high]:
            said, good = mean(x for x, _ in band), sum(x for _, x in band)
            print(f"  confidence from {low} (mean {said:.2f}): {good} of {len(band)} not wrong")


def main(
    half: Annotated[
        str, typer.Option(help="`tune`, `test`, `languages-tune` or `languages-test`.")
    ] = "test",
    gazetteer: list[str] | None = None,
    mistakes: Annotated[bool, typer.Option(help="List them.")] = False,
) -> None:
    linker, rows = Linker.load(gazetteers=gazetteer or ()), labeled_strings(half)
    print(f"geocode, on {len(rows)} strings")
    _report(linker, rows, lambda x: next(iter(linker.geocode(x).mentions), None), mistakes)
    print("the first link of `link`")
    _report(
        linker, rows, lambda x: next((y for y in linker.link(x).mentions if y.link), None), False
    )
    start = time.process_time()
    for row in rows:
        linker.geocode(row["text"])
    print(f"{len(rows) / (time.process_time() - start):,.0f} strings a CPU second")


if __name__ == "__main__":
    typer.run(main)

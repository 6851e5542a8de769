"""HarveyNER's crossings and stretches: `python -m benchmarks.locating.harvey DATA`.

HarveyNER labels spans only, and there is no map of Houston here. A model read each dev span that
has a joining word. harvey.jsonl has those that join two streets or rivers, or three for a stretch,
each with the names that a map would give them and a rough position. A made-up map draws just those
meetings there. Such a map has no namesakes, so this measures reading, not choosing.
False ones are also counted on a map in which each of those streets meets every other.
"""

import cmath
import json
import math
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from benchmarks.locating.maps import Line, built_linker, write_map
from jorl import Linker, Location

_LABELS = Path(__file__).with_name("harvey.jsonl")
_HOUSTON = (29.76, -95.37)
_ARM = 0.001  # degrees

Label = dict[str, Any]


def _labeled_map(labels: list[Label]) -> Iterator[Line]:
    drawn = set()
    for label in sorted(labels, key=lambda label: -len(label["streets"])):  # the stretches first
        (street, *others), lat, lon = label["streets"], label["lat"], label["lon"]
        if (pair := frozenset((street, others[0]))) not in drawn:
            drawn |= {pair, frozenset((street, others[-1]))}
            yield street, [(lat, lon - _ARM), (lat, lon + 4 * _ARM)]
            for at, other in enumerate(others):
                yield other, [(lat + x, lon + 3 * _ARM * at) for x in (-_ARM, _ARM)]


def meeting_map(names: list[str]) -> Iterator[Line]:
    """Lines that each run another way past one point, and so cross all the others."""
    for at, name in enumerate(names):
        way = cmath.rect(_ARM, math.pi * at / len(names))
        ends = (complex(*_HOUSTON) + way * complex(along, 0.5) for along in (-30, 30))
        yield name, [(end.real, end.imag) for end in ends]


def _spots(linker: Linker, texts: dict[str, str]) -> dict[str, Location]:
    found = zip(texts, linker.link_many(texts.values(), locate=True), strict=True)
    located = {id_: result.location for id_, result in found if result.location}
    return {id_: x for id_, x in located.items() if x.method in ("junction", "between")}


def _is_found(label: Label, location: Location | None) -> bool:
    method = "between" if len(label["streets"]) == 3 else "junction"
    if not (location and location.method == method):
        return False
    is_there = max(abs(location.lat - label["lat"]), abs(location.lon - label["lon"])) < 4 * _ARM
    return bool(is_there and location.start < label["end"] and label["start"] < location.end)


def main(data: Path, faults: bool = False) -> None:
    labels = list(map(json.loads, _LABELS.read_text().splitlines()))
    with (data / "places/harveyner.dev.jsonl").open(encoding="utf-8") as lines:
        texts = {post["id"]: post["text"] for post in map(json.loads, lines)}
    names = sorted({name for label in labels for name in label["streets"]})
    others = texts.keys() - {label["id"] for label in labels}
    with TemporaryDirectory() as folder:
        sparse, dense = (
            _spots(built_linker([write_map(x, Path(folder, "map"))], Path(folder, "built")), texts)
            for x in (_labeled_map(labels), meeting_map(names))
        )
    for title, count in (("crossings", 2), ("stretches", 3)):
        own = [label for label in labels if len(label["streets"]) == count]
        missed = [x["id"] for x in own if not _is_found(x, sparse.get(x["id"]))]
        print(f"{title}: {len(own) - len(missed)} of {len(own)} found as such")
        for id_ in missed if faults else ():
            print(f"  {texts[id_]}")
    for title, spots in (("the labeled pairs meet", sparse), ("all meet", dense)):
        print(f"where {title}: {len(others & spots.keys())} of {len(others)} other posts get one")
        for id_ in sorted(others & spots.keys()) if faults else ():
            print(f"  {texts[id_]}")


if __name__ == "__main__":
    typer.run(main)

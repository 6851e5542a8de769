"""Whether the location is where the post is about: `python -m benchmarks.locating.main_place DATA`.

judged.jsonl has 50 random CrisisLex tweets with a link from each of four events that the weights
did not learn from. A model that saw no output of jorl gave each its chain of places, from the
most exact that the text tells to the widest that holds it. `--faults` lists all that are not right.
`--tuning` takes judged-tuning.jsonl, from eight other events, on which the rules were tuned.
"""

import gzip
import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from jorl import Linker, Location, Result
from jorl._core.results import place_at
from jorl._kernel.core import haversine_km

# Two circles are one place if they overlap well and are of a like size.
_LIKE_SIZES = 5
_LEAST_RADIUS_KM = 2
_VERDICTS = ("right", "wider", "none", "wrong")

Judged = dict[str, Any]


def _places(result: Result) -> list[Location]:
    return [place_at(x.link, x.start, x.end) for x in result.mentions if x.link]


def _first(result: Result) -> Location | None:
    return next(iter(_places(result)), None)


def _smallest(result: Result) -> Location | None:
    return min(_places(result), key=lambda place: place.radius_km, default=None)


_METHODS: dict[str, Callable[[Result], Location | None]] = {
    "--locate": lambda result: result.location,
    "the first mention": _first,
    "the smallest place": _smallest,
}


def _km(location: Location, place: Judged) -> float:
    return haversine_km(location.lat, location.lon, place["lat"], place["lon"])


def _is_at(location: Location, place: Judged) -> bool:
    small, large = sorted(
        max(_LEAST_RADIUS_KM, x) for x in (location.radius_km, place["radius_km"])
    )
    return _km(location, place) <= large <= _LIKE_SIZES * small


def verdict(location: Location | None, judged: Judged) -> str:
    """Right is the most exact place, or no location for a post about none or several."""
    places = judged["places"]
    if location is None:
        return "right" if not places or judged.get("several") else "none"
    if places and _is_at(location, places[0]):
        return "right"
    return "wider" if any(_is_at(location, place) for place in places) else "wrong"


def _is_held(location: Location, judged: Judged) -> bool:
    spots = judged.get("members") or judged["places"][:1]
    return bool(spots) and all(_km(location, spot) <= location.radius_km for spot in spots)


def main(data: Path, faults: bool = False, tuning: bool = False) -> None:
    path = Path(__file__).with_name("judged-tuning.jsonl" if tuning else "judged.jsonl")
    judged = list(map(json.loads, path.read_bytes().splitlines()))
    with gzip.open(data / "unlabeled" / "crisislex.jsonl.gz") as lines:
        texts = {post["id"]: post["text"] for post in map(json.loads, lines)}
    results = list(Linker.load().link_many([texts[x["id"]] for x in judged], locate=True))
    for name, method in _METHODS.items():
        pairs = list(zip(map(method, results), judged, strict=True))
        counts = Counter(verdict(*pair) for pair in pairs)
        held = [_is_held(location, x) for location, x in pairs if location]
        shares = ", ".join(f"{x} {counts[x]} ({counts[x] / len(pairs):.1%})" for x in _VERDICTS)
        print(f"{name}: {shares}; the radius holds the spot in {sum(held)} of {len(held)}")
    for result, x in zip(results, judged, strict=True) if faults else ():
        if (said := verdict(result.location, x)) != "right":
            print(said, repr(result.text), result.location, x["places"][:1], sep="\n  ")


if __name__ == "__main__":
    typer.run(main)

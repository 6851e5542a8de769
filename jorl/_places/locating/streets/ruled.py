"""Holds the streets that a post may name to the user's rules."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping

from jorl._places.locating.streets.matching import Look, Match
from jorl._places.locating.streets.post import Terms
from jorl._places.pipeline import Ruling


def overruled(
    matches: list[Match], terms: Terms, rulings: Iterable[Ruling], street_of: Mapping[int, int]
) -> list[Match]:
    """A ruled name is its row's street, or none. A longer name stays: "York St" for `York`."""
    every = range(len(terms))
    kept = {match.first: match for match in matches}
    longest = max((match.stop - match.first for match in matches), default=0)
    for start, end, row in rulings:
        first = bisect_right(every, start, key=lambda at: terms[at].end)
        stop = bisect_left(every, end, key=lambda at: terms[at].start)
        touched = [x for x in map(kept.get, range(first - longest, stop)) if x and x.stop > first]
        holders = (x for x in touched if x.first <= first and stop <= x.stop)
        if first == stop or any((x.first, x.stop) != (first, stop) for x in holders):
            continue
        for match in touched:
            del kept[match.first]
        if row in street_of:
            streets = {0: frozenset([street_of[row]])}
            kept[first] = Match(first, stop, Look.FULL, False, False, 0, streets)
    return [kept[first] for first in sorted(kept)]

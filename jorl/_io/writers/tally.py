"""Aggregates results for the map report, in bounded memory: all are counted, some are kept."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from jorl._core.post import MAX_PIECE_LENGTH
from jorl._core.results import Link, Result
from jorl._core.times import parse_time
from jorl._io.writers.text import parts

LEVELS = 20  # steps of the confidence filter
MAX_PLACES = 20_000
_MOST_POSTS_A_PLACE = 500
_MOST_KEPT_CHARACTERS = 6_000_000
_CHARACTERS_AROUND_A_POST = 80  # what its markup and details add
_CHARACTERS_AROUND_A_MENTION = 150
_MOST_BINS = 10_000
_BIN_SECONDS = (1, 60, 3600, 86_400, 30 * 86_400, 360 * 86_400)


@dataclass
class _Place:
    posts_by_level: Counter[int] = field(default_factory=Counter)
    kept: dict[str, tuple[Result, int]] = field(default_factory=dict)  # by text, with its level
    copies: Counter[str] = field(default_factory=Counter)


class Tally:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._places: dict[Link, _Place] = defaultdict(_Place)
        self._posts_a_place, self._kept_characters = _MOST_POSTS_A_PLACE, 0
        self._bin_seconds = _BIN_SECONDS[0]
        self._bins: Counter[tuple[int, int]] = Counter()  # by its start, and by level

    def add(self, result: Result | None) -> None:
        """Count a post's result. None stands for a post with no mention."""
        self._counts["posts"] += 1
        if result is None:
            return
        levels: dict[Link, int] = {}
        for mention in result.mentions:
            if mention.link:
                level = min(LEVELS - 1, int(mention.confidence * LEVELS + 1e-9))
                levels[mention.link] = max(level, levels.get(mention.link, 0))
            else:
                self._counts["unlinked"] += 1
        passages = _passages(result) if len(result.text) > MAX_PIECE_LENGTH else {}
        for link, level in levels.items():
            self._add_to(self._places[link], passages.get(link, result), level)
        if levels:
            self._counts["placed"] += 1
            self._add_time(result.time, max(levels.values()))

    def _add_to(self, place: _Place, result: Result, level: int) -> None:
        place.posts_by_level[level] += 1
        if result.text in place.kept:
            place.copies[result.text] += 1
        elif len(place.kept) < self._posts_a_place:
            place.kept[result.text] = result, level
            self._kept_characters += _size(result)
            while self._kept_characters > _MOST_KEPT_CHARACTERS:
                self._keep_fewer()

    def _keep_fewer(self) -> None:
        self._posts_a_place = self._posts_a_place * 3 // 4
        # With one post a place still too many, the rarest places give theirs up.
        for place in sorted(self._places.values(), key=lambda x: x.posts_by_level.total()):
            if not self._posts_a_place and self._kept_characters < _MOST_KEPT_CHARACTERS:
                break
            while len(place.kept) > self._posts_a_place:
                self._kept_characters -= _size(place.kept.popitem()[1][0])

    def _add_time(self, written: str | None, level: int) -> None:
        time = parse_time(written)
        if time is None:
            self._counts["unclear_times" if written else "untimed"] += 1
            return
        self._bins[self._bin_of(time.timestamp()), level] += 1
        if len(self._bins) > _MOST_BINS and self._bin_seconds < _BIN_SECONDS[-1]:
            self._bin_seconds = _BIN_SECONDS[_BIN_SECONDS.index(self._bin_seconds) + 1]
            narrow, self._bins = self._bins, Counter()
            for (start, level), count in narrow.items():
                self._bins[self._bin_of(start), level] += count

    def _bin_of(self, seconds: float) -> int:
        return int(seconds // self._bin_seconds * self._bin_seconds)

    def notes(self, is_of_locations: bool = False) -> list[str]:
        """Lines that say what the report leaves out."""
        counts, places = self._counts, self._places.values()
        is_cut = any(
            len(x.kept) + sum(x.copies[text] for text in x.kept) < x.posts_by_level.total()
            for x in places
        )
        unplaced = "with no location" if is_of_locations else "that name no place with coordinates"
        notes = {
            f"Posts {unplaced}": counts["posts"] - counts["placed"],
            "Mentions with no row in the gazetteer, and so no coordinates": counts["unlinked"],
            f"Rarer places than the {MAX_PLACES:,} on the map": max(0, len(places) - MAX_PLACES),
            "Posts with no time, not on the timeline": counts["untimed"] * bool(self._bins),
            "Posts whose time is ambiguous, not on the timeline (write it as 2024-01-31)": counts[
                "unclear_times"
            ],
        }
        lines = [f"{what}: {count:,}" for what, count in notes.items() if count]
        cut = f"Posts past the first {self._posts_a_place:,} texts of a place: counted, not listed"
        return lines + [cut] * is_cut

    def id_prefixes(self) -> set[str]:
        return {link.id.partition(":")[0] for link in self._places}

    def to_dict(self) -> dict[str, Any]:
        ranked = sorted(self._places.items(), key=lambda x: -x[1].posts_by_level.total())[
            :MAX_PLACES
        ]
        numbers = {link: number for number, (link, _) in enumerate(ranked)}
        kept = {id(result): result for _, place in ranked for result, _ in place.kept.values()}
        positions = {key: at for at, key in enumerate(kept)}
        return {
            "levels": LEVELS,
            "binSeconds": self._bin_seconds,
            "bins": sorted((start, level, count) for (start, level), count in self._bins.items()),
            "places": [
                link.to_dict()
                | {
                    "counts": list(place.posts_by_level.items()),
                    "posts": [
                        (positions[id(result)], level, 1 + place.copies[text])
                        for text, (result, level) in place.kept.items()
                    ],
                }
                for link, place in ranked
            ],
            "posts": [_shown(result, numbers) for result in kept.values()],
        }

    @property
    def totals(self) -> dict[str, int]:
        return {x: self._counts[x] for x in ("posts", "placed")} | {"places": len(self._places)}


def _passages(result: Result) -> dict[Link, Result]:
    """For each place of a text too long to show, the passage around its surest mention."""
    surest = {x.link: x for x in sorted(result.mentions, key=lambda x: x.confidence) if x.link}
    passages = {}
    for link, x in surest.items():
        left = max(0, x.start - _CHARACTERS_AROUND_A_MENTION)
        text = f"…{result.text[left : x.end + _CHARACTERS_AROUND_A_MENTION]}…"
        moved = replace(x, start=x.start - left + 1, end=x.end - left + 1)
        passages[link] = replace(result, text=text, mentions=(moved,))
    return passages


def _size(result: Result) -> int:
    details = (result.text, result.id, result.author, result.time)
    return sum(len(x or "") for x in details) + _CHARACTERS_AROUND_A_POST


def _shown(result: Result, numbers: dict[Link, int]) -> list[Any]:
    """A post for the page: its details, then its text in pieces, as JavaScript's offsets differ."""
    pieces = [
        (text, numbers.get(x.link, -1) if x.link else -1, x.confidence) if x else text
        for text, x in parts(result)
        if text
    ]
    return [result.id, result.author, result.time, *pieces]

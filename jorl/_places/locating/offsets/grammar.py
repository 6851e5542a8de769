"""A language's offsets.toml, as cues and as tables to look words up in."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from jorl._core.package_data import data_file
from jorl._kernel.core import rough_words

LANGUAGES = ("en", "es", "pt", "fr", "it", "de", "nl", "tr", "ru", "ar", "id", "ja")
POINTS = tuple("N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split())  # noqa: SIM905
ANCHOR = "X"
_TABLES = ("unit", "loose_unit", "number", "rough_number", "direction", "letters", "side", "sea")


class Slot(NamedTuple):
    name: str
    is_optional: bool


class Pattern(NamedTuple):
    kind: str
    head: list[Slot]  # before the anchor
    tail: list[Slot]
    needs: frozenset[str]


class Term(NamedTuple):
    later_keys: list[int]  # of its words after the first
    slot: str
    value: Any


class Grammar:
    def __init__(self, code: str) -> None:
        self._file = data_file(f"_languages/{code}/offsets.toml")
        self.locative: str = self._file["locative"]
        self.decimal_mark: str = self._file["decimal_mark"]
        self.implied_unit: float | None = self._file.get("implied_unit")

    def phrases(self, slot: str) -> list[str]:
        return [phrase for phrase, _ in self._values(slot)]

    def cues(self) -> Iterator[str]:
        for cue in self._file["cues"].split("|"):
            parts = cue.replace("}", "{").split("{")  # every other one names a list
            choices = (self.phrases(x) if at % 2 else [x] for at, x in enumerate(parts))
            # Metres need their digits, or "I'm from" would be a cue.
            yield from (f"0{x}" if x[:2] == "m " else x for x in map("".join, product(*choices)))

    @cached_property
    def terms(self) -> dict[int, dict[int | None, list[Term]]]:
        """By the key of their first word, and then of their second, if they have one."""
        terms: dict[int, dict[int | None, list[Term]]] = {}
        for slot in (*self._file["words"], *_TABLES):
            for phrase, value in self._values(slot):
                first, *later = [key for _, _, key in rough_words(phrase)]
                by_next = terms.setdefault(first, {})
                by_next.setdefault(later[0] if later else None, []).append(Term(later, slot, value))
        return terms

    @cached_property
    def patterns(self) -> list[Pattern]:
        patterns = []
        for kind, listed in self._file["patterns"].items():
            for pattern in listed.split("|"):
                head, tail = (
                    [Slot(x.rstrip("?"), x.endswith("?")) for x in half.split()]
                    for half in pattern.split(ANCHOR)
                )
                needs = frozenset(x.name for x in head + tail if not x.is_optional)
                patterns.append(Pattern(kind, head, tail, needs))
        return patterns

    def _values(self, slot: str) -> Iterable[tuple[str, Any]]:
        match slot:
            case "unit" | "loose_unit" | "rough_number":
                return [(x, float(value)) for x, value in _listed(self._file.get(f"{slot}s", {}))]
            case "rare_unit":
                return [x for x in self._values("unit") if x[0] != "km"]
            case "side" | "sea":
                return _listed(self._file.get(f"{slot}s", {}))
            case "number":
                return self._numbers()
            case "direction":
                return self._directions()
            case "letters":
                ways = (x.replace(" ", "") for x in self._file["letters"].split("|"))
                tables = [str.maketrans("NESW", way) for way in ways]
                forms = {x: x for x in POINTS} | {f"{x[0]}-{x[1:]}": x for x in POINTS[1::2]}
                return {x.translate(y): forms[x] for y in tables for x in forms}.items()
        return [(x, None) for x in self._file["words"].get(slot, "").split("|") if x]

    def _numbers(self) -> Iterator[tuple[str, float]]:
        numbers = dict(self._file["numbers"])
        for series, first, step in (("counting", 1, 1), ("tens", 20, 10)):
            for at, forms in enumerate(numbers.pop(series, "").split()):
                yield from ((x, first + at * step) for x in forms.split("/"))
        yield from ((x, float(value)) for x, value in _listed(numbers))

    def _directions(self) -> Iterator[tuple[str, str]]:
        directions = self._file["directions"]
        yield from _listed(directions)
        for point in POINTS[1::2]:
            if point not in directions and point[1:] in directions:
                start = directions[point[0]].partition("|")[0]
                yield from ((start + x, point) for x in directions[point[1:]].split("|"))


def _listed(table: dict[str, str]) -> list[tuple[str, str]]:
    return [(phrase, key) for key, phrases in table.items() for phrase in phrases.split("|")]


grammar_of = cache(Grammar)

"""Reads the number before a unit: digits, fractions, number words and ranges."""

import re
import unicodedata
from typing import NamedTuple

from jorl._places.locating.offsets.tagging import Tags

# Compiled on first use. It ends the text that it is given.
_NUMERAL = (
    r"(?<!\d)(?<!\d[.,:/])(?:(?:(\d+)[ -])?(\d)/(\d)"
    r"|(\d{1,3}(?:[,.٬]\d{3})+|\d[ \xa0\u202f]\d{3}|\d+|(?<!\S)(?=\.))(?:[.,٫．](\d+))?)\Z"
)
_LONGEST_NUMERAL = 16
_MOST_NUMBER_WORDS = 6
_FARTHEST_KM = 3000
_FEWEST_METRES = 50  # "20m north of Leeds" may be miles
# Errors as a share of the number. A multiple of five was most likely rounded.
_OF_EXACT, _OF_ROUND, _OF_LOOSE, _OF_ROUGH = 0.08, 0.2, 0.4, 0.7
_MOST_IMPLIED_UNITS = 30
_FRACTIONS = tuple("¼½¾⅓⅔")


class Amount(NamedTuple):
    value: float
    error: float


def tag_distances(tags: Tags) -> None:
    """Adds the slot `distance`, whose values are amounts of kilometres."""
    for unit_at, stop, km in tags.all("unit"):
        if not (found := _range_before(tags, unit_at)):
            continue
        first, (value, error) = found
        is_unclear = tags.word(unit_at).lower() == "m" and value < _FEWEST_METRES
        if value * km <= _FARTHEST_KM and not is_unclear:
            if half := tags.starting("and_a_half", stop):
                stop, value = half[0][0], value + 0.5
            tags.add("distance", first, stop, Amount(value * km, error * km))
    _tag_loose_distances(tags)
    for first, stop, _ in tags.all("distance"):  # "20 miles (32 km)"
        if tags.word(first - 1) in ("(", "[") and tags.word(stop) in (")", "]"):
            tags.add("distance", *_with_conversion(tags, first, stop))


def _tag_loose_distances(tags: Tags) -> None:
    """Those that only a compass point after them makes distances: "an hour north", "2 NNW"."""
    for unit_at, stop, km in tags.all("loose_unit"):
        if tags.starting("compass", stop) and (found := _range_before(tags, unit_at)):
            first, (value, _) = found
            start = (tags.ending("about", first) or (first,))[0]
            if value * km <= _FARTHEST_KM and not tags.ending("duration", start):
                tags.add("distance", first, stop, Amount(value * km, value * km * _OF_LOOSE))
    if km := tags.grammar.implied_unit:
        for stop, _, point in tags.all("capitals"):
            if len(point) == 3 and (found := _range_before(tags, stop)):
                first, (value, error) = found
                if value <= _MOST_IMPLIED_UNITS:
                    tags.add("distance", first, stop, Amount(value * km, error * km))


def _with_conversion(tags: Tags, first: int, stop: int) -> tuple[int, int, Amount]:
    start, amount = tags.ending("distance", first - 1) or (first, None)
    return start, stop + 1, amount or tags.starting("distance", first)[0][1]


def _range_before(tags: Tags, stop: int) -> tuple[int, Amount] | None:
    stop -= tags.word(stop - 1) == "-"  # "a 20-mile"
    if not (found := _number_before(tags, stop)):
        return None
    first, high = found
    if (joint := tags.ending("range", first)) and (earlier := _number_before(tags, joint[0])):
        low = earlier[1].value
        # A magnitude often comes first: "M 4.5 - 6km E of".
        is_spaced_dash = (
            tags.word(first - 1) == "-" and tags.words[first - 1][1] < tags.words[first][0]
        )
        if low % 1 == 0 and high.value / 2 <= low < high.value and not is_spaced_dash:
            half = (high.value - low) / 2
            return earlier[0], Amount(low + half, half + high.error / 2)
    return found


def _number_before(tags: Tags, stop: int) -> tuple[int, Amount] | None:
    if tags.word(stop - 1).isdecimal():
        return _numeral_before(tags, stop)
    if tags.word(stop - 1) in _FRACTIONS:
        whole = _numeral_before(tags, stop - 1) if tags.word(stop - 2).isdecimal() else None
        first, value = (whole[0], whole[1].value) if whole else (stop - 1, 0)
        return first, _rounded(value + unicodedata.numeric(tags.word(stop - 1)), 0.25)
    values: list[float] = []
    first, is_rough = stop, False
    while len(values) < _MOST_NUMBER_WORDS:
        at = first  # fillers come between number words, or between them and the unit
        if filler := tags.ending("filler", at):
            at = filler[0]
        elif tags.word(at - 1) == "-":
            at -= 1
        rough = tags.ending("rough_number", at)
        if not (found := rough or tags.ending("number", at) or tags.ending("number", first)):
            break
        first, is_rough = found[0], is_rough or bool(rough)
        values.append(found[1])
    if not values:
        return None
    value = _total(values[::-1], multiplies_tens=tags.word(stop - 1) > "\u2e80")
    return first, Amount(value, value * _OF_ROUGH) if is_rough else _rounded(value, min(value, 1))


def _total(values: list[float], multiplies_tens: bool) -> float:
    """Of "two", "hundred", "fifty". Japanese counts tens in the same way."""
    terms: list[float] = []
    for value in values:
        factor = 0.0
        if value in (100, 1000) or (value == 10 and multiplies_tens):
            while terms and terms[-1] < value:
                factor += terms.pop()
        terms.append(value * (factor or 1))
    return sum(terms)


def _numeral_before(tags: Tags, stop: int) -> tuple[int, Amount] | None:
    end = tags.words[stop - 1][1]
    if not (found := re.compile(_NUMERAL).search(tags.text, max(0, end - _LONGEST_NUMERAL), end)):
        return None
    first = stop - 1
    while tags.words[first][0] > found.start():
        first -= 1
    whole, above, below, digits, decimals = found.groups("")
    if above:
        if not 0 < int(above) < int(below):
            return None
        return first, _rounded(int(whole or 0) + int(above) / int(below), 1 / int(below))
    is_decimal = digits.count(".") == 1 and tags.grammar.decimal_mark == "."
    if not decimals and (is_decimal or digits[:2] in ("0.", "0,")):
        digits, decimals = digits[:-4], digits[-3:]
    value = float(f"0{''.join(filter(str.isdecimal, digits))}.{decimals}")
    return first, _rounded(value, 10 ** -len(decimals))


def _rounded(value: float, step: float) -> Amount:
    return Amount(value, max(step / 2, value * (_OF_EXACT if value % 5 else _OF_ROUND)))

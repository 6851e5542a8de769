"""Times in any other form, as dateutil reads them, but for those where it would have to guess."""

import re
from datetime import datetime, timedelta
from functools import lru_cache

from dateutil.parser import parse

# Mail's names (RFC 5322), less CST, which is China's too. The machine's own are never asked.
_ZONE_HOURS = {"UT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"UTC": 0, "GMT": 0}
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:GMT|UTC?) ?(?=[+-]\d)|(?<=\d)(?:GMT|UTC?)(?=[+-]\d)", " "),  # GMT+3 would be -3
        (r"(:00[ apm]*[+-]\d\d:?\d\d) ?(?:\(.*\)|\[.*\]|[a-z]{3,5})$", r"\1"),  # the offset's name
        (r"(?<![a-z])([ap])\.m\b\.?", r"\1m"),  # the M of A.M. would be a zone
        (r"^(\w{3}, \d\d? \w{3} )([0-4]\d )", r"\g<1>20\2"),  # mail defines its short years
        (r"\s[-–—]\s|[·•|_()]", " "),
    )
]
_HOUR_AND_MINUTE = re.compile(
    r"""(?<![\d:+-]) (?! (?:1[3-9]|2\d) [\d:.]+ \s?a\.?m )  # neither an offset nor 15:00 AM
    (\d\d?) (?: : | \.(?=\d\d\s?[ap]\.?m\b) ) ([0-5]\d)     # 10:30, or 10.30 pm
    (?: :([0-5]\d) (?:[.,]\d+)? )? (?![\d:.])""",
    re.IGNORECASE | re.VERBOSE,
)
_ANY_CLOCK = re.compile(r"(?<![\d:.+-])\d\d?(?::00|h|\s?[ap]m)|\d{8}[T ]?\d{4}", re.IGNORECASE)
_YEAR = re.compile(r"(?=((?:19|20)\d\d))")
_YEAR_FIRST = re.compile(r"(?<![\d./-])(?:\d{4}([./-] ?)\d\d?\1\d|\d{8})")
_DEFAULTS = datetime(4, 1, 1), datetime(8, 3, 2)
_HALF_DAYS_KEPT = 20_000


def parse_free_time(written: str) -> datetime | None:
    """dateutil takes longer than linking a post does, so it reads each half day only once."""
    if not (clock := _HOUR_AND_MINUTE.search(written)):
        return _agreed(written)
    halves, hours = divmod(int(clock[1]), 12)
    start = _agreed(f"{written[: clock.start()]}{12 * halves}:00{written[clock.end() :]}")
    return start and start + timedelta(0, 3600 * hours + 60 * int(clock[2]) + int(clock[3] or 0))


@lru_cache(_HALF_DAYS_KEPT)
def _agreed(written: str) -> datetime | None:
    """The time, if it is the same whatever is assumed of missing parts and of the day's place."""
    for pattern, replacement in _RESPELLINGS:
        written = pattern.sub(replacement, written)
    years, clocks = _YEAR.findall(written), len(_ANY_CLOCK.findall(written))
    if not years or clocks > 1:
        return None
    may_be_day_first = not _YEAR_FIRST.search(written)
    try:
        time, other = (
            parse(written, default=default, dayfirst=is_day_first, tzinfos=_offset)
            for default, is_day_first in zip(_DEFAULTS, (False, may_be_day_first), strict=True)
        )
    except (ValueError, ArithmeticError):
        return None
    is_clock_guessed = not clocks and (time.hour or time.minute or time.tzinfo)
    return time if time == other and str(time.year) in years and not is_clock_guessed else None


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name is None:
        return seconds
    if name not in _ZONE_HOURS or seconds:
        raise ValueError("the zone is unclear")
    return _ZONE_HOURS[name] * 3600

"""Normalises a post's time to ISO 8601 in UTC, wherever its format is unambiguous."""

import re
from datetime import UTC, date, datetime

from jorl._core.tables.missing import is_missing

_MAX_LENGTH = 80
# Seconds since 1970, or their thousandths down to nanoseconds, from 2001 to 2032. Later ones look
# like 2024010510. With an exponent, fewer digits than these were rounded by a spreadsheet.
_EPOCH = re.compile(
    r"(?!1\.?99)1(?:\d{9}(?:\d{3}){0,3}(?:\.\d+)?|\.\d{6,}[eE]\+?(?:0?9|12|15|18)|\.\d+e\+18)",
    re.ASCII,
)
# The forms that most exports have, which get a short cut.
_ISO_IN_UTC = re.compile(
    r"(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.\d{1,9})?(?:Z|\+00:00)?",
    re.ASCII,
)
_ISO = re.compile(
    r"\d{4}-(?:\d\d-\d\d|W\d\d-\d)"
    r"(?:[T ]\d\d(?::\d\d(?::\d\d(?:\.\d+)?)?)?(?:Z|[+-]\d\d:\d\d|(?<=:\d\d)[+-]\d{4})?)?",
    re.ASCII,
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_X_IN_UTC = re.compile(
    rf"\w{{3}} ({'|'.join(_MONTHS)}) (\d\d) ((?:[01]\d|2[0-3]):\d\d:\d\d) \+0000 (2\d{{3}})",
    re.ASCII,
)


def standard_time(value: object) -> str | None:
    """The time in ISO 8601 and UTC. An ambiguous one, such as 01/02/2024, stays as written."""
    # numpy's numbers and times all have `__float__`.
    if not isinstance(value, (str, date)) and not hasattr(value, "__float__"):
        return None
    written = str(value).strip()
    if iso := _ISO_IN_UTC.fullmatch(written):
        try:
            date.fromisoformat(iso[1])
        except ValueError:
            return written
        return f"{iso[1]}T{iso[2]}Z"
    if is_missing(written):
        return None
    time = parse_time(written)
    return f"{time.isoformat(timespec='seconds')[:19]}Z" if time else written


def parse_time(written: str | None) -> datetime | None:
    """Parse a time, or return None. A time with no zone is taken as UTC."""
    if not written or len(written) > _MAX_LENGTH:
        return None
    try:
        time = _as_written(written)
        return time and (time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        return None


def _as_written(written: str) -> datetime | None:
    if _ISO.fullmatch(written):
        return datetime.fromisoformat(written)
    if _EPOCH.fullmatch(written):
        digits = written.lower().partition("e")[0].replace(".", "")
        return datetime.fromtimestamp(int(digits[:10].ljust(10, "0")), UTC)
    if tweeted := _X_IN_UTC.fullmatch(written):
        month, day, clock, year = tweeted.groups()
        return datetime.fromisoformat(f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{clock}")
    from jorl._core.free_times import parse_free_time  # dateutil is slow to import

    return parse_free_time(written)

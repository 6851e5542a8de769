"""Normalises a post's time to ISO 8601 in UTC, wherever its format is unambiguous."""

import re
from datetime import UTC, date, datetime

_MAX_LENGTH = 64
# Seconds since 1970, or milliseconds or microseconds, from 2001 on.
_EPOCH = re.compile(r"(\d{10})(\d{3}|\d{6}|\.\d+)?", re.ASCII)
_CLOCK = re.compile(
    r"(?:at )?(\d\d?)(:\d\d(?::\d\d)?)(?: ?([AP])\.?M\b\.?)?(?: GMT(?=[+-]))?", re.I
)
_YEAR_FIRST = re.compile(r"^(\d{4})/(\d\d)/")
# The two forms that most exports have, which get a short cut.
_ISO_IN_UTC = re.compile(
    r"(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.\d{1,9})?(?:Z|\+00:00)?",
    re.ASCII,
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_X_IN_UTC = re.compile(
    rf"\w{{3}} ({'|'.join(_MONTHS)}) (\d\d) ((?:[01]\d|2[0-3]):\d\d:\d\d) \+0000 (2\d{{3}})",
    re.ASCII,
)


def standard_time(value: object) -> str | None:
    """The time in ISO 8601 and UTC. An ambiguous one, such as 01/02/2024, stays as written."""
    if not isinstance(value, (str, int, float, date)):
        return None
    written = str(value).strip()
    if iso := _ISO_IN_UTC.fullmatch(written):
        try:
            date.fromisoformat(iso[1])
        except ValueError:
            return written
        return f"{iso[1]}T{iso[2]}Z"
    time = parse_time(written)
    return f"{time.isoformat(timespec='seconds')[:19]}Z" if time else written or None


def parse_time(written: str | None) -> datetime | None:
    """Parse a time, or return None. A time with no zone is taken as UTC."""
    if not written or len(written) > _MAX_LENGTH:
        return None
    try:
        if epoch := _EPOCH.fullmatch(written):
            return datetime.fromtimestamp(int(epoch[1]), UTC)
        if written[:4].isdigit():
            time = datetime.fromisoformat(_YEAR_FIRST.sub(r"\1-\2-", written).removesuffix(" UTC"))
        else:
            time = _with_month_name(written)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _with_month_name(written: str) -> datetime:
    if tweeted := _X_IN_UTC.fullmatch(written):
        month, day, clock, year = tweeted.groups()
        return datetime.fromisoformat(f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{clock}")
    from email.utils import parsedate_to_datetime  # slow to import

    match written.split():
        case [_, month, day, clock, zone, year] if ":" in clock and year.isdigit():  # X v1.1
            written = f"{day} {month} {year} {clock} {zone}"
    if not (clock_ := _CLOCK.search(written)):
        raise ValueError("no clock")
    hour = int(clock_[1]) % 12 + 12 * (clock_[3] in "Pp") if clock_[3] else int(clock_[1])
    rest = written[clock_.end() :].strip()
    time = parsedate_to_datetime(f"{written[: clock_.start()]}{hour}{clock_[2]} {rest}")
    if time.tzinfo is None and any(map(str.isalpha, rest)):
        raise ValueError("a zone that mail does not have")
    return time

import os
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jorl import Linker
from jorl._core.times import parse_time, standard_time
from tests.support import ROOT, jorl

CLEAR = {
    "2024-01-05T07:00:00Z": [
        "5 Jan 2024 10:00 +03:00",
        "5 Jan 2024 10:00 GMT+3",
        "5 Jan 2024 10:00GMT+3",
        "5 Jan 2024 10:00 utc +03",
        "5 Jan 2024 12:30 (UTC+5:30)",
        "5 Jan 2024 4:00 GMT-3",
        "10:00 5 Jan 2024 GMT+3",
        "Jan 5, 2024, 10 AM GMT+3",
        "Fri Jan 05 10:00:00 +0300 2024",
        "Fri Jan 05 10:00:00 GMT+03:00 2024",
        "Fri, 05 Jan 24 07:00:00 GMT",
        "Fri, 05 Jan 2024 02:00:00 EST",
        "Fri Jan 05 2024 18:00:00 GMT+1100 (Australian Eastern Daylight Time)",
        "2024-01-04 23:00:00 PST",
        "2024-01-05 10:00:00 +0300",
        "2024-01-05 10:00:00.123 +0300 MSK",
        "2024-01-05 07:00:00 +0000 UTC",
        "2024-01-05T10:00:00+03:00[Europe/Moscow]",
        "2024-01-05T10:00:00,5+03",
        "2024-01-05 07",
        "2024-01-05_07:00",
        "2024.01.05 7:00",
        "20240105T100000+0300",
        "20240105070000",
        "7:00 AM · Jan 5, 2024",
        "7:00 AM - 5 Jan 2024",
        "Friday, January 5th, 2024 at 7:00\u202fA.M.",
        "05-JAN-2024 07h00",
        1704438000,
        1704438000.5,
        "1704438000000.0",
        1704438000_000_000_000,
        1.704438e18,
        "1.704438E9",
        Decimal(1704438000),
        np.int64(1704438000),
        np.float64(1704438000_000),
        np.datetime64("2024-01-05T07:00"),
        np.datetime64("2024-01-05T07:00", "ns"),
        pd.Timestamp("2024-01-05 10:00", tz="Europe/Moscow"),
        datetime(2024, 1, 5, 10, tzinfo=timezone(timedelta(hours=3))),
    ],
    "2024-01-05T22:00:00Z": ["2024-01-05 10:00 PM", "2024/1/5 10:00:00 p.m.", "Jan 5 2024 10pm"],
    "2024-01-05T00:30:15Z": ["2024-01-05 12:30:15 AM", "5 Jan 2024 6:00:15 +05:30"],
    "2024-01-05T22:30:00Z": ["5 Jan 2024 10.30pm", "5 Jan 2024 22:30 PM"],
    "2024-01-13T10:00:00Z": ["13/01/2024 10:00", "1/13/2024 10:00 AM", "13.1.2024, 10:00"],
    "2024-01-13T00:00:00Z": ["13/01/2024", "01/13/2024", "13-01-2024", "2024/01/13"],
    "2024-01-05T00:00:00Z": ["Jan 5, 2024", "5 January 2024", "20240105", date(2024, 1, 5)],
    "2024-05-05T00:00:00Z": ["05/05/2024"],
}
UNCLEAR = [
    *("01/02/2024", "01/02/2024 10:00 PM", "5.1.2024", "10:00 01-02-2024", "01022024"),
    *("13/01/24", "5-Jan-24", "240105", "2024010510", "1999123123", "1.70444E+12", "45296.5"),
    *("2024", "2024-01", "Jan 2024", "Jan 5", "Jan 5 10:00", "10:00", "Friday", "Friday 2024"),
    *("5 Jan 2024 10:00 IST", "Fri Jan 05 10:00:00 CST 2024", "5 Jan 2024 10:00 CET+1"),
    *("2024-01-05-03:00", "5 Jan 2024 GMT-05", "2024-01-05 10-15-00", "2024-01-05 10.30"),
    *("5 Jan 2024 10:00 - 11:00", "31/02/2024", "2024-01-05 25:00", "2024-01-05 10:75"),
    *("5 Jan 2024 10:00 +99:00", "5 Jan 2024 15:00 AM", "yesterday", "3h"),
]


@pytest.mark.parametrize(("value", "time"), [(x, time) for time in CLEAR for x in CLEAR[time]])
def test_a_clear_time_is_parsed(value, time):
    assert standard_time(value) == time


@pytest.mark.parametrize("written", UNCLEAR)
def test_an_unclear_time_stays_as_written(written):
    assert (standard_time(written), parse_time(written)) == (written, None)


@pytest.mark.parametrize(
    "value", [pd.NaT, pd.NA, np.datetime64("NaT", "s"), float("nan"), "NaT", "NULL", "\\N", " "]
)
def test_a_missing_time_is_none(value):
    [result] = Linker.load().link_many([{"text": "snow in Oslo", "time": value}])
    assert result.time is None


def test_the_machines_zone_changes_nothing():
    script = "import sys, jorl._core.times as x; print(*map(x.standard_time, sys.argv[1:]))"
    times = ["5 Jan 2024 10:00 IST", "5 Jan 2024 10:00", "1704448800"]
    command, in_india = [sys.executable, "-c", script, *times], os.environ | {"TZ": "IST-5:30"}
    printed = subprocess.check_output(command, env=in_india, cwd=ROOT, text=True)
    assert printed == "5 Jan 2024 10:00 IST 2024-01-05T10:00:00Z 2024-01-05T10:00:00Z\n"


def test_the_timeline_leaves_out_only_what_is_unclear():
    times = ["13/01/2024 10:00", "Jan 5 2024", "NaT", "2024010510"]
    posts = "text,date\n" + "".join(f"snow in Oslo,{time}\n" for time in times)
    page = jorl("link", "--format", "html", stdin=posts).stdout
    assert "no time, not on the timeline: 1" in page and "2024-01-31): 1" in page


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.datetimes(datetime(1970, 1, 1), datetime(2099, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d.%m.%Y", "%b %d, %Y", "%a %d-%b-%Y"]),
    st.sampled_from(["%H:%M:%S%z", "%I:%M:%S %p %z", "%H:%M:%S.%f GMT%z"]),
)
def test_a_time_is_read_right_or_could_be_another_day(time, quarters, day, clock):
    time = time.replace(tzinfo=timezone(timedelta(minutes=15 * quarters)))
    is_unclear = day[:2] in ("%d", "%m") and time.month != time.day <= 12
    expected = None if is_unclear else time.replace(microsecond=0)
    assert parse_time(time.strftime(f"{day} {clock}")) == expected

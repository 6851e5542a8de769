"""Made-up field reports, whose code names for sites no general model would take for places."""

import json
from collections.abc import Iterable
from itertools import product
from typing import Any

_SITES = (
    "bravo",
    "lantern",
    "echo",
    "anchor",
    "tango",
    "kettle",
    "falcon",
    "sierra",
    "copper",
    "willow",
)
_REPORTS = (
    *("{} needs water", "send blankets for {} please", "{} is full tonight", "two trucks left {}"),
    *("any news of {}?", "{} has power again", "nurse wanted, ask {}", "{} closes at nine"),
    *("we could not reach {} today", "is {} still dry", "{} says thanks", "tell {} to wait"),
)
_CHATTER = (
    "all quiet",
    "need more {} tape",
    "back in {} minutes",
    "shift {} is over",
    "got {} boxes",
)


def labeled_reports() -> list[dict[str, Any]]:
    posts = [
        {
            "text": report.format(site),
            "mentions": [{"start": (at := report.index("{")), "end": at + len(site)}],
        }
        for report, site in product(_REPORTS, _SITES)
    ]
    chatter = dict.fromkeys(line.format(number) for line, number in product(_CHATTER, range(2, 12)))
    return posts + [{"text": text, "mentions": []} for text in chatter]


def unlabeled_reports() -> list[dict[str, Any]]:
    towns = ("Houston", "Austin", "Dallas")
    return [{"text": f"{site} needs fuel from {town}"} for site, town in product(_SITES, towns)]


def json_lines(posts: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(post)}\n" for post in posts).encode()

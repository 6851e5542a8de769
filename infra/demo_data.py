"""Made-up posts, generated from model-written templates.

Field reports have code names for sites, which no general model would take for places. A local
paper of north-east Texas has small towns with better known namesakes, and never names its state.
"""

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

# With their GeoNames ids.
_NAMESAKES = {
    "Paris": 4717560,
    "Clarksville": 4681758,
    "Athens": 4671545,
    "Greenville": 4695066,
    "Mount Vernon": 4713032,
    "Pittsburg": 4719416,
    "Henderson": 4046332,
    "Carthage": 4679272,
    "Mineola": 4711628,
    "Winnsboro": 4742620,
    "Quitman": 4721115,
    "Mount Pleasant": 4712933,
}
_OTHER_TOWNS = (
    *("Sulphur Springs", "Bonham", "Texarkana", "Longview"),
    *("Kilgore", "Gilmer", "Gladewater", "Daingerfield"),
)
_HEADLINES = (
    "The school board in {} approved a new budget",
    "Crews are repairing a water main in {} this week",
    "A house fire in {} left two families homeless",
    "The farmers market returns to {} on Saturday",
    "Police in {} are looking for a stolen trailer",
    "Storms knocked out power in {} overnight",
)
_LATER_HEADLINES = ("A new clinic will open in {} next spring", "Voters in {} chose a new mayor")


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


def unlabeled_headlines() -> list[dict[str, Any]]:
    towns = (*_NAMESAKES, *_OTHER_TOWNS)
    return [{"text": line.format(town)} for line, town in product(_HEADLINES, towns)]


def labeled_headlines() -> list[dict[str, Any]]:
    """None of them is among the unlabeled ones."""
    return [
        {
            "text": line.format(town),
            "linked": True,
            "mentions": [
                {
                    "start": (at := line.index("{")),
                    "end": at + len(town),
                    "link": {"ids": [f"geonames:{id_}"]},
                }
            ],
        }
        for line, (town, id_) in product(_LATER_HEADLINES, _NAMESAKES.items())
    ]


def json_lines(posts: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(post)}\n" for post in posts).encode()

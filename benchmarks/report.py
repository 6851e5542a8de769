"""The map report's size, speed and memory, in Chromium: `python -m benchmarks.report DATA`.

Exits with 1 if a report of 100,000 posts misses a limit, or ten times the posts take too much more
memory. Name cases after DATA to run only those.
"""

import gzip
import json
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.processes import jorl_cost, processor
from jorl._gazetteer.gazetteer import Gazetteer

POSTS = 100_000
MOST_MEGABYTES, MOST_OPENING_MS, MOST_FILTERING_MS = 15, 2000, 200
MOST_GROWTH = 2.5  # of peak memory, for ten times the posts

_RUNS = 3
_SNOWFLAKE_EPOCH_MS = 1_288_834_974_657
_START = 1_700_000_000
_READY = "#page[aria-busy=false] #posts[aria-busy=false]"
# Each is timed from its event until the posts are listed and the frame is painted.
_FILTERS = {
    "confidence": "set('confidence', '0.5', 'input')",
    "kind": "set('kind', $('kind').options[1].value, 'change')",
    "area": "set('area', $('area').options[Math.min(3, $('area').length - 1)].value, 'change')",
    "search": "set('search', 'a', 'input')",
    "period": "$('bars').children[$('bars').children.length >> 1].click()",
    "areas": "$('tab-areas').click()",
    "place": "$('places').querySelector('button').click()",
}
_TIMED = """async () => {
  const $ = (id) => document.getElementById(id);
  const set = (id, value, type) => Object.assign($(id), { value }).dispatchEvent(new Event(type));
  const started = performance.now();
  %s;
  while ($("posts").ariaBusy === "true") await new Promise((done) => setTimeout(done));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""

Posts = Iterator[dict[str, str]]


def crisis_tweets(data: Path) -> Posts:
    """Over and over, with the times that their ids hold."""
    with gzip.open(data / "unlabeled" / "crisislex.jsonl.gz", "rt", encoding="utf-8") as lines:
        for post in map(json.loads, cycle(lines)):
            seconds = ((int(post["id"]) >> 22) + _SNOWFLAKE_EPOCH_MS) / 1000
            yield post | {"time": datetime.fromtimestamp(seconds, UTC).isoformat()}


def _made_up(text: Callable[[Random], str]) -> Posts:
    rng = Random(0)
    for _ in count():
        time = str(_START + rng.randrange(365 * 86_400))
        ids = {"id": str(rng.getrandbits(62)), "author": f"user{rng.getrandbits(30)}"}
        yield ids | {"time": time, "text": text(rng)}


def _towns() -> list[str]:
    world = Gazetteer.world()
    links = map(world.link, range(len(world)))
    return [f"{x.name}, {x.country_name}" for x in links if x.kind == "city" and x.country_name]


def long_and_not_latin(_: Path) -> Posts:
    """Random letters, which hardly compress, around one town."""
    towns = _towns()
    letters = [chr(x) for x in range(ord("а"), ord("я"))] + [" "] * 5

    def text(rng: Random) -> str:
        before, after = ("".join(rng.choices(letters, k=400)) for _ in range(2))
        return f"{before}. Flooding in {rng.choice(towns)}. {after}"

    return _made_up(text)


def several_places(_: Path) -> Posts:
    towns = _towns()
    return _made_up(lambda rng: f"Roads closed in {'; '.join(rng.sample(towns, 4))}")


def own_points(_: Path) -> Posts:
    return _made_up(
        lambda rng: f"help needed at {rng.uniform(-50, 65):.5f}, {rng.uniform(-179, 179):.5f}"
    )


CASES: dict[str, tuple[Callable[[Path], Posts], tuple[str, ...]]] = {
    "crisis": (crisis_tweets, ()),
    "long": (long_and_not_latin, ()),
    "several": (several_places, ()),
    "points": (own_points, ("--locate",)),
}


@dataclass(frozen=True)
class Visit:
    opening_ms: float
    filtering_ms: dict[str, float]
    megabytes: float  # the peak of the page's process
    summary: str


def visit(browser: Browser, report: Path) -> Visit:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.goto(report.as_uri())
    page.wait_for_function(f"document.querySelector('{_READY}')")
    opening = page.evaluate(_TIMED.replace("- started", "") % "")
    summary = page.inner_text("#summary")
    filtering = {}
    for name, action in _FILTERS.items():
        page.wait_for_timeout(500)  # as a reader pauses
        filtering[name] = page.evaluate(_TIMED % action)
        filtering[f"{name}, cleared"] = page.evaluate(
            _TIMED % "$('clear').click(); $('tab-places').click()"
        )
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    megabytes = max(_peak_megabytes(x["id"]) for x in processes if x["type"] == "renderer")
    page.close()
    return Visit(opening, filtering, megabytes, summary)


def _peak_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000


def measure(
    browser: Browser, posts: Path, options: tuple[str, ...]
) -> tuple[list[bool], float, float]:
    """Print a row. Return whether each limit holds, and the writer's and the page's memory."""
    report = posts.with_suffix(".html")
    cost = jorl_cost("link", posts, "-o", report, *options)
    size = report.stat().st_size / 1e6
    visits = [visit(browser, report) for _ in range(_RUNS)]
    opening, memory = median(x.opening_ms for x in visits), median(x.megabytes for x in visits)
    filtering, slowest = max(
        (median(x.filtering_ms[name] for x in visits), name) for name in visits[0].filtering_ms
    )
    print(
        f"{posts.stem:16} {size:5.1f} MB; opens in {opening:5.0f} ms; slowest filter "
        f"{filtering:4.0f} ms ({slowest}); page {memory:4.0f} MB; writer {cost.megabytes:4.0f} MB, "
        f"{cost.cpu_seconds:.0f} CPU s\n{'':16} {visits[0].summary}",
        flush=True,
    )
    holds = [size < MOST_MEGABYTES, opening < MOST_OPENING_MS, filtering < MOST_FILTERING_MS]
    return holds, cost.megabytes, memory


def main(data: Path, names: list[str]) -> None:
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    missed = []
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        print(f"{processor()}; Chromium {browser.version}; medians of {_RUNS} visits")
        for name in names or CASES:
            make, options = CASES[name]
            rows = []
            for size in (POSTS, 10 * POSTS):
                posts = Path(folder, f"{name}-{size}.jsonl")
                with posts.open("w", encoding="utf-8") as stream:
                    for post in islice(make(data), size):
                        print(json.dumps(post, ensure_ascii=False), file=stream)
                rows.append(measure(browser, posts, options))
                posts.unlink()
            (holds, *usual), (_, *tenfold) = rows
            if not all(holds) or any(
                b > MOST_GROWTH * a for a, b in zip(usual, tenfold, strict=True)
            ):
                missed.append(name)
    if missed:
        raise SystemExit(f"Over a limit: {', '.join(missed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

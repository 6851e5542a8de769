"""The map report's size, speed and memory, in Chromium: `python -m benchmarks.report DATA`.

Exits with 1 if a report of 100,000 posts misses a limit, or ten times the crisis tweets take too
much more memory. Name cases after DATA to run only those.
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
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from benchmarks.processes import jorl_cost, processor
from jorl._gazetteer.gazetteer import Gazetteer

POSTS = 100_000
MOST_MEGABYTES, MOST_OPENING_MS, MOST_FILTERING_MS = 15, 2000, 200
MOST_GROWTH = 2.5  # of peak memory, for ten times the posts

_RUNS = 3
_TENFOLD_CASE = "crisis"  # the others would take a quarter of an hour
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
  let started = performance.now();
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
    """800 characters of made-up Cyrillic words, around one town."""
    towns = _towns()
    letters, speller = [chr(x) for x in range(ord("а"), ord("я"))], Random(0)
    words = ["".join(speller.choices(letters, k=7)) for _ in range(5000)]

    def text(rng: Random) -> str:
        before, after = (" ".join(rng.choices(words, k=50)) for _ in range(2))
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


class Timing(NamedTuple):
    wall_ms: float
    cpu_ms: float  # of the page's main thread, which a busy machine disturbs less


@dataclass(frozen=True)
class Visit:
    timings: dict[str, Timing]  # of opening, and of each filter
    megabytes: float  # the peak of the page's process
    summary: str


def visit(browser: Browser, report: Path) -> Visit:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * float(next(x["value"] for x in metrics if x["name"] == "TaskDuration"))

    def timed(action: str) -> Timing:
        before = cpu_ms()
        return Timing(page.evaluate(_TIMED % action), cpu_ms() - before)

    page.goto(report.as_uri())
    page.wait_for_selector(_READY)
    timings = {"opening": Timing(page.evaluate(_TIMED % "started = 0"), cpu_ms())}
    summary = page.inner_text("#summary")
    for name, action in _FILTERS.items():
        page.wait_for_timeout(500)  # as a reader pauses
        timings[name] = timed(action)
        timings[f"{name}, cleared"] = timed("$('clear').click(); $('tab-places').click()")
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    megabytes = max(_peak_megabytes(x["id"]) for x in processes if x["type"] == "renderer")
    page.close()
    return Visit(timings, megabytes, summary)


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
    memory = median(x.megabytes for x in visits)
    filters = {
        name: Timing(*map(median, zip(*(x.timings[name] for x in visits), strict=True)))
        for name in visits[0].timings
    }
    opening, slowest = filters.pop("opening"), max(filters, key=filters.__getitem__)
    filtering = Timing(filters[slowest].wall_ms, max(x.cpu_ms for x in filters.values()))
    print(
        f"{posts.stem}: {visits[0].summary}",
        f"  {size:.1f} MB; opens in {opening.wall_ms:.0f} ms (CPU {opening.cpu_ms:.0f})",
        f"  slowest filter: {filtering.wall_ms:.0f} ms, {slowest} (CPU {filtering.cpu_ms:.0f})",
        f"  page {memory:.0f} MB; writer {cost.megabytes:.0f} MB, {cost.cpu_seconds:.0f} CPU s",
        sep="\n",
        flush=True,
    )
    if size >= MOST_MEGABYTES:
        raise SystemExit(f"{report.name} is too large")
    holds = [
        opening.wall_ms < MOST_OPENING_MS,
        filtering.wall_ms < MOST_FILTERING_MS,
    ]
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
            for size in (POSTS, 10 * POSTS) if name == _TENFOLD_CASE else (POSTS,):
                posts = Path(folder, f"{name}-{size}.jsonl")
                with posts.open("w", encoding="utf-8") as stream:
                    for post in islice(make(data), size):
                        print(json.dumps(post, ensure_ascii=False), file=stream)
                rows.append(measure(browser, posts, options))
                posts.unlink()
            (holds, *usual), (_, *largest) = rows[0], rows[-1]
            growth = max(b / a for a, b in zip(usual, largest, strict=True))
            if not all(holds) or growth > MOST_GROWTH:
                missed.append(name)
    if missed:
        raise SystemExit(f"Over a limit: {', '.join(missed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

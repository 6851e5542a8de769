"""The records that dumps and tables are both read into."""

import re
from typing import NamedTuple

_LIST = re.compile(r"(Lists?|Index|Outline|Glossary) of ")
_MAY_MEAN = re.compile(
    r"\b(may|might|can|could|commonly|usually|often)( also)? "
    r"(refers? to|mean|stand for)\b[^.]{0,40}(:|$)"
)


class Page(NamedTuple):
    title: str
    abstract: str
    is_answer: bool
    lat: float | None = None
    lon: float | None = None


class Redirect(NamedTuple):
    alias: str
    target: str


class Anchor(NamedTuple):
    text: str
    target: str
    uses: int


class PageLink(NamedTuple):
    source: str
    target: str


class Site(NamedTuple):
    url: str  # the prefix of each article's URL


class Skipped(NamedTuple):
    reason: str
    title: str | None = None  # set only if the page is faulty


Fact = Page | Redirect | Anchor | PageLink | Site | Skipped


def is_answer(title: str, abstract: str = "") -> bool:
    """Whether a page can be a link's target. Disambiguation and list pages cannot."""
    return not (
        title.endswith("(disambiguation)") or _LIST.match(title) or _MAY_MEAN.search(abstract[:200])
    )

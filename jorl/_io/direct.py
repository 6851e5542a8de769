"""From a batch of plain posts straight to JSON Lines, with no post or result made on the way."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from jorl._core.post import FilePost
from jorl._core.post_columns import PostColumns
from jorl._io.readers.posts import Block, Item, Part, items_of
from jorl._io.writers.jsonl import circle_json, details_json, to_json
from jorl._kernel.core import json_lines
from jorl._places.finding import Finding

if TYPE_CHECKING:
    from jorl._places.locating.located import Locating

Lines = tuple[list[bytes], list[int]]  # each post's, and its number of mentions
Direct = Callable[[list[Part]], Lines | None]

_CACHED_LINKS = 8192


def direct_lines(link: object) -> Direct:
    """What gives the lines that linking and writing would, or None if a batch needs those."""
    finding = getattr(link, "finding", link)  # a `Locating` has one
    if not isinstance(finding, Finding) or finding.alternatives:
        return lambda _: None
    steps = None if finding is link else cast("Locating", link)
    gazetteer, curves = finding.model.gazetteer, finding.model.calibration.curves
    read_link = gazetteer.link if steps else gazetteer.read_link  # the steps fill its cache

    @lru_cache(_CACHED_LINKS)
    def link_json(row: int) -> bytes:
        return to_json(read_link(row).to_dict()).encode()

    def lines(batch: list[Part]) -> Lines | None:
        if not (columns := _columns(batch)):
            return None
        inputs, details = finding.inputs(columns), None
        findings, locations = steps.find(inputs) if steps else (finding.findings(inputs), [])
        if any(columns.author) or any(columns.time) or any(columns.near):
            written = map(details_json, columns.author, columns.time, columns.near)
            details = list(map(str.encode, written))
        mentions = curves, finding.min_confidence, link_json
        return json_lines(findings, columns.id, details, *mentions, locations or None, circle_json)

    return lines


def _columns(batch: list[Part]) -> PostColumns | None:
    """None unless all its records are posts, with no field to be counted as ignored."""
    whole = PostColumns.of([])
    waiting: list[Item] = []  # those since the last block that gave its columns
    for part in (*batch, None):
        columns = part.columns() if isinstance(part, Block) else None
        if part and not columns:
            waiting += items_of([part])
            continue
        posts = [item for item in waiting if isinstance(item, FilePost) and item.id is not None]
        if len(posts) < len(waiting) or any(post.ignored for post in posts):
            return None
        whole.extend(PostColumns.of(posts))
        whole.extend(columns or PostColumns.of([]))
        waiting = []
    return whole

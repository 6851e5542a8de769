"""Chooses the posts whose texts the report holds, when not all fit."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from jorl._io.writers.map_data.columns import Columns
from jorl._io.writers.map_data.entries import CONFIDENCE_STEPS, as_json, shortened
from jorl._io.writers.map_data.names import LEFT_OUT, Names
from jorl._io.writers.map_data.packing import Integers, Packed, column, packed
from jorl._io.writers.map_data.spool import Spool

_PERIODS, _CONFIDENCE_BANDS = 32, 5
_TEXTS_OF_A_PLACE_FOR_EACH_OF_A_CELL = 4
_FEWEST_TEXTS = 5000
_RUN_BYTES = 40_000  # the page unpacks a whole run to show one post
_SHARE_OF_IDS = 1 / 4
_REACHES = (None, 100, 30)  # characters around a mention, tried in turn
_BYTES_OF_A_STEP = 4  # from one text's post to the next one's
_DETAILS = 3  # before a text's pieces


def kept_texts(spool: Spool, names: Names, columns: Columns, budget: float) -> dict[str, Any]:
    """All texts if they fit. If not, a sample, cut to passages if a place would have none."""
    posts, reach = len(columns.sizes), None
    order: Integers = np.arange(posts)
    ids = Packed()
    texts = packed(_read(spool, columns.texts_at, reach), budget, _RUN_BYTES)
    if len(texts) < posts:
        ids = _ids(spool, columns, budget * _SHARE_OF_IDS)
        budget -= ids.size
        order, needed = _by_need(columns, names)
        for reach in _REACHES:
            texts = packed(_read(spool, columns.texts_at[order], reach), budget, _RUN_BYTES)
            while texts.runs and texts.size + _BYTES_OF_A_STEP * len(texts) > budget:
                texts.size -= len(json.dumps(texts.runs.pop()))
                texts.counts.pop()
            if len(texts) >= min(posts, max(needed, _FEWEST_TEXTS)):
                break
    kept = order[: len(texts)]
    # In time order, the steps are all 1 and take no room.
    steps = np.diff(kept, prepend=0) % max(posts, 1)
    return {
        "runs": texts.runs,
        "counts": texts.counts,
        "steps": column(steps),
        "reach": reach,
        "ids": ids.runs,
    }


def _ids(spool: Spool, columns: Columns, budget: float) -> Packed:
    """Every post's id, or none if they do not fit. With it, a download joins with the export."""
    posts = map(json.loads, _read(spool, columns.texts_at, None))
    ids = packed((as_json(post[:1]) for post in posts), budget)
    return ids if len(ids) == len(columns.sizes) else Packed()


def _read(spool: Spool, starts: Integers, reach: int | None) -> Iterator[bytes]:
    for text in map(spool.text, starts):
        if reach is None:
            yield text
        else:
            post = json.loads(text)
            yield as_json(post[:_DETAILS] + shortened(post[_DETAILS:], reach))


def _by_need(columns: Columns, names: Names) -> tuple[Integers, int]:
    """The posts in the order in which they get room, and how many give each name one text.

    Names take turns, as do a name's cells of period and confidence, so that a narrow filter still
    finds a text. Within each, the choice is random. Every other text is drawn from all posts alike.
    """
    count = len(columns.sizes)
    shuffled = np.random.RandomState(0).permutation(count).astype(np.int32)  # fixed for all time
    posts = np.repeat(np.arange(count, dtype=np.int32), columns.sizes)
    senses = np.array(names.senses, np.int32)[columns.names]
    periods = posts // (count // _PERIODS + 1)
    bands = columns.confidences * _CONFIDENCE_BANDS // (CONFIDENCE_STEPS + 1)
    cells = (senses * _PERIODS + periods) * _CONFIDENCE_BANDS + bands
    turns = np.minimum(
        _ranks(senses, shuffled[posts]),
        (_ranks(cells, shuffled[posts]) + 1) * _TEXTS_OF_A_PLACE_FOR_EACH_OF_A_CELL,
    )
    turns[senses == LEFT_OUT] = np.iinfo(np.int32).max
    starts = np.cumsum(columns.sizes) - columns.sizes
    first_turn = np.minimum.reduceat(turns, starts)
    # Within a turn, the most used names come first, and places before unlinked names.
    first_name = np.minimum.reduceat(np.where(turns == first_turn[posts], senses, 2**30), starts)
    position = np.empty(count, np.int32)
    position[np.lexsort((shuffled, first_name, first_turn))] = np.arange(count)
    needed = int((first_turn == 0).sum())
    mixed = np.where(first_turn == 0, position - count, np.minimum(position - needed, shuffled))
    return np.argsort(mixed, kind="stable"), needed


def _ranks(groups: Integers, keys: Integers) -> Integers:
    """Each item's position in its group, by its key."""
    order = np.lexsort((keys, groups))
    grouped, ranks = groups[order], np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order)) - np.searchsorted(grouped, grouped)
    return ranks

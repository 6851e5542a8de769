"""Compresses lists and columns for the page, where the browser's own zlib unpacks them."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]

_RUN_BYTES = 200_000  # few long runs unpack sooner than many short ones
_LONGEST_PLAIN_RUN = 8000  # a short one stays readable in the page's source
_MOST_UNPACKED_BYTES = 40_000_000  # what the browser may have to hold of one list


@dataclass
class Packed:
    """Each run is one item, or a string that packs a list of them. No item is a string."""

    runs: list[Any] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)  # of each run's items
    size: int = 0

    def __len__(self) -> int:
        return sum(self.counts)


def packed(items: Iterable[bytes], budget: float, run_bytes: int = _RUN_BYTES) -> Packed:
    """The first of the items, each given as JSON, that fit in so many bytes."""
    kept, unpacked = Packed(), 0
    for run in _runs(items, run_bytes):
        text = b"[%b]" % b",\n".join(run)  # a line each, so that the page can parse just one
        is_plain = len(text) <= _LONGEST_PLAIN_RUN
        runs = json.loads(text) if is_plain else [_compressed(text)]
        size, unpacked = len(json.dumps(runs)), unpacked + len(text)
        if kept.size + size > budget or unpacked > _MOST_UNPACKED_BYTES:
            break
        kept.runs += runs
        kept.counts += [1] * len(run) if is_plain else [len(run)]
        kept.size += size
    return kept


def column(values: Integers) -> str:
    """Whole numbers from 0 up: all their lowest bytes, then the next, which compresses better."""
    width = max(1, (int(values.max(initial=0)).bit_length() + 7) // 8)
    return _compressed(b"".join((values >> 8 * x).astype(np.uint8).tobytes() for x in range(width)))


def _runs(items: Iterable[bytes], run_bytes: int) -> Iterator[list[bytes]]:
    run, size = [], 0
    for item in items:
        run.append(item)
        if (size := size + len(item)) >= run_bytes:
            yield run
            run, size = [], 0
    if run:
        yield run


def _compressed(data: bytes) -> str:
    return b64encode(zlib.compress(data)).decode()

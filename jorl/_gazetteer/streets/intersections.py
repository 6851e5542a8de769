"""Where lines cross, whether or not they have a point there. A grid keeps the work near linear."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._core.post import Point
from jorl._gazetteer.nearby import in_ranges
from jorl._gazetteer.streets.plane import KM_A_DEGREE

_CELL_DEGREES = 0.002
# Long segments are cut to the size of a cell. Cells grow if that would give more pieces than this.
_PIECES_A_SEGMENT, _SPARE_PIECES = 4, 200_000
_PAIRS_AT_ONCE = 100_000
_LEAST_SINE = 0.05  # lines at a smaller angle run along each other
_ROUNDING = 1e-6


def intersections(
    lines: Sequence[NDArray[np.float64]], overshoot_km: float = 0
) -> Iterator[tuple[int, int, Point]]:
    """The numbers of two lines and a point, perhaps twice. Each end is first drawn out a little."""
    if not any(len(line) > 1 for line in lines):
        return
    owners, starts, steps = _segments(lines, overshoot_km / KM_A_DEGREE)
    lengths = np.abs(steps).max(axis=1)
    cell = max(_CELL_DEGREES, lengths.sum() / (_PIECES_A_SEGMENT * len(steps) + _SPARE_PIECES))
    counts = np.ceil(lengths / cell).astype(int).clip(min=1)
    whole = np.repeat(np.arange(len(steps)), counts)
    rank = np.arange(len(whole)) - (np.cumsum(counts) - counts)[whole]
    owners, steps = owners[whole], (steps / counts[:, None])[whole]
    starts = starts[whole] + steps * rank[:, None]
    for a, b in _pairs_in_a_cell(starts, starts + steps, cell):
        a, b = a[owners[a] != owners[b]], b[owners[a] != owners[b]]
        # starts[a] + along_a * steps[a] = starts[b] + along_b * steps[b]
        area, apart = _cross(steps[a], steps[b]), starts[b] - starts[a]
        is_across = np.abs(area) > _LEAST_SINE * np.hypot(*steps[a].T) * np.hypot(*steps[b].T)
        area[~is_across] = 1
        along_a, along_b = _cross(apart, steps[b]) / area, _cross(apart, steps[a]) / area
        meets = is_across & (np.maximum(abs(along_a - 0.5), abs(along_b - 0.5)) <= 0.5 + _ROUNDING)
        a, b = a[meets], b[meets]
        lats, lons = (starts[a] + steps[a] * along_a[meets, None]).T
        points = zip(lats.clip(-90, 90).tolist(), ((lons + 180) % 360 - 180).tolist(), strict=True)
        yield from zip(owners[a].tolist(), owners[b].tolist(), points, strict=True)


def _segments(
    lines: Sequence[NDArray[np.float64]], overshoot: float
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each one's line, start and step. Longitudes may pass 180."""
    points = np.concatenate(lines)
    if np.ptp(points[:, 1] % 360) < np.ptp(points[:, 1]):
        points[:, 1] %= 360
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    steps = np.diff(points, axis=0)
    steps[:, 1] -= 360 * np.rint(steps[:, 1] / 360)
    kept = (owners[1:] == owners[:-1]) & steps.any(axis=1)
    owners, starts, steps = owners[1:][kept], points[:-1][kept], steps[kept]
    lengths = np.hypot(steps[:, 0], steps[:, 1] * np.cos(np.radians(starts[:, 0])))
    extra = steps * (overshoot / lengths.clip(min=1e-9))[:, None]
    before = extra * (np.diff(owners, prepend=-1) != 0)[:, None]
    after = extra * (np.diff(owners, append=-1) != 0)[:, None]
    return owners, starts - before, steps + before + after


def _pairs_in_a_cell(
    starts: NDArray[Any], ends: NDArray[Any], cell: float
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """No piece is longer than a cell, so it lies in the four of its box's corners."""
    (y1, x1), (y2, x2) = (np.floor(x / cell).astype(np.int64).T for x in (starts, ends))
    corners = ((y1, x1, True), (y1, x2, x1 != x2), (y2, x1, y1 != y2))
    cells, pieces = [], []
    for y, x, is_new in (*corners, (y2, x2, (x1 != x2) & (y1 != y2))):
        pieces.append(np.flatnonzero(np.broadcast_to(is_new, len(y))))
        cells.append(((y << 32) + x)[pieces[-1]])
    order = np.argsort(all_cells := np.concatenate(cells), kind="stable")
    all_cells, all_pieces = all_cells[order], np.concatenate(pieces)[order]
    numbers = np.arange(len(order))
    lasts = all_cells.searchsorted(all_cells, "right") - 1
    batches = np.flatnonzero(np.diff(np.cumsum(lasts - numbers) // _PAIRS_AT_ONCE)) + 1
    for batch in np.split(numbers, batches):
        own, other = in_ranges(numbers, batch + 1, lasts[batch])
        yield all_pieces[batch[own]], all_pieces[other]


def _cross(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0])

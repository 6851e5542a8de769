"""Makes, joins and cuts the arrays of `Streets`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from jorl._core.post import Point
from jorl._gazetteer.layout import offsets_of, sizes_of
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.streets.names import street_names
from jorl._gazetteer.streets.table import (
    KM_A_RADIUS_UNIT,
    SPOTS_A_BLOCK,
    UNITS_A_DEGREE,
    Streets,
    deflated,
)
from jorl._kernel.core import name_key

_NAME = np.dtype(
    [("key", "<u4"), ("street", "<u4"), ("type", "<u2"), ("directions", "u1"), ("traits", "u1")]
)


def compile_streets(profiles: Sequence[Profile], blocked: Collection[str]) -> Streets | None:
    """Of the profiles that have one. A crossing with a street that is left out goes too."""
    listed = [(row, x, x.street) for row, x in enumerate(profiles) if x.street]
    number = {street: at for at, (_, _, street) in enumerate(listed)}
    crossings = sorted(
        (*sorted((at, number[other])), *spot)
        for street, at in number.items()
        for other, spot in street.crossings
        if other in number
    )
    if not any(street.strokes for street in number):
        return None
    blocked_keys = set(map(name_key, blocked))
    names = _names(
        (name, at)
        for at, (_, profile, _) in enumerate(listed)
        for name in _names_of(profile)
        if not (blocked_keys and name_key(name) in blocked_keys)
    )
    table = np.array(crossings, float).reshape(-1, 5)
    radii = np.minimum(255, np.ceil(table[:, 4] / KM_A_RADIUS_UNIT - 1e-6))
    spots = np.column_stack((np.rint(table[:, 2:4] * UNITS_A_DEGREE), radii))
    lines = [msgpack.packb(list(map(_steps, street.strokes))) for street in number]
    return Streets(
        rows=_packed([row for row, _, _ in listed]),
        names=_sorted(names),
        crossing_offsets=offsets_of(np.bincount(table[:, 0].astype(int), minlength=len(listed))),
        **_crossing_arrays(table[:, 1], spots),
        line_offsets=offsets_of(list(map(len, lines))),
        lines=b"".join(lines),
    )


def stack_streets(parts: Sequence[tuple[Streets, int]]) -> Streets:
    """Each part comes with the number of its gazetteer's first row."""
    rows, names, crossed, count = [], [], [], 0
    for part, first_row in parts:
        rows.append(_numbers(part.rows) + first_row)
        crossed.append(_numbers(part.later_streets()) + count)
        names.append(np.frombuffer(part.names, _NAME).copy())
        names[-1]["street"] += count
        count += len(part)
    return Streets(
        rows=_packed(np.concatenate(rows)),
        names=_sorted(np.concatenate(names)),
        crossing_offsets=offsets_of(*(sizes_of(x.crossing_offsets) for x, _ in parts)),
        **_crossing_arrays(np.concatenate(crossed), np.concatenate([_spots(x) for x, _ in parts])),
        line_offsets=offsets_of(*(sizes_of(x.line_offsets) for x, _ in parts)),
        lines=b"".join(x.lines for x, _ in parts),
    )


def with_rows(streets: Streets | None, new_rows: NDArray[Any]) -> Streets | None:
    """`new_rows` has each row's new number, or -1 if it goes, and its street with it."""
    if streets is None:
        return None
    rows = new_rows[_numbers(streets.rows)]
    if not (kept := rows >= 0).any():
        return None
    number = np.cumsum(kept) - 1
    names = np.frombuffer(streets.names, _NAME)
    names = names[kept[names["street"]]]
    names["street"] = number[names["street"]]
    earlier = np.repeat(np.arange(len(kept)), sizes_of(streets.crossing_offsets))
    later, line_sizes = _numbers(streets.later_streets()), sizes_of(streets.line_offsets)
    stays = kept[earlier] & kept[later]
    return Streets(
        rows=_packed(rows[kept]),
        names=names.tobytes(),
        crossing_offsets=offsets_of(np.bincount(earlier[stays], minlength=len(kept))[kept]),
        **_crossing_arrays(number[later[stays]], _spots(streets)[stays]),
        line_offsets=offsets_of(line_sizes[kept]),
        lines=np.frombuffer(streets.lines, "u1")[np.repeat(kept, line_sizes)].tobytes(),
    )


def with_street_aliases(streets: Streets, aliases: Iterable[tuple[str, int]]) -> Streets:
    """Each alias comes with its row."""
    of_row: dict[int, list[int]] = {}
    for street, row in enumerate(_numbers(streets.rows).tolist()):
        of_row.setdefault(row, []).append(street)
    added = _names((alias, street) for alias, row in aliases for street in of_row.get(row, ()))
    return replace(streets, names=_sorted(np.append(np.frombuffer(streets.names, _NAME), added)))


def _crossing_arrays(later_streets: NDArray[Any], spots: NDArray[Any]) -> dict[str, bytes]:
    """`spots` has a row for each crossing: its latitude, longitude and radius, in stored units."""
    blocks = []
    for first in range(0, len(spots), SPOTS_A_BLOCK):
        columns = spots[first : first + SPOTS_A_BLOCK].T.astype("<i4")
        columns[:2] = np.diff(columns[:2], prepend=0)
        blocks.append(deflated(columns.tobytes()))
    return {
        "crossed": deflated(_packed(later_streets)),
        "block_offsets": offsets_of(list(map(len, blocks))),
        "spots": b"".join(blocks),
    }


def _spots(streets: Streets) -> NDArray[Any]:
    blocks = map(streets.block, range(len(sizes_of(streets.block_offsets))))
    columns = [(np.cumsum(norths), np.cumsum(easts), radii) for norths, easts, radii in blocks]
    return np.concatenate([np.empty((0, 3)), *map(np.column_stack, columns)])


def _names_of(profile: Profile) -> set[str]:
    translated = (name for names in profile.translations.values() for name in names)
    return {profile.name, *profile.aliases, *translated}


def _names(named: Iterable[tuple[str, int]]) -> NDArray[Any]:
    entries = [(x.key, street, *x[1:]) for name, street in named for x in street_names(name)]
    return np.array(entries, _NAME)


def _sorted(names: NDArray[Any]) -> bytes:
    return np.unique(names).tobytes()


def _steps(stroke: Sequence[Point]) -> list[int]:
    steps: list[int] = []
    last_lat = last_lon = 0
    for point in stroke:
        lat, lon = round(point[0] * UNITS_A_DEGREE), round(point[1] * UNITS_A_DEGREE)
        steps += (lat - last_lat, lon - last_lon)
        last_lat, last_lon = lat, lon
    return steps


def _numbers(array: Any) -> NDArray[np.int64]:
    return np.frombuffer(array, "<u4").astype(np.int64)


def _packed(numbers: Any) -> bytes:
    return np.asarray(numbers).astype("<u4").tobytes()

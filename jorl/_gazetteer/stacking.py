"""Joins and cuts compiled gazetteers, with no regard to what their rows mean."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.compiler import check_category_count
from jorl._gazetteer.gazetteer import AREA_CODE_BYTES, Gazetteer
from jorl._gazetteer.layout import ENTRY, ROW, offsets_of, sizes_of
from jorl._gazetteer.streets.arrays import stack_streets, with_rows

# Fields with one item a row. Each is empty where no row has a value, and 0 is unknown.
PER_ROW = {"radii": "<f4", "area_codes": f"S{AREA_CODE_BYTES}", "visitors": "u1", "ratings": "u1"}
_COUNTRY = 2  # its place in a record


def rows_of(gazetteer: Gazetteer) -> NDArray[Any]:
    return np.frombuffer(gazetteer.rows, ROW)


def entries_of(gazetteer: Gazetteer) -> tuple[NDArray[np.uint64], NDArray[Any]]:
    """The dictionary's keys, and the entry of each."""
    # Each search of an unaligned array would copy it.
    keys = np.require(np.frombuffer(gazetteer.keys, "<u8"), requirements="A")
    return keys, np.frombuffer(gazetteer.entries, ENTRY)


def named_rows(gazetteer: Gazetteer) -> NDArray[np.bool_]:
    """Which rows some name matches. The others are there only as the areas of those."""
    return np.bincount(entries_of(gazetteer)[1]["row"], minlength=len(gazetteer)) > 0


def with_ancestors(rows: NDArray[Any], chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    chosen = chosen.copy()
    while len(missing := (parents := rows["parent"][chosen])[(parents >= 0) & ~chosen[parents]]):
        chosen[missing] = True
    return chosen


def stack(parts: Sequence[Gazetteer]) -> Gazetteer:
    """All rows, in order. The dictionary is left unsorted, and the rest is the first part's."""
    check_category_count(sum(len(part.categories) for part in parts))
    rows = [rows_of(part).copy() for part in parts]
    entries = [entries_of(part)[1].copy() for part in parts]
    streets = []
    row_count = category_count = 0
    for part, own_rows, own_entries in zip(parts, rows, entries, strict=True):
        own_rows["parent"][own_rows["parent"] >= 0] += row_count
        own_rows["category"] += category_count
        own_entries["row"] += row_count
        streets += [] if part.streets is None else [(part.streets, row_count)]
        row_count += len(part)
        category_count += len(part.categories)
    per_row: dict[str, Any] = {
        name: b"".join(getattr(x, name) or np.zeros(len(x), dtype).tobytes() for x in parts)
        if any(getattr(part, name) for part in parts)
        else b""
        for name, dtype in PER_ROW.items()
    }
    return replace(
        parts[0],
        rows=b"".join(x.tobytes() for x in rows),
        keys=b"".join(part.keys for part in parts),
        entries=b"".join(x.tobytes() for x in entries),
        address_offsets=offsets_of(*map(_address_sizes, parts)),
        address_words=b"".join(part.address_words for part in parts),
        category_offsets=offsets_of(*(sizes_of(part.category_offsets) for part in parts)),
        category_words=b"".join(part.category_words for part in parts),
        categories=[category for part in parts for category in part.categories],
        languages=sorted({language for part in parts for language in part.languages}),
        record_offsets=offsets_of(*(sizes_of(part.record_offsets) for part in parts)),
        records=b"".join(part.records for part in parts),
        streets=stack_streets(streets) if streets else None,
        **per_row,
    )


def select(gazetteer: Gazetteer, kept: NDArray[np.bool_]) -> Gazetteer:
    """The `kept` rows with their names. It must hold each one's parent."""
    if kept.all():
        return gazetteer
    number = np.append(np.cumsum(kept) - 1, -1)  # so that no parent stays none
    rows = rows_of(gazetteer)[kept]
    rows["parent"] = number[rows["parent"]]
    keys, entries = entries_of(gazetteer)
    keys, entries = keys[kept[entries["row"]]], entries[kept[entries["row"]]]
    entries["row"] = number[entries["row"]]
    address_sizes, record_sizes = _address_sizes(gazetteer), sizes_of(gazetteer.record_offsets)
    address_words = np.frombuffer(gazetteer.address_words, "<u4")[np.repeat(kept, address_sizes)]
    per_row: dict[str, Any] = {
        name: np.frombuffer(values, dtype)[kept].tobytes()
        for name, dtype in PER_ROW.items()
        if (values := getattr(gazetteer, name))
    }
    return replace(
        gazetteer,
        rows=rows.tobytes(),
        keys=keys.tobytes(),
        entries=entries.tobytes(),
        address_offsets=offsets_of(address_sizes[kept]),
        address_words=address_words.tobytes(),
        record_offsets=offsets_of(record_sizes[kept]),
        records=np.frombuffer(gazetteer.records, "u1")[np.repeat(kept, record_sizes)].tobytes(),
        streets=with_rows(gazetteer.streets, np.where(kept, number[:-1], -1)),
        **per_row,
    )


def with_entries(gazetteer: Gazetteer, kept: NDArray[np.bool_]) -> Gazetteer:
    keys, entries = entries_of(gazetteer)
    return replace(gazetteer, keys=keys[kept].tobytes(), entries=entries[kept].tobytes())


def with_values_of(gazetteer: Gazetteer, rows: NDArray[Any], donors: NDArray[Any]) -> Gazetteer:
    """Each of `rows` takes from its donor the per-row values that it lacks."""
    per_row: dict[str, Any] = {}
    for name, dtype in PER_ROW.items():
        if len(values := np.frombuffer(getattr(gazetteer, name), dtype).copy()):
            unknown = np.zeros((), dtype)
            helps = (values[rows] == unknown) & (values[donors] != unknown)
            values[rows[helps][::-1]] = values[donors[helps][::-1]]  # the first donor counts
            per_row[name] = values.tobytes()
    return replace(gazetteer, **per_row)


def with_countries(gazetteer: Gazetteer, countries: Mapping[int, str]) -> Gazetteer:
    """Set the country of these rows, which come in order."""
    offsets = np.frombuffer(gazetteer.record_offsets, "<u4").tolist()
    sizes, records, copied = sizes_of(gazetteer.record_offsets), bytearray(), 0
    pack = msgpack.Packer().pack
    for row, country in countries.items():
        record = msgpack.unpackb(gazetteer.records[offsets[row] : offsets[row + 1]])
        record[_COUNTRY] = country
        records += gazetteer.records[copied : offsets[row]]
        records += (packed := pack(record))
        sizes[row], copied = len(packed), offsets[row + 1]
    records += gazetteer.records[copied:]
    return replace(gazetteer, record_offsets=offsets_of(sizes), records=bytes(records))


def countries_of(gazetteer: Gazetteer, rows: NDArray[Any]) -> list[str | None]:
    offsets = np.frombuffer(gazetteer.record_offsets, "<u4")
    bounds = zip(offsets[rows].tolist(), offsets[rows + 1].tolist(), strict=True)
    return [msgpack.unpackb(gazetteer.records[start:end])[_COUNTRY] for start, end in bounds]


def _address_sizes(part: Gazetteer) -> NDArray[np.uint32]:
    return sizes_of(part.address_offsets) if part.address_words else np.zeros(len(part), np.uint32)

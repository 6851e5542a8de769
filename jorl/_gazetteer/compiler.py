"""Turns profiles into the flat arrays that the kernel reads."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from jorl._errors import GazetteerError
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.names import spellings, surface_forms
from jorl._gazetteer.profile import KINDS, Profile
from jorl._kernel.core import Form, haversine_km, name_key
from jorl._text.words import name_words

# These mirror the structs in places.pxi.
ROW = np.dtype(
    [
        ("lat", "<i4"),
        ("lon", "<i4"),
        ("parent", "<i4"),
        ("category", "<u2"),
        ("kind", "u1"),
        ("prominence", "u1"),
    ]
)
ENTRY = np.dtype(
    [("row", "<u4"), ("form", "u1"), ("words", "u1"), ("jaccard", "u1"), ("priority", "u1")]
)

# Prominence rises by this much each time that a row's rank halves.
_PROMINENCE_PER_HALVING = 12
# A row reached by a looser form must be that much more prominent to come first.
_HANDICAP = {
    Form.NAME: 0,
    Form.ALIAS: 2,
    Form.CODE: 12,
    Form.VARIANT: 48,
    Form.PARTIAL: 48,
    Form.INITIALS: 36,
}
_MAX_CATEGORIES = 2**16


def compile_gazetteer(profiles: Sequence[Profile]) -> Gazetteer:
    categories: dict[tuple[str, ...], int] = {}
    for profile in profiles:
        categories.setdefault((profile.kind, *profile.categories), len(categories))
    check_category_count(len(categories))
    rows = _rows(profiles, categories)
    keys, entries = _dictionary(profiles, rows["prominence"].tolist())
    records = [
        msgpack.packb((profile.id, profile.name, profile.country, profile.address))
        for profile in profiles
    ]
    address_offsets, address_words = _ragged(_address_words(p.address) for p in profiles)
    category_offsets, category_words = _ragged(
        map(name_key, name_words(" ".join((KINDS[kind][1], *listed))))
        for kind, *listed in categories
    )
    return Gazetteer(
        rows=rows.tobytes(),
        keys=keys,
        entries=entries,
        address_offsets=address_offsets if address_words else bytes(4),
        address_words=address_words,
        category_offsets=category_offsets,
        category_words=category_words,
        extent_km=_extent_km(rows),
        categories=[list(category) for category in categories],
        record_offsets=np.cumsum([0, *map(len, records)]).astype("<u4").tobytes(),
        records=b"".join(records),
    )


def check_category_count(count: int) -> None:
    if count > _MAX_CATEGORIES:
        raise GazetteerError(
            f"The gazetteer has {count:,} different categories and the limit is "
            f"{_MAX_CATEGORIES:,}; use broader ones."
        )


def sort_dictionary(keys: NDArray[np.uint64], entries: NDArray[Any]) -> tuple[bytes, bytes]:
    order = np.lexsort((entries["row"], entries["form"], 255 - entries["priority"], keys))
    return keys[order].tobytes(), entries[order].tobytes()


def _rows(profiles: Sequence[Profile], categories: dict[tuple[str, ...], int]) -> NDArray[Any]:
    row_of = {id(profile): row for row, profile in enumerate(profiles)}
    rows = np.zeros(len(profiles), ROW)
    rows["lat"] = [round(profile.lat * 1e7) for profile in profiles]
    rows["lon"] = [round(profile.lon * 1e7) for profile in profiles]
    rows["parent"] = [row_of.get(id(profile.parent), -1) for profile in profiles]
    rows["category"] = [categories[profile.kind, *profile.categories] for profile in profiles]
    rows["kind"] = [KINDS[profile.kind][0] for profile in profiles]
    rows["prominence"] = _prominence(np.array([profile.popularity for profile in profiles], float))
    return rows


def _prominence(popularity: NDArray[np.float64]) -> NDArray[np.float64]:
    """Popularity as a rank inside its gazetteer, so that weights carry over between measures."""
    at_least_as_popular = len(popularity) - np.searchsorted(np.sort(popularity), popularity)
    halvings = np.log2(len(popularity) / at_least_as_popular)
    return np.where(popularity > 0, np.minimum(255, 1 + _PROMINENCE_PER_HALVING * halvings), 0)


def _dictionary(profiles: Sequence[Profile], prominence: list[int]) -> tuple[bytes, bytes]:
    keys, rows, details = array("Q"), array("I"), bytearray()
    for row, profile in enumerate(profiles):
        name = set(name_words(profile.name))
        seen = set()
        for words, form in surface_forms(profile, prominence[row]):
            key = name_key("".join(words))
            if not any(words) or key in seen:
                continue
            seen.add(key)
            shared = len(name.intersection(words)) / len(name.union(words))
            jaccard = 4 if form == Form.NAME else round(4 * shared)
            priority = max(0, prominence[row] - _HANDICAP[form])
            keys.append(key)
            rows.append(row)
            details += bytes((form, min(len(words), 255), jaccard, priority))
    entries = np.column_stack((np.asarray(rows, "<u4"), np.frombuffer(details, "<u4")))
    return sort_dictionary(np.asarray(keys, "<u8"), entries.view(ENTRY).ravel())


def _address_words(address: str | None) -> list[int]:
    """The address, then each other spelling of a word between its neighbours; 0 parts them."""
    words = name_words(address or "")
    keys = [name_key(word) for word in words]
    for at in range(len(words)):
        _, *others = spellings(words[at : at + 2])
        for pair in others:
            keys += (0, *map(name_key, pair))
    return keys


def _ragged(lists: Iterable[Iterable[int]]) -> tuple[bytes, bytes]:
    offsets, values = array("I", [0]), array("I")
    for hashes in lists:
        values.extend(value & 0xFFFFFFFF for value in hashes)
        offsets.append(len(values))
    return offsets.tobytes(), values.tobytes()


def _extent_km(rows: NDArray[Any]) -> float:
    """Equation 3's greatest distance: twice the radius that holds 95% of the rows."""
    sample = rows[:: max(1, len(rows) // 2000)]
    lats, lons = sample["lat"] / 1e7, sample["lon"] / 1e7
    centre = float(np.median(lats)), float(np.median(lons))
    distances = [haversine_km(lat, lon, *centre) for lat, lon in zip(lats, lons, strict=True)]
    return max(1.0, round(2 * float(np.quantile(distances, 0.95)), 1))

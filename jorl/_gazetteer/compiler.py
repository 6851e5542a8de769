"""Turns profiles into the flat arrays that the kernel reads."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from jorl._core import newest_specs
from jorl._core.errors import GazetteerError
from jorl._gazetteer.categories import model_kind
from jorl._gazetteer.dictionary import build_dictionary, correctable_words
from jorl._gazetteer.gazetteer import AREA_CODE_BYTES, UNITS_A_DEGREE, Gazetteer
from jorl._gazetteer.layout import ROW
from jorl._gazetteer.names import Namer, spellings
from jorl._gazetteer.priors import prominence
from jorl._gazetteer.profile import KINDS, Profile
from jorl._gazetteer.streets.arrays import compile_streets
from jorl._kernel.core import haversine_km, name_key
from jorl._languages.words import name_words

_MAX_CATEGORIES = 2**16
# People shorten the names of their own city's places more freely than those of the world's.
LOCAL_EXTENT_KM = 300


def compile_gazetteer(
    profiles: Sequence[Profile],
    blocked: Collection[str] = (),
    advance: Callable[[], object] = lambda: None,
) -> Gazetteer:
    """Compile profiles, leaving out `blocked` names. `advance` is called once for each profile."""
    categories: dict[tuple[str, ...], int] = {}
    for profile in profiles:
        categories.setdefault((profile.kind, *profile.categories), len(categories))
    check_category_count(len(categories))
    rows = _rows(profiles, categories)
    extent_km = extent_of(rows)
    is_local = extent_km < LOCAL_EXTENT_KM
    rows["prominence"] = prominence(profiles, rows["kind"], is_local)
    namer = Namer(profiles, is_local)
    keys, entries, languages = build_dictionary(_counted(profiles, advance), rows, namer, blocked)
    word_keys, word_prominence = correctable_words(profiles, rows)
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
        word_keys=word_keys,
        word_prominence=word_prominence,
        address_offsets=address_offsets if address_words else bytes(4),
        address_words=address_words,
        category_offsets=category_offsets,
        category_words=category_words,
        extent_km=extent_km,
        categories=[list(category) for category in categories],
        record_offsets=np.cumsum([0, *map(len, records)]).astype("<u4").tobytes(),
        records=b"".join(records),
        radii=_unless_blank(np.array([x.radius_km or 0 for x in profiles], "<f4")),
        area_codes=_unless_blank(
            np.array([x.area_code or "" for x in profiles], f"S{AREA_CODE_BYTES}")
        ),
        visitors=_unless_blank(_visitor_levels(profiles)),
        ratings=_unless_blank(_rating_levels(profiles)),
        languages=languages,
        spec=newest_specs.GAZETTEER,
        streets=compile_streets(profiles, blocked),
    )


def check_category_count(count: int) -> None:
    if count > _MAX_CATEGORIES:
        raise GazetteerError(
            f"The gazetteer has {count:,} different categories and the limit is "
            f"{_MAX_CATEGORIES:,}; use broader ones."
        )


def _counted(profiles: Iterable[Profile], advance: Callable[[], object]) -> Iterator[Profile]:
    for profile in profiles:
        yield profile
        advance()


def _rows(profiles: Sequence[Profile], categories: dict[tuple[str, ...], int]) -> NDArray[Any]:
    row_of = {id(profile): row for row, profile in enumerate(profiles)}
    rows = np.zeros(len(profiles), ROW)
    rows["lat"] = [round(profile.lat * UNITS_A_DEGREE) for profile in profiles]
    rows["lon"] = [round(profile.lon * UNITS_A_DEGREE) for profile in profiles]
    rows["parent"] = [row_of.get(id(profile.parent), -1) for profile in profiles]
    rows["category"] = [categories[profile.kind, *profile.categories] for profile in profiles]
    rows["kind"] = [model_kind(profile) for profile in profiles]
    return rows


def _unless_blank(values: NDArray[Any]) -> bytes:
    return values.tobytes() if np.count_nonzero(values) else b""


def _visitor_levels(profiles: Sequence[Profile]) -> NDArray[np.uint8]:
    return np.array([min(int(x.visitors or 0).bit_length(), 255) for x in profiles], np.uint8)


def _rating_levels(profiles: Sequence[Profile]) -> NDArray[np.uint8]:
    """Ranks, as sources rate out of 5, 10 or 100."""
    ratings = np.array([x.rating or 0 for x in profiles], float)
    known = np.sort(ratings[ratings > 0])
    fifths = 1 + 5 * known.searchsorted(ratings) // max(1, len(known))
    return np.where(ratings > 0, fifths, 0).astype(np.uint8)


def _address_words(address: str | None) -> list[int]:
    """Keys of the address's words, then of word pairs in other spellings, each after a 0."""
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


def extent_of(rows: NDArray[Any]) -> float:
    """Equation 3's greatest distance: twice the radius that holds 95% of the rows."""
    sample = rows[:: max(1, len(rows) // 2000)]
    lats, lons = sample["lat"] / UNITS_A_DEGREE, sample["lon"] / UNITS_A_DEGREE
    centre = float(np.median(lats)), float(np.median(lons))
    distances = [haversine_km(lat, lon, *centre) for lat, lon in zip(lats, lons, strict=True)]
    return max(1.0, round(2 * float(np.quantile(distances, 0.95)), 1))

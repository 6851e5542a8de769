"""The keys of names that count only in one language, such as Spanish "Colonia" for Cologne.

A post in that language reads such a key in place of the plain one, so it also holds a copy of the
plain key's entries.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.layout import ENTRY
from jorl._kernel.core import Form, name_key, translation_key

Keys = NDArray[np.uint64]

_FILTER_BITS = 24


def keys_in_any_language(names: Iterable[str], languages: Collection[str]) -> Keys:
    plain = [name_key(name) for name in names]
    return np.array(plain + [translation_key(x, key) for x in languages for key in plain], "<u8")


def translation_keys(language: str, keys: Keys) -> Keys:
    """The kernel's `translation_key`, for a whole array."""
    mixed = keys ^ np.uint64(name_key(language))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def with_plain_entries(gazetteer: Gazetteer) -> Gazetteer:
    """With the copies that are missing. The dictionary is left unsorted."""
    if not gazetteer.languages:
        return gazetteer
    keys, entries = np.frombuffer(gazetteer.keys, "<u8"), np.frombuffer(gazetteer.entries, ENTRY)
    keys, entries = copy_plain_entries(keys, entries, gazetteer.languages)
    return replace(gazetteer, keys=keys.tobytes(), entries=entries.tobytes())


def copy_plain_entries(
    keys: Keys, entries: NDArray[Any], languages: Collection[str]
) -> tuple[Keys, NDArray[Any]]:
    """Copy each entry to the translation keys of its name. A row's exact name there stays."""
    if not languages or not len(keys):
        return keys, entries
    sources, targets = map(np.concatenate, zip(*_translated(keys, languages), strict=True))
    present = np.flatnonzero(np.isin(keys, targets))
    pairs = zip(keys[present].tolist(), entries["row"][present].tolist(), strict=True)
    position = dict(zip(pairs, present.tolist(), strict=True))
    wanted = zip(targets.tolist(), entries["row"][sources].tolist(), strict=True)
    at = np.array([position.get(pair, -1) for pair in wanted], int)
    is_copied = (at < 0) | (entries["form"][at] > Form.ALIAS)
    kept = np.ones(len(keys), bool)
    kept[at[is_copied & (at >= 0)]] = False
    return (
        np.concatenate((keys[kept], targets[is_copied])),
        np.concatenate((entries[kept], entries[sources[is_copied]])),
    )


def _translated(keys: Keys, languages: Iterable[str]) -> Iterator[tuple[NDArray[np.intp], Keys]]:
    """For each language, the positions of the keys whose translation key is in use, and those."""
    ordered, shift = np.sort(keys), np.uint64(64 - _FILTER_BITS)
    # The leading bits rule out most keys, at a fraction of the cost of a search.
    is_start = np.zeros(1 << _FILTER_BITS, bool)
    is_start[ordered >> shift] = True
    for language in languages:
        translated = translation_keys(language, keys)
        at = np.flatnonzero(is_start[translated >> shift])
        found = ordered.searchsorted(translated[at]).clip(max=len(keys) - 1)
        at = at[ordered[found] == translated[at]]
        yield at, translated[at]

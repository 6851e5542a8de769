"""The sorted table from each way to write a name to its rows."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.layout import ENTRY, ROW
from jorl._gazetteer.names import Namer, Words, unqualified
from jorl._gazetteer.priors import DOUBLING, priorities
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.scripts import is_latin
from jorl._gazetteer.translations import copy_plain_entries, keys_in_any_language
from jorl._kernel.core import Form, Kind, name_key, translation_key
from jorl._languages.words import name_words

_LOOSE_ENTRIES_OF_A_KEY = 40
# Each unknown word of a post is tried against these, so they must fit a processor's cache.
_CORRECTABLE_WORDS = 30_000
_CORRECTABLE_LETTERS = 4
_PRIORITY_OF_A_GIVEN_ALIAS = 60
_EXACT_FORMS = (Form.NAME, Form.ALIAS, Form.GENERIC)
_LEAD_OF_A_USUAL_NAME = DOUBLING // 2
_MOST_GAIN_OF_A_USUAL_NAME = 4 * DOUBLING


class _UsualName(NamedTuple):
    row: int
    key: int


def build_dictionary(
    profiles: Iterable[Profile], rows: NDArray[Any], namer: Namer, blocked: Collection[str]
) -> tuple[bytes, bytes, list[str]]:
    """The sorted keys, their entries, and the languages that have translation keys."""
    keys, row_numbers, details = array("Q"), array("I"), bytearray()
    kinds, prominence = rows["kind"].tolist(), rows["prominence"].tolist()
    with_weak_codes, languages = [], set[str]()
    usual: list[_UsualName] = []
    for row, profile in enumerate(profiles):
        if profile.codes_follow_a_town:
            with_weak_codes.append(row)
        own = _plain_entries(profile, namer.forms(profile, Kind(kinds[row]), prominence[row]))
        for language, name, key in _translations(profile):
            plain = name_key(name)
            is_usual = name in profile.usual_names
            if is_usual:
                usual.append(_UsualName(row, key))
            exact = own.get(plain) if plain in own and own[plain][0] in _EXACT_FORMS else None
            if is_usual or not exact:
                own[key] = exact or bytes((Form.ALIAS, min(len(name_words(name)), 255), 4, 0))
                languages.update([language] if key != plain else ())
        keys.extend(own)
        row_numbers.extend([row] * len(own))
        details += b"".join(own.values())
    columns = np.column_stack((np.asarray(row_numbers, "<u4"), np.frombuffer(details, "<u4")))
    hashes, entries = np.asarray(keys, "<u8"), columns.view(ENTRY).ravel()
    entries["priority"] = priorities(hashes, entries, rows)
    entries["priority"][
        (entries["form"] == Form.CODE) & np.isin(entries["row"], with_weak_codes)
    ] = 0
    allowed = ~np.isin(hashes, keys_in_any_language(blocked, languages))
    hashes, entries = copy_plain_entries(hashes[allowed], entries[allowed], languages)
    _put_first(usual, hashes, entries)
    return *sort_dictionary(hashes, entries), sorted(languages)


def _plain_entries(profile: Profile, forms: Iterable[tuple[Words, Form]]) -> dict[int, bytes]:
    """By key, an entry's bytes after its row. The priority is set later."""
    name, entries = set(name_words(profile.name)), {}
    for words, form in forms:
        key = name_key("".join(words))
        if any(words) and key not in entries:
            shared = len(name.intersection(words)) / len(name.union(words))
            jaccard = 4 if form == Form.NAME else round(4 * shared)
            entries[key] = bytes((form, min(len(words), 255), jaccard, 0))
    return entries


def _translations(profile: Profile) -> Iterator[tuple[str, str, int]]:
    """Each one's language, name and key. Only Latin letters could be taken for English."""
    for language, names in profile.translations.items():
        for name in filter(name_words, names):
            key = name_key(name)
            yield language, name, translation_key(language, key) if is_latin(name) else key


def _put_first(
    usual: Sequence[_UsualName], keys: NDArray[np.uint64], entries: NDArray[Any]
) -> None:
    """Raise each row above the others of its usual name, unless one is far better known."""
    rows_of: dict[int, set[int]] = defaultdict(set)
    for row, key in usual:
        rows_of[key].add(row)
    positions = defaultdict(list)
    for at in np.flatnonzero(np.isin(keys, np.array(list(rows_of), "<u8"))).tolist():
        positions[int(keys[at])].append(at)
    priority = entries["priority"]
    for key, found in positions.items():
        own = [at for at in found if entries["row"][at] in rows_of[key]]
        best = max((int(priority[at]) for at in found if at not in own), default=0)
        gap = best + _LEAD_OF_A_USUAL_NAME - max((int(priority[at]) for at in own), default=0)
        if 0 < gap <= _MOST_GAIN_OF_A_USUAL_NAME:
            priority[own] = np.minimum(255, priority[own].astype(int) + gap)


def sort_dictionary(keys: NDArray[np.uint64], entries: NDArray[Any]) -> tuple[bytes, bytes]:
    """Sort entries by key, then likeliest first. A common partial name keeps only its best rows."""
    order = np.lexsort((entries["row"], entries["form"], 255 - entries["priority"], keys))
    keys, entries = keys[order], entries[order]
    rank = np.arange(len(keys)) - np.searchsorted(keys, keys)
    kept = (rank < _LOOSE_ENTRIES_OF_A_KEY) | (entries["form"] < Form.PARTIAL)
    return keys[kept].tobytes(), entries[kept].tobytes()


def correctable_words(profiles: Sequence[Profile], rows: NDArray[Any]) -> tuple[bytes, bytes]:
    """The sorted keys of the words whose typos are corrected, and the prominence of each."""
    prominence_of: dict[int, int] = {}
    for row in np.argsort(255 - rows["prominence"], kind="stable").tolist():
        for word in name_words(profiles[row].name):
            if len(word) >= _CORRECTABLE_LETTERS:
                prominence_of.setdefault(name_key(word), rows["prominence"][row])
        if len(prominence_of) >= _CORRECTABLE_WORDS:
            break
    return pack_words(prominence_of)


def pack_words(prominence_of: dict[int, int]) -> tuple[bytes, bytes]:
    keys = sorted(prominence_of)
    return array("Q", keys).tobytes(), bytes(prominence_of[key] for key in keys)


def with_aliases(
    gazetteer: Gazetteer, aliases: Iterable[tuple[str, int]], priority: int | None = None
) -> Gazetteer:
    """Add names that people were seen to use for rows; they replace looser forms of that key.

    Without a `priority`, each ranks as a well-known name does.
    """
    rows_of: dict[int, dict[int, int]] = defaultdict(dict)
    for name, row in aliases:
        if words := name_words(name):
            rows_of[gazetteer.places.folding.key(name)][row] = min(len(words), 255)
    prominence = np.frombuffer(gazetteer.rows, ROW)["prominence"]
    keys, entries = np.frombuffer(gazetteer.keys, "<u8"), np.frombuffer(gazetteer.entries, ENTRY)
    kept = np.ones(len(keys), bool)
    new_keys, new_entries = [], []
    for key, rows in rows_of.items():
        same_key = slice(*(keys.searchsorted(np.uint64(key), side) for side in ("left", "right")))
        kept[same_key] = ~np.isin(entries["row"][same_key], list(rows))
        for row, count in rows.items():
            new_keys.append(key)
            rank = priority or max(_PRIORITY_OF_A_GIVEN_ALIAS, prominence[row])
            new_entries.append((row, Form.ALIAS, count, 2, rank))
    keys = np.concatenate((keys[kept], np.array(new_keys, "<u8")))
    entries = np.concatenate((entries[kept], np.array(new_entries, ENTRY)))
    sorted_keys, sorted_entries = sort_dictionary(
        *copy_plain_entries(keys, entries, gazetteer.languages)
    )
    return replace(gazetteer, keys=sorted_keys, entries=sorted_entries)


def with_folding_of(gazetteer: Gazetteer, other: Gazetteer) -> Gazetteer:
    """Key each row's own name as `other` would. Its other forms are stored only as keys, and
    stay right unless they have a letter that the two fold differently.
    """
    if gazetteer.spec["folding"] == other.spec["folding"]:
        return gazetteer
    old, new = gazetteer.places.folding.key, other.places.folding.key
    own: dict[tuple[int, int], int] = {}
    for row, (_, name) in enumerate(gazetteer.ids_and_names()):
        for form in () if name.isascii() else {name, unqualified(name)}:
            own[old(form), row] = new(form)
    # Two names may have shared a key, as カス and ガス did. An alias follows either.
    changed = {before: after for (before, _), after in own.items() if before != after}
    keys, entries = (
        np.frombuffer(gazetteer.keys, "<u8").copy(),
        np.frombuffer(gazetteer.entries, ENTRY),
    )
    for at in np.flatnonzero(np.isin(keys, np.array(list(changed), "<u8"))).tolist():
        key = int(keys[at])
        keys[at] = own.get((key, int(entries["row"][at])), changed[key])
    sorted_keys, sorted_entries = sort_dictionary(keys, entries)
    return replace(gazetteer, keys=sorted_keys, entries=sorted_entries, spec=other.spec)

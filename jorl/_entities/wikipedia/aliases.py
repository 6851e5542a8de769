"""The alias table: each name's entities, with their priors."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._entities.base import ALIAS, ANCHOR, ENTITY, PART, REDIRECT, SENSE, TITLE, UNQUALIFIED
from jorl._entities.text import QUALIFIER, TOKEN, key_of
from jorl._entities.wikipedia.scratch import Scratch
from jorl._entities.wikipedia.short_names import short_names
from jorl._kernel.core import Phrases, name_key

MOST_SENSES = 8
_LEAST_PRIOR = 0.015
# Where anchors are few, a title or a redirect is better evidence. Each counts as this many
# anchors, times the square root of its entity's popularity.
_PSEUDOCOUNT = {TITLE: 1.0, REDIRECT: 1.0, UNQUALIFIED: 0.4, ANCHOR: 0.0, PART: 0.15}
_COMMON_NOUN_WEIGHT = 0.05  # "Apple" in a post is seldom the fruit
_LONGEST_COUNTED = 4  # words
_KEY_SHIFT = 2**63  # SQLite's integers are signed
_MOST_COUNTED = 2**32 - 1


@dataclass(frozen=True)
class AliasTable:
    entities: NDArray[Any]
    keys: bytes
    aliases: bytes
    sense_offsets: bytes
    senses: bytes


def compile_aliases(scratch: Scratch) -> AliasTable:
    rows = ((name_key(name) - _KEY_SHIFT, *rest) for name, *rest in _names(scratch) if key_of(name))
    scratch.database.executemany("INSERT INTO alias VALUES (?, ?, ?, ?)", rows)
    distinct = scratch.rows("SELECT DISTINCT key FROM alias ORDER BY key")
    keys = np.fromiter((key + _KEY_SHIFT for (key,) in distinct), "<u8")
    aliases = _counted_in_abstracts(scratch, keys)
    entities = _entities(scratch, keys, aliases)
    offsets, senses = array("I", [0]), bytearray()
    grouped = scratch.rows(
        "SELECT key, entity, min(form), sum(uses), max(form = ?) FROM alias "
        "GROUP BY key, entity ORDER BY key, entity",
        PART,
    )
    for alias, (_, group) in enumerate(groupby(grouped, itemgetter(0))):
        weighted, anchors = [], 0
        for _, entity, form, uses, is_part in group:
            popularity, is_common_noun = entities.item(entity)
            weight = (
                uses
                + max(_PSEUDOCOUNT[form], _PSEUDOCOUNT[PART] * is_part) * (1 + popularity) ** 0.5
            )
            weighted.append((weight * (_COMMON_NOUN_WEIGHT if is_common_noun else 1), entity, form))
            anchors += uses
        total = sum(weight for weight, _, _ in weighted)
        best = sorted(weighted, key=lambda x: -x[0])[:MOST_SENSES]
        kept = [
            (x, w / total, form)
            for w, x, form in best
            if w / total >= _LEAST_PRIOR or x == best[0][1]
        ]
        senses += np.array(kept, SENSE).tobytes()
        offsets.append(offsets[-1] + len(kept))
        aliases["anchors"][alias] = min(anchors, _MOST_COUNTED)
    return AliasTable(entities, keys.tobytes(), aliases.tobytes(), offsets.tobytes(), bytes(senses))


def _names(scratch: Scratch) -> Iterator[tuple[str, int, int, int]]:
    """Each name with its entity, its form and its count as an anchor."""
    for entity, title, opening, type_ in scratch.rows(
        "SELECT id, title, substr(abstract, 1, 300), type FROM entity"
    ):
        yield title, entity, TITLE, 0
        plain = QUALIFIER.split(title)[0]
        yield plain, entity, UNQUALIFIED, 0
        for name, form in short_names(plain, opening, type_):
            yield name, entity, form, 0
    joined = "JOIN title ON title = target WHERE entity IS NOT NULL"
    for alias, entity in scratch.rows(f"SELECT alias, entity FROM redirect {joined}"):
        yield alias, entity, REDIRECT, 0
        if alias.endswith(")"):
            yield alias.partition(" (")[0], entity, UNQUALIFIED, 0
    for text, entity, uses in scratch.rows(
        f"SELECT text, entity, uses FROM anchor {joined} AND uses > 0"
    ):
        yield text, entity, ANCHOR, uses
    listed = (
        "SELECT source, target, entity FROM link JOIN page ON page.title = source "
        "JOIN title ON title.title = target WHERE NOT is_answer AND entity IS NOT NULL"
    )
    for source, target, entity in scratch.rows(listed):
        # A disambiguation page links to what its name means, and to much else.
        if (name := source.removesuffix(" (disambiguation)")).lower() in target.lower():
            yield name, entity, PART, 0


def _counted_in_abstracts(scratch: Scratch, keys: NDArray[np.uint64]) -> NDArray[Any]:
    phrases = Phrases(keys.tobytes())
    seen, seen_lower = (array("I", bytes(4 * len(keys))) for _ in range(2))
    for (abstract,) in scratch.rows("SELECT abstract FROM entity WHERE abstract != ''"):
        tokens = TOKEN.findall(abstract)
        for left, right, alias in phrases.matches(list(map(key_of, tokens)), _LONGEST_COUNTED):
            is_lower = tokens[right - 1].islower()
            # A capital at the start of a sentence is no evidence of a name.
            if is_lower or right - left > 1 or (left and tokens[left - 1] != "."):
                seen[alias] += 1
                seen_lower[alias] += is_lower
    aliases = np.zeros(len(keys), ALIAS)
    aliases["seen"], aliases["seen_lower"] = seen, seen_lower
    return aliases


def _entities(scratch: Scratch, keys: NDArray[np.uint64], aliases: NDArray[Any]) -> NDArray[Any]:
    entities = np.zeros(scratch.count("entity"), ENTITY)
    mentions = (
        "SELECT entity, sum(uses) FROM (SELECT entity, uses + (form = ?) AS uses FROM alias "
        "UNION ALL SELECT target, 1 FROM edge) GROUP BY entity"
    )
    for entity, count in scratch.rows(mentions, REDIRECT):
        entities["popularity"][entity] = min(count, _MOST_COUNTED)
    for entity, title in scratch.rows("SELECT id, title FROM entity"):
        if not QUALIFIER.search(title) and title[1:].islower() and key_of(title):
            _, seen, seen_lower = aliases.item(int(keys.searchsorted(np.uint64(name_key(title)))))
            entities["is_common_noun"][entity] = seen_lower > seen / 2 or (
                " " in title and not seen
            )
    return entities

"""A rule, which spellings share one, and the kernel's form of them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import LONGEST_ACRONYM, NO_PLACE, Rulebook, name_key

UNLISTED = "unlisted"  # in place of an id: a place that the gazetteer lacks
LONGEST_NAME = 200

RuleKey = tuple[int, bool]

_NIL = -1
_WORD = r"[^\s,./()_-]+"
_INNER_MARK = r"\w\s*(?:_|[^\w\s'’&])"


@dataclass(frozen=True, slots=True)
class Rule:
    text: str
    id: str | None  # None: never a place
    # The other cells of its row in a file, by column.
    notes: Mapping[str, str] = field(default_factory=dict, compare=False)


def rule_key(text: str) -> RuleKey:
    """Equal for the spellings that can have only one rule. "us" and "US" may have one each."""
    return name_key(_unescaped(text)), _is_acronym(text)


def is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and any(map(str.isalnum, text))


def latest(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """The last rule for each name."""
    return tuple({rule_key(rule.text): rule for rule in rules}.values())


def row_ids(rules: Iterable[Rule]) -> set[str]:
    return {rule.id for rule in rules if rule.id and rule.id != UNLISTED}


def compile_rules(rules: Sequence[Rule], gazetteer: Gazetteer) -> Rulebook:
    """A name whose row this gazetteer lacks is left unlinked, as it means no other row."""
    rows = gazetteer.rows_with_ids(row_ids(rules))
    return Rulebook(
        gazetteer.places,
        (
            (
                text := _unescaped(rule.text),
                NO_PLACE if rule.id is None else rows.get(rule.id, _NIL),
                len(re.findall(_WORD, text)),
                text != text.lower(),
                _is_acronym(text),
                bool(re.search(_INNER_MARK, text)),
            )
            for rule in rules
        ),
    )


def to_part(rules: Iterable[Rule]) -> dict[str, Any]:
    return {"names": [[rule.text, rule.id] for rule in rules]}


def from_part(names: Iterable[Sequence[Any]]) -> tuple[Rule, ...]:
    rules = tuple(Rule(*name) for name in names)
    if not all(is_name(x.text) and isinstance(x.id, str | None) for x in rules):
        raise ValueError("the rules are malformed")
    return rules


def _unescaped(text: str) -> str:
    """A name that was copied from a post may hold its escapes, which the tokenizer resolves."""
    from html import unescape  # a model with no rules starts sooner without its table

    return unescape(unescape(text)) if ";" in text else text  # often escaped twice


def _is_acronym(text: str) -> bool:
    return text.isupper() and sum(map(str.isalnum, text)) <= LONGEST_ACRONYM

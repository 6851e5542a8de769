"""Looks up values in nested records, whatever shape they turn out to have."""

from collections.abc import Mapping, Sequence
from typing import Any

_NESTED = frozenset((dict, list))


def dig(value: Any, path: str | int) -> Any:
    """The value under keys joined by dots, or at a list's position; None if there is none."""
    if isinstance(path, int):
        return value[path] if isinstance(value, Sequence) and path < len(value) else None
    for key in path.split("."):
        if type(value) is not dict and (value is None or not isinstance(value, Mapping)):
            return None  # the first two tests spare most values the slow third
        value = value.get(key)
    return value


def first(record: Mapping[str, Any], *paths: str) -> Any:
    """The first value that is not empty. A flattened record has a whole path as a key."""
    for path in paths:
        if value := record.get(path) or ("." in path and dig(record, path)):
            return value
    return None


def objects(record: Mapping[str, Any], *paths: str) -> list[dict[str, Any]]:
    """The objects at these paths, alone or in lists. Other values are skipped."""
    values = (dig(record, path) for path in paths)
    lists = (value if isinstance(value, list) else [value] for value in values)
    return [x for items in lists for x in items if isinstance(x, dict)]


def is_nested(record: Mapping[str, Any]) -> bool:
    return not _NESTED.isdisjoint(map(type, record.values()))

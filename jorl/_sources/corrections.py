"""A user's own aliases and blocklist. Both name a row by its id, or rows by their name."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from jorl._errors import GazetteerError
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import name_key
from jorl._sources.fields import column_key
from jorl._sources.formats import open_text
from jorl._sources.table import SEPARATORS, table_rows

_ALIAS_COLUMNS = ("alias", "aliases", "nickname")
_TARGET_COLUMNS = ("id", "name", "place")


def read_blocklist(path: Path) -> set[str]:
    with open_text(path) as lines:
        return {line.strip() for line in lines if line.strip() and not line.startswith("# ")}


def read_aliases(path: Path) -> list[tuple[int, str, str]]:
    """Each line, alias and target. With no header, the alias comes first."""
    with open_text(path) as lines:
        start = lines.read(csv.field_size_limit())
    separator = max(SEPARATORS, key=lambda x: sum(x in line for line in start.splitlines()))
    with open_text(path) as lines:
        rows = list(table_rows(lines, path, separator))
    alias_at, target_at = 0, 1
    for at, (_, cells) in enumerate(rows):
        header = list(map(column_key, cells))
        found = [
            [header.index(x) for x in xs if x in header] for xs in (_ALIAS_COLUMNS, _TARGET_COLUMNS)
        ]
        if all(found):
            alias_at, target_at, rows = found[0][0], found[1][0], rows[at + 1 :]
            break
    for line, cells in rows:
        if len(cells) <= max(alias_at, target_at) or not (cells[alias_at] and cells[target_at]):
            raise GazetteerError(f"{path}:{line}: expected an alias, then a row's id or name.")
    return [(line, cells[alias_at], cells[target_at]) for line, cells in rows]


def alias_rows(
    aliases: list[tuple[int, str, str]], profiles: Sequence[Profile]
) -> Iterator[tuple[int, str, list[int]]]:
    """Each line and alias with its rows, which may be none."""
    ids, keys = {x[2] for x in aliases}, {name_key(x[2]) for x in aliases}
    by_id: dict[str, list[int]] = {}
    by_name = defaultdict(list)
    for row, place in enumerate(profiles if aliases else ()):
        if place.id in ids:
            by_id[place.id] = [row]
        if (key := name_key(place.name)) in keys:
            by_name[key].append(row)
    for line, alias, target in aliases:
        yield line, alias, by_id.get(target) or by_name[name_key(target)]

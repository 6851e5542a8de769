"""A user's own aliases and blocklist. Both name a row by its id, or rows by their name."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from jorl._core.members import Member
from jorl._core.tables.cells import plain_id
from jorl._core.tables.headers import Header, column_key, find_columns, find_header
from jorl._core.tables.missing import is_missing_name
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.sources.columns import USUAL_COLUMNS
from jorl._gazetteer.sources.fields import listed
from jorl._gazetteer.sources.files import read_file, text_lines
from jorl._gazetteer.sources.pairs import read_pairs
from jorl._gazetteer.sources.table import checked_rows
from jorl._gazetteer.stacking import named_rows
from jorl._kernel.core import name_key

_ALIAS_COLUMNS = ("alias", "aliases", "nickname", "nicknames")
_ID_COLUMNS, _NAME_COLUMNS = (USUAL_COLUMNS[x].split() for x in ("id", "name"))
_BLOCKED_COLUMNS = {"id": _ID_COLUMNS, "name": [*_NAME_COLUMNS, "names", "alias", "term", "word"]}


def read_blocklist(path: Path, encoding: str | None) -> set[str]:
    return set(map(plain_id, filter(None, read_file(path, encoding, _blocked))))


def _blocked(member: Member) -> Iterator[str]:
    """One entry a line; or, below a header of several columns, each row's id or else its name."""
    lines = ["\n" if line.startswith("# ") else line for line in text_lines(member)]
    header = find_header(enumerate(lines, 1), lambda names: not _is_header(names))
    if header is None or not _heads_a_table(header, lines[header.number :]):
        entries = list(filter(None, map(_entry, lines)))
        yield from entries[1:] if entries and column_key(entries[0]) in ("id", "name") else entries
        return
    wanted = list(map(header.names.index, find_columns(header.names, _BLOCKED_COLUMNS).values()))
    below = lines[header.number :]
    for _, cells in checked_rows(below, member.name, header.separator, header.number):
        given = (cells[at] for at in wanted if at < len(cells))
        yield next((cell for cell in given if not is_missing_name(cell)), "")


def _is_header(names: list[str]) -> bool:
    return len(names) > 1 and bool(find_columns(names, _BLOCKED_COLUMNS))


def _heads_a_table(header: Header, below: list[str]) -> bool:
    """A plain list may have a line such as "Boise, ID"."""
    first, _, rest = header.line.partition(", ")
    is_name_and_area = rest.strip() == "ID" and not find_columns([first], _BLOCKED_COLUMNS)
    has_rows = any(header.separator in line for line in below)
    return _is_header(header.names) and has_rows and not is_name_and_area


def _entry(line: str) -> str:
    """The line without the quotation marks and the empty cells that a spreadsheet adds."""
    entry = line.strip().strip(",;\t|").strip()
    return entry[1:-1].replace('""', '"') if entry[:1] == entry[-1:] == '"' else entry


def read_aliases(path: Path, encoding: str | None) -> list[tuple[int, str, str]]:
    pairs = read_pairs(path, _ALIAS_COLUMNS, (*_ID_COLUMNS, *_NAME_COLUMNS), encoding)
    return [(line, x, plain_id(target)) for line, cell, target in pairs for x in listed(cell)]


def alias_rows(
    aliases: list[tuple[int, str, str]], gazetteer: Gazetteer
) -> Iterator[tuple[int, str, list[int]]]:
    """Each alias with its line number and the rows that it names, which may be none."""
    ids, keys = {x[2] for x in aliases}, {name_key(x[2]) for x in aliases}
    by_id: dict[str, list[int]] = {}
    by_name = defaultdict(list)
    is_named = named_rows(gazetteer)
    for row, (id_, name) in enumerate(gazetteer.ids_and_names() if aliases else ()):
        if id_ in ids:
            by_id[id_] = [row]
        if (key := name_key(name)) in keys and is_named[row]:
            by_name[key].append(row)
    for line, alias, target in aliases:
        yield line, alias, by_id.get(target) or by_name[name_key(target)]

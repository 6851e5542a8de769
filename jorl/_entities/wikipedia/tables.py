"""Reads Wikipedia from a folder of tables, each with a header."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from jorl._core.errors import JorlError
from jorl._core.members import Member
from jorl._core.tables.headers import column_key, find_header, possible_headers
from jorl._core.tables.lines import NOT_UTF_8, BadLine, Line, is_undecoded, read_text, whole_lines
from jorl._core.tables.rows import Row, table_rows, whole_number
from jorl._entities.wikipedia.facts import (
    Anchor,
    Fact,
    Page,
    PageLink,
    Redirect,
    is_answer,
)
from jorl._entities.wikipedia.titles import decoded, normal_title

COLUMNS = {
    "pages": ("title", "abstract"),
    "redirects": ("alias", "title"),
    "anchors": ("text", "title", "count"),
    "links": ("source", "target"),
}
_FILE = re.compile(r"(\w+)(\.tsv|\.csv|\.xlsx|\.zip)(\.(gz|bz2|xz|zst|zip))?")
_MOST_USES = 10**9

Item = TypeVar("Item")


def table_files(folder: Path) -> dict[str, Path]:
    """Of several files for one table, a TSV counts, and of those the plain one."""
    paths = sorted(folder.iterdir(), key=lambda x: (".tsv" in x.name.lower(), -len(x.name), x.name))
    named = {match[1]: path for path in paths if (match := _FILE.fullmatch(path.name.lower()))}
    found = {table: named[table] for table in COLUMNS if table in named}
    if "pages" not in found:
        raise JorlError(f"{folder} has no pages.tsv; give a folder of tables, or a dump's file.")
    return found


def read_table(table: str, member: Member) -> Iterator[Fact]:
    columns, source = COLUMNS[table], member.name
    lines = map(_raise_if_bad, whole_lines(read_text(member.text())[1], source))
    header, rows = _header_and_rows(lines, source, columns)
    positions = [header.index(column) for column in columns]
    for number, cells in rows:
        if any(map(is_undecoded, cells)):
            raise JorlError(f"{source}:{number}: {NOT_UTF_8}.")
        if any(cells[len(header) :]):
            raise JorlError(f"{source}:{number}: more cells than the header's {len(header)}.")
        cells += [""] * (len(header) - len(cells))
        wanted = [cells[at].strip() for at in positions]
        if not all(wanted[:1] if table == "pages" else wanted):
            raise JorlError(f"{source}:{number}: expected {' and '.join(columns)}.")
        if tuple(wanted) != columns:  # concatenated files repeat the header
            yield _fact(table, wanted, f"{source}:{number}")


def _raise_if_bad(item: Item | BadLine) -> Item:
    if isinstance(item, BadLine):
        raise JorlError(f"{item}.")
    return item


def _header_and_rows(
    lines: Iterator[Line], source: str, columns: tuple[str, ...]
) -> tuple[list[str], Iterator[Row]]:
    def missing(names: list[str]) -> int:
        return len(set(columns).difference(map(column_key, names)))

    header = find_header(lines, missing, lambda x: [("\t", x.split("\t")), *possible_headers(x)])
    if header is None or missing(header.names):
        wanted = " and ".join(columns)
        raise JorlError(f"{source}:1: expected a header of {wanted}, with tabs between.")
    keys = list(map(column_key, header.names))
    # Under a plain header nothing is quoted, as titles and abstracts may start with a quote.
    if header.names == header.line.split("\t"):
        return keys, ((at, x.rstrip("\r\n").split("\t")) for at, x in lines if x.strip())
    return keys, map(_raise_if_bad, table_rows(lines, source, header.separator, False))


def _fact(table: str, cells: list[str], origin: str) -> Fact:
    if table == "pages":
        title = normal_title(cells[0])
        return Page(title, cells[1], is_answer(title, cells[1]))
    if table == "redirects":
        return Redirect(decoded(cells[0]).replace("_", " "), normal_title(cells[1]))
    if table == "links":
        return PageLink(*map(normal_title, cells))
    count = whole_number(cells[2])
    if count is None or not 0 <= count < _MOST_USES:
        raise JorlError(f"{origin}: the count {cells[2][:20]!r} is not a whole number of uses.")
    return Anchor(cells[0], normal_title(cells[1]), count)

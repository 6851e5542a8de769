"""Reads and writes a rules file: a table of `text,id`, as spreadsheets save it."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import StringIO
from itertools import islice
from pathlib import Path

from jorl._core.errors import JorlError
from jorl._core.members import Member, open_members, read_members
from jorl._core.replacing import write_whole
from jorl._core.tables.cells import plain_id
from jorl._core.tables.formulas import guarded, unguarded
from jorl._core.tables.headers import Header, column_key, find_columns, find_header
from jorl._core.tables.lines import Line
from jorl._core.tables.missing import is_missing
from jorl._core.tables.strict import strict_lines, strict_rows
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.lookup import Lookup
from jorl._places.rules.rule import (
    LONGEST_NAME,
    UNLISTED,
    Rule,
    RuleKey,
    is_name,
    row_ids,
    rule_key,
)

MOST_LINES = 100_000

_COLUMNS = {
    "text": ("mention", "text", "name", "phrase", "word"),
    "id": ("place_id", "link_id", "id"),
}
_MEANS = "means"  # a column for people, which is written afresh and never read
_SHOWN_CHOICES = 3

_Located = tuple[str, Rule]  # after its file and line


def read_rules(path: Path, gazetteer: Gazetteer, encoding: str | None = None) -> tuple[Rule, ...]:
    """One rule a name, with ids as the gazetteer writes them. Any bad row raises `JorlError`."""
    with open_members(path, encoding) as members:
        rows = list(read_members(members, _rows))
    first: dict[RuleKey, _Located] = {}
    for origin, rule in _with_known_ids(rows, gazetteer):
        earlier_origin, earlier = first.setdefault(rule_key(rule.text), (origin, rule))
        if earlier.id != rule.id:
            raise JorlError(
                f"{origin}: {rule.text!r} already has another rule, at {earlier_origin}; keep one."
            )
    return tuple(rule for _, rule in first.values())


def write_rules(path: Path, rules: Sequence[Rule], gazetteer: Gazetteer) -> None:
    rows, lookup = gazetteer.rows_with_ids(row_ids(rules)), Lookup(gazetteer)
    meanings = {id_: lookup.describe(row) for id_, row in rows.items()}
    meanings |= {"": "never a place", UNLISTED: "a place that is not in the gazetteer"}
    others = list(dict.fromkeys(column for rule in rules for column in rule.notes))
    table = [["text", "id", _MEANS, *others]]
    for rule in rules:
        notes = (rule.notes.get(column, "") for column in others)
        table.append([rule.text, rule.id or "", meanings.get(rule.id or "", ""), *notes])
    text = StringIO()
    csv.writer(text).writerows(map(guarded, row) for row in table)
    # Without the mark, Excel misreads accents.
    is_ascii = text.getvalue().isascii()
    write_whole(path, text.getvalue().encode("utf-8" if is_ascii else "utf-8-sig", "replace"))


def _rows(member: Member) -> Iterator[_Located]:
    lines = list(islice(strict_lines(member), MOST_LINES + 2))
    if len(lines) > MOST_LINES + 1:
        raise JorlError(f"{member.name} has over {MOST_LINES:,} rules, which is the limit.")
    header = _header(lines, member.name)
    if header is None:
        member.warn(f"{member.name} is empty, so it gives no rules.")
        return
    columns = find_columns(header.names, _COLUMNS)
    for number, cells in strict_rows(lines, header, member.name):
        origin = f"{member.name}:{number}"
        values = dict(zip(header.names, map(unguarded, cells), strict=False))
        text = " ".join(values.pop(columns["text"], "").split())
        if not is_name(text):
            raise JorlError(
                f"{origin}: {text[:40]!r} is no name: it needs a letter or a digit, and at most "
                f"{LONGEST_NAME} characters."
            )
        id_ = _id(values.pop(columns["id"], ""))
        notes = {name: x for name, x in values.items() if x and column_key(name) != _MEANS}
        yield origin, Rule(text, id_, notes)


def _header(lines: list[Line], source: str) -> Header | None:
    """None for an empty file. Rows of two cells need no header, as a wrong id would show."""

    def penalty(names: list[str]) -> float:
        missing = len(_COLUMNS) - len(find_columns(names, _COLUMNS))
        return missing and 1 + (len(names) != len(_COLUMNS))

    header = find_header(lines, penalty)
    if header is None or not penalty(header.names):
        return header
    if len(header.names) == len(_COLUMNS) and not find_columns(header.names, _COLUMNS):
        return header._replace(number=0, names=list(_COLUMNS))
    raise JorlError(
        f"{source} lacks the columns of a rules file (it starts {header.line.strip()[:80]!r}); "
        "give it the header text,id."
    )


def _id(cell: str) -> str | None:
    if cell.lower() in (UNLISTED, "nil"):
        return UNLISTED
    return None if is_missing(cell) else plain_id(cell)


def _with_known_ids(rows: list[_Located], gazetteer: Gazetteer) -> Iterator[_Located]:
    """An id may be typed in another case, or as its number alone, if only one row fits."""
    ids = row_ids(rule for _, rule in rows)
    unknown = ids - gazetteer.rows_with_ids(ids).keys()
    fitting = _ids_like(unknown, gazetteer)
    for origin, rule in rows:
        if rule.id is None or rule.id not in unknown:
            yield origin, rule
        elif len(choices := fitting[rule.id.lower()]) == 1:
            yield origin, replace(rule, id=choices[0])
        else:
            advice = _advice(rule.id, choices, gazetteer)
            raise JorlError(
                f"{origin}: the gazetteer has no row with the id {rule.id[:80]!r}; {advice}."
            )


def _ids_like(typed: Iterable[str], gazetteer: Gazetteer) -> dict[str, list[str]]:
    wanted, fitting = {x.lower() for x in typed}, defaultdict(list)
    for id_, _ in gazetteer.ids_and_names() if wanted else ():
        number = id_.rpartition(":")[2].rpartition("/")[2]
        for form in wanted & {id_.lower(), number if number.isdecimal() else ""}:
            fitting[form].append(id_)
    return fitting


def _advice(typed: str, ids: list[str], gazetteer: Gazetteer) -> str:
    lookup = Lookup(gazetteer)
    rows = [*gazetteer.rows_with_ids(ids).values()]
    if not rows and is_name(typed):
        rows = [match.row for match in lookup.matches(typed)]
    if rows:
        choices = "; ".join(map(lookup.describe, rows[:_SHOWN_CHOICES]))
        return f"give the id of one such as {choices}"
    return "copy one from jorl's output, or give the --gazetteer that the rules were made for"

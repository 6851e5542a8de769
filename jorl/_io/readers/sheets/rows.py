"""The rows of a sheet, gathered by post."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from jorl._core.errors import JorlError, PostError
from jorl._core.labels import LinkLabel
from jorl._core.post import Post, post_from_fields
from jorl._core.tables.columns import NamedFields, is_plain_text, usual_columns
from jorl._core.tables.formulas import unguarded
from jorl._core.tables.lines import BadLine
from jorl._core.tables.missing import is_missing, is_missing_name
from jorl._core.tables.rows import as_decimal, whole_number
from jorl._io.readers.platforms.known import is_platform_row, record_fields
from jorl._io.readers.sheets.columns import Cells, place_columns, without_own_columns
from jorl._io.readers.sheets.texts import (
    Span,
    folded,
    is_formula_error,
    is_whole,
    repaired,
)

ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)

_SAMPLED_ROWS = 300
_LINE_BREAK = re.compile(r"\r\n|[\r\n]")


@dataclass(eq=False)
class Row:
    """The added cells that the sheet still has, by their usual names, and what they come to."""

    number: int
    cells: dict[str, str]
    span: Span | None = None
    link: LinkLabel | None = None
    is_retyped: bool = False  # its mention is not the one that its offsets were written for
    is_edited: bool = False  # as its own cells show
    is_unknown: bool = False

    @property
    def mention(self) -> str:
        name = self.cells.get("mention", "")
        return "" if is_missing_name(name) and name != "?" else name

    @property
    def offsets(self) -> Span | None:
        start, end = (whole_number(as_decimal(self.cells.get(x, ""))) for x in ("start", "end"))
        return None if start is None or end is None or not 0 <= start < end else (start, end)

    def filled(self, name: str) -> str:
        return "" if is_missing_name(value := self.cells.get(name, "")) else value

    def has_confidence(self, confidence: float) -> bool:
        """Whether the cell shows it, perhaps with a decimal less."""
        try:
            shown = float(as_decimal(self.cells.get("confidence", "")))
        except ValueError:
            return False
        return abs(shown - confidence) < (0.0051 if round(shown, 2) == shown else 0.0006)


@dataclass
class SheetPost:
    post: Post
    rows: list[Row] = field(default_factory=list)
    has_sure_id: bool = False  # else its rows may be those of several posts with one text


@dataclass
class Sheet:
    source: str
    posts: list[SheetPost] = field(default_factory=list)
    problems: list[BadLine] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def refuse(self, row: Row, problem: str) -> None:
        self.problems.append(BadLine(self.source, row.number, problem))

    def remark(self, row: Row, remark: str) -> None:
        self.remarks.append(f"{self.source}:{row.number}: {remark}.")


def read_sheet(records: Iterable[tuple[int, Cells] | BadLine], source: str) -> Sheet:
    sheet = Sheet(source)
    numbered = list(_by_row_number(records, sheet))
    if not numbered:
        return sheet
    names = list(numbered[0][1])
    columns = place_columns(names, source)
    if _was_misread([cells for _, cells in numbered]):
        numbered = [(n, {name: repaired(x) for name, x in cells.items()}) for n, cells in numbered]
    table = [cells for _, cells in numbered]
    text_name = _text_column(table, columns, source)
    columns = without_own_columns(columns, names, text_name or names[0], table)
    own = [name for name in names if name not in columns.values()]
    _remark_on_added_columns(sheet, names, columns, table, text_name)
    id_name = "jorl_id" if "jorl_id" in own else usual_columns(tuple(own)).get("id", "")
    rows = [
        (_row(number, cells, columns), cells.get(id_name, "").strip(), {x: cells[x] for x in own})
        for number, cells in numbered
    ]
    sheet.posts = _gathered(rows, text_name, sheet)
    return sheet


def _by_row_number(
    records: Iterable[tuple[int, Cells] | BadLine], sheet: Sheet
) -> Iterator[tuple[int, Cells]]:
    """A spreadsheet numbers rows, not lines, and a cell may have several lines."""
    inner_lines = 0
    for record in records:
        if isinstance(record, BadLine):
            sheet.problems.append(replace(record, number=record.number - inner_lines))
        else:
            yield record[0] - inner_lines, record[1]
            inner_lines += len(_LINE_BREAK.findall(",".join(record[1].values())))


def _row(number: int, cells: Cells, columns: dict[str, str]) -> Row:
    return Row(number, {key: unguarded(cells[name]).strip() for key, name in columns.items()})


def _was_misread(table: Sequence[Cells]) -> bool:
    """Whether most cells beyond ASCII are UTF-8 read as Windows-1252. A few posts are so anyway."""
    wide = [x for cells in table for x in cells.values() if not x.isascii()]
    return 2 * sum(repaired(x) != x for x in wide) > len(wide)


def _fit(text: str, row: Row) -> int:
    """2 if the row's mention is at its offsets in the text, and 1 if it is elsewhere in it."""
    if "mention" not in row.cells:
        if row.offsets is None or row.offsets[1] > len(text):
            return 0
        name = text[slice(*row.offsets)]
        return 1 + (name[0].isalnum() and name[-1].isalnum() and is_whole(text, *row.offsets))
    if row.offsets and row.mention == text[slice(*row.offsets)]:
        return 2
    return bool(row.mention) and folded(row.mention) in folded(text)


def _text_column(table: Sequence[Cells], columns: dict[str, str], source: str) -> str | None:
    """The column that holds the mentions. None for a platform's table, which may join two."""
    own = [name for name in table[0] if name not in columns.values()]
    sample = [(_row(0, x, columns), x) for x in table[:: 1 + len(table) // _SAMPLED_ROWS]]
    named = [(row, x) for row, x in sample if row.mention or row.offsets]

    def fit(name: str | None) -> int:
        posts = ((_post({x: cells[x] for x in own}, name, row), row) for row, cells in named)
        return sum(_fit(post.text, row) for post, row in posts)

    choices: list[str | None] = [None] * is_platform_row(own)
    choices += sorted(own, key=lambda name: not is_plain_text(name))
    best = max(choices, key=fit, default=None)
    if not choices or (2 * fit(best) < len(named) and not is_plain_text(best or "")):
        raise JorlError(
            f"No column of {source} has the posts that its mentions are from. Keep the text's "
            "column in the CSV of `jorl link`; that of `jorl geocode` cannot be labels."
        )
    return best


def _post(own: Cells, text_name: str | None, row: Row) -> Post:
    """The post as `jorl link` read it. Its text may start with an apostrophe of its own."""
    record = {name: unguarded(value) for name, value in own.items()}
    if text_name and _fit(own[text_name], row) > _fit(record[text_name], row):
        record[text_name] = own[text_name]
    try:
        fields = record_fields(record, NamedFields(text_name))
        if isinstance(fields, dict):
            post = post_from_fields(fields)
            return Post(post.text, near=post.near, context=post.context, language=post.language)
    except PostError:
        pass
    return Post(record.get(text_name or "", ""))


def _gathered(
    rows: Sequence[tuple[Row, str, Cells]], text_name: str | None, sheet: Sheet
) -> list[SheetPost]:
    """By id and text, as sorting parts a post's rows. A row may lack either of the two."""
    posts: dict[tuple[str, str], SheetPost] = {}
    with_id: dict[str, list[SheetPost]] = defaultdict(list)
    with_text: dict[str, list[SheetPost]] = defaultdict(list)
    read = [(row, id_, _post(own, text_name, row)) for row, id_, own in rows]
    for row, id_, post in sorted(read, key=lambda x: (not x[2].text.strip(), is_missing(x[1]))):
        is_sure = not (is_missing(id_) or ROUNDED_NUMBER.fullmatch(id_))
        text = unguarded(post.text)
        if is_formula_error(text):
            sheet.refuse(
                row,
                f"the spreadsheet ran the post as a formula, and left {text}; paste the post "
                "again, after an apostrophe",
            )
        elif not text.strip():
            if is_sure and len(with_id[id_]) == 1:
                with_id[id_][0].rows.append(row)
            elif row.mention or row.offsets:
                sheet.refuse(row, "the row has no text; copy its post into it")
        elif is_missing(id_) and with_text[text]:
            with_text[text][0].rows.append(row)
        elif is_sure and (id_, text) not in posts and _is_retouched(row, text, with_id[id_]):
            with_id[id_][0].rows.append(row)
        else:
            if (id_, text) not in posts:
                posts[id_, text] = SheetPost(post, [], is_sure)
                with_id[id_].append(posts[id_, text])
                with_text[text].append(posts[id_, text])
            posts[id_, text].rows.append(row)
    return list(posts.values())


def _is_retouched(row: Row, text: str, with_id: list[SheetPost]) -> bool:
    """Whether the text was changed in one row of a post. Ids may also repeat between files."""
    if len(with_id) != 1 or any(x.mention == row.mention for x in with_id[0].rows):
        return False
    words, others = (set(re.findall(r"\w+", x)) for x in (text, with_id[0].post.text))
    return row.mention in with_id[0].post.text and 3 * len(words & others) > 2 * len(words | others)


def _remark_on_added_columns(
    sheet: Sheet,
    names: list[str],
    columns: dict[str, str],
    table: Sequence[Cells],
    text_name: str | None,
) -> None:
    """Corrections in a column of the user's own, such as "right place", would be lost."""
    first = min(names.index(columns[x]) for x in ("mention", "start") if x in columns)
    later = [x for x in names[first:] if x not in columns.values()]
    filled = [repr(x[:30]) for x in later if any(cells[x].strip() for cells in table)]
    if filled and text_name not in later:
        sheet.remarks.append(
            f"{sheet.source}: not read: {', '.join(filled[:10])}. Corrections count in the "
            "columns mention, place_id, place_name, lat and lon."
        )

"""Turns a sheet's rows into labeled posts."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from jorl._core.errors import PostError
from jorl._core.labels import LabeledPost, check_length
from jorl._core.post import Post
from jorl._core.tables.lines import BadLine
from jorl._io.readers.sheets.authorship import find_writer, is_written
from jorl._io.readers.sheets.comparison import (
    AnsweredPost,
    compare,
    mark_edits,
    were_deleted,
    written_in,
)
from jorl._io.readers.sheets.links import Links
from jorl._io.readers.sheets.rows import Row, Sheet
from jorl._io.readers.sheets.selection import for_training
from jorl._io.readers.sheets.spans import copies, find_spans
from jorl._io.readers.sheets.summary import describe_selection, list_edits
from jorl._io.readers.sheets.texts import has_lost_letters
from jorl._places.linker import Linker
from jorl._places.model import Model

_LISTED_REMARKS = 50
_ROWS_READ_WHOLE = 200  # nobody is taken to have checked every row of a longer sheet


@dataclass(frozen=True)
class SheetUse:
    """The model that a sheet's labels are for, and the options that it links with.

    With `edits_only`, which is for training that starts from the model, most untouched posts are
    left out.
    """

    model: Model
    edits_only: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)


def sheet_labels(sheet: Sheet, use: SheetUse) -> Iterator[LabeledPost | BadLine]:
    sheet.posts = [x for x in sheet.posts if _fits(x.post, x.rows[0], sheet)]
    posts, summary = _labeled(sheet, use) if sheet.posts else ([], [])
    yield from sorted(sheet.problems, key=lambda problem: problem.number)
    yield from posts
    for remark in (*summary, *sheet.remarks[:_LISTED_REMARKS]):
        warnings.warn(remark, stacklevel=2)
    if more := len(sheet.remarks[_LISTED_REMARKS:]):
        warnings.warn(f"{sheet.source}: and {more:,} more such remarks.", stacklevel=2)


def _fits(post: Post, row: Row, sheet: Sheet) -> bool:
    try:
        check_length(post.text)
    except PostError as error:
        sheet.refuse(row, str(error))
        return False
    return True


def _labeled(sheet: Sheet, use: SheetUse) -> tuple[list[LabeledPost], list[str]]:
    """The posts, and the lines that say how they were read."""
    linker, links = Linker(use.model), Links(use.model.gazetteer, sheet)
    # A sheet that the default model wrote must mean the same when it scores a trained one.
    default = Model.load(use.model.gazetteer)
    models = [default, use.model]
    if use.model.rules:  # which may be newer than the sheet, or than the model
        models[1:1] = [default.with_rules(use.model.rules), replace(use.model, rules=())]
    writer = find_writer(sheet, list(map(Linker, models)), use.options)
    if not writer:
        links.update_released_rows()
    posts: list[AnsweredPost] = []
    for found in sheet.posts:
        answer = (writer or linker.link)(found.post).mentions
        is_same = writer and any(
            is_written(row, answer) or not row.filled("confidence") for row in found.rows
        )
        is_whole = not any(has_lost_letters(row.mention) for row in found.rows)
        written = answer if is_same and is_whole else ()
        find_spans(found, written, sheet)
        for rows in copies(found):
            for row in (x for x in rows if x.span and not x.is_unknown):
                links.set_link(row, found.post.text, written_in(row, written), rows)
            posts.append(AnsweredPost(found.post, rows, answer, written))
    is_checked = sum(len(x.rows) for x in posts) <= _ROWS_READ_WHOLE
    for post in posts:
        mark_edits(post, trusts_all=is_checked and use.edits_only)
    summary: list[str] = []
    are_deleted = were_deleted(posts, sheet.source, summary)
    compared = [compare(x, are_deleted, bool(writer) or use.edits_only, sheet) for x in posts]
    labeled = [x.post for x in compared]
    if use.edits_only:
        selection = for_training(compared, is_checked)
        summary += describe_selection(sheet.source, compared, selection, is_checked)
        labeled = selection.posts
    if use.edits_only or (writer and any(x.edits for x in compared)):
        summary[:0] = list_edits(sheet.source, compared, links.describe)
    if use.edits_only and not writer:
        summary.append(
            f"{sheet.source}: another model or other options (such as --adapt) wrote it, so "
            "deleted rows cannot be seen, and names with no row count as unknown."
        )
    return labeled, summary

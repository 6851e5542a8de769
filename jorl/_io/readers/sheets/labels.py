"""Turns a sheet's rows into labeled posts."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from jorl._core.errors import PostError
from jorl._core.labels import NIL, Label, LabeledPost, LinkLabel, check_length
from jorl._core.post import Post
from jorl._core.results import Mention
from jorl._core.tables.lines import BadLine
from jorl._io.readers.sheets.authorship import Missing, find_writer, is_written
from jorl._io.readers.sheets.links import Links
from jorl._io.readers.sheets.rows import Row, Sheet
from jorl._io.readers.sheets.selection import Compared, for_training
from jorl._io.readers.sheets.spans import copies, find_spans
from jorl._io.readers.sheets.texts import Span, has_lost_letters, overlaps
from jorl._places.linker import Linker
from jorl._places.model import Model

_LISTED_REMARKS = 50
_LISTED_NAMES = 12
_ROWS_READ_WHOLE = 200  # nobody is taken to have checked every row of a longer sheet


@dataclass(frozen=True)
class SheetUse:
    """The model that a sheet's labels are for, and the options that it links with.

    `untouched_posts` is for training that starts from the model: it gets the edited posts, and up
    to this many others while those are few. With None, every post is kept.
    """

    model: Model
    untouched_posts: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class _Post:
    post: Post
    rows: list[Row]
    written: Sequence[Mention]  # empty if the writer is unknown, or now answers otherwise

    @property
    def cleared(self) -> list[Row]:
        return [row for row in self.rows if row.span is None and not row.is_unknown]

    def without_rows(self, mentions: Sequence[Mention]) -> list[Mention]:
        spans = [row.span for row in self.rows if row.span]
        spans += [row.offsets for row in self.rows if row.is_unknown and row.offsets]
        return [x for x in mentions if not overlaps(_span(x), spans)]

    def is_cleared(self, mention: Mention, gone: int) -> bool:
        """Whether its row is there with no mention, or with another name typed over it."""
        rows = self.cleared + [row for row in self.rows if row.is_retyped]
        return gone <= len(self.cleared) or any(
            row.offsets == _span(mention) or (not row.span and is_written(row, [mention]))
            for row in rows
        )


def sheet_labels(sheet: Sheet, use: SheetUse) -> Iterator[LabeledPost | BadLine]:
    sheet.posts = [x for x in sheet.posts if _fits(x.post, x.rows[0], sheet)]
    posts = _labeled(sheet, use) if sheet.posts else []
    yield from sorted(sheet.problems, key=lambda problem: problem.number)
    yield from posts
    for remark in sheet.remarks[:_LISTED_REMARKS]:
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


def _labeled(sheet: Sheet, use: SheetUse) -> list[LabeledPost]:
    linker, links = Linker(use.model), Links(use.model.gazetteer, sheet)
    # A sheet that the default model wrote must mean the same when it scores a trained one.
    default = Linker(Model.load(use.model.gazetteer))
    writer = find_writer(sheet, [default, linker], use.options)
    if not writer:
        links.update_released_rows()
    posts: list[_Post] = []
    answers: list[Sequence[Mention]] = []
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
                links.set_link(row, found.post.text, _written_in(row, written), rows)
            posts.append(_Post(found.post, rows, written))
            answers.append(answer)
    summary: list[str] = []
    are_deleted = _are_deleted(posts, sheet.source, summary)
    compared = [
        _compared(post, answer, are_deleted, bool(writer), use, sheet)
        for post, answer in zip(posts, answers, strict=True)
    ]
    if use.untouched_posts is None:
        labeled = [x.post for x in compared]
    else:
        is_long = sum(len(x.rows) for x in posts) > _ROWS_READ_WHOLE
        if writer or (is_long and any(x.edits for x in compared)):
            labeled = for_training(compared, use.untouched_posts)
            summary.append(_selection(sheet.source, compared, labeled, bool(writer)))
        else:
            labeled = [x.post for x in compared]
            summary.append(
                f"{sheet.source}: another model or other options wrote it, so every row counts "
                "as checked, and names with no row as unknown."
            )
    sheet.remarks[:0] = summary
    return labeled


def _span(mention: Mention) -> Span:
    return mention.start, mention.end


def _link(mention: Mention) -> LinkLabel:
    return LinkLabel(ids=frozenset([mention.link.id])) if mention.link else NIL


def _written_in(row: Row, written: Sequence[Mention]) -> Mention | None:
    spans = (row.offsets, row.span) if row.is_retyped else (row.span,)
    return next((x for span in spans for x in written if _span(x) == span), None)


def _are_deleted(posts: list[_Post], source: str, summary: list[str]) -> bool:
    """Whether the writer's mentions that have no row were deleted as wrong."""
    kept, gone = [], []
    for post in posts:
        missing = post.without_rows(post.written)
        kept += [x for x in post.written if x not in missing]
        gone += [(post, x) for x in missing if not post.is_cleared(x, len(missing))]
    if not gone:
        return True
    first_rows = {x.text: post.rows[0].number for post, x in reversed(gone)}
    names = [
        f"{name[:40]!r} (row {n})" for name, n in sorted(first_rows.items(), key=lambda x: x[1])
    ]
    listed = ", ".join(names[:_LISTED_NAMES]) + " and more" * (len(names) > _LISTED_NAMES)
    if reason := Missing(kept, [x for _, x in gone]).filter():
        summary.append(
            f"{source}: mentions with no row count as unknown, since {reason}, as after a filter: "
            f"{listed}. To say that one is no place, keep its row and clear its mention."
        )
    else:
        summary.append(f"{source}: mentions whose rows were deleted count as no place: {listed}.")
    return not reason


def _compared(
    post: _Post,
    answer: Sequence[Mention],
    are_deleted: bool,
    has_writer: bool,
    use: SheetUse,
    sheet: Sheet,
) -> Compared:
    """`answer` is the writer's, or with no writer the model's."""
    links = {_span(x): _link(x) for x in answer}
    for row in post.rows:
        is_different = row.span and (
            row.span not in links or row.link not in (None, links[row.span])
        )
        row.is_edited |= bool(is_different and (post.written or not row.filled("confidence")))
    labels, edits, doubts = [], [], []
    for row in _without_overlaps(post.rows, sheet):
        if span := row.span or (row.offsets if row.is_unknown else None):
            start, end = (min(x, len(post.post.text)) for x in span)
            labels += [Label(start, end, row.link, row.is_unknown)] * (start < end)
            if row.is_edited and not row.is_unknown:
                edits.append(span)
            elif span not in links or row.link not in (None, links[span]):
                doubts.append(span)
    missing = post.without_rows(answer)
    for mention in missing:
        if post.is_cleared(mention, len(missing)) or (post.written and are_deleted):
            edits.append(_span(mention))
        elif has_writer or use.untouched_posts is not None:
            labels.append(Label(mention.start, mention.end, ignore=True))
    number = min(post.rows, key=lambda row: (not row.is_edited, row.number)).number
    labeled = LabeledPost(
        post.post.text,
        tuple(sorted(labels, key=lambda label: label.start)),
        linked=True,
        near=post.post.near,
        context=post.post.context,
        origin=f"{sheet.source}:{number}",
    )
    # A fixed span also corrects the name that jorl took in its place.
    edits += [x for x in links if x not in edits and overlaps(x, edits)]
    return Compared(replace(labeled, language=post.post.language), edits, doubts)


def _without_overlaps(rows: list[Row], sheet: Sheet) -> list[Row]:
    """Of rows that share words, the edited one counts: it was copied from the other."""
    kept: list[Row] = []
    for row in sorted(rows, key=lambda x: (x.is_unknown, not x.is_edited)):
        rivals = [x for x in kept if x.span and row.span and overlaps(row.span, [x.span])]
        if not rivals or row.is_unknown:
            kept.append(row)
        elif (rivals[0].span, rivals[0].link) == (row.span, row.link):
            continue
        elif rivals[0].is_edited and not row.is_edited:
            sheet.remark(row, f"row {rivals[0].number} takes its place, as it has the same words")
        else:
            rivals[0].is_unknown = True
            sheet.refuse(row, f"it and row {rivals[0].number} mark the same words; delete one")
    return kept


def _selection(
    source: str, compared: list[Compared], chosen: list[LabeledPost], has_writer: bool
) -> str:
    edited = sum(bool(x.edits) for x in compared)
    summary = (
        f"{source}: edited posts: {edited:,} of {len(compared):,}. Training takes those, and "
        f"{len(chosen) - edited:,} untouched ones."
    )
    return summary + (not has_writer) * (
        " Another model or other options wrote the file, so only rows whose own cells show an "
        "edit count as edited. Give that --model, or, if you checked every row, delete the column "
        "confidence."
    )

"""Finds what was edited, by comparing a post's rows with the model's answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from jorl._core.labels import NIL, Label, LabeledPost, LinkLabel
from jorl._core.post import Post
from jorl._core.results import Mention
from jorl._io.readers.sheets.authorship import Missing, is_written
from jorl._io.readers.sheets.rows import Row, Sheet
from jorl._io.readers.sheets.selection import Compared
from jorl._io.readers.sheets.texts import Span, overlaps

_LISTED_NAMES = 12


@dataclass
class AnsweredPost:
    post: Post
    rows: list[Row]
    answer: Sequence[Mention]  # the writer's, or with no writer the model's
    written: Sequence[Mention]  # empty if the writer is unknown, or now answers otherwise

    @property
    def cleared(self) -> list[Row]:
        return [row for row in self.rows if row.span is None and not row.is_unknown]

    def without_rows(self, mentions: Sequence[Mention]) -> list[Mention]:
        spans = [row.span for row in self.rows if row.span]
        spans += [row.offsets for row in self.rows if row.is_unknown and row.offsets]
        return [x for x in mentions if not overlaps(_span(x), spans)]

    def row_number(self, mention: Mention) -> int:
        """Of the row that the mention was cleared from, or else of its post."""
        return min(self.rows, key=lambda row: row.offsets != _span(mention)).number

    def is_cleared(self, mention: Mention, gone: int) -> bool:
        """Whether its row is there with no mention, or with another name typed over it."""
        rows = self.cleared + [row for row in self.rows if row.is_retyped]
        return gone <= len(self.cleared) or any(
            row.offsets == _span(mention) or (not row.span and is_written(row, [mention]))
            for row in rows
        )


def _span(mention: Mention) -> Span:
    return mention.start, mention.end


def _link(mention: Mention) -> LinkLabel:
    return LinkLabel(ids=frozenset([mention.link.id])) if mention.link else NIL


def written_in(row: Row, written: Sequence[Mention]) -> Mention | None:
    spans = (row.offsets, row.span) if row.is_retyped else (row.span,)
    return next((x for span in spans for x in written if _span(x) == span), None)


def were_deleted(posts: list[AnsweredPost], source: str, summary: list[str]) -> bool:
    """Whether the writer's mentions that have no row were deleted as wrong."""
    kept, gone = [], []
    for post in posts:
        missing = post.without_rows(post.written)
        edited = [row.span for row in post.rows if row.span and row.is_edited]
        kept += [x for x in post.written if x not in missing and not overlaps(_span(x), edited)]
        gone += [(post, x) for x in missing if not post.is_cleared(x, len(missing))]
    if not gone:
        return True
    if reason := Missing(kept, [x for _, x in gone]).filter():
        names = [f"{name[:40]!r}" for name in dict.fromkeys(x.text for _, x in gone)]
        listed = ", ".join(names[:_LISTED_NAMES]) + " and more" * (len(names) > _LISTED_NAMES)
        summary.append(
            f"{source}: mentions with no row count as unknown, since {reason}, as after a filter: "
            f"{listed}. To say that one is no place, keep its row and clear its mention."
        )
    return not reason


def _differs(row: Row, answer: Sequence[Mention]) -> bool:
    return bool(row.span) and not any(
        _span(x) == row.span and row.link in (None, _link(x)) for x in answer
    )


def mark_edits(post: AnsweredPost, trusts_all: bool) -> None:
    """A row that is not the answer was edited, unless its confidence shows another model's hand."""
    for row in (x for x in post.rows if _differs(x, post.answer)):
        is_typed = not row.filled("confidence") or row.has_confidence(1)  # or a rule's
        is_foreign = row.filled("kind") and not is_written(row, post.answer)
        row.is_edited |= bool(trusts_all or is_typed or (post.written and not is_foreign))


def compare(post: AnsweredPost, are_deleted: bool, marks_unknown: bool, sheet: Sheet) -> Compared:
    """With `marks_unknown`, a mention that has no row and was not deleted is ignored."""
    answer = post.answer
    labels, edits, doubts = [], {}, []
    for row in _without_overlaps(post.rows, sheet):
        if span := row.span or (row.offsets if row.is_unknown else None):
            start, end = (min(x, len(post.post.text)) for x in span)
            labels += [Label(start, end, row.link, row.is_unknown)] * (start < end)
            if row.is_edited and not row.is_unknown:
                edits[span] = row.number
            elif not row.is_unknown and _differs(row, answer):
                doubts.append(span)
    missing = post.without_rows(answer)
    for mention in missing:
        if post.is_cleared(mention, len(missing)) or (post.written and are_deleted):
            edits[_span(mention)] = post.row_number(mention)
        elif marks_unknown:
            labels.append(Label(mention.start, mention.end, ignore=True))
    number = min(post.rows, key=lambda row: (not row.is_edited, row.number)).number
    labeled = LabeledPost(
        post.post.text,
        tuple(sorted(labels, key=lambda label: label.start)),
        linked=True,
        near=post.post.near,
        context=post.post.context,
        origin=f"{sheet.source}:{number}",
        language=post.post.language,
    )
    replaced = [x for x in map(_span, answer) if x not in edits and overlaps(x, edits)]
    return Compared(labeled, edits, replaced, doubts)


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

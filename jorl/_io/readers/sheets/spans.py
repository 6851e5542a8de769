"""Finds each row's words in its post, and parts the rows of posts that have one text."""

from collections import Counter
from collections.abc import Sequence

from jorl._core.results import Mention
from jorl._io.readers.sheets.rows import Row, Sheet, SheetPost
from jorl._io.readers.sheets.texts import (
    Span,
    best_occurrence,
    folded,
    has_lost_letters,
    is_whole,
    occurrences,
    overlaps,
)


def find_spans(post: SheetPost, written: Sequence[Mention], sheet: Sheet) -> None:
    """Set each row's span. `written` is what jorl wrote for the post, if that is known."""
    text, waiting = post.post.text, []
    for row in post.rows:
        offsets = row.offsets if row.offsets and row.offsets[1] <= len(text) else None
        if offsets and ("mention" not in row.cells or text[slice(*offsets)] == row.mention):
            row.span = offsets
        elif row.mention:
            waiting.append(row)
        elif "mention" not in row.cells and row.offsets:
            row.is_unknown = True
            sheet.refuse(row, f"its offsets do not fit a text of {len(text)} characters")
        else:
            row.is_edited = True  # cleared
    # Rows of posts with one text have the same offsets, and so must get the same span.
    found: dict[tuple[str, Span | None], Span | None] = {}
    taken = [row.span for row in post.rows if row.span]
    for row in sorted(waiting, key=lambda x: x.offsets or (len(text), 0)):
        name, key = row.mention.lstrip("#@"), (row.mention, row.offsets)
        if row.offsets is None or key not in found:
            found[key] = _written_span(row, post, written, taken) or best_occurrence(
                text, name, row.offsets, taken
            )
        row.span = found[key]
        if row.span:
            _weigh_offsets(row, row.span, text, written, sheet)
            taken.append(row.span)
        else:
            row.is_unknown = True
            sheet.refuse(row, f"{name[:60]!r} is not in the post; type it as the post spells it")
    for row in post.rows:
        if row.span and has_lost_letters(row.mention):
            row.is_unknown = True
            sheet.refuse(row, f"{row.mention[:60]!r} lost its letters; save as CSV UTF-8 or .xlsx")


def _written_span(
    row: Row, post: SheetPost, written: Sequence[Mention], taken: list[Span]
) -> Span | None:
    """For a row with no offsets, the use of its name that jorl marked."""
    spans = [(x.start, x.end) for x in written if x.text == row.mention and not row.offsets]
    span = min(spans, key=taken.count, default=None)
    may_be_copy = not post.has_sure_id and "start" not in row.cells
    return span if may_be_copy or span not in taken else None


def _weigh_offsets(
    row: Row, span: Span, text: str, written: Sequence[Mention], sheet: Sheet
) -> None:
    """The mention and its offsets disagree. One was edited, or the text before them changed."""
    old, spans = row.offsets, {(x.start, x.end) for x in written}
    if old is None:
        row.is_retyped = row.is_edited = "start" in row.cells and span not in spans
        return
    fits = old[1] <= len(text) and is_whole(text, *old) and text[old[0]].isalnum()
    if old[1] - old[0] == span[1] - span[0] and old not in spans:
        return
    if folded(text[slice(*old)]) == folded(row.mention) or (span in spans and not fits):
        return
    if span in spans and old not in spans and overlaps(span, [old]):
        row.span = old
    elif not written and fits and overlaps(span, [old]):
        sheet.remark(row, f"its offsets give {text[slice(*old)][:60]!r}, and its mention is taken")
    row.is_retyped = row.is_edited = True


def copies(post: SheetPost) -> list[list[Row]]:
    """The rows of each post that has this text and id. Excel rounds long ids to the same number."""
    _clear_twins(post)
    counts = Counter(row.span for row in post.rows if row.span)
    if post.has_sure_id:
        _move_copied_rows(post, counts)
        if min(counts.values(), default=1) == 1:
            return [post.rows]
    parted: list[list[Row]] = [[] for _ in range(max(counts.values(), default=1))]
    seen: Counter[Span] = Counter()
    # An edited row belongs with the last copy, which is the one to lack the row that it was.
    for row in post.rows:
        is_new = row.span is None or row.is_retyped
        parted[-1 if is_new or not row.span else seen[row.span]].append(row)
        seen.update([row.span] if row.span and not is_new else [])
    return [rows for rows in parted if rows]


def _clear_twins(post: SheetPost) -> None:
    """If a post is there twice, a mention that was cleared in one copy is cleared in both."""
    cleared = {x.offsets for x in post.rows if x.span is None and not x.is_unknown}
    for row in (x for x in post.rows if x.span and x.span in cleared and not x.is_edited):
        row.span, row.is_edited = None, True


def _move_copied_rows(post: SheetPost, counts: Counter[Span]) -> None:
    """A copy of a row with its offsets unchanged stands for the name's next use, if it has one."""
    if len(counts) > 1 and min(counts.values()) > 1:
        return  # the whole post is there twice
    text = post.post.text
    for row in reversed(post.rows):
        if row.span and counts[row.span] > 1:
            uses = occurrences(text, text[slice(*row.span)])
            if free := [x for x in uses if is_whole(text, *x) and not overlaps(x, counts)]:
                counts[row.span] -= 1
                row.span, row.is_edited = free[0], True
                counts[row.span] += 1

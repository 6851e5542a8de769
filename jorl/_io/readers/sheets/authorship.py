"""Finds the model that wrote a sheet. Only its answers show which rows were changed or deleted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from jorl._core.errors import JorlError
from jorl._core.post import Post
from jorl._core.results import Mention, Result
from jorl._io.readers.sheets.rows import Row, Sheet, SheetPost
from jorl._places.linker import Linker

Answer = Callable[[Post], Result]

_SAMPLED_POSTS = 200
_LEAST_AGREEMENT = 0.6
_LEAST_AGREEMENT_OF_NAMES = 0.8  # models that differ still find mostly the same names
_NAMES_UNDER_A_THRESHOLD = 3
_NAMES_OF_ONE_SORT = 5  # fewer are often alike by chance, or because they are wrong
_DELETED_NAMES, _DELETED_SHARE_BEYOND = 10, 1 / 20


def is_written(row: Row, mentions: Sequence[Mention]) -> bool:
    """Whether the row came from one of these. People leave the confidence as it is."""
    if "confidence" in row.cells:
        return any(row.has_confidence(x.confidence) for x in mentions)
    return any(x.text == row.mention or (x.start, x.end) == row.offsets for x in mentions)


def _agreement(answer: Answer, posts: Sequence[SheetPost]) -> float:
    verdicts = []
    for post in posts:
        mentions = answer(post.post).mentions
        rows = (x for x in post.rows if x.cells.get("confidence", "column is gone"))
        verdicts += [is_written(row, mentions) for row in rows]
    return sum(verdicts) / max(len(verdicts), 1)


def find_writer(
    sheet: Sheet, linkers: Sequence[Linker], options: Mapping[str, Any]
) -> Answer | None:
    """The first of those that best give the sheet's confidences, if any does."""
    sample = sheet.posts[:: 1 + len(sheet.posts) // _SAMPLED_POSTS]
    answers: list[Answer] = [partial(x.link, **options) for x in linkers]
    agreement, best = max(((_agreement(x, sample), x) for x in answers), key=lambda x: x[0])
    if "confidence" not in sheet.posts[0].rows[0].cells:
        return best if agreement >= _LEAST_AGREEMENT_OF_NAMES else None
    if agreement < 1 and _agreement(linkers[0].geocode, sample) > max(agreement, _LEAST_AGREEMENT):
        raise JorlError(
            f"{sheet.source} was written by `jorl geocode`, which reads a whole cell as one place "
            "and is not trained; give the CSV of `jorl link`."
        )
    return best if agreement >= _LEAST_AGREEMENT else None


@dataclass(frozen=True)
class Missing:
    """The writer's mentions whose rows are untouched, and those that have none."""

    kept: list[Mention]
    gone: list[Mention]

    def filter(self) -> str | None:
        """What shows that the rows were filtered out, and not deleted one by one as wrong."""
        kept, gone = ({x.text.casefold() for x in xs} for xs in (self.kept, self.gone))
        if not kept:
            return "only edited rows are left"
        if len(gone) >= _NAMES_UNDER_A_THRESHOLD and (
            max(x.confidence for x in self.gone) <= min(x.confidence for x in self.kept)
        ):
            return "all are less confident than any row"
        if len(gone) >= _NAMES_OF_ONE_SORT:
            for column in ("kind", "country", "admin1"):
                of_kept, of_gone = (
                    {x.link and getattr(x.link, column) for x in xs}
                    for xs in (self.kept, self.gone)
                )
                # A filter keeps one value, or drops one.
                if of_kept.isdisjoint(of_gone) and 1 in (len(of_kept), len(of_gone)):
                    return f"no row has their {column}"
        most = min(len(kept), _DELETED_NAMES + len(kept) * _DELETED_SHARE_BEYOND)
        return "they are many for so few rows" if len(gone) > most else None

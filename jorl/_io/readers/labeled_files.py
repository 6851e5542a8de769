"""Reads labeled posts from our JSON or CSV, an annotation tool's export or CoNLL."""

import warnings
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from io import BufferedReader, StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

from jorl._core.errors import JorlError, PostError
from jorl._core.labels import LabeledPost, labeled_post
from jorl._core.members import Member, open_members, read_members
from jorl._core.opening import content_suffix, reading
from jorl._core.tables.headers import LINES_BEFORE_HEADER
from jorl._core.tables.lines import BadLine, filled_lines, read_text, whole_lines
from jorl._core.tables.pieces import Pieces
from jorl._io.readers.annotations import Annotated, from_export, is_export
from jorl._io.readers.conll import read_conll
from jorl._io.readers.json_records import is_json, json_records
from jorl._io.readers.label_types import is_named, is_usual_place
from jorl._io.readers.offsets import Unit
from jorl._io.readers.sheets.columns import find_sheet_header
from jorl._io.readers.sheets.labels import SheetUse, sheet_labels
from jorl._io.readers.sheets.records import sheet_records
from jorl._io.readers.sheets.rows import read_sheet
from jorl._places.model import Model

_POSTS_AT_ONCE = 5_000  # whose offsets are judged together
_NAMED_TYPES = 20

Record = tuple[int, dict[str, Any]]


def read_labeled(
    path: Path,
    place_types: Collection[str] = (),
    encoding: str | None = None,
    use: SheetUse | None = None,
) -> Iterator[LabeledPost | BadLine]:
    with open_members(path, encoding) as found:
        yield from read_labeled_members(found, place_types, use)


def read_labeled_members(
    found: Iterator[Member], place_types: Collection[str] = (), use: SheetUse | None = None
) -> Iterator[LabeledPost | BadLine]:
    """Read labeled posts, keeping only mentions of `place_types`.

    By default that is every type in our own format, and the usual types for places in others.
    `use` is for jorl's CSV output; without it, that is read for scoring the default model.
    """
    return read_members(found, lambda x: _labeled_posts(x.text(), x.name, place_types, use))


def _labeled_posts(
    stream: BufferedReader, source: str, place_types: Collection[str], use: SheetUse | None
) -> Iterator[LabeledPost | BadLine]:
    with reading(source):
        start, pieces = read_text(stream)
    top = list(enumerate(islice(StringIO(start, newline=""), LINES_BEFORE_HEADER), 1))
    if not is_json(source, start) and (header := find_sheet_header(top)):
        with reading(source):
            sheet = read_sheet(sheet_records(header, whole_lines(pieces, source), source), source)
        yield from sheet_labels(sheet, use or SheetUse(Model.load(None)))
        return
    file = _LabeledFile(source, {type_.lower() for type_ in place_types})
    drafts = (x for record in _records(start, pieces, source) if (x := file.draft(*record)))
    while batch := list(islice(drafts, _POSTS_AT_ONCE)):
        yield from map(file.finished, batch)
    for remark in file.remarks():
        warnings.warn(f"{source}: {remark}.", stacklevel=2)


@dataclass
class _LabeledFile:
    source: str
    place_types: set[str]
    votes: Counter[Unit] = field(default_factory=Counter)
    guesses: Counter[Unit] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    unknown_types: Counter[str] = field(default_factory=Counter)

    def draft(
        self, record: Record | BadLine, is_conll: bool
    ) -> LabeledPost | tuple[int, Annotated] | BadLine | None:
        """The post; or an export's, which waits for what the others show of their offsets."""
        if isinstance(record, BadLine):
            return record
        number, fields = record
        if "text" not in fields:
            fields = {name.strip().lower(): value for name, value in fields.items()}
        try:
            if not is_export(fields):
                return self._post(number, fields, is_foreign=is_conll)
            if annotated := from_export(fields, self.left_out):
                self.votes.update(annotated.readings.evidence())
                return number, annotated
        except PostError as error:
            return BadLine(self.source, number, str(error))
        return None

    def finished(
        self, draft: LabeledPost | tuple[int, Annotated] | BadLine
    ) -> LabeledPost | BadLine:
        if not isinstance(draft, tuple):
            return draft
        number, annotated = draft
        if annotated.readings.is_guess(self.votes):
            self.guesses[annotated.readings.unit(self.votes)] += 1
        try:
            return self._post(number, annotated.fields(self.votes), is_foreign=True)
        except PostError as error:
            return BadLine(self.source, number, str(error))

    def remarks(self) -> Iterator[str]:
        if left_out := +self.left_out:
            yield f"left out {_counts(left_out)}"
        if self.unknown_types:
            yield (
                f"ignored {_counts(self.unknown_types)}, which may or may not be places; name the "
                "types that are with --place-types"
            )
        for unit, count in self.guesses.items():
            yield (
                f"the offsets of {count:,} posts with emoji fit both code points and UTF-16 units, "
                f"and were read as {unit.value}"
            )

    def _post(self, number: int, fields: dict[str, Any], is_foreign: bool) -> LabeledPost:
        given = fields["mentions"]
        if isinstance(given, list):
            kept = [x for mention in given if (x := self._kept(mention, is_foreign)) is not None]
            fields = fields | {"mentions": _distinct(kept) if is_foreign else kept}
        post = labeled_post(fields)
        had_others = len(post.labels) < len(given)
        return replace(post, origin=f"{self.source}:{number}", had_other_types=had_others)

    def _kept(self, mention: Any, is_foreign: bool) -> Any:
        """The mention if it is a place, marked as ignored if it may be one, and else None."""
        if not isinstance(mention, dict):
            return mention or {}  # to be refused
        if mention.get("ignore") or mention.get("type") is None:
            return mention
        type_ = str(mention["type"])
        is_place = (
            is_named(type_, self.place_types)
            if self.place_types
            else not is_foreign or is_usual_place(type_)
        )
        if is_place:
            return mention
        counts = self.unknown_types if is_place is None else self.left_out
        counts[f"spans of type {type_:.60}"] += 1
        return mention | {"ignore": True} if is_place is None else None


def _distinct(mentions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without a place's second type, and without the unknown spans that would hide it."""
    places: dict[tuple[int, int, str], dict[str, Any]] = {}
    for x in mentions:
        if not x.get("ignore"):
            places.setdefault((x["start"], x["end"], str(x.get("link"))), x)
    edges = sorted(edge for start, end, _ in places for edge in (start, end))

    def is_apart(mention: dict[str, Any]) -> bool:
        before = bisect_right(edges, mention["start"])
        return before % 2 == 0 and before >= bisect_left(edges, mention["end"])

    return [*places.values(), *(x for x in mentions if x.get("ignore") and is_apart(x))]


def _counts(counts: Counter[str]) -> str:
    named = ", ".join(f"{count:,} {what}" for what, count in counts.most_common(_NAMED_TYPES))
    return named + " and more" * (len(counts) > _NAMED_TYPES)


def _records(start: str, pieces: Pieces, source: str) -> Iterator[tuple[Record | BadLine, bool]]:
    """Each record, with whether the file is CoNLL."""
    with reading(source):
        if is_json(source, start):
            yield from ((x, False) for x in json_records(pieces, source))
            return
        sentences = read_conll(filled_lines(pieces, source), source)
        first = list(islice(sentences, 2))
        if content_suffix(source) == ".csv" and len(first) == 1 and isinstance(first[0], BadLine):
            raise JorlError(
                f"{source} has neither CoNLL tags nor the columns 'mention' and 'place_id'. To "
                "label posts in a spreadsheet, correct what `jorl link FILE -o places.csv` writes."
            )
        yield from ((x, True) for x in chain(first, sentences))

"""Reads labeled posts from our own format, doccano, Prodigy or CoNLL, as the content shows."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from jorl._errors import JorlError, PostError
from jorl._files import open_bytes, reason
from jorl._posts.annotations import from_export, is_declined
from jorl._posts.conll import read_conll
from jorl._posts.labeled import LabeledPost, labeled_post
from jorl._posts.lines import BadLine, parse_object, read_lines
from jorl._posts.readers import is_json_lines

# The usual tag sets' types that are no places. A user's own types, such as "SHOP", are.
_OTHER_TYPES = {
    *("per", "person", "org", "organization", "organisation", "corporation", "company", "group"),
    *("misc", "other", "product", "creative-work", "work_of_art", "event", "norp", "language"),
    *("law", "date", "time", "percent", "money", "quantity", "ordinal", "cardinal"),
    *("movie", "tvshow", "musicartist", "sportsteam"),
}

Record = tuple[int, dict[str, Any]]


def read_labeled(path: Path, place_types: Collection[str] = ()) -> Iterator[LabeledPost | BadLine]:
    """Only mentions of `place_types` are kept. By default those are all but an export's usual
    types for people, organisations and so on."""
    try:
        stream = open_bytes(path)
    except OSError as error:
        raise JorlError(f"Cannot read {path}: {reason(error)}.") from None
    wanted = {type_.lower() for type_ in place_types}
    left_out: Counter[str] = Counter()

    def is_place(type_: object, is_export: bool) -> bool:
        name = str(type_).lower()
        if type_ is None or (
            name in wanted if wanted else not is_export or name not in _OTHER_TYPES
        ):
            return True
        left_out[f"spans of type {type_}"] += 1
        return False

    with stream:
        for record, is_conll in _records(read_lines(stream, str(path)), str(path)):
            if isinstance(record, BadLine):
                yield record
                continue
            number, fields = record
            if is_declined(fields):
                left_out["tasks that were not accepted"] += 1
                continue
            try:
                is_export = is_conll or "mentions" not in fields
                fields = fields if "mentions" in fields else from_export(fields)
                if isinstance(fields["mentions"], list):
                    fields["mentions"] = [
                        x
                        for x in fields["mentions"]
                        if not isinstance(x, dict)
                        or x.get("ignore")
                        or is_place(x.get("type"), is_export)
                    ]
                yield replace(labeled_post(fields), origin=f"{path}:{number}")
            except PostError as error:
                yield BadLine(str(path), number, str(error))
    if left_out:
        counts = ", ".join(f"{count:,} {what}" for what, count in left_out.most_common())
        warnings.warn(f"{path}: left out {counts}.", stacklevel=2)


def _records(
    lines: Iterator[tuple[int, str] | BadLine], source: str
) -> Iterator[tuple[Record | BadLine, bool]]:
    """Each with whether the file is CoNLL."""
    for first in lines:
        if isinstance(first, BadLine):
            yield first, False
        elif is_json_lines(source, first[1]):
            yield from ((x, False) for x in _objects(chain([first], lines), source))
        else:
            yield from ((x, True) for x in read_conll(chain([first], lines), source))


def _objects(lines: Iterable[tuple[int, str] | BadLine], source: str) -> Iterator[Record | BadLine]:
    for line in lines:
        if isinstance(line, BadLine):
            yield line
            continue
        try:
            yield line[0], parse_object(line[1])
        except PostError as error:
            yield BadLine(source, line[0], str(error))

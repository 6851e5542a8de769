"""Links a data frame's column, for `link_frame` of both linkers."""

import gc
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any, TypeVar, cast

import numpy as np

from jorl._core.errors import JorlError, PostError
from jorl._core.frames.added import AddedCells, Layout, added_columns, located_row, unused_names
from jorl._core.frames.joining import joined
from jorl._core.frames.posts import posts_of, read_columns
from jorl._core.post import MAX_PIECE_LENGTH, ignored_fields
from jorl._core.results import Mention, Result

try:
    import narwhals.stable.v2 as nw
except ImportError:
    raise JorlError("link_frame needs narwhals; install jorl with its `frames` extra.") from None

from narwhals.dependencies import get_pyarrow, is_polars_lazyframe
from narwhals.exceptions import DuplicateError

Frame = TypeVar("Frame")
LinkMany = Callable[[list[Any]], Iterable[Result[Any]]]
FindMentions = Callable[[list[str]], list[tuple[Mention[Any], ...]]]

_BATCH_ROWS = 4096
_BATCH_CHARACTERS = 2_000_000
_ROWS_IN_A_WARNING = 3
_TYPES = {str: nw.String(), int: nw.Int64(), float: nw.Float64()}


def link_frame(
    frame: Frame, text: str, link: LinkMany, layout: Layout, find: FindMentions | None = None
) -> Frame:
    """A frame of the same kind with a row for each mention, or for each post's location.

    Refused rows give one warning. `find` is a quicker way to the mentions of short texts.
    """

    def linked(native: Any) -> Any:
        ignored: Counter[str] = Counter()
        table, refused = _linked(*_eager(native, text), link, find, layout, ignored)
        for line in ignored_fields(ignored) + ([_refusals(refused)] if refused else []):
            warnings.warn(line, stacklevel=4)  # the caller of the linker's method
        return table

    link([])  # checks the options, even if there are no rows
    given: Any = frame
    if is_polars_lazyframe(given):
        # No part of the query may be moved before the linking, which adds rows and columns.
        given = given.map_batches(
            linked,
            schema=linked(given.clear().collect()).schema,
            predicate_pushdown=False,
            projection_pushdown=False,
            slice_pushdown=False,
            streamable=True,
        )
    elif (arrow := get_pyarrow()) and isinstance(given, arrow.RecordBatch):
        table = linked(arrow.Table.from_batches([given]))
        columns = [column.combine_chunks() for column in table.columns]
        given = arrow.RecordBatch.from_arrays(columns, schema=table.schema)
    else:
        given = linked(given)
    return cast(Frame, given)


def _eager(native: Any, text: str) -> tuple[nw.DataFrame[Any], str]:
    """The frame, and the name of its text. A series is a frame of one column."""
    try:
        frame = nw.from_native(native, eager_only=True, allow_series=True, pass_through=True)
    except DuplicateError:
        raise PostError("two of the frame's columns have the same name; rename one") from None
    if isinstance(frame, nw.Series):
        name = frame.name or text
        return frame.alias(name).to_frame(), name
    if not isinstance(frame, nw.DataFrame):
        kind = f"{type(native).__module__.partition('.')[0]}.{type(native).__name__}"
        raise PostError(
            f"link_frame takes a frame of pandas, Polars or Arrow, not {kind}; use link_many for "
            "a list, map_partitions in Dask, and mapInArrow in Spark"
        )
    return frame, text


def _linked(
    frame: nw.DataFrame[Any],
    text: str,
    link: LinkMany,
    find: FindMentions | None,
    layout: Layout,
    ignored: Counter[str],
) -> tuple[Any, dict[int, str]]:
    read = {field: frame[:, at] for field, at in read_columns(frame.columns, text).items()}
    _check_holds_text(read["text"])
    columns = added_columns(layout)
    added = AddedCells(columns)
    refused: dict[int, str] = {}
    rows: list[int] = []
    long_posts: list[int] = []

    def link_batch(first: int) -> None:
        cells = {x: _cells(column[first : first + _BATCH_ROWS]) for x, column in read.items()}
        posts, bad = posts_of(cells, ignored)
        refused.update((first + at, problem) for at, problem in bad.items())
        if find and _are_short_texts(posts):
            found = find(posts)
            each_rows = map(repeat, range(first, first + len(found)), map(len, found))
            rows.extend(chain.from_iterable(each_rows))
            added.extend(list(chain.from_iterable(found)))
            return
        if layout == "locations":
            results = list(link(posts))
            rows.extend(range(first, first + len(results)))
            refused.update((row, x.error) for row, x in enumerate(results, first) if x.error)
            added.extend(list(map(located_row, results)))
            return
        mentions = []
        for row, result in enumerate(link(posts), first):
            for mention in result.mentions:
                rows.append(row)
                mentions.append(mention)
            if len(result.mentions) > 1 and len(result.text) > MAX_PIECE_LENGTH:
                long_posts.append(row)
            if result.error:
                refused[row] = result.error
        added.extend(mentions)

    for first in range(0, len(frame), _BATCH_ROWS):
        with _collector_paused():
            link_batch(first)
    link_rows, series = np.array(added.link_rows, np.int64), []
    names = unused_names((column.name for column in columns), frame.columns)
    for name, column in zip(names, columns, strict=True):
        if column.type is int and layout == "locations" and frame.implementation.is_pandas_like():
            # numpy's integers have no null.
            cells = nw.get_native_namespace(frame).Series(added.of(column), dtype="Int64")
            made = nw.from_native(cells, series_only=True).alias(name)
        else:
            type_ = _TYPES[column.type]
            made = nw.new_series(name, added.of(column), type_, backend=frame.implementation)
        series.append(made[link_rows] if column.is_of_link else made)
    return joined(frame, np.array(rows, np.int64), series, long_posts), refused


def _are_short_texts(posts: list[Any]) -> bool:
    if set(map(type, posts)) != {str}:
        return False
    lengths = list(map(len, posts))
    return max(lengths) <= MAX_PIECE_LENGTH and sum(lengths) <= _BATCH_CHARACTERS


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch frees all that it makes. Collecting meanwhile walks the caller's objects in vain."""
    if not gc.isenabled():  # by the caller's choice, or in another thread's batch
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _check_holds_text(column: nw.Series[Any]) -> None:
    """An empty column may be of any type: pandas reads it as numbers."""
    kind = column.dtype
    is_other = kind.is_numeric() or kind.is_temporal() or kind.is_nested()
    if (is_other or kind in (nw.Boolean, nw.Binary)) and any(x is not None for x in _cells(column)):
        raise PostError(f"the column {column.name!r} holds {kind}, not text; name one with text=")


def _cells(column: nw.Series[Any]) -> list[Any]:
    """The values, with None for each of the ways to say that one is missing."""
    cells = column.to_list()
    if column.implementation.is_pandas_like():
        for at in np.flatnonzero(column.is_null().to_numpy()).tolist():
            cells[at] = None
    elif column.dtype.is_float():
        return [cell if cell == cell else None for cell in cells]  # NaN is not itself
    return cells


def _refusals(refused: dict[int, str]) -> str:
    first = "; ".join(f"row {x}: {refused[x]}" for x in sorted(refused)[:_ROWS_IN_A_WARNING])
    more = "; …" if len(refused) > _ROWS_IN_A_WARNING else ""
    return f"Rows that could not be linked: {len(refused):,}. Counting from 0, {first}{more}"

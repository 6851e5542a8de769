"""Streams the sheets of an .xlsx workbook as CSV. It is imported only for such a file."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from jorl._core.errors import StoreError, Warn
from jorl._core.opening import PEEK_BYTES, Allowance

_WIDEST_PADDING = 256


def sheets(
    file: io.BufferedReader, source: str, allowance: Allowance, warn: Warn
) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each sheet's title, and its rows in blocks. A formula gives the value that was last saved."""
    with _parsing():
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _blocks(sheet, allowance)
            else:
                warn(f"Left out: the hidden sheet {sheet.title!r} of {source}.")


def _blocks(sheet: Any, allowance: Allowance) -> Iterator[bytes]:
    # The rows are made as wide as Excel's own CSV has them. The stated size may be too small.
    width = min(sheet.max_column or 0, _WIDEST_PADDING)
    sheet.reset_dimensions()
    rows = sheet.iter_rows(values_only=True)
    while True:
        writer = csv.writer(text := io.StringIO())
        with _parsing():
            for row in rows:
                writer.writerow([*map(_written, row), *[""] * (width - len(row))])
                if text.tell() >= PEEK_BYTES:
                    break
        if not (block := text.getvalue().encode(errors="replace")):
            return
        allowance.spend(len(block))  # one stored text may fill any number of cells
        yield block


def _written(value: object) -> object:
    if isinstance(value, str):
        # An emoji may be escaped as two halves.
        halves = unescape(value).encode("utf-16", "surrogatepass") if "_x" in value else None
        return halves.decode("utf-16", "replace") if halves else value
    if isinstance(value, datetime) and value.time() == time():  # a workbook has no plain dates
        return value.date()
    return int(value) if isinstance(value, float) and value.is_integer() else value


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
            yield
    except (StoreError, MemoryError):
        raise
    except Exception:  # the library raises whatever its parsers do
        raise OSError("the workbook is damaged; save it again, or as CSV") from None

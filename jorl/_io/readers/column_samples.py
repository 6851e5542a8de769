"""The columns of a file that could hold its posts' text, for a page to offer."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BufferedReader
from itertools import chain, islice
from typing import Any

from jorl._core.errors import JorlError
from jorl._core.tables.columns import USUAL_FIELDS, NamedFields
from jorl._core.tables.headers import LINES_BEFORE_HEADER
from jorl._core.tables.lines import BadLine, read_text, whole_lines
from jorl._io.readers.files import PostFiles
from jorl._io.readers.json_records import is_json, json_runs
from jorl._io.readers.platforms.envelopes import long_envelopes, unwrapped
from jorl._io.readers.post_headers import find_post_header
from jorl._io.readers.post_tables import is_table, records_below
from jorl._io.readers.posts import Part
from jorl._io.readers.records import Record, Records
from jorl._io.readers.typed_tables import is_parquet, parquet_runs

_RECORDS = 20
_COLUMNS = 150
_DEPTH = 4
_LONGEST_NAME, _SAMPLE_LENGTH = 80, 40


def column_samples(stream: BufferedReader, source: str) -> dict[str, str]:
    """Each column, or path in JSON, with the start of a value. Plain text has none."""
    samples: dict[str, str] = {}

    def read(member: BufferedReader, name: str, _: NamedFields, __: bool) -> Iterator[Part]:
        for record in islice(_records(member, name), _RECORDS):
            for path, value in _strings(record, _DEPTH):
                samples[path] = samples.get(path) or value[:_SAMPLE_LENGTH]
        return iter(())

    with suppress(JorlError):  # reading the posts will say what is wrong
        list(PostFiles(read=read, warn=lambda _: None).only(stream, source))
    return dict(islice((x for x in samples.items() if len(x[0]) <= _LONGEST_NAME), _COLUMNS))


def _records(stream: BufferedReader, source: str) -> Iterator[Any]:
    for found in _runs(stream, source):
        if not isinstance(found, BadLine):
            for _, record in found if isinstance(found, Records) else [found]:
                yield from unwrapped(record, USUAL_FIELDS)


def _runs(stream: BufferedReader, source: str) -> Iterator[Records | tuple[int, Record] | BadLine]:
    if is_parquet(stream, source):
        return parquet_runs(stream, source, USUAL_FIELDS, lambda *_: None)
    start, pieces = read_text(stream)
    if is_json(source, start):
        return json_runs(pieces, source, long_envelopes(USUAL_FIELDS))
    if not is_table(source, start, USUAL_FIELDS):
        return iter(())
    lines = whole_lines(pieces, source)
    top = list(islice(lines, LINES_BEFORE_HEADER))
    readable = [x for x in top if isinstance(x, tuple)]
    header = find_post_header(readable, USUAL_FIELDS)
    if header and "" in header.names[1:-1]:  # merged cells that group the true header's columns
        below = [x for x in readable if x[0] > header.number]
        header = find_post_header(below, USUAL_FIELDS) or header
    names = [(0, dict.fromkeys(header.names, ""))] if header else []
    return chain(names, records_below(header, top, lines, source))


def _strings(record: Any, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items() if depth and isinstance(record, Mapping) else ():
        if isinstance(value, str) and key:
            yield key, value
        yield from ((f"{key}.{path}", x) for path, x in _strings(value, depth - 1))

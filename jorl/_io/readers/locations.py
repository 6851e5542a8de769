"""Streams the strings to geocode: a place column, authors' profile locations, or lines.

Every record but a private post gives one, if only a blank, so the output lines up with the input.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader
from itertools import chain, count, islice

from jorl._core.errors import JorlError, PostError
from jorl._core.nested import dig, is_nested
from jorl._core.opening import content_suffix, reading
from jorl._core.post import FilePost, NoPost, check_text, post_from_fields
from jorl._core.tables.columns import NamedFields, is_usual_name, listed_names, post_fields
from jorl._core.tables.headers import (
    LINES_BEFORE_HEADER,
    column_key,
    find_columns,
    find_header,
    possible_headers,
)
from jorl._core.tables.lines import NOT_UTF_8, BadLine, Line, is_undecoded, read_text, whole_lines
from jorl._core.tables.typed_row import TypedRow
from jorl._io.readers.json_records import is_json, json_records
from jorl._io.readers.platforms.envelopes import long_envelopes, unwrapped
from jorl._io.readers.platforms.known import (
    PLATFORMS,
    is_from_platform,
    record_fields,
)
from jorl._io.readers.platforms.platform import PRIVATE, REPOST
from jorl._io.readers.post_tables import TABLE_SUFFIXES, records_below
from jorl._io.readers.posts import Item
from jorl._io.readers.records import Record
from jorl._io.readers.reposts import is_repost
from jorl._io.readers.typed_tables import is_parquet, parquet_runs, plain_row

_WHOLE = "user_location userlocation author_location profile_location location locations place"
# Without such a column, these are joined, in this order.
_PIECES = {
    "address": "address full_address street_address",
    "town": "city town city_name locality municipality village",
    "county": "county",
    "state": "state province state_province region",
    "country": "country country_name country_code",
}
_LAST_RESORT = "place_name placename places hometown loc text"
_CHOICES = {
    name: keys.split() for name, keys in {"whole": _WHOLE, **_PIECES, "last": _LAST_RESORT}.items()
}
_PROFILE_PATHS = ("user.location", "author.location", "profile.description.location")
_LOCATION = "jorl location"  # a key that no record has
_ASK = "name the column or key with --text-field"


def read_locations(
    stream: BufferedReader, source: str, named: NamedFields, drops_reposts: bool = False
) -> Iterator[Item]:
    """A post for each record, with its location as the text."""
    numbers, has_records, has_field = map(str, count(1)), False, False
    with reading(source):
        for item in _records(stream, source, named):
            if isinstance(item, BadLine):
                next(numbers)
                yield item
                continue
            line, outer = item
            row = outer if isinstance(outer, TypedRow) else None
            outer = plain_row(row, named) if row else outer
            for record in [outer] if row else unwrapped(outer, named):
                if isinstance(record, NoPost):
                    yield record
                    continue
                try:
                    number, location = next(numbers), _location(record, named)
                    has_records, has_field = True, has_field or location is not None
                    if drops_reposts and is_repost(record, _own_text(record)):
                        yield REPOST
                        continue
                    post = _post(record, location or "", named, number)
                    yield replace(post, columns=row) if row and isinstance(post, FilePost) else post
                except PostError as error:
                    yield BadLine(source, line, str(error))
    if has_records and not has_field:
        what = f"the field {named.text!r}" if named.text else "a location"
        raise JorlError(f"No record of {source} has {what}; {_ASK}.")


def _records(
    stream: BufferedReader, source: str, named: NamedFields
) -> Iterator[tuple[int, Record] | BadLine]:
    if is_parquet(stream, source):
        return chain.from_iterable(parquet_runs(stream, source, named, _check_named))
    start, pieces = read_text(stream)
    if is_json(source, start):
        return json_records(pieces, source, long_envelopes(named))
    lines = whole_lines(pieces, source)
    first = next(filter(str.strip, start.splitlines()), "")
    if (
        content_suffix(source) in TABLE_SUFFIXES
        or named != NamedFields()
        or _is_header(possible_headers(first)[0][1])
    ):
        return _table_records(lines, source, named)
    return (_line_record(line, source) for line in lines)


def _check_named(header: tuple[str, ...], named: NamedFields) -> None:
    for name in named:
        if name and column_key(name) not in map(column_key, header):
            raise PostError(f"there is no field {name!r} among {listed_names(header)}")


def _is_header(cells: list[str]) -> bool:
    """Whether a first line names a place column, which "Cork, County" does not."""
    found = find_columns(cells, _CHOICES)
    return any(piece not in ("county", "state") or x == cells[0] for piece, x in found.items())


def _line_record(line: Line | BadLine, source: str) -> tuple[int, Record] | BadLine:
    if isinstance(line, BadLine):
        return line
    number, text = line
    if is_undecoded(text):
        return BadLine(source, number, NOT_UTF_8)
    return number, {"text": text.rstrip("\r\n")}


def _table_records(
    lines: Iterator[Line | BadLine], source: str, named: NamedFields
) -> Iterator[tuple[int, Record] | BadLine]:
    widths: list[int] = []  # of the lines so far

    def penalty(cells: list[str]) -> float:
        filled = sum(map(bool, cells))
        widest = max(widths, default=0)
        widths.append(filled)
        usual = {*find_columns(cells, _CHOICES).values(), *filter(is_usual_name, cells)}
        # Under a line as wide, "Leeds,City" is a row.
        is_row = not named.text and len(usual) < 2 and widest > 1 and filled <= widest
        # A title such as "Locations" looks like a header of one column, above a wider one.
        return (filled == 1) if _columns(cells, named) and not is_row else 2 + 1 / (1 + filled)

    top = list(islice(lines, LINES_BEFORE_HEADER))
    readable = [line for line in top if isinstance(line, tuple)]
    header = find_header(readable, penalty, lambda line: possible_headers(line)[:1])
    if header and not _columns(header.names, named):
        wanted = repr(named.text) if named.text else "a usual name for a place column"
        raise JorlError(
            f"{source}:{header.number}: none of {listed_names(tuple(header.names))} is {wanted}; "
            f"{_ASK}, or give a .txt file with one place a line."
        )
    return records_below(header, top, lines, source, keeps_blank_cells=True)


def _columns(names: list[str], named: NamedFields) -> list[str]:
    """The columns that hold the location."""
    if named.text in names:
        return [named.text]
    if named.text:
        return [name for name in names if column_key(name) == column_key(named.text)][:1]
    found = find_columns(names, _CHOICES)
    if "whole" in found:
        return [found["whole"]]
    likely = [name for name in names if column_key(name).endswith(("_location", "_city"))]
    pieces = [found[piece] for piece in _PIECES if piece in found]
    if len(likely) == 1 and "town" not in found:
        return likely
    return pieces or ([found["last"]] if "last" in found and not likely else [])


def _location(record: Record, named: NamedFields) -> str | None:
    """None if the record has no field for one."""
    if named.text:
        values = [record[name] for name in _columns(list(record), named)]
        values = values or [value for value in [dig(record, named.text)] if value is not None]
    elif (profile := _profile_location(record)) is not None:
        values = [profile]
    else:
        # A post's own text and place tag are not where its author lives.
        is_export = is_nested(record) and is_from_platform(record)
        names = ["location"] if is_export else _columns(list(record), named)
        values = [record[name] for name in names if name in record]
    if any(isinstance(value, dict | list) for value in values):
        raise PostError(f"the location is not a string; {_ASK}")
    return ", ".join(str(value) for value in values if value not in (None, "")) if values else None


def _profile_location(record: Record) -> str | None:
    for path in _PROFILE_PATHS:
        holder, _, key = path.rpartition(".")
        if isinstance(profile := dig(record, holder), dict) and key in profile:
            return str(profile[key] or "")
    locations = (platform.profile_location(record) for platform in PLATFORMS)
    return next((x for x in locations if x is not None), None)


def _own_text(record: Record) -> object:
    """What the record's author wrote, if it has a post beside its location."""
    with suppress(PostError):
        if isinstance(found := record_fields(record, NamedFields()), dict):
            return found.get("text")
    return None


def _post(record: Record, location: str, named: NamedFields, number: str) -> FilePost | NoPost:
    check_text(location)
    if is_from_platform(record):
        with suppress(PostError):  # it may be a profile, with no post
            found = record_fields(record, NamedFields(id=named.id))
            if isinstance(found, dict):
                return post_from_fields(found | {"text": location}, number, found.get("columns"))
            if found is PRIVATE:
                return found
    fields = post_fields({**record, _LOCATION: location}, NamedFields(_LOCATION, named.id))
    return post_from_fields(fields, number, record)

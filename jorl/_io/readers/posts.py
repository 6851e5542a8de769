"""Streams the posts of a file, in whichever format its content shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BufferedReader

from jorl._core.errors import PostError
from jorl._core.opening import reading
from jorl._core.post import FilePost, NoPost, post_from_fields
from jorl._core.post_columns import PostColumns
from jorl._core.tables.columns import NamedFields, match_columns
from jorl._core.tables.lines import BadLine, filled_lines, read_text
from jorl._core.tables.pieces import Pieces
from jorl._core.tables.typed_row import TypedRow
from jorl._io.readers.flat import flat_columns, flat_maker
from jorl._io.readers.json_records import is_json, json_runs
from jorl._io.readers.platforms.envelopes import long_envelopes, may_be_envelope, unwrapped
from jorl._io.readers.platforms.known import is_platform_row, record_fields
from jorl._io.readers.platforms.platform import REPOST
from jorl._io.readers.post_tables import is_table, table_runs
from jorl._io.readers.records import Record, Records
from jorl._io.readers.typed_tables import is_parquet, parquet_runs, plain_post, plain_row

Item = FilePost | NoPost | BadLine


@dataclass(frozen=True, slots=True)
class Block:
    """Records that give one item each, and only when asked: a worker can make their posts."""

    records: Records
    source: str
    named: NamedFields
    first_number: int
    drops_reposts: bool = False
    sifted: PostColumns | None = None  # its columns, once the reposts are out of them

    def items(self) -> list[Item]:
        items: list[Item] = []
        keys, make = None, None
        for number, (line, record) in enumerate(self.records, self.first_number):
            if (own_keys := tuple(record)) != keys:
                keys, make = own_keys, flat_maker(own_keys, self.named)
            post = make and make(record, number)
            items.append(post or _item(record, self.named, number, self.source, line))
            if self.drops_reposts:
                items[-1] = unless_repost(items[-1], record)
        return items

    def columns(self) -> PostColumns | None:
        """Its posts' fields, if they can be had without making the posts."""
        records = self.records.all()
        return self.sifted or flat_columns(records, self.first_number, self.named)


Part = Item | Block


def items_of(parts: Iterable[Part]) -> Iterator[Item]:
    for part in parts:
        if isinstance(part, Block):
            yield from part.items()
        else:
            yield part


def unless_repost(item: Item, record: Record) -> Item:
    from jorl._io.readers.reposts import is_repost  # most runs keep them

    return REPOST if isinstance(item, FilePost) and is_repost(record, item.text) else item


def read_parts(
    stream: BufferedReader, source: str, named: NamedFields, drops_reposts: bool = False
) -> Iterator[Part]:
    """Read a UTF-8 stream's posts. One with no id gets its number in the file, counting bad ones
    and reposts.

    A part is given before the stream is read again.
    """
    number = 1
    with reading(source):
        for found in _records(stream, source, named):
            if isinstance(found, BadLine):
                number += 1
                yield found
            elif isinstance(found, Records) and not _may_hold_envelopes(found):
                yield Block(found, source, named, number, drops_reposts)
                number += len(found.lines)
            else:
                for line, record in found if isinstance(found, Records) else [found]:
                    for inner in unwrapped(record, named):
                        if isinstance(inner, NoPost):
                            yield inner
                        else:
                            item = _item(inner, named, number, source, line)
                            yield unless_repost(item, inner) if drops_reposts else item
                            number += 1


def _records(
    stream: BufferedReader, source: str, named: NamedFields
) -> Iterator[Records | tuple[int, Record] | BadLine]:
    if is_parquet(stream, source):
        return parquet_runs(stream, source, named, _check_columns)
    start, pieces = read_text(stream)
    if is_json(source, start):
        return json_runs(pieces, source, long_envelopes(named))
    if is_table(source, start, named):
        return table_runs(pieces, source, named)
    return _text_runs(pieces, source)


def _check_columns(header: tuple[str, ...], named: NamedFields) -> None:
    if named.text or not is_platform_row(header):
        match_columns(header, named)


def _text_runs(pieces: Pieces, source: str) -> Iterator[Records | tuple[int, Record] | BadLine]:
    for line in filled_lines(pieces, source):
        yield line if isinstance(line, BadLine) else (line[0], {"text": line[1]})
        first, lines = pieces.lines + 1, pieces.skip(len(list(pieces.plain_lines())))
        if numbers := [number for number, text in enumerate(lines, first) if not text.isspace()]:
            yield Records(numbers, sum(map(len, lines)), partial(_text_records, lines))


def _text_records(lines: list[str]) -> list[Record]:
    return [{"text": line.rstrip("\r\n")} for line in lines if not line.isspace()]


def _may_hold_envelopes(records: Records) -> bool:
    """Only JSON can, and its reader makes the records."""
    textless = [record for record in records.made or () if "text" not in record]
    return any(map(may_be_envelope, textless))


def _item(record: Record, named: NamedFields, number: int, source: str, line: int) -> Item:
    try:
        if not isinstance(record, TypedRow):
            return _post(record, named, number)
        plain = plain_row if is_platform_row(record) and not named.text else plain_post
        post = _post(plain(record, named), named, number)
        return replace(post, columns=record) if isinstance(post, FilePost) else post
    except PostError as error:
        return BadLine(source, line, str(error))


def _post(record: Record, named: NamedFields, number: int) -> FilePost | NoPost:
    fields = record_fields(record, named)
    if isinstance(fields, NoPost):
        return fields
    post = post_from_fields(fields, str(number), fields.get("columns"), fields.get("urls", ()))
    if post.near is None and (around := fields.get("around")):
        return replace(post, near=around, is_near_rough=True)
    return post

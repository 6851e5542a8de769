"""Reads a small table that must be right throughout, so that any bad line is an error."""

from collections.abc import Iterable, Iterator

from jorl._core.errors import JorlError
from jorl._core.members import Member
from jorl._core.tables.headers import Header
from jorl._core.tables.lines import NOT_UTF_8, BadLine, Line, is_undecoded, read_text, whole_lines
from jorl._core.tables.rows import Row, table_rows


def strict_lines(member: Member) -> Iterator[Line]:
    for line in whole_lines(read_text(member.text())[1], member.name):
        if isinstance(line, BadLine):
            raise JorlError(f"{line}.")
        if is_undecoded(line[1]):
            raise JorlError(f"{member.name}:{line[0]}: {NOT_UTF_8}.")
        yield line


def strict_rows(lines: Iterable[Line], header: Header, source: str) -> Iterator[Row]:
    """The rows under the header, with their cells stripped."""
    below = (line for line in lines if line[0] > header.number)
    for row in table_rows(below, source, header.separator, is_padded=True):
        if isinstance(row, BadLine):
            raise JorlError(f"{row}.")
        cells = [cell.strip() for cell in row[1]]
        if any(cells[len(header.names) :]):
            raise JorlError(
                f"{source}:{row[0]}: more cells than the header's {len(header.names)}; put "
                f"quotation marks around a cell that holds {header.separator!r}."
            )
        if cells != header.names:  # files were joined
            yield row[0], cells

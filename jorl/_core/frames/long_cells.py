"""A long text stands in its post's first row alone, or the table would grow by its square."""

from jorl._core.post import MAX_PIECE_LENGTH


def is_long(cell: object) -> bool:
    """Another cell of a long post may hold its text again, or hold it inside."""
    return _length(cell) > MAX_PIECE_LENGTH


def _length(cell: object) -> int:
    length, waiting = 0, [cell]
    while waiting and length <= MAX_PIECE_LENGTH:
        part = waiting.pop()
        if isinstance(part, str | bytes):
            length += len(part)
        elif isinstance(part, dict | list | tuple):
            length += len(part)
            waiting += part.values() if isinstance(part, dict) else part
    return length

"""What databases, data frames, spreadsheets and people write in a cell that has no value."""

_PLACEHOLDERS = frozenset(
    (
        *("", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "(null)", "<null>"),
        *("none", "nil", "undefined", "\\n", "#n/a", "#na", "-", "--", "–", "—", "?", "."),
    )
)
_LONGEST = max(map(len, _PLACEHOLDERS))
_ALSO_NAMES = ("Na", "Nan", "Nat", "Nil")


def is_missing(cell: object) -> bool:
    """Whether a cell is empty or a placeholder, as text or as pandas' or numpy's own object.

    Some placeholders are words too: NA is Namibia's code, Nan a town and Nat a first name. So do
    not ask this of a name, a post's text or a country.
    """
    if isinstance(cell, str):
        text = cell.strip()
        return len(text) <= _LONGEST and text.lower() in _PLACEHOLDERS
    if cell is None:
        return True
    if isinstance(cell, int | list | tuple | dict | bytes):
        return False
    return str(cell) in ("nan", "NaN", "NaT", "<NA>")


def is_missing_name(cell: str) -> bool:
    """As `is_missing`, for a cell that may hold a name: "NaN" is none, and "Nan" is one."""
    return is_missing(cell) and cell.strip() not in _ALSO_NAMES

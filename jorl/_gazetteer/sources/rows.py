"""What a reader yields for each record of a source."""

from dataclasses import dataclass

from jorl._gazetteer.profile import Profile


@dataclass(frozen=True, slots=True)
class Dropped:
    reason: str
    detail: str = ""
    is_fault: bool = True  # else a row that the source or the user meant to leave out


@dataclass(frozen=True, slots=True)
class Doubt:
    """An optional cell of the row before that was not taken as written. It never costs the row."""

    reason: str
    detail: str


# Where in its source, such as "line 7", and what was there.
Row = tuple[str, Profile | Dropped | Doubt]

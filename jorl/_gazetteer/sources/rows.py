"""What a reader yields for each record of a source."""

from collections.abc import Sequence
from dataclasses import dataclass

from jorl._gazetteer.profile import Profile
from jorl._gazetteer.streets.ways import Way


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


@dataclass(frozen=True, slots=True)
class Piece:
    """Of a street or a river. A street's stands for its row; a river's follows it."""

    id: str
    ways: list[Way]
    profile: Profile | None = None  # a ramp, a roundabout or a numbered road may have no name
    doubts: Sequence[Doubt] = ()
    has_own_radius: bool = False


# Where in its source, such as "line 7", and what was there.
Row = tuple[str, Profile | Dropped | Doubt]
Reading = tuple[str, Profile | Dropped | Doubt | Piece]  # before the pieces are joined

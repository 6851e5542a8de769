"""Makes one row of each street's pieces, once a source has given them all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from jorl._gazetteer.boxes import Box, box_holds
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.rows import Dropped, Piece, Reading, Row
from jorl._gazetteer.streets.lines import circle_on, covering_km, nearest, strokes_of_ways, touching
from jorl._gazetteer.streets.meetings import add_crossings
from jorl._gazetteer.streets.plane import centre_of
from jorl._gazetteer.streets.ways import Role, Street, Way
from jorl._gazetteer.streets.words import street_words

ANOTHER_PIECE = Dropped("another piece of a street or river", is_fault=False)

_Part = tuple[str, Piece, Profile]  # where in the source, and the row that it would be alone


def with_streets(readings: Iterable[Reading]) -> Iterator[Row]:
    """The rows as they come, then those of the streets. Each of these has its `street`."""
    parts: dict[int, list[_Part]] = {}  # by name, however it is spelled
    rivers: list[Street] = []
    unnamed: list[Way] = []
    for where, read in readings:
        if not isinstance(read, Piece):
            yield where, read
        elif read.profile and read.ways[0].role == Role.RIVER:
            if read.profile.street is None:
                read.profile.street = Street([])
                rivers.append(read.profile.street)
            read.profile.street.ways += read.ways
        else:
            for profile in filter(None, (read.profile, *_routes(read))):
                parts.setdefault(street_words().key(profile.name, 0, len(profile.name)), []).append(
                    (where, read, profile)
                )
            unnamed += () if read.profile else read.ways
    streets: list[Street] = []
    for namesakes in parts.values():
        for group in touching([piece.ways for _, piece, _ in namesakes]):
            joined = [namesakes[at] for at in group]
            streets += filter(None, [_join(joined)])
            yield from _rows(joined)
    if streets:
        add_crossings(streets + rivers, unnamed)
    for street in streets + rivers:
        street.ways = []  # they take most of the memory


def moved_into(box: Box, profile: Profile) -> Profile:
    """A street that runs through the box gets its point there, so that the box keeps it."""
    if profile.street is None or box_holds(box, profile.lat, profile.lon):
        return profile
    points = [point for stroke in profile.street.strokes for point in stroke]
    corners = [spot[:2] for _, spot in profile.street.crossings]
    if not (inside := [point for point in points + corners if box_holds(box, *point)]):
        return profile
    lat, lon = nearest(centre_of(inside), inside)
    return replace(profile, lat=lat, lon=lon, radius_km=covering_km((lat, lon), points or inside))


def _routes(piece: Piece) -> Iterator[Profile]:
    lat, lon = piece.ways[0].points[0].tolist()
    for ref in piece.ways[0].refs:
        name = f"Route {ref}" if ref[0].isdigit() else ref
        id_ = f"{piece.id}#{ref.replace(' ', '')}"
        yield Profile(id_, name, lat, lon, "street", categories=("road",), is_fully_named=True)


def _join(parts: Sequence[_Part]) -> Street | None:
    """Grow the first part's row to cover them all."""
    _, first, row = parts[0]
    for _, _, other in parts[1:]:
        row.translations = other.translations | row.translations
        row.aliases += [alias for alias in other.aliases if alias not in row.aliases]
        row.popularity = max(row.popularity, other.popularity)
    ways = list({way: None for _, piece, _ in parts for way in piece.ways})
    if not (strokes := strokes_of_ways(ways)):
        return None
    is_route = any(profile is not piece.profile for _, piece, profile in parts)
    row.street = Street(ways, is_route, strokes)
    row.lat, row.lon, radius_km = circle_on(strokes)
    if not (first.has_own_radius and len(parts) == 1):
        row.radius_km = radius_km
    return row.street


def _rows(parts: Sequence[_Part]) -> Iterator[Row]:
    (where, first, row), *others = parts
    yield where, row
    yield from ((where, doubt) for doubt in first.doubts if row is first.profile)
    for where, piece, other in others:
        if other is piece.profile and other.id.startswith(("osm:", "row:")):
            yield where, ANOTHER_PIECE
        elif other is piece.profile:  # the user's own id goes, so the report says where to
            yield where, Dropped(ANOTHER_PIECE.reason, f"{other.id} is part of {row.id}")

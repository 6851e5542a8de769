# Where rows lie, alone and in pairs. It takes trigonometry and walks up their parents, and posts name
# the same places again and again, so the latest answers are kept.

cdef enum:
    CLOSE_KM = 40
    NEAR_KM = 130
    CACHED_POSITION_BITS = 13
    CACHED_RELATION_BITS = 13


cdef struct Position:
    int row
    int state
    int country
    # In km from the Earth's centre; all 0 for a row too large to be near anything.
    float x
    float y
    float z


cdef struct Relation:
    u64 rows
    double km
    int shared_kind  # of the smallest area that holds both, or -1
    bint is_nested


@cython.final
cdef class Geometry:
    cdef Places places
    cdef vector[Position] positions
    cdef vector[Relation] relations

    def __init__(self, Places places not None):
        self.places = places
        self.positions.assign(1 << CACHED_POSITION_BITS, Position(-1, 0, 0, 0, 0, 0))
        self.relations.assign(1 << CACHED_RELATION_BITS, Relation(~<u64>0, 0, 0, False))

    cdef inline const Position* position(self, int row) noexcept nogil:
        cdef Position* position = &self.positions[row * BASE >> (64 - CACHED_POSITION_BITS)]
        if position.row != row:
            position[0] = position_of(self.places, row)
        return position

    cdef inline const Relation* relation(self, int row, int other) noexcept nogil:
        cdef u64 rows = <u64>row << 32 | <u64>other
        cdef Relation* relation = &self.relations[mix(rows) >> (64 - CACHED_RELATION_BITS)]
        if relation.rows != rows:
            relation[0] = Relation(
                rows, self.places.km_between(row, other), self.places.smallest_shared_kind(row, other),
                self.places.contains(row, other) or self.places.contains(other, row),
            )
        return relation


cdef Position position_of(Places places, int row) noexcept nogil:
    cdef const Row* place = &places.rows[row]
    cdef Position position = Position(row, places.area_of_kind(row, Kind.STATE), places.area_of_kind(row, Kind.COUNTRY), 0, 0, 0)
    cdef double lat = place.lat * 1e-7 * RADIANS, lon = place.lon * 1e-7 * RADIANS, radius = EARTH_DIAMETER_KM / 2
    if place.kind > Kind.STATE and places.radius_km(row) < 2 * NEAR_KM:
        position.x, position.y, position.z = radius * cos(lat) * cos(lon), radius * cos(lat) * sin(lon), radius * sin(lat)
    return position

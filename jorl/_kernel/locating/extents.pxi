# How far rows reach, and so how two of them lie to each other.

cpdef enum Standing:
    # How one row lies to another: it holds the other, is held by it, is near it or is far from it.
    SAME_ROW
    HOLDER
    HELD
    NEIGHBOUR
    STRANGER


cdef enum:
    NEIGHBOUR_KM = 150


@cython.final
cdef class Extents:
    cdef Places places
    cdef object radius_of
    cdef unordered_map[int, double] radii

    def __init__(self, Places places not None, radius_of):
        """`radius_of` gives a row's radius as its link has it, which may be an estimate."""
        self.places, self.radius_of = places, radius_of

    cdef double radius_km(self, int row) except -1:
        cdef double radius
        if not self.radii.count(row):
            radius = self.radius_of(row)  # another thread may run meanwhile
            self.radii[row] = radius
        return self.radii[row]

    cpdef Standing standing(self, int row, int other) except *:
        cdef double km, own, others
        require(0 <= min(row, other) and max(row, other) < self.places.count, "the rows")
        if row == other:
            return SAME_ROW
        if self.places.contains(row, other):
            return HOLDER
        if self.places.contains(other, row):
            return HELD
        km, own, others = self.places.km_between(row, other), self.radius_km(row), self.radius_km(other)
        # The gazetteer does not say what a town, a sea or a range holds, so its circle does.
        if km < max(own, others) and not self.are_peers(row, other):
            return HOLDER if own > others or own == others and row < other else HELD
        return NEIGHBOUR if km < NEIGHBOUR_KM else STRANGER

    cdef bint are_peers(self, int row, int other) noexcept:
        """Whether one is a country or a state and the other lies in another, or they are two counties or two streets."""
        cdef int kind, own, others
        for kind in range(Kind.COUNTRY, Kind.STATE + 1):
            own, others = self.places.area_of_kind(row, kind), self.places.area_of_kind(other, kind)
            if own != others and (own == row and others >= 0 or others == other and own >= 0):
                return True
        kind = self.places.rows[row].kind
        return kind == self.places.rows[other].kind and (kind == Kind.COUNTY or kind == Kind.STREET)

    def drop_wider(self, Findings findings not None, double km):
        """Leave out the mentions whose rows have a radius over `km`."""
        cdef int i, first, kept = 0
        cdef size_t post
        require(findings.places is self.places, "the findings")
        for post in range(findings.posts.size()):
            first = kept
            for i in range(findings.posts[post].first, findings.posts[post].stop):
                if findings.mentions[i].row == NIL or self.radius_km(findings.mentions[i].row) <= km:
                    findings.mentions[kept] = findings.mentions[i]
                    kept += 1
            findings.posts[post] = Range(first, kept)

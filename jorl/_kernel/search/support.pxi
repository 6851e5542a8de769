# What the other places of a post say for a row, however far apart their names stand.
#
# A first search finds the names. Each name i then has a distribution q[i] over its rows, which starts
# from their priorities and is reweighed by how much of the other names' weight lies near them:
#     q[i][r] ∝ prior[r] · boost(Σ over j ≠ i, over rows s of j that are near r:  q[j][s])
# The second search sees those sums as features.

cdef enum:
    MOST_NAMES = 64  # which bounds the work on a long post
    MOST_ROWS_OF_A_NAME = 40
    SUPPORT_ROUNDS = 4
    PRIORITY_THAT_DOUBLES_PRIOR = 20

cdef float LEAST_WEIGHT = 0.03  # of a row that still supports others
cdef float PRIOR_OF_NO_ROW = 2
cdef float PRIOR_OF_AN_UNRANKED_ROW = 0.1


cdef struct Site:
    int name  # its key's first entry
    Position at
    float prior
    float weight


cdef struct Support:
    float close
    float near
    float state  # in the same state, or that state itself
    float country


cdef Support support_from(const vector[Site]& others, const Site* site) noexcept nogil:
    cdef Support support = Support(0, 0, 0, 0)
    cdef const Site* other
    cdef bint is_local = site.at.x != 0
    cdef float x, y, z, square
    cdef size_t i
    for i in range(others.size()):
        other = &others[i]
        if other.name == site.name or other.at.row == site.at.row:
            continue
        x, y, z = site.at.x - other.at.x, site.at.y - other.at.y, site.at.z - other.at.z
        square = x * x + y * y + z * z
        if is_local and square < NEAR_KM * NEAR_KM:
            support.near += other.weight
            support.close += other.weight * (square < CLOSE_KM * CLOSE_KM)
        if site.at.country == other.at.country and site.at.country >= 0:
            support.country += other.weight
            support.state += other.weight * (site.at.state == other.at.state and site.at.state >= 0)
    return support


cdef inline float boost(Support support) noexcept nogil:
    return (1 + 6 * support.near + 6 * support.close) * (1 + 5 * support.state) * (1 + support.country)


@cython.final
cdef class Region:
    """The likely rows of a post's names."""

    cdef Places places
    cdef Geometry geometry
    cdef float priors[256]  # by priority
    cdef vector[Site] sites  # grouped by name
    cdef vector[int] first_site  # of each name, and one past the last
    cdef vector[Site] likely
    cdef vector[int] mentions  # the name of each
    cdef float clustered  # how many names have another near them

    def __init__(self, Geometry geometry not None):
        cdef int priority
        self.places, self.geometry = geometry.places, geometry
        for priority in range(256):
            self.priors[priority] = exp(priority * 0.693 / PRIORITY_THAT_DOUBLES_PRIOR) if priority >= 2 else PRIOR_OF_AN_UNRANKED_ROW

    cdef inline Site site_of(self, int name, int row) noexcept nogil:
        return Site(name, self.geometry.position(row)[0], 0, 0)

    cdef int clear(self) except -1 nogil:
        self.sites.clear()
        self.likely.clear()
        self.mentions.clear()
        self.first_site.assign(1, 0)
        return 0

    cdef inline int name_count(self) noexcept nogil:
        return self.first_site.size() - 1

    cdef bint has_name(self, int name) noexcept nogil:
        cdef int i
        for i in range(self.name_count()):
            if self.sites[self.first_site[i]].name == name:
                return True
        return False

    cdef int add_settled(self, int name, int row) except -1 nogil:
        """A name whose row the post's wording gives."""
        if self.name_count() < MOST_NAMES and not self.has_name(name):
            self.sites.push_back(self.site_of(name, row))
            self.sites.back().prior = 1e6
            self.first_site.push_back(self.sites.size())
        return 0

    cdef int add_open(self, Range entries, const char* is_allowed) except -1 nogil:
        cdef const Entry* entry
        cdef int i, first = self.sites.size()
        if self.name_count() == MOST_NAMES or self.has_name(entries.first):
            return 0
        for i in range(entries.first, entries.stop):
            entry = &self.places.entries[i]
            if (i == entries.first or entry.form <= Form.CORE) and (not is_allowed or is_allowed[entry.row]):
                self.sites.push_back(self.site_of(entries.first, entry.row))
                self.sites.back().prior = self.priors[entry.priority]
                if self.sites.size() - first == MOST_ROWS_OF_A_NAME:
                    break
        if <int>self.sites.size() > first:
            self.first_site.push_back(self.sites.size())
        return 0

    cdef int weigh(self) except -1 nogil:
        cdef int name, i, round_
        cdef float total
        cdef Site* site
        for round_ in range(SUPPORT_ROUNDS):
            for name in range(self.name_count()):
                total = PRIOR_OF_NO_ROW
                for i in range(self.first_site[name], self.first_site[name + 1]):
                    site = &self.sites[i]
                    site.weight = site.prior * boost(support_from(self.likely, site))
                    total += site.weight
                for i in range(self.first_site[name], self.first_site[name + 1]):
                    self.sites[i].weight /= total
            self.likely.clear()
            for i in range(<int>self.sites.size()):
                # In the first rounds even unlikely rows may find each other.
                if self.sites[i].weight >= LEAST_WEIGHT * (1 if round_ == SUPPORT_ROUNDS - 1 else 0.1):
                    self.likely.push_back(self.sites[i])
        self.clustered = 0
        for i in range(<int>self.likely.size()):
            self.clustered += self.likely[i].weight * min(1, support_from(self.likely, &self.likely[i]).near)
        return 0

    cdef int uses_of(self, int name) noexcept nogil:
        cdef int other, uses = 0
        for other in self.mentions:
            uses += other == name
        return uses

    cdef inline Support support(self, int name, int row) noexcept nogil:
        cdef Site site = self.site_of(name, row)
        return support_from(self.likely, &site)

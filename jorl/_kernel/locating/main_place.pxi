# Chooses the place that a post is about: the most exact of its relevant names, or the area that
# holds several equal ones. Sets of names are the bits of a number.

cdef double LEAST_RELEVANCE = 0.5
cdef double GREATEST_LAG = 0.3  # behind the most relevant name, for one that is not inside it
# A place is known by a much wider one that it lies just beside: an airport by its city.
cdef double WIDER_TIMES = 3
cdef double BESIDE_RADII = 2.5
cdef double ONE_SPOT_KM = 0.5


@cython.final
cdef class MainPlaces:
    cdef Relevance relevance
    cdef Extents extents
    cdef Places places
    cdef Cues cues
    cdef u32 pair_classes

    def __init__(self, Relevance relevance not None, Cues cues not None, u32 pair_classes=0):
        """It looks for `cues` on the way, while it has each post's words. `pair_classes` need two linked names."""
        self.cues, self.pair_classes = cues, pair_classes
        self.relevance, self.extents, self.places = relevance, relevance.extents, relevance.extents.places

    def of(self, Findings findings not None, Curves curves not None, double least, link_of, Records make not None):
        """Each post's location or None; and by their numbers, the classes of the posts that have cues."""
        cdef Reading reading
        cdef size_t post
        cdef u32 classes
        locations, cued = [], {}
        for post in range(findings.posts.size()):
            split_post(findings, post, &reading.words)
            self.relevance.read(findings, post, curves, least, &reading)
            classes = self.cues.classes_among(reading.words) & ~(0 if reading.names.size() > 1 else self.pair_classes)
            if classes:
                cued[post] = classes
            locations.append(None if reading.names.empty() else self.choose(findings, &reading, link_of, make))
        return locations, cued

    def names(self, Findings findings not None, size_t post, Curves curves not None, double least):
        """(start, end, row, confidence, rival rows, relevance) for each of a post's mentions."""
        cdef Reading reading
        cdef size_t i
        cdef int first = findings.posts.at(post).first, at
        split_post(findings, post, &reading.words)
        self.relevance.read(findings, post, curves, least, &reading)
        relevance = {reading.names[i].mention: reading.names[i].relevance for i in range(reading.names.size())}
        names = []
        for at, (start, end, row, _, rivals) in enumerate(findings.decoded(post), first):
            confidence = findings.confidence(&findings.mentions[at], curves)
            if confidence >= least:
                others = [other for _, other in sorted(rivals, reverse=True) if other != NIL]
                names.append((start, end, row, confidence, others, relevance.get(at, 0.0)))
        return names

    cdef object choose(self, Findings findings, const Reading* reading, link_of, Records make):
        cdef u64 relevant = relevant_names(reading), exact = 0
        cdef int i, row, first = -1, last = -1
        for i in range(<int>reading.names.size()):
            if relevant >> i & 1 and not self.yields(reading, i, relevant):
                exact |= <u64>1 << i
                first, last = i if first < 0 else first, i
        if first < 0:
            return None
        start, end = findings.mentions[reading.names[first].mention].start, findings.mentions[reading.names[last].mention].end
        row = reading.names[first].row if first == last else self.area_around(reading, exact, first)
        if row < 0:
            return None
        link = link_of(row)
        radius = link.radius_km if first == last else max(link.radius_km, ceil(10 * self.reach(reading, exact, row)) / 10)
        return make.of((link.lat, link.lon, radius, start, end, "place", link))

    cdef bint yields(self, const Reading* reading, int i, u64 relevant) except -1:
        """Whether it only repeats or qualifies another of the relevant names."""
        cdef const Named* name = &reading.names[i]
        cdef const Named* other
        cdef int j
        for j in range(<int>reading.names.size()):
            other = &reading.names[j]
            if j == i or not relevant >> j & 1:
                continue
            # In "Boston and Cambridge", the wider stands for both.
            if reading.standings[i][j] == (HELD if name.is_listed and self.are_alike(name, other) else HOLDER):
                return True
            if reading.standings[i][j] == SAME_ROW and is_plainer(reading, j, i):
                return True
            if reading.standings[i][j] == NEIGHBOUR and self.is_landmark_for(name, other, j < i):
                return True
        return False

    cdef inline bint are_alike(self, const Named* name, const Named* other) noexcept:
        return name.run_first == other.run_first and self.places.rows[name.row].kind == self.places.rows[other.row].kind

    cdef bint is_landmark_for(self, const Named* name, const Named* other, bint is_later) except -1:
        cdef double km = self.places.km_between(name.row, other.row)
        cdef double own = self.extents.radius_km(name.row), others = self.extents.radius_km(other.row)
        if name.follows_near and not other.follows_near:
            return True
        if self.are_alike(name, other):
            return False
        if km < ONE_SPOT_KM:
            return own > others or own == others and is_later
        return own > WIDER_TIMES * others and km < BESIDE_RADII * own and not self.extents.are_peers(name.row, other.row)

    cdef int area_around(self, const Reading* reading, u64 names, int first) except -2:
        """The smallest row that holds them all, among their areas and the post's other names, or -1."""
        cdef int i, row = reading.names[first].row, best = -1
        for _ in range(MAX_DEPTH):
            row = self.places.rows[row].parent
            if row < 0 or self.places.rows[row].kind == Kind.REGION:
                break
            if self.holds_all(reading, names, row):
                best = row
                break
        for i in range(<int>reading.names.size()):
            row = reading.names[i].row
            if self.places.rows[row].kind == Kind.STREET:  # however long, it is no area
                continue
            if (best < 0 or self.extents.radius_km(row) < self.extents.radius_km(best)) and self.holds_all(reading, names, row):
                best = row
        return best

    cdef bint holds_all(self, const Reading* reading, u64 names, int area) except -1:
        cdef int i
        for i in range(<int>reading.names.size()):
            if names >> i & 1 and self.extents.standing(area, reading.names[i].row) != HOLDER:
                return False
        return True

    cdef double reach(self, const Reading* reading, u64 names, int area) noexcept:
        """An area's circle may leave out its corners, but a location's must hold its places."""
        cdef double km = 0
        cdef int i
        for i in range(<int>reading.names.size()):
            if names >> i & 1:
                km = max(km, self.places.km_between(area, reading.names[i].row))
        return km


cdef u64 relevant_names(const Reading* reading) noexcept:
    cdef int i, top = 0, count = reading.names.size()
    cdef u64 names = 0
    cdef double relevance
    for i in range(count):
        if reading.names[i].relevance > reading.names[top].relevance:
            top = i
    for i in range(count):
        relevance = reading.names[i].relevance
        if relevance >= LEAST_RELEVANCE and (relevance >= reading.names[top].relevance - GREATEST_LAG or reading.standings[i][top] == HELD):
            names |= <u64>1 << i
    return names


cdef inline bint is_plainer(const Reading* reading, int i, int other) noexcept:
    """Of two uses of one row: the earlier, unless it alone is a hashtag."""
    cdef float own = reading.names[i].facts[<int>IS_HASHTAG], others = reading.names[other].facts[<int>IS_HASHTAG]
    return own < others or own == others and i < other

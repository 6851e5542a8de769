# What a collection of posts says before any one of them is read. These are added to the scores.
# They name words, names and points but no row, so they fit any gazetteer.

cdef float MOST_BONUS = 1e5


# A region, or the usual sense of a name. A sense is a circle too, as a collection cannot tell a town
# from its county, or one branch from the next. One with no radius is none of the name's rows.
cdef struct Circle:
    double lat
    double lon
    double km
    float bonus  # for a sense, its lead over the other links; 0 leaves the choice to the post


cdef Circle circle(double lat, double lon, double km, float bonus) except *:
    require(abs(lat) <= 90 and abs(lon) <= 180 and isfinite(km) and 0 <= bonus <= MOST_BONUS, "the circles")
    return Circle(lat, lon, km, bonus)


cdef inline bint touches(const Circle* circle, Places places, int row) noexcept nogil:
    cdef double km = circle.km + places.radius_km(row)
    # A degree of latitude is 111 km: most rows are ruled out without trigonometry.
    return (
        circle.km > 0 and abs(places.rows[row].lat * 1e-7 - circle.lat) * 111 < km
        and places.km_from(row, circle.lat, circle.lon) < km
    )


cdef inline u64 matched_key(Lattice lattice, const Span* span) noexcept nogil:
    """Of the gazetteer's name that a span matches, whatever its affix or typo."""
    return lattice.places.keys.hashes[span.entries.first]


cdef u64 written_key(Lattice lattice, const Span* span) noexcept nogil:
    cdef u64 key = 0
    cdef int i
    for i in range(span.left, span.right + 1):
        key = concatenate(key, lattice.tokens[i].lexeme.key)
    return mix(key)


cdef inline int case_of(Lattice lattice, const Span* span) noexcept nogil:
    """0 for lower case or none, 1 for a capital, 2 for capitals: "us" says nothing of "US"."""
    return max(0, coarse_shape(&lattice.tokens[span.left]) - 1)


@cython.final
cdef class Priors:
    cdef unordered_map[u64, float] words  # by written key plus case
    cdef unordered_map[u64, Circle] senses  # by name key
    cdef vector[Circle] regions

    def __init__(self, words, senses, regions):
        """Words are (key, case, bonus), regions (lat, lon, km, bonus), and senses a key and a circle."""
        cdef u64 key
        cdef int case
        cdef float bonus
        for key, case, bonus in words:
            require(abs(bonus) <= MOST_BONUS, "the words")
            self.words[key + case] = bonus
        for key, lat, lon, km, bonus in senses:
            self.senses[key] = circle(lat, lon, km, bonus)
        for lat, lon, km, bonus in regions:
            self.regions.push_back(circle(lat, lon, km, bonus))

    cdef inline float for_place(self, Lattice lattice, const Span* span) noexcept nogil:
        found = self.words.find(written_key(lattice, span) + case_of(lattice, span))
        return dereference(found).second if found != self.words.end() else 0

    cdef int for_spans(self, Lattice lattice, vector[float]* priors) except -1 nogil:
        """A bonus is spread over its word's tokens, and each span gets that of its tokens.

        So "Ohio" is a place more readily, but is not cut out of "Ohio State University".
        """
        cdef vector[float] of_token = vector[float](lattice.count)
        cdef const Span* span
        cdef float bonus
        cdef int i, at
        priors.resize(lattice.spans.size())
        for i in range(<int>lattice.spans.size()):
            span = &lattice.spans[i]
            bonus = self.for_place(lattice, span)
            priors[0][i] = min(bonus, 0)
            for at in range(span.left, span.right + 1):
                of_token[at] = max(of_token[at], bonus / (span.right - span.left + 1))
        for i in range(<int>lattice.spans.size()):
            for at in range(lattice.spans[i].left, lattice.spans[i].right + 1):
                priors[0][i] += of_token[at]
        return 0

    cdef inline const Circle* sense_of(self, Lattice lattice, const Span* span) noexcept nogil:
        found = self.senses.find(matched_key(lattice, span))
        return &dereference(found).second if found != self.senses.end() else NULL

    cdef float for_row(self, Places places, const Circle* sense, const Entry* entry) noexcept nogil:
        """The lead of the name's usual sense; for a name that has none, the bonus of the regions.

        A name that meant no row counts as having none, since another gazetteer may have its place.
        """
        cdef float bonus = 0
        cdef size_t i
        if sense != NULL and (sense.km > 0 or sense.bonus == 0):
            return sense.bonus if sense.bonus and touches(sense, places, entry.row) else 0
        for i in range(self.regions.size() if entry.form <= Form.CORE else 0):
            if touches(&self.regions[i], places, entry.row):
                bonus = max(bonus, self.regions[i].bonus)
        return bonus

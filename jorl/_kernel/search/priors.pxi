# What a collection of posts says before any one of them is read. These are added to the scores.
# They name words, names and points but no row, so they fit any gazetteer.

cdef enum:
    NO_KIND = -1  # the sense of a name that is none of its rows
    SAME_POINT = 100000  # in a row's units: about a kilometre


cdef struct UsualSense:
    int kind
    int32_t lat
    int32_t lon
    float lead  # by which it must beat the other links; 0 leaves the choice to the post


cdef struct Circle:
    double lat
    double lon
    double km
    float bonus


cdef inline u64 matched_key(Lattice lattice, const Span* span) noexcept:
    """Of the gazetteer's name that a span matches, whatever its affix or typo."""
    return lattice.places.keys.hashes[span.entries.first]


cdef u64 written_key(Lattice lattice, const Span* span) noexcept:
    cdef u64 key = 0
    cdef int i
    for i in range(span.left, span.right + 1):
        key = concatenate(key, lattice.tokens[i].lexeme.key)
    return mix(key)


cdef inline int case_of(Lattice lattice, const Span* span) noexcept:
    """0 for lower case or none, 1 for a capital, 2 for capitals: "us" says nothing of "US"."""
    return max(0, coarse_shape(&lattice.tokens[span.left]) - 1)


@cython.final
cdef class Priors:
    cdef unordered_map[u64, float] words  # by written key plus case
    cdef unordered_map[u64, UsualSense] senses  # by name key
    cdef vector[Circle] regions

    def __init__(self, words, senses, regions):
        """Words are (key, case, bonus), senses (key, kind, lat, lon, lead), regions (lat, lon, km, bonus)."""
        cdef u64 key
        cdef int case, kind
        cdef double lat, lon, km
        cdef float bonus
        for key, case, bonus in words:
            require(isfinite(bonus), "the words")
            self.words[key + case] = bonus
        for key, kind, lat, lon, bonus in senses:
            require(abs(lat) <= 90 and abs(lon) <= 180 and isfinite(bonus), "the senses")
            self.senses[key] = UsualSense(kind, <int32_t>(lat * 1e7), <int32_t>(lon * 1e7), bonus)
        for lat, lon, km, bonus in regions:
            require(abs(lat) <= 90 and abs(lon) <= 180 and isfinite(km + bonus), "the regions")
            self.regions.push_back(Circle(lat, lon, km, bonus))

    cdef inline float for_place(self, Lattice lattice, const Span* span) noexcept:
        found = self.words.find(written_key(lattice, span) + case_of(lattice, span))
        return dereference(found).second if found != self.words.end() else 0

    cdef int for_spans(self, Lattice lattice, vector[float]* priors) except -1:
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

    cdef inline const UsualSense* sense_of(self, Lattice lattice, const Span* span) noexcept:
        found = self.senses.find(matched_key(lattice, span))
        return &dereference(found).second if found != self.senses.end() else NULL

    cdef float for_row(self, Places places, const UsualSense* sense, int row) noexcept:
        """The lead of the name's usual sense; for a name that has none, the bonus of the regions."""
        cdef const Row* place = &places.rows[row]
        cdef const Circle* region
        cdef float bonus = 0
        cdef size_t i
        if sense:
            return sense.lead * (
                place.kind == sense.kind
                and abs(<double>place.lat - sense.lat) + abs(<double>place.lon - sense.lon) < SAME_POINT
            )
        for i in range(self.regions.size()):
            region = &self.regions[i]
            # A degree of latitude is 111 km: most rows are ruled out without trigonometry.
            if abs(place.lat * 1e-7 - region.lat) * 111 < region.km and places.km_from(row, region.lat, region.lon) < region.km:
                bonus = max(bonus, region.bonus)
        return bonus

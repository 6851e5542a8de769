cpdef enum Kind:
    # Areas come first: they are what other rows lie in.
    REGION
    COUNTRY
    STATE
    COUNTY
    CITY
    ISLAND
    NATURE
    AIRPORT
    STREET
    STATION
    VENUE
    FIXTURE  # a stop, an entrance or a car park, named after what it serves


cpdef enum Form:
    # How a dictionary key derives from its row.
    NAME
    ALIAS
    VARIANT
    CODE
    REARRANGED  # its words in another order, or with fewer type words
    CORE  # without its closing type words
    PARTIAL
    INITIALS
    CLIPPED  # its first letters
    GENERIC  # a name that only says what the place is: "Canteen"


cdef packed struct Row:
    int32_t lat  # in 1e-7 degrees
    int32_t lon
    int32_t parent  # -1 for none
    u16 category
    u8 kind
    u8 prominence  # from the row's rank by popularity; 0 when unknown


cdef packed struct Entry:
    u32 row
    u8 form
    u8 words
    u8 jaccard  # between the key's words and the row's name, in quarters
    u8 priority  # entries of one key are sorted by this, highest first


cdef enum:
    MAX_DEPTH = 6
    LOCAL_EXTENT_KM = 300

cdef double RADIANS = 3.141592653589793 / 180
cdef double EARTH_DIAMETER_KM = 12742


cpdef double haversine_km(double lat1, double lon1, double lat2, double lon2) noexcept nogil:
    cdef double north = sin((lat2 - lat1) * RADIANS / 2), east = sin((lon2 - lon1) * RADIANS / 2)
    cdef double h = north * north + cos(lat1 * RADIANS) * cos(lat2 * RADIANS) * east * east
    return EARTH_DIAMETER_KM * asin(min(1.0, sqrt(h)))


@cython.final
cdef class Places:
    """A compiled gazetteer, as matching and scoring read it."""

    cdef tuple arrays
    cdef const Row* rows
    cdef const Entry* entries
    cdef SortedHashes keys
    cdef SortedHashes words
    cdef vector[u32] word_sieve  # see typos.pxi
    cdef const u8* word_prominence
    # One value a row, or NULL if the gazetteer has none.
    cdef const stored_float* radii
    cdef const u8* visitors
    cdef const u8* ratings
    cdef Py_ssize_t count
    cdef Ragged address_words
    cdef Ragged category_words
    cdef unordered_set[u32] all_category_words
    cdef bint has_addresses
    cdef double extent_km
    cdef bint is_wide
    cdef readonly Folding folding

    def __init__(
        self, *, const u8[::1] rows not None, keys, const u8[::1] entries not None,
        word_keys, const u8[::1] word_prominence not None,
        const u8[::1] address_offsets not None, const u8[::1] address_words not None,
        const u8[::1] category_offsets not None, const u8[::1] category_words not None, double extent_km,
        const u8[::1] radii not None, const u8[::1] visitors not None, const u8[::1] ratings not None,
        Folding folding not None,
    ):
        cdef Py_ssize_t i, count = item_count(rows, sizeof(Row), "the rows")
        cdef const Row* row
        self.arrays = (
            rows, entries, word_prominence, address_offsets, address_words, category_offsets, category_words,
            radii, visitors, ratings,
        )
        self.count = count
        self.radii = <const stored_float*>optional_array(radii, 4 * count, "the radii")
        self.visitors = optional_array(visitors, count, "the visitors")
        self.ratings = optional_array(ratings, count, "the ratings")
        self.rows = <const Row*>&rows[0]
        self.entries = <const Entry*>&entries[0]
        self.keys = SortedHashes(keys)
        self.words = SortedHashes(word_keys)
        fill_sieve(&self.word_sieve, self.words)
        self.word_prominence = &word_prominence[0]
        require(len(word_prominence) == self.words.count, "the words")
        self.address_words = ragged(address_offsets, address_words, "the addresses")
        self.category_words = ragged(category_offsets, category_words, "the categories")
        self.has_addresses = len(address_words) > 0
        self.extent_km, self.folding = extent_km, folding
        self.is_wide = extent_km > LOCAL_EXTENT_KM
        require(isfinite(extent_km) and extent_km > 0, "the bounds")
        require(not self.has_addresses or self.address_words.count == count, "the addresses")
        require(item_count(entries, sizeof(Entry), "the entries") == self.keys.count, "the entries")
        for i in range(count):
            row = &self.rows[i]
            if not -1 <= row.parent < count or row.category >= self.category_words.count:
                require(False, "the rows")
        for i in range(self.keys.count):
            if self.entries[i].row >= count:
                require(False, "the entries")
        for i in range(len(category_words) // 4):
            self.all_category_words.insert(self.category_words.values[i])

    def rows_named(self, str name not None):
        """(row, form) for each entry under the name's key, most likely first."""
        cdef Range found = self.keys.find(self.folding.key(name))
        return [(self.entries[i].row, self.entries[i].form) for i in range(found.first, found.stop)]

    def rows_inside(self, int area):
        """A byte for each row: 1 for the area itself and for the rows that it holds, else 0."""
        cdef vector[u8] inside = vector[u8](self.count)
        cdef int row
        for row in range(self.count):
            inside[row] = row == area or self.contains(area, row)
        return PyBytes_FromStringAndSize(<const char*>inside.data(), self.count)

    cdef void prefetch_rows(self, Range entries) noexcept nogil:
        """And their parents."""
        cdef int i
        for i in range(entries.first, entries.stop):
            prefetch(self.rows + self.entries[i].row)
        for i in range(entries.first, entries.stop):
            prefetch(self.rows + max(0, self.rows[self.entries[i].row].parent))

    cdef inline bint contains(self, int area, int row) noexcept nogil:
        for _ in range(MAX_DEPTH):
            row = self.rows[row].parent
            if row < 0 or row == area:
                return row >= 0
        return False

    cdef int smallest_shared_kind(self, int first, int second) noexcept nogil:
        """The kind of the smallest area that holds both rows, or -1."""
        for _ in range(MAX_DEPTH):
            first = self.rows[first].parent
            if first < 0:
                break
            if self.contains(first, second):
                return self.rows[first].kind
        return -1

    cdef int area_of_kind(self, int row, int kind) noexcept nogil:
        """The row itself or the area around it that is of this kind, or -1."""
        for _ in range(MAX_DEPTH):
            if row < 0 or self.rows[row].kind == kind:
                return row
            row = self.rows[row].parent
        return -1

    cdef inline double radius_km(self, int row) noexcept nogil:
        return self.radii[row] if self.radii else 0

    cdef inline double km_from(self, int row, double lat, double lon) noexcept nogil:
        return haversine_km(self.rows[row].lat * 1e-7, self.rows[row].lon * 1e-7, lat, lon)

    cdef inline double km_between(self, int first, int second) noexcept nogil:
        return self.km_from(first, self.rows[second].lat * 1e-7, self.rows[second].lon * 1e-7)

    cdef inline bint in_category(self, int row, u64 word) noexcept nogil:
        return ragged_has(&self.category_words, self.rows[row].category, <u32>word)

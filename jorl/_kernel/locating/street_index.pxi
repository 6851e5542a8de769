# Finds the cores of street names ("Main" of "N Main St") among a text's terms, and which streets meet.

cpdef enum StreetLimit:
    LONGEST_CORE = 8  # terms
    WIDEST_GAP = 12  # terms between the cores of two streets


cpdef enum NameTrait:
    IS_ROUTE = 0x1  # a road's number
    HAS_GLUED_TYPE = 0x2
    IS_EVERYDAY = 0x4  # its core is a common word
    IS_PERSONAL = 0x8  # or a common name of people
    IS_AREA = 0x10  # or that of a well-known town, state or country
    IS_USUAL = 0x20  # or one that is first of all a street's


cdef enum:
    # How surely a core is written as a street.
    NO_STREET = -1  # a small letter
    WEAK = 0  # an everyday word in lower case, or a number
    PLAIN = 1  # "Smith", "Park"
    STRONG = 2  # a rare name, an ordinal, or one with a type or a direction


cdef packed struct StreetName:
    u32 key
    u32 street
    u16 type
    u8 directions
    u8 traits


cdef struct Core:
    int first  # terms
    int stop
    Range names
    int strength


@cython.final
cdef class StreetIndex:
    cdef const u8[::1] name_data, offset_data, crossed_data
    cdef const StreetName* names  # sorted by key, then by street
    cdef int name_count
    cdef Ragged crossed  # for each street, the later ones that it meets
    cdef vector[u64] key_filter

    def __init__(
        self, const u8[::1] rows not None, const u8[::1] names not None, const u8[::1] crossing_offsets not None,
        const u8[::1] crossed not None, u32 row_count,
    ):
        cdef Py_ssize_t i, count = item_count(rows, 4, "the streets")
        cdef size_t size = 512
        cdef bint is_sound = True
        self.name_data, self.offset_data, self.crossed_data = names, crossing_offsets, crossed
        self.names = <const StreetName*>&names[0]
        self.name_count = item_count(names, sizeof(StreetName), "the streets")
        self.crossed = ragged(crossing_offsets, crossed, "the crossings")
        require(self.crossed.count == count, "the crossings")
        for i in range(count):
            is_sound &= (<const stored_u32*>&rows[0])[i] < row_count
        for i in range(self.crossed.offsets[count]):
            is_sound &= self.crossed.values[i] < count
        while size < <size_t>self.name_count // 2:
            size *= 2
        self.key_filter.assign(size, 0)
        for i in range(self.name_count):
            is_sound &= self.names[i].street < count and (i == 0 or self.names[i - 1].key <= self.names[i].key)
            self.key_filter[self.names[i].key >> 12 & (size - 1)] |= key_bits(self.names[i].key)
        require(is_sound, "the streets")

    def select(self, StreetWords words not None, texts):
        """The indices of the texts in which two streets that meet may be joined."""
        cdef vector[u32] characters
        cdef vector[Term] terms
        cdef vector[Core] cores
        chosen = []
        for index, text in enumerate(texts):
            words.split_text(<str?>text, &characters, &terms)
            if has_joined_core(self, terms, &cores):
                self.find_cores(terms, &cores)
                if has_phrase(self, terms, cores):
                    chosen.append(index)
        return chosen

    def read(self, StreetWords words not None, str text not None):
        """Its terms, and for each core in it: its first term, its stop, and the range of its names."""
        cdef vector[u32] characters
        cdef vector[Term] terms
        cdef vector[Core] cores
        words.split_text(text, &characters, &terms)
        self.find_cores(terms, &cores)
        return as_tuples(terms), [(x.first, x.stop, x.names.first, x.names.stop) for x in cores]

    def crossings(self, streets, others):
        """(street, other, the crossing's number) wherever one of each set meet."""
        cdef u32 street, other, at
        found = []
        for is_turned, (earlier, later) in enumerate(((streets, others), (others, streets))):
            for street in earlier:
                require(street < self.crossed.count, "the streets")
                for at in range(self.crossed.offsets[street], self.crossed.offsets[street + 1]):
                    other = self.crossed.values[at]
                    if other in later:
                        found.append((other, street, at) if is_turned else (street, other, at))
        return found

    cdef int find_cores(self, const vector[Term]& terms, vector[Core]* cores) except -1:
        cdef int first
        cores.clear()
        for first in range(<int>terms.size()):
            self.add_cores(terms, first, cores)
        return 0

    cdef inline int add_cores(self, const vector[Term]& terms, int first, vector[Core]* cores) except -1:
        """Those that start with this term."""
        cdef int last, count = terms.size()
        cdef u32 key, classes
        cdef u64 value = 0
        cdef Core core
        if terms[first].classes & (IS_MARK | GLUED_TYPE):
            return 0
        for last in range(first, min(count, first + <int>LONGEST_CORE)):
            classes = terms[last].classes
            if last > first and (classes & terms[last - 1].classes & IS_NUMERAL or classes & IS_MARK and not classes & JOINS_STREETS):
                break
            value = concatenate(value, terms[last].spelling)
            key = <u32>mix(value)
            if self.key_filter[key >> 12 & (self.key_filter.size() - 1)] & key_bits(key) != key_bits(key):
                continue
            core = Core(first, last + 1, self.names_with(key), 0)
            if core.names.first < core.names.stop:
                core.strength = self.strength(terms, core)
                if core.strength >= WEAK:
                    cores.push_back(core)
        return 0

    cdef Range names_with(self, u32 key) noexcept:
        cdef int first = 0, stop = self.name_count, middle
        while first < stop:
            middle = first + (stop - first) // 2
            if self.names[middle].key < key:
                first = middle + 1
            else:
                stop = middle
        while stop < self.name_count and self.names[stop].key == key:
            stop += 1
        return Range(first, stop)

    cdef int strength(self, const vector[Term]& terms, Core core) noexcept:
        """The most that any of its names could have."""
        cdef u32 own = terms[core.first].classes, after = classes_at(terms, core.stop)
        cdef u32 before = classes_at(terms, core.first - 1)
        cdef int i, at = core.first - 1, best = WEAK
        cdef u8 traits
        cdef int length = terms[core.stop - 1].end - terms[core.first].start
        if length == 1 and not own & (IS_NUMERAL | IS_CAPITALISED) and not (before | after) & NAME_AFFIX:
            return NO_STREET
        while at > core.first - 3 and classes_at(terms, at) & (IS_FILLER | NAME_AFFIX) == IS_FILLER:
            at -= 1
        if (after | before | classes_at(terms, at)) & NAME_AFFIX:
            return STRONG
        if own & IS_ORDINAL:
            return STRONG
        for i in range(core.names.first, core.names.stop):
            traits = self.names[i].traits
            if traits & IS_ROUTE:
                if not before & (IS_NUMERAL | IS_MARK) and (own & (IS_ATTACHED | AFTER_HYPHEN) or before & IS_CAPITALISED):
                    return STRONG
                if length > 1:
                    best = max(best, STRONG if (before | after) & IS_FILLER else PLAIN)
            elif own & IS_NUMERAL or traits & HAS_GLUED_TYPE:
                pass
            elif not traits & (IS_EVERYDAY | IS_PERSONAL | IS_AREA) or traits & IS_USUAL:
                return STRONG
            elif own & IS_CAPITALISED or not traits & IS_EVERYDAY or core.stop > core.first + 1:
                best = max(best, STRONG if core.stop > core.first + 1 else PLAIN)
        return best

    cdef inline bint meet(self, Core first, Core second) noexcept:
        return self.meets_later(first.names, second.names) or self.meets_later(second.names, first.names)

    cdef bint meets_later(self, Range names, Range others) noexcept:
        cdef int i, low, high, middle
        cdef u32 at, street
        for i in range(names.first, names.stop):
            street = self.names[i].street
            for at in range(self.crossed.offsets[street], self.crossed.offsets[street + 1]):
                low, high = others.first, others.stop
                while low < high:
                    middle = low + (high - low) // 2
                    if self.names[middle].street == self.crossed.values[at]:
                        return True
                    if self.names[middle].street < self.crossed.values[at]:
                        low = middle + 1
                    else:
                        high = middle
        return False


cdef inline u64 key_bits(u32 key) noexcept:
    return <u64>1 << (key & 63) | <u64>1 << (key >> 6 & 63)


cdef inline u32 classes_at(const vector[Term]& terms, int at) noexcept:
    return terms[at].classes if 0 <= at < <int>terms.size() else IS_MARK

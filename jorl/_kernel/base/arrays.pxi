cdef int require(bint condition, str what) except -1:
    if not condition:
        raise ValueError(f"{what} are malformed")
    return 0


cdef Py_ssize_t item_count(const u8[::1] data, Py_ssize_t item_size, str what) except -1:
    require(len(data) % item_size == 0 and len(data) // item_size < 2**31 - 1, what)
    return len(data) // item_size


cdef const u8* optional_array(const u8[::1] data, Py_ssize_t size, str what) except? NULL:
    require(len(data) in (0, size), what)
    return &data[0] if len(data) else NULL


cdef struct Range:
    int first
    int stop


# Lists of varying length: list i is values[offsets[i]:offsets[i + 1]].
cdef struct Ragged:
    const stored_u32* offsets
    const stored_u32* values
    Py_ssize_t count


cdef Ragged ragged(const u8[::1] offsets, const u8[::1] values, str what) except *:
    cdef Ragged lists
    cdef Py_ssize_t i
    lists.offsets = <const stored_u32*>&offsets[0]
    lists.values = <const stored_u32*>&values[0]
    lists.count = item_count(offsets, 4, what) - 1
    require(lists.count >= 0 and lists.offsets[lists.count] == item_count(values, 4, what), what)
    for i in range(lists.count):
        if lists.offsets[i] > lists.offsets[i + 1]:
            require(False, what)
    return lists


cdef inline bint ragged_has(const Ragged* lists, int i, u32 value) noexcept nogil:
    cdef u32 at
    for at in range(lists.offsets[i], lists.offsets[i + 1]):
        if lists.values[at] == value:
            return True
    return False


cdef inline u64 filter_bits(u64 key) noexcept nogil:
    return <u64>1 << (key & 63) | <u64>1 << (key >> 6 & 63) | <u64>1 << (key >> 12 & 63)


cdef bint index_hashes(const stored_u64* hashes, int count, int shift, u32* directory, u64* filters) noexcept nogil:
    """Return whether they are sorted. No entry is read back, which would make each step wait for the last."""
    cdef u64 key, last = 0, bits = 0
    cdef size_t bucket
    cdef bint is_sorted = True
    cdef int i
    for i in range(count):
        key = hashes[i]
        is_sorted &= key >= last
        bits = bits & -<u64>((key ^ last) >> shift == 0) | filter_bits(key)
        filters[key >> shift], directory[(key >> shift) + 1], last = bits, i + 1, key
    for bucket in range(<size_t>1 << (64 - shift)):
        directory[bucket + 1] = max(directory[bucket + 1], directory[bucket])
    return is_sorted


@cython.final
cdef class SortedHashes:
    """Finds a hash in a sorted array through a directory of its leading bits."""

    cdef const u8[::1] data
    cdef const stored_u64* hashes
    cdef int count
    cdef int shift
    cdef vector[u32] directory
    # Most look-ups miss. A one-word Bloom filter for each prefix answers those from the processor's cache.
    cdef vector[u64] filters

    def __init__(self, const u8[::1] data not None):
        cdef int i, bits = 1
        self.data = data
        self.hashes = <const stored_u64*>&data[0]
        self.count = item_count(data, 8, "the keys")
        while (self.count >> bits) > 8:
            bits += 1
        self.shift = 64 - bits
        self.directory.resize((1 << bits) + 1)
        self.filters.resize(1 << bits)
        require(index_hashes(self.hashes, self.count, self.shift, self.directory.data(), self.filters.data()), "the keys")

    cdef inline void prefetch(self, u64 key) noexcept nogil:
        prefetch(&self.filters[key >> self.shift])

    cdef inline void prefetch_directory(self, u64 key) noexcept nogil:
        prefetch(&self.directory[key >> self.shift])

    cdef inline void prefetch_bucket(self, u64 key, const void* values, size_t value_size) noexcept nogil:
        """Its hashes, and their values in a parallel array."""
        cdef size_t first = self.directory[key >> self.shift], last = self.directory[(key >> self.shift) + 1] - 1
        prefetch(self.hashes + first)
        prefetch(<const char*>values + first * value_size)
        if first < last < <size_t>self.count:
            prefetch(self.hashes + last)
            prefetch(<const char*>values + last * value_size)

    cdef void prefetch_all(self, const u64* keys, int count, const void* values, size_t value_size) noexcept nogil:
        cdef int i
        for i in range(count):
            prefetch(&self.filters[keys[i] >> self.shift])
        for i in range(count):
            self.prefetch_directory(keys[i] & -<u64>self.may_have(keys[i]))
        for i in range(count):
            if self.may_have(keys[i]):
                self.prefetch_bucket(keys[i], values, value_size)

    cdef inline bint may_have(self, u64 key) noexcept nogil:
        return not filter_bits(key) & ~self.filters[key >> self.shift]

    cdef inline Range find(self, u64 key) noexcept nogil:
        cdef Range found
        found.first = found.stop = 0
        if not self.may_have(key):
            return found
        found.first = self.directory[key >> self.shift]
        found.stop = self.directory[(key >> self.shift) + 1]
        while found.first < found.stop and self.hashes[found.first] < key:
            found.first += 1
        while found.first < found.stop and self.hashes[found.stop - 1] > key:
            found.stop -= 1
        return found

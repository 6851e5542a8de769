cdef extern from *:
    """
    #ifdef __linux__
    #include <sys/mman.h>
    #endif
    static void prefer_huge_pages(void* start, size_t size) {
    #ifdef MADV_HUGEPAGE
        size_t skipped = -(size_t)start % 4096;
        madvise((char*)start + skipped, size - skipped, MADV_HUGEPAGE);
    #endif
    }
    """
    # For a large table that is read at random. Call it before the table is first written.
    void prefer_huge_pages(void* start, size_t size) noexcept
    void __builtin_prefetch(const void*) noexcept


cdef int require(bint condition, str what) except -1:
    if not condition:
        raise ValueError(f"{what} are malformed")
    return 0


# Bundles are mapped, not copied, and their arrays start at any byte.
cdef extern from *:
    """
    #ifdef __GNUC__
    #define JORL_UNALIGNED __attribute__((aligned(1)))
    #else
    #define JORL_UNALIGNED
    #endif
    typedef uint32_t JORL_UNALIGNED stored_u32;
    typedef uint64_t JORL_UNALIGNED stored_u64;
    typedef float JORL_UNALIGNED stored_float;
    """
    ctypedef u32 stored_u32
    ctypedef u64 stored_u64
    ctypedef float stored_float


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


cdef inline bint ragged_has(const Ragged* lists, int i, u32 value) noexcept:
    cdef u32 at
    for at in range(lists.offsets[i], lists.offsets[i + 1]):
        if lists.values[at] == value:
            return True
    return False


cdef inline u64 filter_bits(u64 key) noexcept:
    return <u64>1 << (key & 63) | <u64>1 << (key >> 6 & 63) | <u64>1 << (key >> 12 & 63)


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
        for i in range(self.count):
            if i and self.hashes[i - 1] > self.hashes[i]:
                require(False, "the keys")
            self.directory[(self.hashes[i] >> self.shift) + 1] += 1
            self.filters[self.hashes[i] >> self.shift] |= filter_bits(self.hashes[i])
        for i in range(1 << bits):
            self.directory[i + 1] += self.directory[i]

    cdef inline void prefetch(self, u64 key) noexcept:
        __builtin_prefetch(&self.filters[key >> self.shift])

    cdef inline void prefetch_hashes(self, u64 key) noexcept:
        __builtin_prefetch(&self.hashes[self.directory[key >> self.shift]])

    cdef inline bint may_have(self, u64 key) noexcept:
        return not filter_bits(key) & ~self.filters[key >> self.shift]

    cdef inline Range find(self, u64 key) noexcept:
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

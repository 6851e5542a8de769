# What compilers and systems spell differently.

cdef extern from * nogil:
    """
    #ifdef __GNUC__
    #define JORL_UNALIGNED __attribute__((aligned(1)))
    #define JORL_APART __attribute__((noinline))
    /* Without the asm, GCC takes a function that only prefetches for one that does nothing, and drops it. */
    #define jorl_prefetch(address) do { __builtin_prefetch(address); __asm__ volatile(""); } while (0)
    #else
    #define JORL_UNALIGNED
    #define JORL_APART
    #if defined(_M_X64) && !defined(_M_ARM64EC)
    #include <xmmintrin.h>
    #define jorl_prefetch(address) _mm_prefetch((const char*)(address), _MM_HINT_T0)
    #else
    #define jorl_prefetch(address) ((void)(address))
    #endif
    #endif
    typedef uint32_t JORL_UNALIGNED stored_u32;
    typedef uint64_t JORL_UNALIGNED stored_u64;
    typedef float JORL_UNALIGNED stored_float;

    #ifdef __linux__
    #include <sys/mman.h>
    #endif
    static void prefer_huge_pages(void* start, size_t size) {
    #ifdef MADV_HUGEPAGE
        madvise(start, size, MADV_HUGEPAGE);
    #endif
    }
    """
    # Bundles are mapped, not copied, and their arrays start at any byte.
    ctypedef u32 stored_u32
    ctypedef u64 stored_u64
    ctypedef float stored_float

    void prefetch "jorl_prefetch"(const void*) noexcept
    void prefer_huge_pages(void* start, size_t size) noexcept
    bint unlikely(bint) noexcept


cdef enum:
    CACHE_LINE = 64
    HUGE_PAGE = 1 << 21


@cython.final
cdef class Block:
    """Zeroed memory for tables that are read at random. It costs nothing until it is written."""

    cdef void* allocated
    cdef char* start

    def __init__(self, size_t size):
        self.renew(size)

    def __dealloc__(self):
        free(self.allocated)

    cdef int renew(self, size_t size) except -1 with gil:
        size += -size % HUGE_PAGE
        cdef void* allocated = calloc(size + HUGE_PAGE, 1)
        if not allocated:
            raise MemoryError
        free(self.allocated)
        self.allocated, self.start = allocated, <char*>allocated + -<size_t>allocated % HUGE_PAGE
        prefer_huge_pages(self.start, size)
        return 0


cdef inline u32 count_bits(u32 bits) noexcept nogil:
    bits -= (bits >> 1) & 0x55555555U
    bits = (bits & 0x33333333U) + ((bits >> 2) & 0x33333333U)
    return (((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U) >> 24

cpdef enum:
    # The table holds the two views' English weights, then those that other languages add to each.
    VIEW_SLOTS = 1 << 21
    FOREIGN_VIEW_SLOTS = 1 << 20
    WEIGHT_SLOTS = 2 * VIEW_SLOTS + 2 * FOREIGN_VIEW_SLOTS
    STEPS_A_UNIT = 128  # of a narrow weight


cdef struct Table:
    char* start
    int shift  # from a slot to its offset: 2 for floats, 1 for narrow weights


cdef inline void add_columns(Table table, const u32* slots, int count, int columns, double* totals) noexcept nogil:
    """Add the weights in these slots, and in the columns after each."""
    cdef double sums[COLUMNS]
    cdef int steps[COLUMNS]
    cdef int i, column
    memset(sums, 0, sizeof(sums))
    memset(steps, 0, sizeof(steps))
    if table.shift == 1:
        for i in range(count):
            for column in range(columns):
                steps[column] += (<const int16_t*>table.start + slots[i])[column]
    else:
        for i in range(count):
            for column in range(columns):
                sums[column] += (<const float*>table.start + slots[i])[column]
    for column in range(columns):
        totals[column] += sums[column] + steps[column] / <double>STEPS_A_UNIT


cdef inline void prefetch_slot(Table table, u32 slot) noexcept nogil:
    prefetch(table.start + (<size_t>slot << table.shift))


@cython.final
cdef class Weights:
    """The dense table of weights, filled from its stored non-zero part.

    It is narrow, 16 bits a weight, where that loses nothing and the weights will not change. A packed
    table would be smaller still, but misses the processor's cache twice for each weight.
    """

    cdef Block block
    cdef Table table
    cdef bint is_fixed

    def __init__(self, const u8[::1] slots not None, const u8[::1] values not None, *, bint is_fixed=False):
        cdef const stored_u32* slot = <const stored_u32*>&slots[0]
        cdef const stored_float* value = <const stored_float*>&values[0]
        cdef Py_ssize_t i, count = item_count(slots, 4, "the weights")
        cdef bint is_narrow = is_fixed
        require(len(slots) == len(values), "the weights")
        for i in range(count):
            if slot[i] >= WEIGHT_SLOTS or not isfinite(value[i]):
                require(False, "the weights")
            is_narrow = is_narrow and -256 < value[i] < 256 and <int>(value[i] * <int>STEPS_A_UNIT) == value[i] * <int>STEPS_A_UNIT
        self.block, self.is_fixed = Block(<size_t>WEIGHT_SLOTS << (2 - is_narrow)), is_fixed
        self.table = Table(self.block.start, 2 - is_narrow)
        for i in range(count):
            if is_narrow:
                (<int16_t*>self.block.start)[slot[i]] = <int16_t>(value[i] * <int>STEPS_A_UNIT)
            else:
                (<float*>self.block.start)[slot[i]] = value[i]

    cdef double at(self, u32 slot) noexcept:
        cdef double weight = 0
        add_columns(self.table, &slot, 1, 1, &weight)
        return weight

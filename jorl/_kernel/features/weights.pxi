cpdef enum:
    # The table holds the two views' English weights, then those that other languages add to each.
    VIEW_SLOTS = 1 << 21
    FOREIGN_VIEW_SLOTS = 1 << 20
    WEIGHT_SLOTS = 2 * VIEW_SLOTS + 2 * FOREIGN_VIEW_SLOTS


@cython.final
cdef class Weights:
    """The dense table of weights, filled from its stored non-zero part.

    A packed table is a quarter of the size but slower: it still misses the processor's cache, and twice.
    """

    cdef Block block
    cdef float* table
    cdef bint is_learning  # so no sum of them may be kept

    def __init__(self, const u8[::1] slots not None, const u8[::1] values not None):
        cdef const stored_u32* slot = <const stored_u32*>&slots[0]
        cdef const stored_float* value = <const stored_float*>&values[0]
        cdef Py_ssize_t i
        require(len(slots) == len(values), "the weights")
        self.block = Block(WEIGHT_SLOTS * sizeof(float))
        self.table = <float*>self.block.start
        for i in range(item_count(slots, 4, "the weights")):
            if slot[i] >= WEIGHT_SLOTS or not isfinite(value[i]):
                require(False, "the weights")
            self.table[slot[i]] = value[i]

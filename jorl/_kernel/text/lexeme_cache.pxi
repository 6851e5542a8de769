# The lexemes seen lately, in the order of their first use, which keeps the frequent ones together.
# When it is full, it keeps only those that were used again.

cdef enum:
    CACHED_LEXEMES = 1 << 15


@cython.final
cdef class LexemeCache:
    cdef Block block
    cdef Lexeme* lexemes  # the first is blank
    # Open addressing, at most half full. An entry is a lexeme's number, under the high bits of its key.
    cdef u32* index
    cdef u32 mask, count

    def __init__(self):
        self.block = Block(0)
        self.renew(CACHED_LEXEMES)

    cdef int renew(self, size_t capacity) except -1 nogil:
        self.block.renew(capacity * (2 * sizeof(u32) + sizeof(Lexeme)))
        self.index = <u32*>self.block.start
        self.lexemes = <Lexeme*>(self.index + 2 * capacity)
        self.mask, self.count = 2 * capacity - 1, 1
        return 0

    cdef int make_room(self, size_t wanted) except -1 nogil:
        """For this many more. Only here can earlier pointers go stale."""
        cdef size_t capacity = self.mask // 2 + 1
        if wanted >= capacity:
            while wanted >= capacity:
                capacity *= 2
            self.renew(capacity)
        elif self.count + wanted > capacity:
            self.keep_reused(min(capacity // 2, capacity - wanted))
        return 0

    cdef void keep_reused(self, u32 most) noexcept nogil:
        cdef u32 i, count = self.count
        memset(self.index, 0, (self.mask + 1) * sizeof(u32))
        self.count = 1
        for i in range(1, count):
            if self.lexemes[i].is_reused and self.count < most:
                self.lexemes[i].is_reused = False
                self.lexemes[self.count] = self.lexemes[i]
                self.enter(self.lexemes[i].cached_as)

    cdef inline void enter(self, u64 key) noexcept nogil:
        """Index the next lexeme."""
        cdef u32 at = (key >> 32) & self.mask
        while self.index[at]:
            at = (at + 1) & self.mask
        self.index[at] = <u32>key & ~self.mask | self.count
        self.count += 1

    cdef inline void prefetch(self, u64 key) noexcept nogil:
        prefetch(&self.index[(key >> 32) & self.mask])

    cdef inline void prefetch_lexeme(self, u64 key) noexcept nogil:
        cdef const Lexeme* lexeme = &self.lexemes[self.index[(key >> 32) & self.mask] & self.mask]
        prefetch(lexeme)
        prefetch(<const char*>lexeme + CACHE_LINE)
        prefetch(<const char*>lexeme + 2 * CACHE_LINE)
        prefetch(&lexeme.scorer)

    cdef inline Lexeme* find_or_add(self, u64 key) noexcept nogil:
        """A new one is all zeros, but for its key."""
        cdef u32 at = (key >> 32) & self.mask, high = <u32>key & ~self.mask
        cdef Lexeme* lexeme
        while self.index[at]:
            lexeme = &self.lexemes[self.index[at] & self.mask]
            if self.index[at] & ~self.mask == high and lexeme.cached_as == key:
                lexeme.is_reused = True
                return lexeme
            at = (at + 1) & self.mask
        lexeme = &self.lexemes[self.count]
        self.enter(key)
        memset(lexeme, 0, sizeof(Lexeme))
        lexeme.cached_as = key
        return lexeme

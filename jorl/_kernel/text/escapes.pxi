cdef enum:
    MAX_ESCAPE = 10
    CACHED_ESCAPES = 1 << 12


@cython.final
cdef class Escapes:
    """Resolves HTML's escapes. Python is asked once about each."""

    cdef unordered_map[u64, u32] known

    cdef long resolve(self, const u32* text, int size, int* at) except -1 nogil:
        """The character that an "&" before `at` stands for. `at` moves past its escape."""
        cdef u32 code = c'&'
        cdef int stop
        cdef u64 key
        # A loop, as posts are often escaped twice: "&amp;amp;".
        while code == c'&':
            stop = at[0]
            while stop < size and stop - at[0] < MAX_ESCAPE and text[stop] > c' ' and text[stop] != c';':
                stop += 1
            if stop == size or text[stop] != c';':
                break
            key = polynomial_of(text + at[0], stop + 1 - at[0]).value
            if not self.known.count(key):
                self.learn(key, text + at[0], stop + 1 - at[0])
            if not self.known[key]:
                break
            code, at[0] = self.known[key], stop + 1
        return code

    cdef int learn(self, u64 key, const u32* name, int length) except -1 with gil:
        from html import unescape  # most runs start sooner without its table

        plain = unescape("&" + as_text(name, length))
        if self.known.size() == CACHED_ESCAPES:
            self.known.clear()
        self.known[key] = ord(plain) if len(plain) == 1 else 0
        return 0

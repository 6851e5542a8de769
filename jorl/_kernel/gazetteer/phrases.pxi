@cython.final
cdef class Phrases:
    """Finds the runs of words whose key, as `name_key` gives it, is in a sorted array."""

    cdef SortedHashes keys

    def __init__(self, keys):
        self.keys = SortedHashes(keys)

    def matches(self, list words not None, int longest):
        """(first word, one past the last, index of the key). Each word is as `squeeze` leaves it;
        an empty one may only be inside a run."""
        cdef vector[Polynomial] parts
        cdef Py_ssize_t left, right, count = len(words)
        cdef u64 value
        cdef Range found
        for word in words:
            parts.push_back(polynomial(<str?>word))
        runs = []
        for left in range(count):
            value = 0
            for right in range(left, min(count, left + longest) if parts[left].scale != 1 else left):
                if parts[right].scale != 1:
                    value = concatenate(value, parts[right])
                    found = self.keys.find(mix(value))
                    if found.first < found.stop:
                        runs.append((left, right + 1, found.first))
        return runs

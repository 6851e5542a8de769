# A linear-chain CRF whose weights CRFsuite trained. It is decoded here because CRFsuite looks up
# each feature as a string, and trusts every offset in its model file.
#     state[t][y]  = Σ weights[f][y] over the features f of token t
#     best[t][y]   = state[t][y] + max over x of best[t-1][x] + transitions[x][y]
# The marginals come from the same recurrence with sums, forward and backward, scaled at each step.

cdef enum:
    MAX_TAGS = 32


@cython.final
cdef class FeatureTable:
    """One look-up gives a feature's weights for all tags, of one CRF or of several."""

    cdef SortedHashes keys
    cdef const u8[::1] data
    cdef const stored_float* weights  # [key][column]
    cdef Py_ssize_t columns

    def __init__(self, keys, const u8[::1] weights not None, Py_ssize_t columns):
        cdef Py_ssize_t i
        self.keys, self.data, self.columns = SortedHashes(keys), weights, columns
        self.weights = <const stored_float*>&weights[0]
        require(0 < columns <= MAX_TAGS, "the tags")
        require(len(weights) == 4 * columns * self.keys.count, "the CRF's weights")
        for i in range(len(weights) // 4):
            if not -1e3 < self.weights[i] < 1e3:
                require(False, "the CRF's weights")

    def scores(self, groups):
        """float32 [group][column]: each list of features, summed."""
        cdef vector[float] scores
        for features in groups:
            scores.resize(scores.size() + self.columns)
            for feature in <list?>features:
                self.add(&scores[scores.size() - self.columns], PyLong_AsUnsignedLongLongMask(feature))
        return PyBytes_FromStringAndSize(<char*>scores.data(), 4 * scores.size())

    cdef inline void add(self, float* row, u64 feature) noexcept:
        cdef Range found = self.keys.find(feature)
        cdef Py_ssize_t i, n = self.columns
        if found.first < found.stop:
            for i in range(n):
                row[i] += self.weights[found.first * n + i]


@cython.final
cdef class Chain:
    cdef int tags
    cdef double transitions[MAX_TAGS][MAX_TAGS]
    cdef double factors[MAX_TAGS][MAX_TAGS]

    def __init__(self, list transitions not None):
        cdef Py_ssize_t x, y
        require(0 < len(transitions) <= MAX_TAGS, "the tags")
        self.tags = len(transitions)
        for x in range(self.tags):
            row = list(transitions[x])
            require(len(row) == self.tags, "the transitions")
            for y in range(self.tags):
                self.transitions[x][y] = row[y]
                require(-100 < self.transitions[x][y] < 100, "the transitions")
                self.factors[x][y] = exp(self.transitions[x][y])

    def decode(self, bytes scores not None, u32 columns, u32 first_column=0):
        """From a table's scores: the best tags, and the probabilities, flat as [token][tag]."""
        cdef const float* given = <const float*>PyBytes_AsString(scores)
        cdef vector[double] state
        cdef Py_ssize_t t, y, length, n = self.tags
        require(first_column + n <= columns, "the scores")
        length = item_count(scores, 4 * <Py_ssize_t>columns, "the scores")
        if not length:
            return [], []
        state.resize(length * n)
        for t in range(length):
            for y in range(n):
                state[t * n + y] = given[t * columns + first_column + y]
        return self.best_tags(state, length), memoryview(self.marginals(state, length)).cast("d")

    cdef list best_tags(self, vector[double] best, Py_ssize_t length):
        cdef vector[u8] previous
        cdef Py_ssize_t t, x, y, chosen, n = self.tags
        cdef const double* before
        cdef double top
        previous.resize(length * n)
        for t in range(1, length):
            before = &best[(t - 1) * n]
            for y in range(n):
                chosen, top = 0, -INFINITY
                for x in range(n):
                    if before[x] + self.transitions[x][y] > top:
                        chosen, top = x, before[x] + self.transitions[x][y]
                previous[t * n + y] = chosen
                best[t * n + y] += top
        chosen = 0
        for y in range(1, n):
            if best[(length - 1) * n + y] > best[(length - 1) * n + chosen]:
                chosen = y
        path = [0] * length
        for t in reversed(range(length)):
            path[t] = chosen
            chosen = previous[t * n + chosen]
        return path

    cdef bytes marginals(self, vector[double] state, Py_ssize_t length):
        cdef Py_ssize_t t, x, y, n = self.tags
        cdef vector[double] forward, backward
        cdef double top, total
        forward.resize(length * n)
        backward.resize(length * n)
        for t in range(length):
            top = -INFINITY
            for y in range(n):
                top = max(top, state[t * n + y])
            for y in range(n):
                state[t * n + y] = exp(state[t * n + y] - top)
                total = t == 0
                for x in range(n if t else 0):
                    total += forward[(t - 1) * n + x] * self.factors[x][y]
                forward[t * n + y] = total * state[t * n + y]
            normalise(&forward[t * n], n)
        for t in reversed(range(length)):
            for x in range(n):
                total = t == length - 1
                for y in range(n if t < length - 1 else 0):
                    total += self.factors[x][y] * backward[(t + 1) * n + y]
                forward[t * n + x] *= total
                backward[t * n + x] = total * state[t * n + x]
            normalise(&backward[t * n], n)
            normalise(&forward[t * n], n)
        return PyBytes_FromStringAndSize(<char*>forward.data(), 8 * forward.size())


cdef inline void normalise(double* values, Py_ssize_t count) noexcept:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(count):
        total += values[i]
    total = 1 / total
    for i in range(count):
        values[i] *= total

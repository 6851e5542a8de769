@cython.final
cdef class Averager:
    """Keeps the mean of a table over all examples without touching every weight for each.

    After n examples, with updates d_t made during example t (from 0):  mean = w - Σ t·d_t / n.
    """

    cdef float* weights
    cdef vector[double] stamped
    cdef long long examples

    cdef int attach(self, float* table, size_t size) except -1:
        self.weights = table
        self.stamped.assign(size, 0)
        return 0

    cdef inline void update(self, size_t slot, float change) noexcept:
        self.weights[slot] += change
        self.stamped[slot] += <double>self.examples * change

    cdef bytes table(self, bint averaged):
        cdef vector[float] values = vector[float](self.stamped.size())
        cdef double share = 1.0 / self.examples if averaged and self.examples else 0
        cdef size_t i
        for i in range(values.size()):
            values[i] = self.weights[i] - self.stamped[i] * share
        return PyBytes_FromStringAndSize(<const char*>values.data(), 4 * values.size())


@cython.final
cdef class TaggerPerceptron:
    cdef Tokenizer tokenizer
    cdef vector[float] table
    cdef Averager averager

    def __init__(self, Tokenizer tokenizer not None):
        self.tokenizer = tokenizer
        self.table.resize(TAGGER_ROWS * TAGGER_COLUMNS)
        self.averager = Averager()
        self.averager.attach(self.table.data(), self.table.size())

    def learn(self, list words not None, list tags not None):
        cdef float scores[TAGGER_COLUMNS]
        cdef u32 rows[TAGGER_FEATURES]
        cdef Token* token
        cdef int i, gold
        self.tokenizer.read_words(words)
        for i in range(self.tokenizer.count + 1):
            note_neighbour_rows(self.tokenizer.tokens[i].lexeme)
        for i in range(self.tokenizer.count):
            token = &self.tokenizer.tokens[i]
            gold = Tag(tags[<object>i])
            token.tag = fixed_tag(token)
            if token.tag:
                continue
            own_rows(token.lexeme, rows)
            context_rows(token, self.tokenizer.casing, &rows[OWN_FEATURES])
            memset(scores, 0, sizeof(scores))
            add_rows(scores, self.table.data(), rows, TAGGER_FEATURES)
            token.tag = best_tag(scores)
            if token.tag != gold:
                for row in rows:
                    self.averager.update(row * TAGGER_COLUMNS + gold, 1)
                    self.averager.update(row * TAGGER_COLUMNS + token.tag, -1)
        self.averager.examples += 1

    def averaged(self):
        return self.averager.table(True)


@cython.final
cdef class Perceptron:
    """Algorithm 2 on partial labels: the gold side is the best structure that they allow."""

    cdef Weights weights
    cdef Averager averager
    cdef Labels labels
    cdef Beam free, gold
    cdef vector[Step] steps
    cdef vector[Firing] firings
    cdef u64 random
    cdef double dropout
    cdef float step_size
    cdef u32 first_slot
    cdef vector[u8] learns  # for each template

    def __init__(
        self, Weights weights not None, *, int beam_width, u64 seed, double dropout, float step_size,
        double false_cost, double missed_cost, double link_cost, templates, u32 first_slot=0,
    ):
        """Only the weights of `templates` change, and of those only the ones from `first_slot` on."""
        if weights.is_fixed:
            raise ValueError("these weights may not change")
        self.first_slot = first_slot
        self.learns = [Template(number) in templates for number in range(len(Template))]
        self.weights, self.random, self.dropout, self.step_size = weights, seed, dropout, step_size
        self.averager = Averager()
        self.averager.attach(<float*>weights.table.start, WEIGHT_SLOTS)
        self.labels = Labels()
        # A cost of exactly 0 would read as "allowed".
        self.labels.false_cost = max(false_cost, 1e-6)
        self.labels.missed_cost, self.labels.link_cost = missed_cost, link_cost
        self.free, self.gold = Beam(beam_width, None), Beam(beam_width, None)
        self.free.labels = self.gold.labels = self.labels
        self.gold.constrained = True

    def current(self):
        return self.averager.table(False)

    def averaged(self):
        return self.averager.table(True)

    def dot(self, const u32[::1] slots not None):
        """w·Φ under the current weights."""
        cdef double total = 0
        cdef Py_ssize_t i
        for i in range(slots.shape[0]):
            if slots[i] >= WEIGHT_SLOTS:
                raise IndexError(slots[i])
            total += self.weights.at(slots[i])
        return total

    def add(self, const u32[::1] slots not None, float amount):
        """w += amount·Φ, outside any labeled example."""
        cdef Py_ssize_t i
        for i in range(slots.shape[0]):
            if slots[i] >= WEIGHT_SLOTS:
                raise IndexError(slots[i])
            self.averager.update(slots[i], amount)

    def learn(self, Decoder decoder not None, str text not None, labels, near=()):
        """Learn from one post; return whether the weights changed.

        A label is (start, end, ignored, accepts). `accepts` tells whether a row is a right link;
        None leaves the link open. A span that the lattice does not offer is ignored.
        """
        cdef int token
        cdef bint wrong
        if decoder.weights is not self.weights:
            raise ValueError("the decoder must score with the weights being trained")
        decoder.read(text, near)
        for token in range(decoder.lattice.count):
            self.random += BASE
            decoder.scorer.masked[token] = (mix(self.random) >> 40) < self.dropout * (1 << 24)
        decoder.score(True, False)
        self.apply_labels(decoder, labels)
        wrong = self.search(decoder.scorer)
        if wrong:
            self.update(self.gold, self.step_size)
            self.update(self.free, -self.step_size)
        self.averager.examples += 1
        return wrong

    cdef int apply_labels(self, Decoder decoder, object labels) except -1:
        cdef Lattice lattice = decoder.lattice
        cdef int start, end, left, right, span, i
        cdef bint ignored
        self.labels.of_token.assign(lattice.count, FREE)
        self.labels.allows_candidate.assign(decoder.candidates.items.size(), True)
        self.labels.allows_nil.assign(lattice.spans.size(), True)
        for start, end, ignored, accepts in labels:
            left = 0
            while left < lattice.count and lattice.tokens[left].end <= start:
                left += 1
            right = left - 1
            while right + 1 < lattice.count and lattice.tokens[right + 1].start < end:
                right += 1
            span = IGNORED
            if not ignored:
                span = lattice.find_label(left, right, start, end)
                right = lattice.spans[span].right if span >= 0 else right
                for i in range(left, right + 1):
                    if self.labels.of_token[i] >= 0:
                        span = IGNORED
            for i in range(left, right + 1):
                if self.labels.of_token[i] < 0:
                    self.labels.of_token[i] = span
            if span >= 0 and accepts is not None:
                for i in range(lattice.spans[span].candidates.first, lattice.spans[span].candidates.stop):
                    self.labels.allows_candidate[i] = bool(accepts(decoder.row_of(i)))
                    if self.labels.allows_candidate[i]:
                        self.labels.allows_nil[span] = False
        return 0

    cdef int search(self, Scorer scorer) except -1:
        """Run both beams in step, stopping early once the free one has lost every allowed prefix."""
        cdef int token
        self.free.scorer = self.gold.scorer = scorer
        self.free.start()
        self.gold.start()
        for token in range(scorer.lattice.count):
            self.free.recognise(token)
            self.gold.recognise(token)
            if self.gold_fell_out():
                return True
            self.free.link()
            self.gold.link()
            if self.gold_fell_out():
                return True
            self.free.close()
            self.gold.close()
        return not self.free.best[0].allowed and not self.gold.best.empty()

    cdef inline bint gold_fell_out(self) noexcept:
        # Inside a gold mention no allowed structure ends, so there is nothing to lose yet.
        return not self.gold.best.empty() and not self.free.holds_allowed()

    cdef int update(self, Beam beam, float change) except -1:
        cdef Firing firing
        cdef const Trace* trace
        beam.best_steps(&self.steps)
        self.firings.clear()
        beam.scorer.collect(self.steps, &self.firings)
        for firing in self.firings:
            trace = &beam.scorer.traces[firing.feature]
            if self.learns[trace.template] and not trace.is_borrowed and beam.scorer.slots[firing.feature] >= self.first_slot:
                self.averager.update(beam.scorer.slots[firing.feature] + firing.column, change)
        return 0

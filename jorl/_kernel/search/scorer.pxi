cpdef enum Segment:
    O
    NPOI
    POI


cdef enum:
    UNLINKED = -2  # a POI segment whose linking action is still to come


# One step of an output structure. An O segment has no span; `token` is a segment's last token.
cdef struct Step:
    int token
    int span
    int candidate
    int segment


cdef struct TokenScores:
    Range features
    double by_position[COLUMNS]


cdef struct LinkScore:
    Range features
    double score
    double prior  # the part of the score that is no feature's


cdef struct SpanScores:
    Range features
    double poi
    double npoi
    bint links_scored
    LinkScore nil


@cython.final
cdef class Weights:
    """The dense table of weights, filled from its stored non-zero part."""

    cdef vector[float] table

    def __init__(self, const u8[::1] slots not None, const u8[::1] values not None):
        cdef const stored_u32* slot = <const stored_u32*>&slots[0]
        cdef const stored_float* value = <const stored_float*>&values[0]
        cdef Py_ssize_t i
        require(len(slots) == len(values), "the weights")
        self.table.reserve(WEIGHT_SLOTS)
        prefer_huge_pages(self.table.data(), WEIGHT_SLOTS * sizeof(float))
        self.table.resize(WEIGHT_SLOTS)
        for i in range(item_count(slots, 4, "the weights")):
            if slot[i] >= WEIGHT_SLOTS or not isfinite(value[i]):
                require(False, "the weights")
            self.table[slot[i]] = value[i]


@cython.final
cdef class Scorer:
    """Local scores of a lattice's nodes, each computed once whatever the beam asks."""

    cdef const float* weights
    cdef Lattice lattice
    cdef Candidates candidates
    cdef Features features
    cdef vector[u32] slots
    cdef vector[Trace] traces
    cdef bint tracing
    cdef vector[u8] masked
    cdef vector[TokenScores] tokens
    cdef vector[SpanScores] spans
    cdef vector[float] span_priors  # empty unless the model is adapted
    cdef vector[LinkScore] links  # parallel to the candidates

    cdef inline int make_room(self) except -1:
        """Start a node's features; return where they begin."""
        if <size_t>self.features.count + MOST_FEATURES > self.slots.size():
            self.slots.resize(2 * self.slots.size() + MOST_FEATURES)
        self.features.slots = self.slots.data()
        if self.tracing:
            self.traces.resize(self.slots.size())
        self.features.traces = self.traces.data() if self.tracing else NULL
        return self.features.count

    cdef inline int finish_node(self, int first) noexcept:
        """End a node's features, and ask for their weights while the next node's are made."""
        cdef int i
        for i in range(first, self.features.count):
            __builtin_prefetch(&self.weights[self.features.slots[i]])
        return self.features.count

    cdef inline double total(self, Range features, int column) noexcept:
        cdef double score = 0
        cdef int i
        for i in range(features.first, features.stop):
            score += self.weights[self.features.slots[i] + column]
        return score

    cdef int score_segments(self, Candidates candidates) except -1:
        cdef Lattice lattice = candidates.lattice
        cdef int i, at
        cdef bint masked
        self.lattice, self.candidates = lattice, candidates
        self.features.count = 0
        self.tokens.resize(lattice.count)
        self.spans.resize(lattice.spans.size())
        self.links.resize(candidates.items.size())
        # All features first, all sums after: the weights' cache misses then overlap.
        for i in range(lattice.count):
            self.tokens[i].features.first = self.make_room()
            # A token in no span is O in every structure, so its features would decide nothing.
            if lattice.in_span[i] and not lattice.takes_only_known_names(i):
                self.features.templates = lattice.feature_set.templates_for(&lattice.tokens[i])
                token_features(&self.features, lattice, i, self.masked[i] or is_unlisted_word(&lattice.tokens[i]))
                if lattice.tokens[i].language:
                    foreign_token_features(&self.features, lattice, i, self.masked[i])
                else:
                    semantic_token_features(&self.features, lattice, i)
            self.tokens[i].features.stop = self.finish_node(self.tokens[i].features.first)
        for i in range(<int>self.spans.size()):
            masked = False
            for at in range(lattice.spans[i].left, lattice.spans[i].right + 1):
                masked |= self.masked[at]
            self.spans[i].features.first = self.make_room()
            self.features.templates = lattice.feature_set.templates_for(&lattice.tokens[lattice.spans[i].left])
            if lattice.takes_only_known_names(lattice.spans[i].left):
                unlisted_features(&self.features, lattice, i)
            else:
                segment_features(&self.features, lattice, i, masked or lattice.tokens[lattice.spans[i].left].language)
                if lattice.tokens[lattice.spans[i].left].language:
                    foreign_segment_features(&self.features, lattice, i, masked)
                else:
                    semantic_segment_features(&self.features, lattice, i)
                bound_segment_features(&self.features, candidates, i)
            self.spans[i].features.stop = self.finish_node(self.spans[i].features.first)
        for i in range(lattice.count):
            self.sum_token(&self.tokens[i])
        for i in range(<int>self.spans.size()):
            self.sum_span(&self.spans[i], &lattice.spans[i])
        if candidates.priors is not None:
            candidates.priors.for_spans(lattice, &self.span_priors)
            for i in range(<int>self.spans.size()):
                self.spans[i].poi += self.span_priors[i]
        return 0

    cdef int forget_links(self) except -1:
        """The candidates were chosen again."""
        cdef size_t i
        self.links.resize(self.candidates.items.size())
        for i in range(self.spans.size()):
            self.spans[i].links_scored = False
        return 0

    cdef inline void sum_token(self, TokenScores* token) noexcept:
        cdef double sums[COLUMNS]
        cdef const float* row
        cdef int i, column
        memset(sums, 0, sizeof(sums))
        for i in range(token.features.first, token.features.stop):
            row = self.weights + self.features.slots[i]
            for column in range(COLUMNS):
                sums[column] += row[column]
        token.by_position = sums

    cdef inline void sum_span(self, SpanScores* scores, const Span* span) noexcept:
        cdef int at
        scores.links_scored = False
        scores.poi = self.total(scores.features, 0)
        scores.npoi = self.total(scores.features, 1) if is_matched(span) else 0
        for at in range(span.left, span.right + 1):
            scores.poi += self.tokens[at].by_position[position_in(at, span.left, span.right)]
            scores.npoi += self.tokens[at].by_position[OUTSIDE]

    cdef int score_links(self, int index) except -1:
        """Put off until a hypothesis needs it: most spans never reach the beam as a POI."""
        cdef const Span* span = &self.lattice.spans[index]
        cdef LinkScore* link = &self.spans[index].nil
        cdef int i
        if self.spans[index].links_scored:
            return 0
        self.spans[index].links_scored = True
        self.features.templates = self.lattice.feature_set.templates_for(&self.lattice.tokens[span.left])
        link.features.first = self.make_room()
        nil_features(&self.features, self.candidates, span)
        nil_context_features(&self.features, self.candidates, index)
        link.features.stop = self.finish_node(link.features.first)
        for i in range(span.candidates.first, span.candidates.stop):
            link = &self.links[i]
            link.features.first = self.make_room()
            profile_features(&self.features, self.candidates, span, i)
            context_features(&self.features, self.candidates, index, i)
            if self.lattice.tokens[span.left].language:
                home_features(&self.features, self.candidates, span, i)
            link.features.stop = self.finish_node(link.features.first)
        self.spans[index].nil.score = self.total(self.spans[index].nil.features, 0)
        self.spans[index].nil.prior = 0
        for i in range(span.candidates.first, span.candidates.stop):
            self.links[i].score, self.links[i].prior = self.total(self.links[i].features, 0), 0
        if self.candidates.priors is not None and is_matched(span):
            add_link_priors(self, index)
        return 0

    cdef inline const LinkScore* link(self, Choice mention) noexcept:
        return &self.spans[mention.span].nil if mention.candidate == NIL else &self.links[mention.candidate]

    cdef inline double global_score(self, Choice mention, const Choice* earlier, int count) noexcept:
        cdef u32 slots[MOST_FEATURES]
        cdef Features features = Features(self.lattice.feature_set.templates.data(), &slots[0], 0, NULL)
        cdef double score = 0
        cdef int i
        global_features(&features, self.candidates, mention, earlier, count)
        for i in range(features.count):
            score += self.weights[slots[i]]
        return score

    cdef int collect(self, const vector[Step]& steps, vector[Firing]* out) except -1:
        """Φ(x, y): every feature of a whole or partial structure."""
        cdef vector[Choice] mentions
        cdef Choice earlier[NEIGHBOURS]
        cdef const Span* span
        cdef int index, at, first
        cdef Step step
        for index in range(<int>steps.size()):
            step = steps[index]
            if step.segment == Segment.O:
                fire(out, self.tokens[step.token].features, OUTSIDE, index, step.token)
                continue
            span = &self.lattice.spans[step.span]
            for at in range(span.left, span.right + 1):
                fire(
                    out, self.tokens[at].features,
                    position_in(at, span.left, span.right) if step.segment == Segment.POI else OUTSIDE,
                    index, at,
                )
            fire(out, self.spans[step.span].features, step.segment == Segment.NPOI, index, -1)
            if step.segment == Segment.POI and step.candidate != UNLINKED:
                self.score_links(step.span)
                mentions.push_back(Choice(step.span, step.candidate))
                fire(out, self.link(mentions.back()).features, 0, index, -1)
                first = self.make_room()
                self.features.templates = self.lattice.feature_set.templates.data()
                at = mentions_before(mentions.data(), mentions.size() - 1, earlier)
                global_features(&self.features, self.candidates, mentions.back(), earlier, at)
                fire(out, Range(first, self.features.count), 0, index, -1)
        return 0


# One feature of a structure: its index among the post's features, and its column of weights.
cdef struct Firing:
    int feature
    int column
    int step
    int token  # -1 unless it is a token feature


cdef int fire(vector[Firing]* out, Range features, int column, int step, int token) except -1:
    cdef int i
    for i in range(features.first, features.stop):
        out.push_back(Firing(i, column, step, token))
    return 0


cdef inline int mentions_before(const Choice* mentions, int index, Choice* earlier) noexcept:
    cdef int i, count = min(index, <int>NEIGHBOURS)
    for i in range(count):
        earlier[i] = mentions[index - 1 - i]
    return count

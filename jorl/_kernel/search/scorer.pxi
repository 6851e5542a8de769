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
    Range features  # in `Scorer.slots`
    Range word_features  # those before them, where its lexeme is to keep their sums
    double by_position[COLUMNS]


cdef struct LinkScore:
    Range features
    double score
    double prior  # the parts of the score that are no feature's
    double correction


cdef struct SpanScores:
    Range features
    double poi
    double npoi  # for an unmatched span, that of its tokens as O
    bint links_scored
    LinkScore nil


@cython.final
cdef class Scorer:
    """Local scores of a lattice's nodes, each computed once whatever the beam asks.

    Each step makes all of its features before it sums any, so that the weights' cache misses overlap.
    """

    cdef Weights weights
    cdef u32 number
    cdef Lattice lattice
    cdef Candidates candidates
    cdef Features features
    cdef vector[u32] slots  # of the post's features, in the order of their making
    cdef int count
    cdef vector[Trace] traces  # parallel to them while tracing
    cdef bint tracing
    cdef vector[u8] masked
    cdef vector[TokenScores] tokens
    cdef vector[SpanScores] spans
    cdef vector[float] span_priors  # empty unless the model is adapted
    cdef vector[LinkScore] links  # parallel to the candidates

    def __init__(self, Candidates candidates not None, Weights weights not None):
        self.lattice, self.candidates = candidates.lattice, candidates
        self.weights, self.number = weights, new_number()

    cdef inline void start(self, bint tracing) noexcept nogil:
        self.tracing, self.count = tracing, 0
        self.features.next = self.features.listed

    cdef int finish_node(self, bint is_foreign, Range* features) except -1 nogil:
        cdef const Hashing* templates = self.lattice.feature_set.templates_for(is_foreign)
        if <size_t>self.count + 2 * MOST_FEATURES >= self.slots.size():
            self.slots.resize(2 * self.slots.size() + 4 * MOST_FEATURES)
        if self.tracing:
            self.traces.resize(self.slots.size())
        features.first = self.count
        if is_foreign or self.tracing:
            self.count += all_slots(&self.features, templates, self.weights.table, &self.slots[self.count], &self.traces[self.count] if self.tracing else NULL)
        else:
            self.count += english_slots(&self.features, templates, self.weights.table, &self.slots[self.count])
        features.stop = self.count
        return 0

    cdef inline void add_up(self, Range features, int columns, double* totals) noexcept nogil:
        add_columns(self.weights.table, self.slots.data() + features.first, features.stop - features.first, columns, totals)

    cdef inline bint has_features(self, int token) noexcept nogil:
        """A token in no span is O in every structure, so its features would decide nothing."""
        return self.lattice.in_span[token] and not self.lattice.takes_only_known_names(token)

    cdef inline bint keeps_word_scores(self, const Token* token) noexcept nogil:
        return self.weights.is_fixed and not (self.tracing or token.language)

    cdef int make_token_features(self) except -1 nogil:
        cdef const Token* token
        cdef int i
        self.tokens.resize(self.lattice.count)
        for i in range(self.lattice.count):
            token = &self.lattice.tokens[i]
            memset(&self.tokens[i], 0, sizeof(TokenScores))
            if not self.has_features(i):
                continue
            if not self.keeps_word_scores(token):
                word_features(&self.features, token.lexeme, self.masked[i] or is_unlisted_word(token))
            elif token.lexeme.scorer != self.number:
                word_features(&self.features, token.lexeme, False)
                self.finish_node(False, &self.tokens[i].word_features)
            token_features(&self.features, self.lattice, i)
            if token.language:
                foreign_token_features(&self.features, self.lattice, i, self.masked[i])
            else:
                semantic_token_features(&self.features, self.lattice, i)
            self.finish_node(token.language > 0, &self.tokens[i].features)
        return 0

    cdef int sum_tokens(self) except -1 nogil:
        """Each span's scores start as those of its tokens, and of priors and corrections."""
        cdef const Span* span
        cdef Lexeme* word
        cdef int i, at
        for i in range(self.lattice.count):
            if not self.has_features(i):
                continue
            if self.keeps_word_scores(&self.lattice.tokens[i]):
                word = self.lattice.tokens[i].lexeme
                if word.scorer != self.number:
                    memset(word.token_scores, 0, sizeof(word.token_scores))
                    self.add_up(self.tokens[i].word_features, COLUMNS, word.token_scores)
                    word.scorer = self.number
                memcpy(self.tokens[i].by_position, word.token_scores, sizeof(word.token_scores))
            self.add_up(self.tokens[i].features, COLUMNS, self.tokens[i].by_position)
        if self.candidates.priors is not None:
            self.candidates.priors.for_spans(self.lattice, &self.span_priors)
        self.spans.resize(self.lattice.spans.size())
        for i in range(<int>self.spans.size()):
            span = &self.lattice.spans[i]
            self.spans[i].poi = self.span_priors[i] if self.candidates.priors is not None else 0
            if self.lattice.corrector is not None:
                self.spans[i].poi += self.lattice.corrector.of_span[i].bonus
            self.spans[i].npoi, self.spans[i].links_scored = 0, False
            for at in range(span.left, span.right + 1):
                self.spans[i].poi += self.tokens[at].by_position[position_in(at, span.left, span.right)]
                self.spans[i].npoi += self.tokens[at].by_position[OUTSIDE]
        return 0

    cdef int score_segments(self) except -1 nogil:
        cdef const Span* span
        cdef double sums[2]
        cdef int i
        self.links.resize(self.candidates.items.size())
        for i in range(<int>self.spans.size()):
            span = &self.lattice.spans[i]
            if span.standing != DROPPED:
                self.make_span_features(i, &self.lattice.spans[i])
                self.finish_node(self.lattice.tokens[span.left].language > 0, &self.spans[i].features)
        for i in range(<int>self.spans.size()):
            span = &self.lattice.spans[i]
            if span.standing != DROPPED:
                sums[0] = sums[1] = 0
                self.add_up(self.spans[i].features, 2, sums)
                self.spans[i].poi += sums[0]
                self.spans[i].npoi += sums[1] if is_matched(span) else 0
        return 0

    cdef void make_span_features(self, int i, Span* span) noexcept nogil:
        cdef bint masked = False, is_foreign = self.lattice.tokens[span.left].language > 0
        cdef int at
        summarise_words(self.lattice, span)
        if self.lattice.takes_only_known_names(span.left):
            unlisted_features(&self.features, self.lattice, i)
            return
        for at in range(span.left, span.right + 1):
            masked |= self.masked[at]
        segment_features(&self.features, self.lattice, i, masked or is_foreign)
        if is_foreign:
            foreign_segment_features(&self.features, self.lattice, i, masked)
        else:
            semantic_segment_features(&self.features, self.lattice, i)
        bound_segment_features(&self.features, self.candidates, i)

    cdef int forget_links(self) except -1 nogil:
        """The candidates were chosen again."""
        cdef size_t i
        self.links.resize(self.candidates.items.size())
        for i in range(self.spans.size()):
            self.spans[i].links_scored = False
        return 0

    cdef int score_links(self, int index) except -1 nogil:
        """Put off until a hypothesis needs it: many spans never reach the beam as a POI."""
        if self.spans[index].links_scored:
            return 0
        cdef const Span* span = &self.lattice.spans[index]
        cdef bint is_foreign = self.lattice.tokens[span.left].language > 0
        cdef int i
        self.spans[index].links_scored = True
        nil_features(&self.features, self.candidates, span)
        nil_context_features(&self.features, self.candidates, index)
        self.finish_node(is_foreign, &self.spans[index].nil.features)
        for i in range(span.candidates.first, span.candidates.stop):
            profile_features(&self.features, self.candidates, span, i)
            context_features(&self.features, self.candidates, index, i)
            if is_foreign:
                home_features(&self.features, self.candidates, span, i)
            self.finish_node(is_foreign, &self.links[i].features)
        self.sum_link(&self.spans[index].nil)
        for i in range(span.candidates.first, span.candidates.stop):
            self.sum_link(&self.links[i])
        if self.candidates.priors is not None and is_matched(span):
            add_link_priors(self, index)
        if link_correction_of(self.lattice, index) != NULL:
            correct_links(self, index)
        return 0

    cdef inline void sum_link(self, LinkScore* link) noexcept nogil:
        link.score = link.prior = link.correction = 0
        self.add_up(link.features, 1, &link.score)

    cdef inline const LinkScore* link(self, Choice mention) noexcept nogil:
        return &self.spans[mention.span].nil if mention.candidate == NIL else &self.links[mention.candidate]

    cdef inline double global_score(self, Choice mention, const Choice* earlier, int count) noexcept nogil:
        cdef u32 slots[MOST_FEATURES]
        cdef double score = 0
        cdef int made
        if has_global_features(self.candidates, mention, earlier, count):
            global_features(&self.features, self.candidates, mention, earlier, count)
            made = english_slots(&self.features, self.lattice.feature_set.templates_for(False), self.weights.table, slots)
            add_columns(self.weights.table, slots, made, 1, &score)
        return score

    cdef int collect(self, const vector[Step]& steps, vector[Firing]* out) except -1 nogil:
        """Φ(x, y): every feature of a whole or partial structure."""
        cdef vector[Choice] mentions
        cdef Range features
        cdef Choice earlier[NEIGHBOURS]
        cdef const Span* span
        cdef int index, at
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
                at = mentions_before(mentions.data(), mentions.size() - 1, earlier)
                global_features(&self.features, self.candidates, mentions.back(), earlier, at)
                self.finish_node(False, &features)
                fire(out, features, 0, index, -1)
        return 0


# One feature of a structure: its index among the post's features, and its column of weights.
cdef struct Firing:
    int feature
    int column
    int step
    int token  # -1 unless it is a token feature


cdef int fire(vector[Firing]* out, Range features, int column, int step, int token) except -1 nogil:
    cdef int i
    for i in range(features.first, features.stop):
        out.push_back(Firing(i, column, step, token))
    return 0


cdef inline int mentions_before(const Choice* mentions, int index, Choice* earlier) noexcept nogil:
    cdef int i, count = min(index, <int>NEIGHBOURS)
    for i in range(count):
        earlier[i] = mentions[index - 1 - i]
    return count

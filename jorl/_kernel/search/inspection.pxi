# How many earlier mentions a mention's global features see.
MENTIONS_SEEN = NEIGHBOURS


@cython.final
cdef class InspectingDecoder(Decoder):
    """A decoder that also shows its lattice and features: for explanations, training and tests."""

    def inspect(self, str text not None, near=(), bint as_decoded=False):
        """(score, best structure, spans) of a post, for explanations and checks.

        A structure is a list of (first token, last token, segment type, row or -1).
        A span is (first token, last token, whether the inventory has it, candidate rows).
        `as_decoded` makes the mentions of one name agree, which may change the beam's best structure.
        """
        cdef Step step
        cdef Span span
        self.read(text, near)
        self.search(False)
        if as_decoded:
            agree_on_senses(self.scorer, &self.steps)
        structure, spans = [], []
        for step in self.steps:
            left = step.token if step.span < 0 else self.lattice.spans[step.span].left
            structure.append((left, step.token, Segment(step.segment), self.row_of(step.candidate)))
        for span in self.lattice.spans:
            rows = [self.row_of(i) for i in range(span.candidates.first, span.candidates.stop)]
            spans.append((span.left, span.right, is_matched(&span), rows))
        return self.beam.best[0].score, structure, spans

    def features(self, str text not None, list structure not None, near=()):
        """Φ of any structure: (slot, weight, template, first value, second value, step, token)."""
        cdef vector[Firing] firings
        self.collect(text, structure, near, &firings)
        return [self.described(firing) for firing in firings]

    def trace(self, str text not None, near=()):
        """Score a post once, for any number of calls of `share`."""
        self.read(text, near)
        self.score(True, False)

    def share(self, list before not None, list steps not None, list after not None):
        """All of the traced post's score that depends on `steps`, given the mentions on each side.

        Gives features as `features` does, numbering `steps` from 0, and then what a collection's
        priors add for their being places and for their links, and what corrections add.
        """
        cdef vector[Firing] firings
        cdef Firing firing
        cdef Step step
        cdef double places = 0, links = 0, corrected = 0
        cdef int i, first = len(before), stop = first + len(steps)
        if not self.scorer.tracing:
            raise ValueError("no post is traced")
        self.set_steps(before + steps + after)
        self.scorer.collect(self.steps, &firings)
        described = []
        for firing in firings:
            if first <= firing.step and (firing.step < stop or self.is_global(firing)):
                firing.step -= first
                described.append(self.described(firing))
        for i in range(first, stop):
            step = self.steps[i]
            if step.segment == Segment.POI and self.candidates.priors is not None:
                places += self.scorer.span_priors[step.span]
                links += self.scorer.link(Choice(step.span, step.candidate)).prior
            if step.segment == Segment.POI and self.lattice.corrector is not None:
                corrected += self.lattice.corrector.of_span[step.span].bonus
                corrected += self.scorer.link(Choice(step.span, step.candidate)).correction
        return described, places, links, corrected

    def labeled_uses(self, str text not None, spans, near=()):
        """For each (start, end), what `describe_use` says. The decoder must have corrections, if only empty ones."""
        if self.lattice.corrector is None:
            raise ValueError("the decoder has no corrections")
        self.read(text, near)
        self.search(False)
        return [describe_use(self.candidates, start, end) for start, end in spans]

    def uses(self, str text not None, near=()):
        """The post's mentions, and the words that might have been, as packed `Use` structs."""
        self.read(text, near)
        self.search(False)
        agree_on_senses(self.scorer, &self.steps)
        return list_uses(self.scorer, self.steps)

    def leads(self, str text not None, near=()):
        """What pruning would see of each mention: whether it is matched, its tokens' lead, and its segment's.

        The first lead is infinite where it does not count.
        """
        cdef Step step
        cdef int i
        self.read(text, near)
        self.score_tokens(False)
        by_tokens = [INFINITY if is_tied(self.scorer, i) else lead_of(self.scorer, i) for i in range(<int>self.lattice.spans.size())]
        self.search(False)
        return [
            (is_matched(&self.lattice.spans[step.span]), by_tokens[step.span], lead_of(self.scorer, step.span))
            for step in self.steps if step.segment == Segment.POI
        ]

    def slots(self, str text not None, list structure not None, near=()):
        """The same Φ as uint32 slots alone, one for each time that a feature fires."""
        cdef vector[Firing] firings
        cdef vector[u32] slots
        cdef Firing firing
        self.collect(text, structure, near, &firings)
        for firing in firings:
            slots.push_back(self.scorer.slots[firing.feature] + firing.column)
        return PyBytes_FromStringAndSize(<const char*>slots.data(), 4 * slots.size())

    def describe(self, str text not None, near=(), bytes allowed=None):
        """What a pipeline may know: each token's features, and each candidate's profile features.

        Gives [(start, end, slots)] and {(first token, last token): [(row, slots)]}.
        """
        cdef Features* out = &self.scorer.features
        cdef Span span
        cdef int i
        self.read(text, near, allowed)
        self.scorer.start(False)
        self.candidates.read_context()
        self.candidates.select_all()
        tokens, candidates = [], {}
        for i in range(self.lattice.count):
            word_features(out, self.lattice.tokens[i].lexeme, False)
            token_features(out, self.lattice, i)
            tokens.append((self.lattice.tokens[i].start, self.lattice.tokens[i].end, self.drain()))
        for span in self.lattice.spans:
            summarise_words(self.lattice, &span)
            for i in range(span.candidates.first, span.candidates.stop):
                profile_features(out, self.candidates, &span, i)
                candidates.setdefault((span.left, span.right), []).append((self.row_of(i), self.drain()))
        return tokens, candidates

    def inventory_matches(self, str text not None):
        """(start, end) of the leftmost longest matches."""
        cdef int i
        self.read(text, ())
        return [
            (self.lattice.tokens[i].start, self.lattice.tokens[self.lattice.spans[self.lattice.longest_match[i]].right].end)
            for i in range(self.lattice.count) if self.lattice.prelabel[i] in (BEGIN, UNIT)
        ]

    cdef int collect(self, str text, list structure, object near, vector[Firing]* firings) except -1:
        self.trace(text, near)
        self.set_steps(structure)
        return self.scorer.collect(self.steps, firings)

    cdef int set_steps(self, list structure) except -1:
        self.steps.clear()
        for left, right, segment, row in structure:
            self.steps.push_back(self.step_for(left, right, segment, row))
        return 0

    cdef tuple described(self, Firing firing):
        cdef u32 slot = self.scorer.slots[firing.feature] + firing.column
        cdef Trace trace = self.scorer.traces[firing.feature]
        return slot, self.weights.at(slot), trace.template, trace.first, trace.second, firing.step, firing.token

    cdef bint is_global(self, Firing firing) noexcept:
        """Whether it joins a mention to earlier ones, and so is no token's, segment's or link's."""
        cdef Step step = self.steps[firing.step]
        if firing.token >= 0 or step.segment != Segment.POI:
            return False
        cdef Range segment = self.scorer.spans[step.span].features
        cdef Range link = self.scorer.link(Choice(step.span, step.candidate)).features
        return not (segment.first <= firing.feature < segment.stop or link.first <= firing.feature < link.stop)

    cdef Step step_for(self, int left, int right, int segment, int row) except *:
        cdef int span, candidate
        if 0 <= left <= right < self.lattice.count:
            span = self.lattice.find(left, right)
            if segment == Segment.O and left == right:
                return Step(right, -1, NIL, segment)
            if span >= 0 and segment in (Segment.NPOI, Segment.POI):
                if row == NIL:
                    return Step(right, span, NIL, segment)
                for candidate in range(self.lattice.spans[span].candidates.first, self.lattice.spans[span].candidates.stop):
                    if self.row_of(candidate) == row:
                        return Step(right, span, candidate, segment)
        raise ValueError(f"the lattice has no segment over tokens {left} to {right} with row {row}")

    cdef list drain(self):
        cdef Range features
        self.scorer.finish_node(False, &features)
        return [self.scorer.slots[i] for i in range(features.first, features.stop)]

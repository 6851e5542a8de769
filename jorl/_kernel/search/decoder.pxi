cdef class Decoder:
    """Text in, mentions out. It reuses its buffers, so one thread uses it at a time.

    `near` is always a list of latitudes and longitudes that the post's places may be close to.
    `allowed` has a byte for each row; a row whose byte is 0 is no candidate.
    """

    cdef Tokenizer tokenizer
    cdef Tagger tagger
    cdef Weights weights
    cdef Lattice lattice
    cdef Candidates candidates
    cdef Scorer scorer
    cdef Beam beam
    cdef Margins margins
    cdef vector[Step] steps

    def __init__(
        self, Tokenizer tokenizer not None, Tagger tagger not None, FeatureSet feature_set not None,
        Weights weights not None, int beam_width, bint has_phrases, Priors priors=None,
    ):
        self.tokenizer, self.tagger, self.weights = tokenizer, tagger, weights
        self.lattice, self.candidates, self.scorer = Lattice(feature_set, has_phrases), Candidates(priors), Scorer()
        self.beam, self.margins = Beam(beam_width), Margins()
        self.scorer.weights = weights.table.data()
        self.read("", ())

    def expect(self, int language, bint is_certain):
        """As `Tokenizer.expect`."""
        self.tokenizer.expect(language, is_certain)

    cdef int read(self, str text, object near, bytes allowed=None) except -1:
        self.tokenizer.read(text)
        self.lattice.prefetch_keys(self.tokenizer)
        self.tagger.tag(self.tokenizer)
        self.lattice.build(self.tokenizer)
        self.candidates.build(self.lattice, near, allowed)
        self.scorer.masked.assign(self.lattice.count, 0)
        return 0

    cdef bint score(self, bint tracing) except -1:
        """Score the lattice; return whether `steps` already holds the answer.

        A post with several mentions is searched once here, so that its candidates know of them.
        """
        self.scorer.tracing = tracing
        self.scorer.score_segments(self.candidates)
        if self.lattice.feature_set.search_rule < 2:
            return False
        self.beam.search(self.scorer)
        self.beam.best_steps(&self.steps)
        if not revise_candidates(self.candidates, self.steps):
            return True
        self.scorer.forget_links()
        return False

    cdef int search(self, str text, object near, bytes allowed=None) except -1:
        self.read(text, near, allowed)
        if not self.score(False):
            self.beam.search(self.scorer)
            self.beam.best_steps(&self.steps)
        return 0

    def decode(self, str text not None, near=(), bytes allowed=None):
        """(start, end, row or -1, span margin, rivals) for each mention.

        The rivals are the other links that it could take, as (score relative to its own, row or -1).
        """
        cdef int i, at, rival, chosen
        cdef const Span* span
        cdef double score
        self.search(text, near, allowed)
        agree_on_senses(self.scorer, &self.steps)
        self.margins.prepare(self.scorer, self.steps)
        mentions = []
        for i in range(<int>self.margins.mentions.size()):
            span = &self.lattice.spans[self.margins.mentions[i].span]
            chosen = self.margins.mentions[i].candidate
            score = self.margins.score_with(i, chosen)
            rivals = []
            for at in range(span.candidates.first, span.candidates.stop + 1):
                rival = at if at < span.candidates.stop else NIL
                if rival != chosen:
                    rivals.append((self.margins.score_with(i, rival) - score, self.row_of(rival)))
            mentions.append((
                self.lattice.tokens[span.left].start, span.end,
                self.row_of(chosen), self.margins.span_margin(i), rivals,
            ))
        return mentions

    cdef inline int row_of(self, int candidate) noexcept:
        return row_of(self.candidates, candidate)

cdef enum:
    # A busy Python thread would keep the GIL for 5 ms, which a shorter batch should not wait for.
    FEWEST_CHARACTERS_WITHOUT_GIL = 2000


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
    cdef Overruler overruler
    cdef vector[Step] steps
    cdef bytes allowed
    cdef Floors floors
    cdef bint prunes

    def __init__(
        self, Tokenizer tokenizer not None, Tagger tagger not None, FeatureSet feature_set not None,
        Weights weights not None, int beam_width, bint has_phrases, Priors priors=None, floors=None,
    ):
        """`floors` are those of pruning.pxi. Only `decode` and `decode_many` prune."""
        self.prunes = floors is not None
        if self.prunes:
            self.floors.unmatched_tokens, self.floors.matched_tokens, self.floors.segment = floors
            require(isfinite(self.floors.unmatched_tokens + self.floors.matched_tokens + self.floors.segment), "the floors")
        self.tokenizer, self.tagger, self.weights = tokenizer, tagger, weights
        self.lattice = Lattice(tokenizer.vocabulary, feature_set, has_phrases)
        self.candidates = Candidates(self.lattice, priors)
        self.scorer = Scorer(self.candidates, weights)
        self.beam, self.margins = Beam(beam_width, self.scorer), Margins(self.scorer)

    def expect(self, int language, bint is_certain):
        """As `Tokenizer.expect`."""
        self.tokenizer.expect(language, is_certain)

    def obey(self, Rulebook rulebook not None):
        """Let these rules overrule what `decode` and `decode_many` find."""
        self.overruler = Overruler(rulebook, self.lattice)

    def overrule(self, str text not None, decoded, bytes allowed=None):
        """Apply the rules to mentions that were found elsewhere.

        Gives the new mentions, and (start, end, row, NIL or NO_PLACE) for each name that a rule governs.
        """
        cdef Findings findings = Findings(self.lattice.places)
        cdef Ruling ruling
        if self.overruler is None:
            return decoded, []
        findings.add(text, decoded)
        self.read(text, (), allowed)
        self.overruler.overrule(findings, self.candidates.is_allowed)
        return findings.decoded(0), [(ruling.start, ruling.end, ruling.row) for ruling in self.overruler.rulings]

    def correct(self, Corrections corrections not None):
        """Add these to the scores from now on."""
        self.lattice.corrector = Corrector(corrections)
        self.lattice.longest = max(self.lattice.longest, corrections.longest)

    def decode(self, str text not None, near=(), bytes allowed=None):
        """The post's mentions, as `Findings.decoded` gives them."""
        return self.decode_many([text], [near] if near else None, None, allowed).decoded(0)

    cpdef Findings decode_many(self, list texts, list near, list expected, bytes allowed, bint has_company=False):
        """Decode posts while other threads run. Unless None, `near` and `expected` have a value for each.

        `has_company` says that other threads decode too, so that even a short post should let them.
        """
        cdef Findings findings = Findings(self.lattice.places)
        cdef vector[vector[Point]] points
        cdef vector[pair[int, bint]] languages
        cdef object last = None
        self.allow(allowed)
        findings.characters.reserve(sum(map(len, texts)) + len(texts))
        for text in texts:
            findings.texts.push_back(append_text(&findings.characters, <str?>text))
        if near is not None:
            points = near
        if expected is not None and self.tokenizer.identifier is not None:
            for given in expected:
                # Most are one and the same.
                languages.push_back(languages.back() if given is last and not languages.empty() else <pair[int, bint]>given)
                last = given
        points.resize(findings.texts.size())
        if findings.characters.size() < FEWEST_CHARACTERS_WITHOUT_GIL and not has_company:
            self.find_all(points, languages, findings)
        else:
            with nogil:
                self.find_all(points, languages, findings)
        return findings

    cdef int allow(self, bytes allowed) except -1:
        self.candidates.is_allowed = <const char*>optional_array(allowed, self.lattice.places.count, "the allowed rows") if allowed else NULL
        self.allowed = allowed
        return 0

    cdef int read(self, str text, object near, bytes allowed=None) except -1:
        cdef vector[Point] points = near or ()
        self.allow(allowed)
        self.tokenizer.read(text)
        return self.build_lattice(points)

    cdef int find_all(self, const vector[vector[Point]]& near, const vector[pair[int, bint]]& expected, Findings findings) except -1 nogil:
        cdef size_t i
        for i in range(findings.texts.size()):
            if i < expected.size():
                self.tokenizer.identifier.expect(expected[i].first, expected[i].second)
            self.tokenizer.read_characters(findings.characters.data() + findings.texts[i].first, findings.texts[i].stop - findings.texts[i].first)
            self.build_lattice(near[i])
            self.search(self.prunes)
            agree_on_senses(self.scorer, &self.steps)
            self.note_mentions(findings)
            if self.overruler is not None:
                self.overruler.overrule(findings, self.candidates.is_allowed)
        return 0

    cdef int build_lattice(self, const vector[Point]& near) except -1 nogil:
        self.lattice.lookahead.list_runs(self.tokenizer)
        self.tagger.tag(self.tokenizer)
        if self.lattice.corrector is not None:
            self.lattice.corrector.points = key_of_points(near)
        self.lattice.build(self.tokenizer)
        self.candidates.near = near
        self.scorer.masked.assign(self.lattice.count, 0)
        return 0

    cdef int score_tokens(self, bint tracing) except -1 nogil:
        self.scorer.start(tracing)
        self.scorer.make_token_features()
        self.candidates.read_context()  # while the weights are on their way
        return self.scorer.sum_tokens()

    cdef bint score(self, bint tracing, bint prunes) except -1 nogil:
        """Score the lattice; return whether `steps` already holds the answer.

        A post with several mentions is searched once here, so that its candidates know of them.
        """
        self.score_tokens(tracing)
        if prunes:
            prune_by_tokens(self.scorer, &self.floors)
        self.candidates.select_all()
        self.scorer.score_segments()
        if prunes:
            prune_by_segments(self.scorer, &self.floors)
        if self.lattice.feature_set.search_rule < 2:
            return False
        self.search_beam(prunes)
        if not revise_candidates(self.candidates, self.steps):
            return True
        self.scorer.forget_links()
        return False

    cdef int search(self, bint prunes) except -1 nogil:
        if not self.score(False, prunes):
            self.search_beam(prunes)
        return 0

    cdef int search_beam(self, bint prunes) except -1 nogil:
        # Only links could make up for a lost lead, and the last floor says how much they can.
        self.beam.search(max(0.0, -self.floors.segment) if prunes else INFINITY)
        return self.beam.best_steps(&self.steps)

    cdef int note_mentions(self, Findings findings) except -1 nogil:
        cdef int i, at, rival, chosen, first, first_mention = findings.mentions.size()
        cdef const Span* span
        cdef double score
        self.margins.prepare(self.steps)
        for i in range(<int>self.margins.mentions.size()):
            span = &self.lattice.spans[self.margins.mentions[i].span]
            chosen, first = self.margins.mentions[i].candidate, findings.rivals.size()
            score = self.margins.score_with(i, chosen)
            for at in range(span.candidates.first, span.candidates.stop + 1):
                rival = at if at < span.candidates.stop else NIL
                if rival != chosen:
                    findings.rivals.push_back(Rival(self.margins.score_with(i, rival) - score, self.row_of(rival)))
            findings.mentions.push_back(Found(
                self.lattice.tokens[span.left].start, span.end, self.row_of(chosen),
                self.margins.span_margin(i), Range(first, findings.rivals.size()),
            ))
        findings.posts.push_back(Range(first_mention, findings.mentions.size()))
        return 0

    cdef inline int row_of(self, int candidate) noexcept nogil:
        return row_of(self.candidates, candidate)

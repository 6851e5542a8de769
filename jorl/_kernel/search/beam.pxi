# Algorithm 1. B[i] holds the k best structures that cover the first i tokens:
#     recognition:  B[i] = k-best { y + S(j, i, t) : y in B[j], t in {O, NPOI, POI} }
#     linking:      B[i] = k-best { y + L(j, i, e) if y ends in a POI, else y : y in B[i] }
# Hypotheses are back-pointers into one pool; B[i] is a range of it. A token in no span adds nothing to
# any structure, so B[i] is then B[i - 1], and its step is filled in at the end.

cdef struct Hypothesis:
    double score
    Step step
    int previous
    int last_mention  # the latest hypothesis before it on its path that ends in a POI, or -1
    bint allowed  # by the labels, all along its path


# The hypotheses of an earlier beam, each extended by one segment. They are in order, as that beam is.
cdef struct Extension:
    double next_score  # of the best one that is left, or minus infinity
    Range rest  # in the pool
    double score
    double cost
    Step step


cdef enum:
    FREE = -2  # a token that no label covers
    IGNORED = -1


@cython.final
cdef class Labels:
    """What partial labels allow, and the margin by which each kind of mistake must lose."""

    cdef vector[int] of_token  # FREE, IGNORED or the index of the span that is its gold mention
    cdef vector[u8] allows_candidate
    cdef vector[u8] allows_nil  # for each span
    cdef double false_cost, missed_cost, link_cost

    cdef double segment_cost(self, Step step, int left) noexcept nogil:
        """0 if the labels allow the segment."""
        cdef int at, gold = 0
        cdef bint ignored = False
        cdef double missed = 0
        if step.segment == Segment.POI and self.of_token[left] == step.span:
            return 0
        for at in range(left, step.token + 1):
            ignored |= self.of_token[at] == IGNORED
            if self.of_token[at] >= 0:
                gold += 1
                missed += self.missed_cost * (at == 0 or self.of_token[at - 1] != self.of_token[at])
        if step.segment == Segment.POI and (gold or not ignored):
            return self.false_cost + missed
        return max(missed, 1e-6) if gold else 0

    cdef inline bint allows_link(self, Choice mention) noexcept nogil:
        if mention.candidate == NIL:
            return self.allows_nil[mention.span]
        return self.allows_candidate[mention.candidate]


@cython.final
cdef class Beam:
    cdef int width
    cdef Scorer scorer
    cdef Labels labels  # None when linking
    cdef bint constrained  # keep only what the labels allow
    cdef vector[Hypothesis] pool
    cdef vector[Range] beams
    cdef int token  # the last that the beam being filled covers
    cdef vector[Hypothesis] best  # the beam being filled, best first
    cdef vector[Hypothesis] recognised
    cdef vector[Extension] extensions

    def __init__(self, int width, Scorer scorer):
        if width < 1:
            raise ValueError("the beam width must be at least 1")
        self.width, self.scorer = width, scorer

    cdef int search(self, double depth) except -1 nogil:
        """A hypothesis that falls more than `depth` behind the best is dropped."""
        cdef int token
        self.start()
        for token in range(self.scorer.lattice.count):
            self.token = token
            if self.scorer.lattice.in_span[token]:
                self.recognise(token)
                self.link()
                while self.best.back().score < self.best[0].score - depth:
                    self.best.pop_back()
            self.close()
        return 0

    cdef int start(self) except -1 nogil:
        self.best.assign(1, Hypothesis(0, Step(-1, -1, NIL, Segment.O), -1, -1, True))
        self.pool = self.best
        self.beams.resize(self.scorer.lattice.count + 1)
        self.beams[0], self.token = Range(0, 1), -1
        return 0

    cdef inline int close(self) except -1 nogil:
        if self.scorer.lattice.in_span[self.token]:
            self.beams[self.token + 1] = Range(self.pool.size(), self.pool.size() + self.best.size())
            self.pool.insert(self.pool.end(), self.best.begin(), self.best.end())
        else:
            self.beams[self.token + 1] = self.beams[self.token]
        return 0

    cdef inline bint has_room_for(self, double score) noexcept nogil:
        return <int>self.best.size() < self.width or score > self.best.back().score

    cdef inline int offer(self, const Hypothesis& hypothesis) except -1 nogil:
        """Keep the k best; of equal scores the earlier wins, so ties go to popular rows."""
        if not self.has_room_for(hypothesis.score):
            return 0
        if <int>self.best.size() < self.width:
            self.best.push_back(hypothesis)
        cdef int at = self.best.size() - 1
        while at and self.best[at - 1].score < hypothesis.score:
            self.best[at] = self.best[at - 1]
            at -= 1
        self.best[at] = hypothesis
        return 0

    cdef int recognise(self, int token) except -1 nogil:
        cdef const Span* span
        cdef int index
        self.token = token
        if not self.scorer.lattice.in_span[token]:
            return 0
        self.extensions.clear()
        if not self.scorer.lattice.matches(token, token):
            self.append(Step(token, -1, NIL, Segment.O), token, self.scorer.tokens[token].by_position[OUTSIDE])
        for index in range(self.scorer.lattice.first_span[max(0, token - self.scorer.lattice.longest + 1)], self.scorer.lattice.first_span[token + 1]):
            span = &self.scorer.lattice.spans[index]
            if span.right == token and span.standing != DROPPED:
                if is_matched(span):
                    self.append(Step(token, index, NIL, Segment.NPOI), span.left, self.scorer.spans[index].npoi)
                if span.standing == OPEN:
                    self.append(Step(token, index, UNLINKED, Segment.POI), span.left, self.scorer.spans[index].poi)
        return self.merge_extensions()

    cdef inline int append(self, Step step, int left, double score) except -1 nogil:
        cdef double cost = self.labels.segment_cost(step, left) if self.labels is not None else 0
        cdef Range beam = self.beams[left]
        if beam.first < beam.stop and not (cost and self.constrained):
            self.extensions.push_back(Extension(self.pool[beam.first].score + score + cost, beam, score, cost, step))
        return 0

    cdef int merge_extensions(self) except -1 nogil:
        """Keep the k best; of equal scores the earlier wins, so ties go to O."""
        cdef Extension* extensions = self.extensions.data()
        cdef Extension* top
        cdef const Hypothesis* pool = self.pool.data()
        cdef const Hypothesis* before
        cdef int i, at, kept, total = 0, count = self.extensions.size()
        for i in range(count):
            total += extensions[i].rest.stop - extensions[i].rest.first
        self.best.resize(min(total, self.width))
        for kept in range(min(total, self.width)):
            top = extensions
            for i in range(1, count):
                top = extensions + i if extensions[i].next_score > top.next_score else top
            at = top.rest.first
            before = pool + at
            self.best[kept] = Hypothesis(
                top.next_score, top.step, at, at if before.step.segment == Segment.POI else before.last_mention,
                before.allowed and not top.cost,
            )
            top.rest.first += 1
            top.next_score = before[1].score + top.score + top.cost if at + 1 < top.rest.stop else -INFINITY
        return 0

    cdef int link(self) except -1 nogil:
        cdef size_t i
        for i in range(self.best.size() if self.scorer.lattice.in_span[self.token] else 0):
            if self.best[i].step.candidate == UNLINKED:
                break
        else:
            return 0
        self.recognised.swap(self.best)
        self.best.clear()
        for i in range(self.recognised.size()):
            if self.recognised[i].step.candidate == UNLINKED:
                self.link_last_segment(&self.recognised[i])
            else:
                self.offer(self.recognised[i])
        return 0

    cdef int link_last_segment(self, const Hypothesis* unlinked) except -1 nogil:
        cdef Hypothesis linked = unlinked[0]
        cdef Range candidates = self.scorer.lattice.spans[unlinked.step.span].candidates
        cdef Choice mention
        cdef Choice earlier[NEIGHBOURS]
        cdef int i, count = 0, at = unlinked.last_mention
        cdef bint allowed
        while at >= 0 and count < NEIGHBOURS:
            earlier[count] = Choice(self.pool[at].step.span, self.pool[at].step.candidate)
            count += 1
            at = self.pool[at].last_mention
        if not self.scorer.spans[unlinked.step.span].links_scored:
            self.scorer.score_links(unlinked.step.span)
        for i in range(candidates.first, candidates.stop + 1):
            mention = Choice(unlinked.step.span, i if i < candidates.stop else NIL)
            allowed = self.labels is None or self.labels.allows_link(mention)
            if not allowed and self.constrained:
                continue
            linked.step.candidate = mention.candidate
            linked.allowed = unlinked.allowed and allowed
            linked.score = (
                unlinked.score + self.scorer.link(mention).score
                + self.scorer.global_score(mention, earlier, count)
                + (0 if allowed else self.labels.link_cost)
            )
            self.offer(linked)
        return 0

    cdef bint holds_allowed(self) noexcept nogil:
        cdef size_t i
        for i in range(self.best.size()):
            if self.best[i].allowed:
                return True
        return False

    cdef int best_steps(self, vector[Step]* steps) except -1 nogil:
        """The structure at the top of the beam being filled."""
        cdef const Hypothesis* hypothesis = &self.best[0]
        cdef int token = self.token
        steps.clear()
        while token >= 0:
            if token > hypothesis.step.token:
                steps.push_back(Step(token, -1, NIL, Segment.O))
            else:
                steps.push_back(hypothesis.step)
                token = self.scorer.lattice.spans[hypothesis.step.span].left if hypothesis.step.span >= 0 else token
                hypothesis = &self.pool[hypothesis.previous]
            token -= 1
        reverse(steps.begin(), steps.end())
        return 0

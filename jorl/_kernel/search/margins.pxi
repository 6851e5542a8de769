# How clearly a decoded mention won, which calibration turns into a confidence.
#
# The span margin compares the best structure with the span to the best without it, by local scores:
#     forward[i]  = max over segments (j, i) of forward[j] + score
#     backward[j] = max over segments (j, i) of score + backward[i]
# Both have one entry for each gap between tokens.

cdef struct Edge:
    int left
    int stop
    int poi_span  # -1 for O and NPOI
    double score


@cython.final
cdef class Margins:
    cdef Scorer scorer
    cdef vector[Choice] mentions
    cdef vector[Edge] edges  # ordered by left token
    cdef vector[int] first_edge
    cdef vector[double] forward, backward

    def __init__(self, Scorer scorer not None):
        self.scorer = scorer

    cdef int prepare(self, const vector[Step]& steps) except -1 nogil:
        cdef int count = self.scorer.lattice.count
        cdef size_t i
        cdef const Edge* edge
        self.mentions.clear()
        for i in range(steps.size()):
            if steps[i].segment == Segment.POI:
                self.mentions.push_back(Choice(steps[i].span, steps[i].candidate))
        if self.mentions.empty():
            return 0
        self.list_edges()
        self.forward.assign(count + 1, -INFINITY)
        self.backward.assign(count + 1, -INFINITY)
        self.forward[0] = self.backward[count] = 0
        for i in range(self.edges.size()):
            edge = &self.edges[i]
            self.forward[edge.stop] = max(self.forward[edge.stop], self.forward[edge.left] + edge.score)
            edge = &self.edges[self.edges.size() - 1 - i]
            self.backward[edge.left] = max(self.backward[edge.left], edge.score + self.backward[edge.stop])
        return 0

    cdef int list_edges(self) except -1 nogil:
        cdef const Span* span
        cdef int left, index, i
        cdef double link
        self.edges.clear()
        self.first_edge.resize(self.scorer.lattice.count + 1)
        for left in range(self.scorer.lattice.count):
            self.first_edge[left] = self.edges.size()
            if not self.scorer.lattice.in_span[left]:
                self.edges.push_back(Edge(left, left + 1, -1, 0))
                continue
            if not self.scorer.lattice.matches(left, left):
                self.edges.push_back(Edge(left, left + 1, -1, self.scorer.tokens[left].by_position[OUTSIDE]))
            for index in range(self.scorer.lattice.first_span[left], self.scorer.lattice.first_span[left + 1]):
                span = &self.scorer.lattice.spans[index]
                if is_matched(span) and span.standing != DROPPED:
                    self.edges.push_back(Edge(left, span.right + 1, -1, self.scorer.spans[index].npoi))
                # A span that never reached the beam is no rival.
                if self.scorer.spans[index].links_scored:
                    link = self.scorer.spans[index].nil.score
                    for i in range(span.candidates.first, span.candidates.stop):
                        link = max(link, self.scorer.links[i].score)
                    self.edges.push_back(Edge(left, span.right + 1, index, self.scorer.spans[index].poi + link))
        self.first_edge[self.scorer.lattice.count] = self.edges.size()
        return 0

    cdef double span_margin(self, int mention) noexcept nogil:
        cdef int index = self.mentions[mention].span, left = self.scorer.lattice.spans[index].left, i
        cdef double through, with_span = -INFINITY, without = -INFINITY
        cdef const Edge* edge
        # Every structure has exactly one segment over the span's first token.
        for i in range(self.first_edge[max(0, left - self.scorer.lattice.longest + 1)], self.first_edge[left + 1]):
            edge = &self.edges[i]
            if edge.stop > left:
                through = self.forward[edge.left] + edge.score + self.backward[edge.stop]
                if edge.poi_span == index:
                    with_span = through
                else:
                    without = max(without, through)
        return with_span - without

    cdef double score_with(self, int mention, int candidate) noexcept nogil:
        """The part of the structure's score that changes if this mention takes that link."""
        cdef Choice earlier[NEIGHBOURS]
        cdef int i, count, chosen = self.mentions[mention].candidate
        self.mentions[mention].candidate = candidate
        cdef double score = self.scorer.link(self.mentions[mention]).score
        for i in range(mention, min(<int>self.mentions.size(), mention + NEIGHBOURS + 1)):
            count = mentions_before(self.mentions.data(), i, earlier)
            score += self.scorer.global_score(self.mentions[i], earlier, count)
        self.mentions[mention].candidate = chosen
        return score

# What a batch of posts was found to hold, kept in plain arrays until Python may run again.

cdef struct Rival:
    double score  # relative to the mention's own link
    int row  # or NIL


cdef struct Found:
    int start
    int end
    int row  # or NIL
    double span_margin  # infinite if a rule gave it
    Range rivals


@cython.final
cdef class Findings:
    cdef Places places
    cdef vector[u32] characters
    cdef vector[Range] texts  # among them
    cdef vector[Found] mentions
    cdef vector[Rival] rivals
    cdef vector[Range] posts  # their mentions

    def __init__(self, Places places not None):
        self.places = places

    def add(self, str text not None, decoded):
        """Append a post that was decoded elsewhere. Its mentions are tuples, as `decoded` returns."""
        cdef int first = self.mentions.size(), first_rival
        for start, end, row, margin, rivals in decoded:
            require(0 <= start < end <= len(text) and NIL <= row < self.places.count, "the mentions")
            first_rival = self.rivals.size()
            for score, other in rivals:
                require(NIL <= other < self.places.count, "the rivals")
                self.rivals.push_back(Rival(score, other))
            self.mentions.push_back(Found(start, end, row, margin, Range(first_rival, self.rivals.size())))
        self.texts.push_back(append_text(&self.characters, text))
        self.posts.push_back(Range(first, self.mentions.size()))

    cpdef list decoded(self, size_t post):
        """(start, end, row or -1, span margin, rivals) for each of a post's mentions.

        The rivals are the other links that it could take, as (score relative to its own, row or -1).
        """
        cdef Range found = self.posts.at(post)
        cdef const Found* x
        cdef int i, at
        mentions = []
        for i in range(found.first, found.stop):
            x = &self.mentions[i]
            rivals = [(self.rivals[at].score, self.rivals[at].row) for at in range(x.rivals.first, x.rivals.stop)]
            mentions.append((x.start, x.end, x.row, x.span_margin, rivals))
        return mentions

    def mentions_of(self, list texts not None, Curves curves not None, double least, link_of, Records make not None):
        """For each post, a tuple of its mentions whose confidence is at least `least`, with no alternatives."""
        cdef const Found* x
        cdef double confidence
        cdef size_t post
        cdef int i
        require(<size_t>len(texts) == self.posts.size(), "the texts")
        answers = []
        for post in range(self.posts.size()):
            mentions = ()
            if self.posts[post].first < self.posts[post].stop:
                text, mentions = <str?>texts[post], []
                for i in range(self.posts[post].first, self.posts[post].stop):
                    x = &self.mentions[i]
                    confidence = self.confidence(x, curves)
                    if confidence >= least:
                        link = None if x.row == NIL else link_of(x.row)
                        mentions.append(make.of((x.start, x.end, text[x.start:x.end], confidence, link, (), None)))
            answers.append(tuple(mentions))
        return answers

    cdef double confidence(self, const Found* mention, Curves curves) noexcept:
        cdef double best = -INFINITY
        cdef int i
        if mention.row == NIL:
            return curves.confidence(mention.span_margin, False, 0, 0)
        for i in range(mention.rivals.first, mention.rivals.stop):
            best = max(best, self.rivals[i].score)
        return curves.confidence(mention.span_margin, True, -best, self.places.rows[mention.row].prominence)

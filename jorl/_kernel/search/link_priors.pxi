# How a collection's priors, and corrections, enter a span's links. They yield to the post's own evidence,
# and they only choose among the links: whether the span is a place at all is left to its word's prior.

cdef bint is_settled_by_wording(Candidates candidates, int index) noexcept nogil:
    """As "Paris" is in a post that has "Paris, France"."""
    cdef const Binding* binding = &candidates.bindings.items[index]
    cdef const Span* span = &candidates.lattice.spans[index]
    if binding.holding or (binding.best_placement and binding.area_size < TOWN_SIZED):
        return True
    return candidates.knows_mentions and (
        candidates.senses.sense_of(span) != NO_SENSE or is_missing_from_its_area(candidates, index)
    )


cdef inline bint is_pointed_to(Candidates candidates, const Candidate* candidate, const Candidate* usual) noexcept nogil:
    """Whether the post says more for this row than for the collection's choice."""
    if (
        candidate.placement > usual.placement or candidate.in_plural > usual.in_plural
        or candidate.address_phrase > usual.address_phrase
    ):
        return True
    if candidates.has_near and candidate.near_km < min(<float>NEAR_KM, usual.near_km):
        return True
    return (
        candidate.support.near + candidate.support.state + candidate.support.country
        > usual.support.near + usual.support.state + usual.support.country + 0.75
    )


cdef void add_link_priors(Scorer scorer, int index) noexcept nogil:
    cdef const Span* span = &scorer.lattice.spans[index]
    cdef const Circle* sense = scorer.candidates.priors.sense_of(scorer.lattice, span)
    cdef LinkScore* nil = &scorer.spans[index].nil
    cdef LinkScore* link
    cdef Candidate usual
    cdef double usual_score = nil.score, before = nil.score, after, rival, bonus
    cdef int i
    memset(&usual, 0, sizeof(Candidate))
    usual.row, usual.near_km = NIL, INFINITY
    usual.prior = sense.bonus if sense != NULL and sense.km == 0 and scorer.candidates.is_allowed == NULL else 0
    for i in range(span.candidates.first, span.candidates.stop):
        before = max(before, scorer.links[i].score)
        if scorer.candidates.items[i].prior > 0 and (usual.row == NIL or scorer.links[i].score > usual_score):
            usual, usual_score = scorer.candidates.items[i], scorer.links[i].score
    if usual.prior <= 0 or is_settled_by_wording(scorer.candidates, index):
        return
    bonus = usual.prior
    if sense:
        rival = -INFINITY if usual.row == NIL else nil.score
        for i in range(span.candidates.first, span.candidates.stop):
            if not scorer.candidates.items[i].prior:
                rival = max(rival, scorer.links[i].score)
        bonus = max(0.0, rival + sense.bonus - usual_score)
    nil.prior = bonus if usual.row == NIL else 0
    after = nil.score + nil.prior
    for i in range(span.candidates.first, span.candidates.stop):
        link = &scorer.links[i]
        link.prior = bonus * (scorer.candidates.items[i].prior > 0 or is_pointed_to(scorer.candidates, &scorer.candidates.items[i], &usual))
        after = max(after, link.score + link.prior)
    for i in range(span.candidates.first, span.candidates.stop + 1):
        link = &scorer.links[i] if i < span.candidates.stop else nil
        link.prior -= after - before
        link.score += link.prior


cdef inline bint is_far_afield(Candidates candidates, int index, const Candidate* labeled) noexcept nogil:
    """Whether a famous name stands among several others, none of them near its labeled namesake."""
    return (
        candidates.knows_mentions and candidates.region.name_count() > FEWEST_OTHER_NAMES and labeled.entry != NULL
        and labeled.entry.priority < FAMOUS_PRIORITY <= candidates.lattice.best_entry(index).priority
        and labeled.support.near + labeled.support.state < 0.5
    )


cdef void correct_links(Scorer scorer, int index) noexcept nogil:
    cdef const LinkCorrection* correction = link_correction_of(scorer.lattice, index)
    cdef Range rows = scorer.lattice.spans[index].candidates
    cdef LinkScore* nil = &scorer.spans[index].nil
    cdef LinkScore* link
    cdef const Candidate* candidate
    cdef Candidate labeled
    cdef double score = -INFINITY, rival = -INFINITY, after = -INFINITY, bonus
    cdef int i
    if correction.yields and is_settled_by_wording(scorer.candidates, index):
        return
    memset(&labeled, 0, sizeof(Candidate))
    labeled.near_km = INFINITY
    if correction.site == NO_SITE:
        score = nil.score
    else:
        rival = nil.score
    for i in range(rows.first, rows.stop):
        if not scorer.candidates.items[i].is_corrected:
            rival = max(rival, scorer.links[i].score)
        elif scorer.links[i].score > score:
            labeled, score = scorer.candidates.items[i], scorer.links[i].score
    bonus = min(<double>correction.most_bonus, rival + correction.lead - score)
    if score == -INFINITY or bonus <= 0 or correction.yields and is_far_afield(scorer.candidates, index, &labeled):
        return
    nil.correction = bonus * (correction.site == NO_SITE)
    after = nil.score + nil.correction
    for i in range(rows.first, rows.stop):
        candidate, link = &scorer.candidates.items[i], &scorer.links[i]
        if candidate.is_corrected or correction.yields and is_pointed_to(scorer.candidates, candidate, &labeled):
            link.correction = bonus
        after = max(after, link.score + link.correction)
    for i in range(rows.first, rows.stop + 1):
        link = &scorer.links[i] if i < rows.stop else nil
        link.correction -= after - max(score, rival)
        link.score += link.correction

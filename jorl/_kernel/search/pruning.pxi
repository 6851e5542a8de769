# Most spans are hopeless long before they are scored in full. A span's lead is its score as a POI less
# its score as none. A model may give floors, under which it never found the lead of a mention: for the
# scores of the tokens alone, and then for those of the whole segment, before any link.

cdef struct Floors:
    double unmatched_tokens
    double matched_tokens
    double segment


cdef inline double lead_of(Scorer scorer, int span) noexcept nogil:
    return scorer.spans[span].poi - scorer.spans[span].npoi


cdef inline bint is_tied(Scorer scorer, int span) noexcept nogil:
    """A name beside its area may be any everyday word: "West, Texas", "Moore, OK"."""
    cdef const Binding* binding = &scorer.candidates.bindings.items[span]
    return is_matched(&scorer.lattice.spans[span]) and (binding.area >= 0 or binding.plural or binding.binds_match)


cdef void prune_by_tokens(Scorer scorer, const Floors* floors) noexcept nogil:
    cdef Span* span
    cdef int i
    for i in range(<int>scorer.spans.size()):
        span = &scorer.lattice.spans[i]
        if not is_matched(span):
            span.standing = DROPPED if lead_of(scorer, i) < floors.unmatched_tokens else OPEN
        elif lead_of(scorer, i) < floors.matched_tokens and not is_tied(scorer, i):
            span.standing = NO_POI
    drop_settled_stretches(scorer.lattice)


cdef void prune_by_segments(Scorer scorer, const Floors* floors) noexcept nogil:
    cdef Span* span
    cdef int i
    for i in range(<int>scorer.spans.size()):
        span = &scorer.lattice.spans[i]
        if span.standing == OPEN and lead_of(scorer, i) < floors.segment:
            span.standing = NO_POI if is_matched(span) else DROPPED
    drop_settled_stretches(scorer.lattice)


cdef void drop_settled_stretches(Lattice lattice) noexcept nogil:
    """Where no span of an overlapping run can be a POI, the choice between O and NPOI changes no answer."""
    cdef Span* spans = lattice.spans.data()
    cdef int i, right, first = 0, stop, count = lattice.spans.size()
    cdef bint is_open
    if count:
        memset(lattice.in_span.data(), 0, lattice.count)
    while first < count:
        if spans[first].standing == DROPPED:
            first += 1
            continue
        stop, right, is_open = first, spans[first].right, False
        while stop < count and spans[stop].left <= right:
            if spans[stop].standing != DROPPED:
                right = max(right, spans[stop].right)
                is_open |= spans[stop].standing == OPEN
            stop += 1
        if is_open:
            memset(&lattice.in_span[spans[first].left], 1, right - spans[first].left + 1)
        for i in range(first, first if is_open else stop):
            spans[i].standing = DROPPED
        first = stop

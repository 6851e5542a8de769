# Table 2's profile, NIL and global features. None names a row, so weights fit any gazetteer.

cdef enum:
    NIL = -1
    NEIGHBOURS = 4  # earlier mentions that global features look at


# A POI segment with its link: indexes of a span and of a candidate, or NIL.
cdef struct Choice:
    int span
    int candidate


cdef void profile_features(Features* out, Candidates candidates, const Span* span, int index) noexcept nogil:
    cdef const Candidate* candidate = &candidates.items[index]
    cdef const Entry* entry = candidate.entry
    cdef const Row* row = &candidates.places.rows[candidate.row]
    cdef const Token* first = &candidates.lattice.tokens[span.left]
    cdef const Token* after = &candidates.lattice.tokens[span.right + 1]
    cdef int level = candidates.lattice.feature_set.popularity[row.prominence], rank = index - span.candidates.first
    cdef int gap = candidates.items[span.candidates.first].entry.priority - entry.priority
    cdef int match = span.match * 16 + entry.form
    add(out, Template.KIND_OF_PLACE, row.kind, 0, 0)
    add(out, Template.KIND_AND_WORD_BEFORE, (first - 1).lexeme.usage.word_class, row.kind, 0)
    add(out, Template.KIND_AND_CLASS_AFTER, after.lexeme.usage.word_class, row.kind, 0)
    add(out, Template.POPULARITY, level, 0, 0)
    add(out, Template.POPULARITY_OF_KIND, level >> 1, row.kind, 0)
    add(out, Template.POPULARITY_RANK, min(rank, 3), 0, 0)
    add_steps(out, Template.POPULARITY_GAP, candidates.lattice.feature_set.popularity_gap[max(0, gap)], 0)
    add(out, Template.POPULARITY_OF_EVERYDAY_NAME, level, (span.rarest.everyday + 2) // 3, span.words > 1)
    add(out, Template.POPULARITY_OF_FREQUENT_NAME, level, span.rarest.frequency >> 1, span.words > 1)
    add_steps(out, Template.STRENGTH_OF_NAME, min(candidates.lattice.feature_set.popularity[entry.priority], 5), 0)
    add(out, Template.ONLY_CANDIDATE, span.entries.stop - span.entries.first == 1, 0, 0)
    add(out, Template.KIND_OF_MATCH, match, row.kind, 0)
    add(out, Template.MATCH_AND_SHAPE, match, span.shape * 8 + candidates.lattice.casing, first.hashtag > 0)
    add(out, Template.MATCH_AND_POPULARITY, match, level, 0)
    add(out, Template.NAME_JACCARD, jaccard(span, entry), 0, 0)
    if candidates.places.visitors:
        add_steps(out, Template.VISITORS, min(candidates.places.visitors[candidate.row] + 1, 16) >> 1, 0)
    if candidates.places.ratings:
        add_steps(out, Template.RATING, min(candidates.places.ratings[candidate.row], 5), 0)
    if candidates.has_near:
        add_steps(out, Template.NEAR_WITHIN, candidates.lattice.feature_set.closeness(candidate.near_km), 0)
        if candidate.nearest and span.candidates.stop - span.candidates.first > 1:
            add(out, Template.NEAREST_CANDIDATE, candidates.lattice.feature_set.closeness(candidate.near_km) >= 3, 0, 0)
    add_steps(out, Template.ADDRESS_WORDS, min(candidate.address_words, 3), 0)
    if candidate.address_phrase:
        add(out, Template.ADDRESS_PHRASE, 0, 0, 0)
    if candidate.area_named:
        add_steps(out, Template.AREA_NAMED, candidate.area_named, 0)
        add(out, Template.AREA_NAMED, candidate.area_named, candidate.area_kind, 0)
    if candidate.area_named != NAMED_NEXT and candidates.area_follows_comma(span):
        add(out, Template.AREA_CONTRADICTED, row.kind, 1, 0)
    if candidate.holds_previous:
        add(out, Template.HOLDS_PLACE_BEFORE, entry.form, (first - 1).lexeme.word == COMMA, 0)
    # Section 4.5.2, mis-segmentation: "Cable Car" before "Bar", and "Starbucks Café".
    if after.lexeme.names_category and candidates.places.in_category(candidate.row, after.lexeme.word):
        add(out, Template.CATEGORY_LEFT_OFF, row.kind <= Kind.CITY, coarse_shape(after), 0)
    if span.match == WITHOUT_CATEGORY:
        add(out, Template.NAME_WITH_CATEGORY, row.kind <= Kind.CITY, coarse_shape(after - 1), 0)


cdef inline int jaccard(const Span* span, const Entry* entry) noexcept nogil:
    if span.match == WITHOUT_CATEGORY:
        return entry.jaccard * (span.words - 1) // span.words
    return entry.jaccard


cdef void nil_features(Features* out, Candidates candidates, const Span* span) noexcept nogil:
    cdef int i, level, overlap, count = span.candidates.stop - span.candidates.first
    cdef int low_level = 255, high_level = 0, levels = 0, low_overlap = 255, high_overlap = 0, overlaps = 0
    cdef bint exact = False
    cdef const Candidate* candidate
    add(out, Template.NO_CANDIDATE, count == 0, 0, 0)
    if is_under_segmented(candidates.lattice, span):
        add(out, Template.UNDER_SEGMENTED, is_place_word(candidates.lattice.tokens[span.right].lexeme), 0, 0)
    if not count:
        return
    for i in range(span.candidates.first, span.candidates.stop):
        candidate = &candidates.items[i]
        level = candidates.lattice.feature_set.popularity[candidates.places.rows[candidate.row].prominence]
        overlap = jaccard(span, candidate.entry)
        low_level, high_level, levels = min(low_level, level), max(high_level, level), levels + level
        low_overlap, high_overlap, overlaps = min(low_overlap, overlap), max(high_overlap, overlap), overlaps + overlap
        exact |= candidate.entry.form == Form.NAME and span.match == AS_WRITTEN
    add(out, Template.NIL_DESPITE_EXACT_NAME, exact, 0, 0)
    add(out, Template.NIL_POPULARITY, 0, low_level, 0)
    add(out, Template.NIL_POPULARITY, 1, high_level, 0)
    add(out, Template.NIL_POPULARITY, 2, levels // count, 0)
    add(out, Template.NIL_JACCARD, 0, low_overlap, 0)
    add(out, Template.NIL_JACCARD, 1, high_overlap, 0)
    add(out, Template.NIL_JACCARD, 2, overlaps // count, 0)
    if span.evidence != NAMED_NEXT and candidates.area_follows_comma(span):
        add(out, Template.AREA_CONTRADICTED, 0, 0, 0)


cdef inline bint has_global_features(Candidates candidates, Choice mention, const Choice* earlier, int count) noexcept nogil:
    """False where `global_features` surely has none, as for most of the spans that the beam tries."""
    cdef int i
    if not count:
        return False
    if candidates.places.has_addresses or candidates.lattice.spans[earlier[0].span].right + 1 == candidates.lattice.spans[mention.span].left:
        return True
    for i in range(count if mention.candidate != NIL else 0):
        if earlier[i].candidate != NIL:
            return True
    return False


cdef void global_features(
    Features* out, Candidates candidates, Choice mention, const Choice* earlier, int count
) noexcept nogil:
    """What a mention adds to a structure, given the mentions before it, latest first."""
    if not count:
        return
    cdef const Span* spans = candidates.lattice.spans.data()
    cdef int row = candidates.items[mention.candidate].row if mention.candidate != NIL else NIL
    cdef int i, other, linked = 0, shared = -1
    cdef bint in_address = False, nested = False, again = False
    cdef const Relation* relation
    cdef double least_km = INFINITY, coherence = 0
    if spans[earlier[0].span].right + 1 == spans[mention.span].left:
        add(out, Template.NEXT_TO_MENTION, row == NIL, earlier[0].candidate == NIL, candidates.lattice.tokens[spans[mention.span].left].hashtag)
    pair_features(out, candidates, mention, earlier[0])
    for i in range(count):
        # Section 4.5.2, under-segmentation: "VivoCity" is in the address of that "Golden Village".
        in_address |= candidates.places.has_addresses and row != NIL and candidates.address_has(row, &spans[earlier[i].span])
        if earlier[i].candidate == NIL:
            continue
        other = candidates.items[earlier[i].candidate].row
        in_address |= candidates.places.has_addresses and candidates.address_has(other, &spans[mention.span])
        if row == NIL:
            continue
        if other == row:
            again = True
            continue
        relation = candidates.geometry.relation(row, other)
        linked += 1
        least_km = min(least_km, relation.km)
        coherence += max(0.0, 1 - relation.km / candidates.places.extent_km)  # equation 3
        nested |= relation.is_nested
        shared = max(shared, relation.shared_kind)
    if in_address:
        add(out, Template.IN_ADDRESS_OF_NEIGHBOUR, 0, 0, 0)
    if again:
        add(out, Template.SAME_PLACE_AGAIN, 0, 0, 0)
    if linked:
        coherence /= linked  # equation 2
        add_steps(out, Template.COHERENCE, candidates.lattice.feature_set.coherence_level(coherence), 0)
        add_steps(out, Template.OTHER_PLACE_WITHIN, candidates.lattice.feature_set.closeness(least_km), 0)
        if nested:
            add(out, Template.CONTAINMENT, 0, 0, 0)
        else:
            add(out, Template.SHARED_AREA, shared + 1, 0, 0)

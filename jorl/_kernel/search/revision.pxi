# Between the two searches of a post: what its first mentions say about each other.
# And after the second: mentions of one name agree on one sense.

cdef bint revise_candidates(Candidates candidates, const vector[Step]& steps) except -1:
    """Choose the candidates again, knowing these mentions; return False if there are too few to tell anything."""
    cdef vector[Choice] mentions
    cdef Choice mention
    cdef size_t i
    for i in range(steps.size()):
        if steps[i].segment == Segment.POI:
            mentions.push_back(Choice(steps[i].span, steps[i].candidate))
    if mentions.size() < 2:
        return False
    candidates.region.clear(candidates.places)
    candidates.senses.clear()
    for mention in mentions:
        candidates.bindings.items[mention.span].is_mention = True
    for mention in mentions:
        if is_matched(&candidates.lattice.spans[mention.span]):
            note_sense(candidates, mention)
            if candidates.region.mentions.size() < 4 * MOST_NAMES:
                candidates.region.mentions.push_back(candidates.lattice.spans[mention.span].entries.first)
    for mention in mentions:
        if is_matched(&candidates.lattice.spans[mention.span]) and candidates.senses.sense_of(&candidates.lattice.spans[mention.span]) != NIL:
            if not is_missing_from_its_area(candidates, mention.span):
                candidates.region.add_open(candidates.lattice.spans[mention.span].entries, candidates.is_allowed)
    candidates.region.weigh()
    candidates.knows_mentions = True
    candidates.select_all()
    return True


cdef int note_sense(Candidates candidates, Choice mention) except -1:
    cdef const Span* span = &candidates.lattice.spans[mention.span]
    cdef const Candidate* chosen = &candidates.items[mention.candidate] if mention.candidate != NIL else NULL
    cdef Senses senses = candidates.senses
    if chosen != NULL and Kind.COUNTRY <= candidates.places.rows[chosen.row].kind <= Kind.COUNTY and senses.areas.size() < MOST_NAMES:
        senses.areas.push_back(Sense(span.entries.first, span.left, chosen.row))
        senses.has_hashtag_area |= candidates.lattice.tokens[span.left].hashtag > 0
    if senses.given.size() >= 4 * MOST_NAMES:
        return 0
    if chosen != NULL and (chosen.holds_bound or chosen.in_plural or (chosen.placement and candidates.bindings.is_bound(mention.span))):
        # The weight of an area's senses, and of a list's, is left to the names around them.
        if chosen.placement:
            senses.given.push_back(Sense(span.entries.first, span.left, chosen.row))
        if not chosen.in_plural:
            candidates.region.add_settled(span.entries.first, chosen.row)
    elif is_missing_from_its_area(candidates, mention.span):
        senses.given.push_back(Sense(span.entries.first, span.left, NIL))
    return 0


cdef bint is_missing_from_its_area(Candidates candidates, int span) noexcept:
    """Whether it is written as a place in a larger area, which has no row of its name."""
    cdef const Binding* binding = &candidates.bindings.items[span]
    return (
        candidates.bindings.is_bound(span) and not binding.best_placement and not binding.in_list
        and binding.joint in (COMMA_JOINT, IN_JOINT)
        and binding.area_size < min(<int>TOWN_SIZED, size_of(candidates.places.rows[candidates.lattice.best_entry(span).row].kind))
    )


cdef bint has_own_sense(Candidates candidates, int index) noexcept:
    """Whether the words beside it choose among its rows: "Paris, Texas", "Washington state"."""
    cdef const Span* span = &candidates.lattice.spans[index]
    cdef const Binding* binding = &candidates.bindings.items[index]
    return (
        binding.holding or binding.plural or candidates.senses.sense_of(span) != NO_SENSE
        or (candidates.bindings.is_bound(index) and (binding.best_placement or not binding.in_list))
        or is_place_word(&candidates.lattice.tokens[span.right + 1].lexeme)
        or is_place_word(&candidates.lattice.tokens[span.left - 2].lexeme)
    )


cdef int agree_on_senses(Scorer scorer, vector[Step]* steps) except -1:
    """Give the open mentions of each name the link whose local scores sum highest over them all.

    Shops are left alone: two mentions of a chain may well be two branches.
    """
    cdef Candidates candidates = scorer.candidates
    cdef const Span* span
    cdef Step* step
    cdef int at, i
    if not candidates.knows_mentions:
        return 0
    uses = {}
    for at in range(<int>steps.size()):
        step = &steps[0][at]
        if step.segment == Segment.POI and is_matched(&scorer.lattice.spans[step.span]) and not has_own_sense(candidates, step.span):
            if step.candidate == NIL or candidates.places.rows[candidates.items[step.candidate].row].kind < Kind.STREET:
                uses.setdefault(scorer.lattice.spans[step.span].entries.first, []).append(at)
    for same in uses.values():
        if len(same) < 2:
            continue
        options = [link_options(scorer, steps[0][<int>x].span) for x in same]
        chosen = {row_of(candidates, steps[0][<int>x].candidate) for x in same}
        totals = [(sum([x[row][0] for x in options]), row) for row in chosen if all([row in x for x in options])]
        if totals:
            for i in range(len(same)):
                steps[0][<int>same[i]].candidate = options[i][max(totals)[1]][1]
    return 0


cdef dict link_options(Scorer scorer, int span):
    """The score and the candidate of each row that a span may link to, and of NIL."""
    cdef Range candidates = scorer.lattice.spans[span].candidates
    cdef dict options = {NIL: (scorer.spans[span].nil.score, NIL)}
    cdef int i
    for i in range(candidates.first, candidates.stop):
        options[scorer.candidates.items[i].row] = (scorer.links[i].score, i)
    return options


cdef inline int row_of(Candidates candidates, int candidate) noexcept:
    return candidates.items[candidate].row if candidate >= 0 else NIL

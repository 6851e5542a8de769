# Between the two searches of a post: what its first mentions say about each other.
# And after the second: mentions of one name agree on one sense.

cdef bint revise_candidates(Candidates candidates, const vector[Step]& steps) except -1 nogil:
    """Choose the candidates again, knowing these mentions; return False if there are too few to tell anything."""
    cdef vector[Choice] mentions
    cdef Choice mention
    cdef size_t i, count = 0
    for i in range(steps.size()):
        count += steps[i].segment == Segment.POI
    if count < 2:
        return False
    mentions.reserve(count)
    for i in range(steps.size()):
        if steps[i].segment == Segment.POI:
            mentions.push_back(Choice(steps[i].span, steps[i].candidate))
    candidates.region.clear()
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


cdef int note_sense(Candidates candidates, Choice mention) except -1 nogil:
    cdef const Span* span = &candidates.lattice.spans[mention.span]
    cdef const Candidate* chosen = &candidates.items[mention.candidate] if mention.candidate != NIL else NULL
    if chosen != NULL and Kind.COUNTRY <= candidates.places.rows[chosen.row].kind <= Kind.COUNTY and candidates.senses.areas.size() < MOST_NAMES:
        candidates.senses.areas.push_back(Sense(span.entries.first, span.left, chosen.row))
        candidates.senses.has_hashtag_area |= candidates.lattice.tokens[span.left].hashtag > 0
    if candidates.senses.given.size() >= 4 * MOST_NAMES:
        return 0
    if chosen != NULL and (chosen.holds_bound or chosen.in_plural or (chosen.placement and candidates.bindings.is_bound(mention.span))):
        # The weight of an area's senses, and of a list's, is left to the names around them.
        if chosen.placement:
            candidates.senses.given.push_back(Sense(span.entries.first, span.left, chosen.row))
        if not chosen.in_plural:
            candidates.region.add_settled(span.entries.first, chosen.row)
    elif is_missing_from_its_area(candidates, mention.span):
        candidates.senses.given.push_back(Sense(span.entries.first, span.left, NIL))
    return 0


cdef bint is_missing_from_its_area(Candidates candidates, int span) noexcept nogil:
    """Whether it is written as a place in a larger area, which has no row of its name."""
    cdef const Binding* binding = &candidates.bindings.items[span]
    return (
        candidates.bindings.is_bound(span) and not binding.best_placement and not binding.in_list
        and binding.joint in (COMMA_JOINT, IN_JOINT)
        and binding.area_size < min(<int>TOWN_SIZED, size_of(candidates.places.rows[candidates.lattice.best_entry(span).row].kind))
    )


cdef bint has_own_sense(Candidates candidates, int index) noexcept nogil:
    """Whether the words beside it choose among its rows: "Paris, Texas", "Washington state"."""
    cdef const Span* span = &candidates.lattice.spans[index]
    cdef const Binding* binding = &candidates.bindings.items[index]
    return (
        binding.holding or binding.plural or candidates.senses.sense_of(span) != NO_SENSE
        or (candidates.bindings.is_bound(index) and (binding.best_placement or not binding.in_list))
        or is_place_word(candidates.lattice.tokens[span.right + 1].lexeme)
        or is_place_word(candidates.lattice.tokens[span.left - 2].lexeme)
    )


cdef int agree_on_senses(Scorer scorer, vector[Step]* steps) except -1 nogil:
    """Give the open mentions of each name the link whose local scores sum highest over them all.

    Shops are left alone: two mentions of a chain may well be two branches.
    """
    cdef vector[pair[int, int]] uses  # of a name, by a step
    cdef Step* step
    cdef size_t at, first = 0
    if not scorer.candidates.knows_mentions:
        return 0
    uses.reserve(steps.size())
    for at in range(steps.size()):
        step = &steps[0][at]
        if step.segment == Segment.POI and is_matched(&scorer.lattice.spans[step.span]) and not has_own_sense(scorer.candidates, step.span):
            if step.candidate == NIL or scorer.candidates.places.rows[scorer.candidates.items[step.candidate].row].kind < Kind.STREET:
                uses.push_back(pair[int, int](scorer.lattice.spans[step.span].entries.first, at))
    sort(uses.begin(), uses.end())
    for at in range(1, uses.size() + 1):
        if at == uses.size() or uses[at].first != uses[first].first:
            if at - first > 1:
                agree_on_sense(scorer, steps.data(), &uses[first], at - first)
            first = at
    return 0


cdef void agree_on_sense(Scorer scorer, Step* steps, const pair[int, int]* uses, int count) noexcept nogil:
    """Of the links that one of them chose and all could take, give the best to all."""
    cdef Range options = scorer.lattice.spans[steps[uses[0].second].span].candidates
    cdef int option, i, row, candidate, best_row = UNLINKED
    cdef double total, best = -INFINITY
    cdef bint is_chosen
    cdef Step* step
    for option in range(options.first, options.stop + 1):
        row, total, is_chosen = row_of(scorer.candidates, option if option < options.stop else NIL), 0, False
        for i in range(count):
            step = &steps[uses[i].second]
            candidate = candidate_for(scorer.candidates, step.span, row)
            if candidate == UNLINKED:
                break
            total += scorer.link(Choice(step.span, candidate)).score
            is_chosen |= row_of(scorer.candidates, step.candidate) == row
        else:
            if is_chosen and (total > best or total == best and row > best_row):
                best, best_row = total, row
    for i in range(count if best_row != UNLINKED else 0):
        step = &steps[uses[i].second]
        if not has_fixed_link(scorer.lattice, step.span):
            step.candidate = candidate_for(scorer.candidates, step.span, best_row)


cdef int candidate_for(Candidates candidates, int span, int row) noexcept nogil:
    """UNLINKED if the span cannot link to the row."""
    cdef Range options = candidates.lattice.spans[span].candidates
    cdef int i
    for i in reversed(range(options.first, options.stop)):
        if candidates.items[i].row == row:
            return i
    return NIL if row == NIL else UNLINKED


cdef inline int row_of(Candidates candidates, int candidate) noexcept nogil:
    return candidates.items[candidate].row if candidate >= 0 else NIL

# What the rest of a post says about a link: the area that binds it, its list, and the other places.

cdef inline int steps_of(float weight) noexcept nogil:
    return (weight > 0.12) + (weight > 0.4) + (weight > 0.75) + (weight > 1.5) + (weight > 2.5) + (weight > 4.5)


cdef inline int wording_of(const Binding* binding) noexcept nogil:
    return (binding.joint * 8 + binding.area_size) * 2 + binding.in_list


cdef inline int obscurity_of(Places places, const Entry* entry) noexcept nogil:
    """Merging leaves an article whose name mostly means something else as a variant of no rank."""
    cdef int prominence = places.rows[entry.row].prominence
    return (prominence < 2) + (prominence < 1) if places.is_wide and entry.form == Form.VARIANT else 0


cdef void bound_segment_features(Features* out, Candidates candidates, int index) noexcept nogil:
    """An area after it is evidence for a name, even an everyday one: "in West, Texas"."""
    cdef const Binding* binding = &candidates.bindings.items[index]
    cdef const Span* span = &candidates.lattice.spans[index]
    cdef const Token* first = &candidates.lattice.tokens[span.left]
    if is_matched(span) and obscurity_of(candidates.lattice.places, candidates.lattice.best_entry(index)):
        add(out, Template.OBSCURE_SEGMENT, obscurity_of(candidates.lattice.places, candidates.lattice.best_entry(index)), span.words > 1, (first - 1).lexeme.usage.word_class == WordClass.PREPOSITION)
    if binding.area >= 0:
        add(out, Template.SEGMENT_BEFORE_AREA, wording_of(binding) >> 1, binding.best_placement * 2 + is_matched(span), coarse_shape(first) > 1)
        if binding.best_placement:
            add(out, Template.SEGMENT_IN_AREA, binding.joint, first.lexeme.usage.word_class > 0, first.lexeme.is_plain)
    if binding.holding:
        add(out, Template.SEGMENT_HOLDS_PLACE, candidates.lattice.best_entry(index).form == Form.CODE, (first - 1).lexeme.word == COMMA, coarse_shape(first) > 1)
    if binding.plural:
        add(out, Template.SEGMENT_BEFORE_PLURAL, is_matched(span), coarse_shape(first) > 1, 0)


cdef void context_features(Features* out, Candidates candidates, int index, int choice) noexcept nogil:
    cdef const Candidate* candidate = &candidates.items[choice]
    cdef const Binding* binding = &candidates.bindings.items[index]
    cdef const Span* span = &candidates.lattice.spans[index]
    cdef const Row* row = &candidates.places.rows[candidate.row]
    cdef int size = size_of(row.kind), level = candidates.lattice.feature_set.popularity[candidate.entry.priority]
    cdef int sense = candidates.senses.sense_of(span) if candidates.knows_mentions else NO_SENSE
    cdef bint is_bound = candidates.bindings.is_bound(index), is_loose = candidate.entry.form > Form.CODE or span.match == CORRECTED
    cdef int obscurity = obscurity_of(candidates.places, candidate.entry)
    if obscurity:
        add(out, Template.OBSCURE_ROW, obscurity, size == OTHER_SIZED, 0)
        add(out, Template.OBSCURE_ROW, obscurity, size == OTHER_SIZED, 1 + max(candidate.placement, <u8>(candidate.support.close > 0.4)))
    if candidate.placement or is_bound:
        add(out, Template.PLACEMENT, candidate.placement, binding.area_size, binding.joint)
        add(out, Template.PLACEMENT_AND_WORDING, candidate.placement, wording_of(binding), size)
        add(out, Template.PLACEMENT_AND_POPULARITY, candidate.placement * 2 + (size > binding.area_size), level, binding.in_list)
        add(out, Template.PLACEMENT_AND_FORM, candidate.placement, is_loose, binding.best_placement)
    if binding.holding:
        add(out, Template.HOLDS_BOUND_PLACE, candidate.holds_bound, size, 0)
    if binding.plural:
        add(out, Template.CATEGORY_OF_LIST, candidate.in_plural, 0, 0)
    if candidates.knows_mentions:
        support_features(out, candidates, span, candidate, level, is_loose)
        if not is_bound and not binding.holding and sense != NO_SENSE:
            add(out, Template.SENSE_GIVEN, candidate.is_given_sense, sense == NIL, 0)


cdef void support_features(
    Features* out, Candidates candidates, const Span* span, const Candidate* candidate, int level, bint is_loose
) noexcept nogil:
    cdef int size = size_of(candidates.places.rows[candidate.row].kind), group = min(size, <int>COUNTY_SIZED)
    cdef int others = candidates.region.name_count() - candidates.region.has_name(span.entries.first)
    cdef int near = steps_of(candidate.support.near), state = steps_of(candidate.support.state), country = steps_of(candidate.support.country)
    cdef int uses, smallest = -1
    cdef const Sense* area
    cdef size_t i
    add_steps(out, Template.SUPPORT_CLOSE, steps_of(candidate.support.close), 0)
    add_steps(out, Template.SUPPORT_NEAR, near, 0)
    add_steps(out, Template.SUPPORT_IN_STATE, state, group)
    add_steps(out, Template.SUPPORT_IN_COUNTRY, country, group)
    cdef int gap = candidates.lattice.feature_set.popularity_gap[max(0, candidates.places.entries[span.entries.first].priority - candidate.entry.priority)]
    if (state > 1 or near > 1) and not (candidate.placement or candidate.is_given_sense):
        add_steps(out, Template.SUPPORT_AND_GAP, gap, (min(others, 3) * 2 + (near > 1)) * 2 + candidates.senses.has_hashtag_area)
    if is_loose and (near or state):
        add(out, Template.SUPPORT_OF_LOOSE_NAME, 0, 0, 0)
    # Nothing lies in a continent or a region by its parents, so none could be supported.
    if others and near < 2 and state < 2 and candidates.places.rows[candidate.row].kind != Kind.REGION:
        add(out, Template.UNSUPPORTED, (others > 1) + (others > 3), level, group * 2 + (country > 1))
        # A far place is named in passing. One that a post about a district keeps naming is local.
        uses = candidates.region.uses_of(span.entries.first)
        add_steps(out, Template.UNSUPPORTED_AND_REPEATED, (uses > 1) + (uses > 2) + (uses > 4), (
            (candidates.region.clustered > 1.2) + (candidates.region.clustered > 2.5) + 3 * (country > 1) + 6 * group
        ))
    if size < COUNTY_SIZED:
        return
    for i in range(candidates.senses.areas.size()):
        area = &candidates.senses.areas[i]
        if area.name != span.entries.first:
            if area.row == candidate.row or candidates.places.contains(area.row, candidate.row):
                return
            smallest = max(smallest, candidates.places.rows[area.row].kind)
    if smallest >= 0 and near < 2:
        add(out, Template.OUTSIDE_NAMED_AREAS, smallest, level, 0)
        add(out, Template.OUTSIDE_NAMED_AREAS, smallest, level >= 6, 1 + candidates.senses.has_hashtag_area)


cdef void nil_context_features(Features* out, Candidates candidates, int index) noexcept nogil:
    cdef const Binding* binding = &candidates.bindings.items[index]
    cdef const Span* span = &candidates.lattice.spans[index]
    if not is_matched(span):
        return
    cdef int sense = candidates.senses.sense_of(span) if candidates.knows_mentions else NO_SENSE
    if candidates.bindings.is_bound(index):
        add(out, Template.NIL_IN_AREA, wording_of(binding), binding.best_placement, 0)
    elif sense != NO_SENSE:
        add(out, Template.SENSE_GIVEN, 2, sense == NIL, 0)


cdef void pair_features(Features* out, Candidates candidates, Choice mention, Choice before) noexcept nogil:
    """How a mention's link fits that of the one before, where only a joint parts them."""
    cdef const Binding* binding = &candidates.bindings.items[before.span]
    if binding.next_name != candidates.lattice.spans[mention.span].left or mention.candidate == NIL or before.candidate == NIL:
        return
    cdef int row = candidates.items[mention.candidate].row, other = candidates.items[before.candidate].row
    cdef int size = size_of(candidates.places.rows[row].kind), other_size = size_of(candidates.places.rows[other].kind)
    cdef int relation = 2 if placement_in(candidates.places, row, other) else size == other_size
    add(out, Template.JOINED_PLACES, binding.next_joint * 2 + binding.in_list, relation, size)
    add(out, Template.JOINED_PLACES, binding.next_joint * 2 + binding.in_list, relation, 8)

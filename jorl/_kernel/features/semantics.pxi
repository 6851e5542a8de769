# Features of what word vectors say of English words: they tell a person, a team or a brand from a town.

cdef enum:
    # In tokens, each way.
    TOPIC_REACH = 12
    BEYOND_REACH = 3


cdef void semantic_token_features(Features* out, Lattice lattice, int i) noexcept nogil:
    cdef const Token* token = &lattice.tokens[i]
    cdef const Semantics* word = &token.lexeme.semantics
    if BEGIN <= lattice.prelabel[i] <= LAST:
        return  # a known name of several words is more than its words: Fort Worth
    add(out, Template.VECTOR_CLUSTER, word.cluster, 0, 0)
    add(out, Template.VECTOR_GROUP, word.cluster >> 8, coarse_shape(token) > 1, 0)
    add(out, Template.NAME_TYPE, word.name_type, coarse_shape(token), lattice.casing)
    add(out, Template.WIDELY_CAPITALISED, word.capitalised, coarse_shape(token), word.frequency >> 1)


cdef const Semantics* telling_word(Lattice lattice, const Span* span) noexcept nogil:
    """Of a known name, the word most like a place's; of another, the rarest."""
    cdef const Semantics* best = &lattice.tokens[span.left].lexeme.semantics
    cdef const Semantics* word
    cdef int i
    for i in range(span.left + 1, span.right + 1):
        word = &lattice.tokens[i].lexeme.semantics
        if lattice.tokens[i].kind == TokenKind.WORD and (word.place > best.place if is_matched(span) else word.frequency < best.frequency):
            best = word
    return best


cdef int topic_level(Lattice lattice, const Span* span) noexcept nogil:
    """From 0, among words of sport and music, to 7, among those of travel and weather."""
    cdef int i, topic, total = 0, words = 2
    for i in range(max(0, span.left - TOPIC_REACH), min(lattice.count, span.right + 1 + TOPIC_REACH)):
        topic = lattice.tokens[i].lexeme.semantics.topic * ((i < span.left) | (i > span.right))
        total += topic
        words += topic != 0
    return max(0, min(7, (total + 32 * words) // (8 * words)))


cdef inline u64 neighbour_type(const Token* token) noexcept nogil:
    if token.kind != TokenKind.WORD or is_function_word(token.lexeme):
        return context_class(token)
    return 128 + token.lexeme.semantics.name_type * 2 + (token.lexeme.shape >= SHAPE_TITLE)


cdef void add_word_beyond(Features* out, Lattice lattice, int edge, int step) noexcept nogil:
    """The nearest word past marks and function words: "Leeds have signed", "Emma and Charlotte"."""
    cdef const Token* token
    cdef int distance, at
    for distance in range(1, BEYOND_REACH + 1):
        at = edge + step * distance
        if not 0 <= at < lattice.count:
            return
        token = &lattice.tokens[at]
        if token.kind == TokenKind.WORD and not is_function_word(token.lexeme):
            if distance > 1:
                add(out, Template.CLUSTER_BEYOND, token.lexeme.semantics.cluster, step > 0, 0)
                add(out, Template.TYPE_BEYOND, lattice.tokens[edge + step].lexeme.word, neighbour_type(token), (step > 0) * 2 + (distance > 2))
            return


cdef void semantic_segment_features(Features* out, Lattice lattice, int index) noexcept nogil:
    cdef const Span* span = &lattice.spans[index]
    cdef const Token* first = &lattice.tokens[span.left]
    cdef const Token* last = &lattice.tokens[span.right]
    cdef const Semantics* name = telling_word(lattice, span)
    cdef int shape = span.shape, matched = is_matched(span), several = span.words > 1
    cdef int match = match_strength_of(lattice, index) * 2 + several
    cdef bint is_located = (first - 1).lexeme.usage.word_class == WordClass.PREPOSITION
    add(out, Template.LIKE_A_PLACE, name.place, match, shape > 1)
    add(out, Template.LIKE_A_PERSON, name.person, match, is_located)
    add(out, Template.LIKE_AN_ORGANISATION, name.organisation, match, is_located)
    add(out, Template.INVENTORY_AND_WIDE_CASE, name.capitalised, match, (shape > 1) * 2 + (lattice.casing == CASING_NORMAL))
    add(out, Template.TYPE_AND_TYPE_BEFORE, name.name_type * 4 + several * 2 + matched, neighbour_type(first - 1), shape > 1)
    add(out, Template.TYPE_AND_TYPE_AFTER, name.name_type * 4 + several * 2 + matched, neighbour_type(last + 1), shape > 1)
    add(out, Template.VECTOR_CLUSTER_BEFORE, (first - 1).lexeme.semantics.cluster, matched, 0)
    add(out, Template.VECTOR_CLUSTER_AFTER, last[1].lexeme.semantics.cluster, matched, 0)
    if several and not matched:
        add(out, Template.TYPES_OF_EDGES, neighbour_type(first), neighbour_type(last), 0)
    if matched:
        add(out, Template.TYPE_AND_WORD_BESIDE, (first - 1).lexeme.word, name.name_type >> 1, 0)
        add(out, Template.TYPE_AND_WORD_BESIDE, last[1].lexeme.word, name.name_type >> 1, 1)
        add_word_beyond(out, lattice, span.left, -1)
        add_word_beyond(out, lattice, span.right, 1)
        add_steps(out, Template.TOPIC, topic_level(lattice, span), is_located)

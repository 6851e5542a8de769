# Features of words that are not English. The FOREIGN templates are shared by all such languages, so
# they serve one that has no labels; the OWN templates are each language's alone.

cdef inline int zipf_level(const Lexeme* lexeme) noexcept nogil:
    return lexeme.zipf >> 2


cdef inline u64 own_context(const Token* token) noexcept nogil:
    """A neighbour as it is written, whatever its gloss."""
    return token.lexeme.key.value + 8 * token.kind if token.kind != TokenKind.NUMBER and token.lexeme.length else token.lexeme.word


cdef inline bint is_unlisted_word(const Token* token) noexcept nogil:
    """Such a word shares no weight for its spelling: in Portuguese, "France" is in firms' names."""
    return token.language and token.kind == TokenKind.WORD and not token.lexeme.usage.word_class


cdef inline int word_sort(const Token* token) noexcept nogil:
    cdef const Lexeme* word = token.lexeme
    return (((word.usage.word_class * 8 + word.head_class) * 8 + word.script) * 8 + token.kind) * 2 + word.is_plain


cdef void foreign_token_features(Features* out, Lattice lattice, int i, bint masked) noexcept nogil:
    cdef const Token* token = &lattice.tokens[i]
    cdef const Lexeme* word = token.lexeme
    cdef u64 language = lattice.lexicons.grammar(token.language).seed
    cdef int shape = (coarse_shape(token) * 8 + lattice.casing) * 2 + token.starts_sentence
    if not masked:
        add(out, Template.OWN_WORD, word.key.value, language, 0)
        add(out, Template.OWN_SUFFIX, word.suffixes[1], language, 1)
        add(out, Template.OWN_PREFIX, word.prefixes[0 if word.script else 2], language, 0)
    if not masked or word.script:
        add(out, Template.OWN_SUFFIX, word.suffixes[0 if word.script else 2], language, 0)
    add(out, Template.OWN_WORD_BEFORE, own_context(token - 1), language, 0)
    add(out, Template.OWN_WORD_AFTER, own_context(token + 1), language, 0)
    add(out, Template.OWN_SHAPE, shape * 8 + word.script, language, word.usage.capitalised)
    add(out, Template.FOREIGN_FREQUENCY, zipf_level(word), word.usage.capitalised, word.shape)
    if word.head_class:
        add(out, Template.FOREIGN_HEAD, word.head_class, word.is_plain, word.script)


cdef void foreign_segment_features(Features* out, Lattice lattice, int index, bint masked) noexcept nogil:
    cdef const Span* span = &lattice.spans[index]
    cdef const Token* first = &lattice.tokens[span.left]
    cdef const Token* last = &lattice.tokens[span.right]
    cdef u64 language = lattice.lexicons.grammar(first.language).seed, pattern = 0, key = 0
    cdef int i, shape = span.shape, several = span.words > 1, matched = is_matched(span)
    cdef int level = 0, home = 0, how = 0, kind = 0, rarest = 255, name_level = 0, strength = match_strength_of(lattice, index)
    cdef int caseless = first.lexeme.shape == SHAPE_CASELESS
    cdef const Entry* entry
    for i in range(span.left, span.right + 1):
        key = concatenate(key, lattice.tokens[i].lexeme.key)
        pattern = combine(pattern, word_sort(&lattice.tokens[i]))
        if lattice.tokens[i].kind == TokenKind.WORD and zipf_level(lattice.tokens[i].lexeme) < rarest:
            rarest, name_level = zipf_level(lattice.tokens[i].lexeme), lattice.tokens[i].lexeme.usage.capitalised
    if matched:
        entry = lattice.best_entry(index)
        level = 1 + lattice.feature_set.popularity[entry.priority]
        home = span.home_priority and 1 + (span.home_priority - HOME_ADVANTAGE == entry.priority)
        how, kind = ((span.match * 8 + span.affix) * 2 + span.is_translation) * 16 + entry.form, lattice.places.rows[entry.row].kind
        add(out, Template.FOREIGN_FAME_AND_FREQUENCY, level, rarest, several * 2 + lattice.places.is_wide)
        add(out, Template.FOREIGN_FAME_AND_NAME, level >> 1, name_level, (shape * 2 + several) * 2 + caseless)
        add(out, Template.FOREIGN_FAME_AT_HOME, level >> 1, home, (shape > 1) * 2 + first.lexeme.is_plain)
        add(out, Template.FOREIGN_MATCH, how, strength, first.lexeme.is_plain)
        add_steps(out, Template.FOREIGN_FAME, level, lattice.places.is_wide)
        add(out, Template.OWN_MATCH, how, language, several)
        add(out, Template.OWN_KIND, kind * 4 + home, language, strength)
        add(out, Template.OWN_LENGTH, min(first.lexeme.length, 6) * 2 + several, language, strength)
    add(out, Template.OWN_FAME_AND_SHAPE, strength * 8 + shape, language, (lattice.casing * 2 + several) * 2 + first.starts_sentence)
    add(out, Template.OWN_FAME_AND_NAME, strength * 8 + name_level, language, several)
    if not masked:
        add(out, Template.OWN_SEGMENT, key, language, 0)
        add(out, Template.OWN_SEGMENT, key, language, 1 + shape)
    add(out, Template.OWN_PATTERN, pattern, language, matched)
    add(out, Template.OWN_EDGE, word_sort(first - 1), language, (word_sort(first) * 2 + matched) * 2)
    add(out, Template.OWN_EDGE, word_sort(last + 1), language, (word_sort(last) * 2 + matched) * 2 + 1)
    add(out, Template.OWN_SEGMENT_BEFORE, own_context(first - 1), language, matched)
    add(out, Template.OWN_SEGMENT_AFTER, own_context(last + 1), language, matched)
    if several and has_place_head(first.lexeme):
        add(out, Template.OWN_PLACE_WORD, first.lexeme.key.value, language, 0)
    if several and has_place_head(last.lexeme):
        add(out, Template.OWN_PLACE_WORD, last.lexeme.key.value, language, 1)


cdef void unlisted_features(Features* out, Lattice lattice, int index) noexcept nogil:
    """All that is asked in a language with no folder: how famous the name is, for how common a word."""
    cdef const Span* span = &lattice.spans[index]
    cdef const Token* first = &lattice.tokens[span.left]
    cdef int shape = 0 if first.lexeme.shape == SHAPE_CASELESS else coarse_shape(first)
    cdef int fame = lattice.feature_set.popularity[lattice.best_entry(index).priority] if lattice.places.is_wide else 7
    add(out, Template.UNLISTED_NAME, shape, span.words > 1, first.starts_sentence and shape > 1)
    add(out, Template.UNLISTED_NAME, shape, 2, first.lexeme.zipf > 0)
    add_steps(out, Template.UNLISTED_FAME, fame, (first.lexeme.zipf > 0 and span.words == 1) * 2 + (shape == 1))
    add_steps(out, Template.UNLISTED_FAME, max(0, zipf_level(first.lexeme) - 8) if span.words == 1 else 0, 4)


cdef void home_features(Features* out, Candidates candidates, const Span* span, int choice) noexcept nogil:
    """A language mostly names places in its own countries."""
    cdef const Candidate* candidate = &candidates.items[choice]
    cdef int top = candidates.places.entries[span.entries.first].priority, priority = candidate.entry.priority
    cdef int gap_at_home = max(top, span.home_priority) - priority - HOME_ADVANTAGE * candidate.is_home
    add(out, Template.HOME_AND_POPULARITY, candidate.is_home, candidates.lattice.feature_set.popularity[priority] >> 1, 0)
    # An area that the post names says more than its language does.
    if not (candidate.placement or candidate.holds_bound):
        add_steps(out, Template.GAP_AT_HOME, candidates.lattice.feature_set.popularity_gap[max(0, min(gap_at_home, 255))], 0)
    if candidate.is_home and not gap_at_home:
        add_steps(out, Template.FIRST_AT_HOME, candidates.lattice.feature_set.popularity_gap[max(0, top - priority)], 0)

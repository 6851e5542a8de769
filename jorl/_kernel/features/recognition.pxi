# Table 2's token and segment features. A masked token hides its identity, as an unseen name would.

cdef inline int coarse_shape(const Token* token) noexcept nogil:
    if token.kind != TokenKind.WORD:
        return 0
    return 1 if token.lexeme.shape < SHAPE_TITLE else 2 if token.lexeme.shape <= SHAPE_LETTER else 3


cdef inline u64 context_class(const Token* token) noexcept nogil:
    """A neighbour in few words: which mark or listed class it is, else how it is written."""
    if token.kind == TokenKind.PUNCTUATION:
        return token.lexeme.word
    if token.lexeme.usage.word_class:
        return 64 + token.lexeme.usage.word_class * 2 + (token.lexeme.shape >= SHAPE_TITLE)
    return (token.kind * 4 + coarse_shape(token)) * 2 + (token.end > 0)


cdef void word_features(Features* out, const Lexeme* word, bint masked) noexcept nogil:
    """Those of a token that its lexeme settles."""
    cdef int size
    if not masked:
        add(out, Template.WORD_AS_WRITTEN, word.word, word.surface, 0)
        add(out, Template.WORD_FOLDED, word.word, 0, 0)
        for size in range(3):
            add(out, Template.WORD_PREFIX, size, word.prefixes[size], 0)
            add(out, Template.WORD_SUFFIX, size, word.suffixes[size], 0)
        add(out, Template.WORD_CLUSTER, 12, word.usage.cluster, 0)
    add(out, Template.WORD_CLUSTER, 4, word.usage.cluster >> 8, 0)
    add(out, Template.WORD_CLUSTER, 8, word.usage.cluster >> 4, 0)


cdef void token_features(Features* out, Lattice lattice, int i) noexcept nogil:
    cdef const Token* token = &lattice.tokens[i]
    cdef const Lexeme* word = token.lexeme
    cdef const Usage* usage = &word.usage
    cdef int shape = coarse_shape(token) * 8 + lattice.casing
    add(out, Template.WORD_SHAPE, word.shape, lattice.casing * 2 + token.starts_sentence, token.hashtag)
    add(out, Template.WORD_BEFORE, (token - 1).lexeme.word, 0, 0)
    add(out, Template.WORD_AFTER, token[1].lexeme.word, 0, 0)
    add(out, Template.WORD_IN_WINDOW, (token - 2).lexeme.word, 0, 0)
    add(out, Template.WORD_IN_WINDOW, token[2].lexeme.word, 1, 0)
    add(out, Template.PART_OF_SPEECH, token.tag, 0, 0)
    add(out, Template.PART_OF_SPEECH_BEFORE, (token - 1).tag, 0, 0)
    add(out, Template.PART_OF_SPEECH_AFTER, token[1].tag, 0, 0)
    add(out, Template.CLUSTER_BEFORE, (token - 1).lexeme.usage.cluster >> 4, 0, 0)
    add(out, Template.CLUSTER_AFTER, token[1].lexeme.usage.cluster >> 4, 0, 0)
    add(out, Template.INVENTORY_PRELABEL, lattice.prelabel[i], coarse_shape(token), 0)
    add(out, Template.CLASS_OF_WORD, usage.word_class, coarse_shape(token), 0)
    add(out, Template.CLASS_BEFORE, context_class(token - 1), coarse_shape(token), token.glued)
    add(out, Template.CLASS_AFTER, context_class(token + 1), coarse_shape(token), token[1].glued)
    add(out, Template.USUALLY_CAPITALISED, usage.capitalised, shape, 0)
    add(out, Template.USUALLY_AFTER_PREPOSITION, usage.locative, usage.capitalised >> 1, 0)
    add(out, Template.USUALLY_PERSONAL, usage.personal, (token - 1).lexeme.usage.personal, coarse_shape(token))
    add(out, Template.EVERYDAY_WORD, (usage.everyday + 1) >> 1, shape, 0)


cdef int span_shape(Lattice lattice, const Span* span) noexcept nogil:
    """Lower, capitalised or upper throughout, or which end of a mixed span has the capital."""
    cdef int i, shape, seen = 0
    for i in range(span.left, span.right + 1):
        shape = coarse_shape(&lattice.tokens[i])
        if shape and (span.words == 1 or not is_function_word(lattice.tokens[i].lexeme)):
            seen |= 1 << shape
    if seen & 2 and seen != 2:
        return 4 + (coarse_shape(&lattice.tokens[span.left]) > 1) + 2 * (coarse_shape(&lattice.tokens[span.right]) > 1)
    return 2 if seen & 4 else 3 if seen & 8 else seen >> 1


cdef const Usage* rarest_usage(Lattice lattice, const Span* span) noexcept nogil:
    """A name is as everyday as its least everyday word."""
    cdef const Usage* rarest = &lattice.tokens[span.left].lexeme.usage
    cdef int i
    for i in range(span.left + 1, span.right + 1):
        if lattice.tokens[i].kind == TokenKind.WORD and lattice.tokens[i].lexeme.usage.everyday < rarest.everyday:
            rarest = &lattice.tokens[i].lexeme.usage
    return rarest


cdef inline void summarise_words(Lattice lattice, Span* span) noexcept nogil:
    span.shape, span.rarest = span_shape(lattice, span), rarest_usage(lattice, span)


cdef inline int match_strength_of(Lattice lattice, int index) noexcept nogil:
    """How strongly a span matches the gazetteer, from 0 (no match) to 4."""
    if index < 0 or not is_matched(&lattice.spans[index]):
        return 0
    cdef int priority = lattice.best_entry(index).priority - 30 * (lattice.spans[index].match == CORRECTED)
    return 1 + lattice.feature_set.match_strength[max(0, priority)]


cdef int strongest_ending_at(Lattice lattice, int right) noexcept nogil:
    cdef int left, best = 0
    for left in range(max(0, right - 2), right + 1):
        best = max(best, match_strength_of(lattice, lattice.find(left, right)))
    return best


cdef int strongest_part(Lattice lattice, const Span* span, bint at_start) noexcept nogil:
    """The strongest match that is the start, or the end, of a longer span."""
    cdef int cut, best = 0
    for cut in range(span.left, span.right):
        best = max(best, match_strength_of(lattice, lattice.find(span.left, cut) if at_start else lattice.find(cut + 1, span.right)))
    return best


cdef inline bint separates_list(const Token* token) noexcept nogil:
    return token.lexeme.word in (COMMA, AND, AMPERSAND, SLASH)


cdef inline void add_neighbour(Features* out, const Token* token, int side, int match_strength, Lattice lattice) noexcept nogil:
    """Tells "Jordan Clarkson" from "Jordan Floods", however the post uses capitals."""
    cdef const Usage* usage = &token.lexeme.usage
    if is_word(token) and not usage.word_class:
        add(
            out, Template.NAME_LIKE_NEIGHBOUR, side * 8 + match_strength,
            usage.capitalised * 4 + min(3, (usage.everyday + 1) >> 1),
            (coarse_shape(token) > 1) * 4 + (lattice.casing == CASING_NORMAL) * 2 + (lattice.prelabel[token - lattice.tokens] > 0),
        )


cdef void phrase_features(Features* out, const Token* first, const Token* last) noexcept nogil:
    """How a long mention is put together, and what lies on both sides of its edges."""
    cdef const Token* token = first
    cdef u64 pattern = 0
    while token <= last:
        if token == first or context_class(token) != context_class(token - 1):
            pattern = combine(pattern, context_class(token))
        if first < token < last and (token.kind == TokenKind.PUNCTUATION or is_function_word(token.lexeme)):
            add(out, Template.PHRASE_JOINT, token.lexeme.word, context_class(token - 1), context_class(token + 1))
            add(out, Template.PHRASE_JOINT, token.lexeme.word, 0, 0)
        token += 1
    add(out, Template.PHRASE_PATTERN, pattern, 0, 0)
    add(out, Template.PHRASE_EDGE, context_class(first), combine(context_class(first - 1), context_class(first - 2)), 0)
    add(out, Template.PHRASE_EDGE, context_class(last), combine(context_class(last + 1), context_class(last + 2)), 1)
    add(out, Template.PHRASE_EDGE, context_class(first), (first - 1).lexeme.word, 2)
    add(out, Template.PHRASE_EDGE, context_class(last), last[1].lexeme.word, 3)


cdef void segment_features(Features* out, Lattice lattice, int index, bint masked) noexcept nogil:
    cdef const Span* span = &lattice.spans[index]
    cdef const Token* first = &lattice.tokens[span.left]
    cdef const Token* last = &lattice.tokens[span.right]
    cdef u64 before = (first - 1).lexeme.word, after = last[1].lexeme.word, surface = 0, folded = 0
    cdef int i, shape = span.shape, words = min(span.words, 5)
    cdef int match_strength = match_strength_of(lattice, index), several = span.words > 1, matched = match_strength > 0
    cdef int hashtag = (first.hashtag & ~ENDS_HASHTAG) * 8 + (last.hashtag & ~STARTS_HASHTAG)
    cdef const Usage* usage = span.rarest
    if not masked:
        for i in range(span.left, span.right + 1):
            surface = combine(surface, lattice.tokens[i].lexeme.surface)
            folded = combine(folded, lattice.tokens[i].lexeme.word)
        add(out, Template.SEGMENT_AS_WRITTEN, surface, 0, 0)
        add(out, Template.SEGMENT_FOLDED, folded, 0, 0)
    add(out, Template.SEGMENT_SHAPE, shape * 8 + lattice.casing, words, span.punctuated * 2 + matched)
    add(out, Template.SEGMENT_HEAD, last.lexeme.usage.word_class * 16 + first.lexeme.usage.word_class, shape, several * 2 + matched)
    add(out, Template.SEGMENT_EDGE_CLASSES, combine(last.lexeme.usage.word_class, first.lexeme.usage.word_class), shape, several * 2 + matched)
    add(out, Template.SEGMENT_WORD_BEFORE, before, matched, 0)
    add(out, Template.SEGMENT_WORD_AFTER, after, matched, 0)
    add(out, Template.SEGMENT_WORDS_BEFORE, (first - 2).lexeme.word, before, 0)
    add(out, Template.SEGMENT_WORDS_AFTER, after, last[2].lexeme.word, 0)
    add(out, Template.SEGMENT_WORDS_AROUND, before, after, 0)
    add(out, Template.SEGMENT_WINDOW, (first - 2).lexeme.word, 0, 0)
    add(out, Template.SEGMENT_WINDOW, last[2].lexeme.word, 1, 0)
    add(out, Template.SEGMENT_TAGS_AROUND, (first - 1).tag, last[1].tag, matched)
    add(out, Template.SEGMENT_SHAPES_AROUND, coarse_shape(first - 1) * 4 + coarse_shape(last + 1), shape * 8 + lattice.casing, first.starts_sentence * 2 + matched)
    add(out, Template.IN_INVENTORY, match_strength, span.match * 16 + (lattice.best_entry(index).form if matched else 0), several)
    add(out, Template.INVENTORY_AND_SHAPE, match_strength * 2 + several, shape * 8 + lattice.casing, first.starts_sentence)
    add(out, Template.INVENTORY_AND_EVERYDAY, match_strength * 2 + several, (usage.everyday + 1) >> 1, shape)
    add(out, Template.INVENTORY_AND_USUAL_CASE, match_strength * 2 + several, usage.capitalised, shape > 1)
    add(out, Template.INVENTORY_AND_BEFORE, match_strength, context_class(first - 1), shape > 1)
    add(out, Template.INVENTORY_AND_AFTER, match_strength, context_class(last + 1), shape > 1)
    add(out, Template.INVENTORY_AND_LENGTH, match_strength * 2 + several, min(first.lexeme.length, 7), shape)
    add(out, Template.INVENTORY_AND_PERSONAL, match_strength * 2 + several, first.lexeme.usage.personal, coarse_shape(last + 1) > 1)
    add(out, Template.INVENTORY_AND_USUAL_CONTEXT, match_strength * 2 + several, usage.locative, usage.frequency >> 1)
    add(out, Template.INVENTORY_AND_CLUSTER, matched * 2 + several, usage.cluster >> 5, 0)
    add(out, Template.INVENTORY_AND_CLASS, match_strength * 2 + several, first.lexeme.usage.word_class, (first - 1).lexeme.usage.word_class == WordClass.PREPOSITION)
    if matched:
        add(out, Template.FORM_AND_EVERYDAY, lattice.best_entry(index).form, (usage.everyday + 2) // 3, several)
        add(out, Template.INVENTORY_AND_KIND, lattice.places.rows[lattice.best_entry(index).row].kind, match_strength * 2 + several, (shape > 1) * 2 + (span.match == AS_WRITTEN))
        add(out, Template.FORM_AND_BEFORE, lattice.best_entry(index).form, (first - 1).lexeme.usage.word_class == WordClass.PREPOSITION, match_strength)
    add_neighbour(out, first - 1, 0, match_strength, lattice)
    add_neighbour(out, last + 1, 1, match_strength, lattice)
    if lattice.has_phrases:
        phrase_features(out, first, last)
    if hashtag:
        add(out, Template.INVENTORY_AND_HASHTAG, match_strength * 2 + several, hashtag, 0)
    if span.enclosing >= 0:
        add(out, Template.INSIDE_LONGER_NAME, match_strength, match_strength_of(lattice, span.enclosing), lattice.spans[span.enclosing].match)
    if several and not matched:
        add(out, Template.HOLDS_SHORTER_NAME, match_strength_of(lattice, lattice.longest_match[span.left]), last.lexeme.usage.word_class, 0)
        add(out, Template.HOLDS_SHORTER_NAME, strongest_ending_at(lattice, span.right), first.lexeme.usage.word_class, 1)
        add(out, Template.HOLDS_NAME, strongest_part(lattice, span, True), last.lexeme.usage.word_class, 0)
        add(out, Template.HOLDS_NAME, strongest_part(lattice, span, False), first.lexeme.usage.word_class, 1)
    if not several and lattice.is_surname_elsewhere(span.left):
        add(out, Template.SURNAME_ELSEWHERE, (first - 1).lexeme.usage.word_class == WordClass.PREPOSITION, 0, 0)
    if first.starts_line and (span.right + 1 == lattice.count or last[1].starts_line) and lattice.count > span.right - span.left + 1:
        add(out, Template.LINE_OF_ITS_OWN, match_strength, max(
            strongest_ending_at(lattice, span.left - 2), match_strength_of(lattice, lattice.longest_match[span.right + 2])
        ), shape > 1)
    if separates_list(first - 1):
        add(out, Template.LISTED_WITH_PLACES, strongest_ending_at(lattice, span.left - 2), matched, shape > 1)
    if separates_list(last + 1):
        add(out, Template.LISTED_WITH_PLACES, match_strength_of(lattice, lattice.longest_match[span.right + 2]), 2 + matched, shape > 1)
    if span.evidence:
        add(out, Template.AREA_SUPPORTS_SEGMENT, span.evidence, (usage.everyday + 3) >> 2, shape > 1)


cdef bint is_under_segmented(Lattice lattice, const Span* span) noexcept nogil:
    """Section 4.5.2: not in the dictionary, though both of two parts are."""
    cdef int cut
    if not is_matched(span):
        for cut in range(span.left, span.right):
            if lattice.matches(span.left, cut) and lattice.matches(cut + 1, span.right):
                return True
    return False

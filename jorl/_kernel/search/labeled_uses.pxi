# How a post uses a stretch of its text, for learning corrections.

cdef enum:
    COMMON_FREQUENCY = 8  # "police" and "marathon" reach it; "secret" and "Hilton" do not


cdef bint is_rare_word(const Token* token) noexcept nogil:
    return is_content_word(token) and token.lexeme.usage.frequency < COMMON_FREQUENCY


cdef bint has_content_in_window(Lattice lattice, const Span* span) noexcept nogil:
    cdef const Token* first = &lattice.tokens[span.left]
    cdef const Token* last = &lattice.tokens[span.right]
    return is_content_word(first - 2) or is_content_word(first - 1) or is_content_word(last + 1) or is_content_word(last + 2)


cdef bint is_everyday_phrase(Lattice lattice, const Span* span) noexcept nogil:
    """Whether it is one everyday word or number, with none but function words beside it: "the city"."""
    cdef const Token* token
    cdef int i, words = 0
    for i in range(span.left, span.right + 1):
        token = &lattice.tokens[i]
        if is_content_word(token):
            words += 1 if token.lexeme.is_plain or is_everyday(&token.lexeme.usage) else 2
    return words < 2


cdef object describe_use(Candidates candidates, int start, int end):
    """The fields of a `LabeledUse`; None if the stretch cuts a word, has none, or is too long."""
    cdef Lattice lattice = candidates.lattice
    cdef u64 contexts[CONTEXTS]
    cdef Span span
    cdef int i, index, left = 0, right, words = 0
    while left < lattice.count and lattice.tokens[left].end <= start:
        left += 1
    right = left - 1
    while right + 1 < lattice.count and lattice.tokens[right + 1].start < end:
        right += 1
        words += lattice.tokens[right].kind != TokenKind.PUNCTUATION
    index = lattice.find_label(left, right, start, end)
    if index >= 0:
        span = lattice.spans[index]
    elif words and right - left < MOST_CORRECTED_TOKENS and lattice.tokens[left].start == start and lattice.tokens[right].end == end:
        memset(&span, 0, sizeof(Span))
        span.left, span.right = left, right
    else:
        return None
    lattice.corrector.list_contexts(lattice, &span, contexts)
    return (
        key_of_tokens(lattice, span.left, span.right), lattice.tokens[span.left].lexeme.word, span.right - span.left + 1,
        tuple([contexts[i] for i in range(CONTEXTS)]), case_of(lattice, &span), setting_of(lattice, &span),
        is_content_word(&lattice.tokens[span.left - 1]), is_content_word(word_after(lattice, &span)),
        is_rare_word(&lattice.tokens[span.left - 1]), is_rare_word(word_after(lattice, &span)),
        has_content_in_window(lattice, &span), is_everyday_phrase(lattice, &span),
        lattice.best_entry(index).priority if index >= 0 and is_matched(&span) else 0,
        lattice.tokens[span.right].end == end,
        index >= 0 and is_matched(&span) and is_settled_by_wording(candidates, index),
    )

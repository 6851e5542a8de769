# The spans that start at a word of another language than English.

cdef enum:
    MOST_INFLECTED_WORDS = 3
    MOST_FOREIGN_WORDS = 6  # of a name that the gazetteer lacks
    MOST_WORDS_AFTER_A_DIVISION = 2
    RARE_ZIPF = 31


cdef u64 CLOSING_BRACKET = hash_text(")")


cdef inline bint has_place_head(const Lexeme* lexeme) noexcept nogil:
    return is_place_word(lexeme) or lexeme.head_class


cdef inline bint opens_place_name(const Lexeme* lexeme) noexcept nogil:
    return WordClass.AREA_WORD <= lexeme.usage.word_class <= WordClass.NAME_PREFIX


cdef inline bint is_capitalised_inside(const Token* token) noexcept nogil:
    return token.lexeme.shape >= SHAPE_TITLE and not token.starts_sentence


cdef inline bint may_be_foreign_name(const Token* token, int casing) noexcept nogil:
    if token.kind != TokenKind.WORD or is_function_word(token.lexeme) or token.lexeme.script == HIRAGANA:
        return False
    # With no capitals to go by, any rare word may be one.
    return not token.lexeme.is_plain or is_capitalised_inside(token) or (
        casing == CASING_NONE and token.lexeme.zipf < RARE_ZIPF and not token.lexeme.usage.word_class
    )


cdef inline bint ends_division(const Token* token) noexcept nogil:
    return WordClass.AREA_WORD in (token.lexeme.usage.word_class, token.lexeme.head_class)


cdef inline bint ends_abbreviation(const Span* span, const Token* last) noexcept nogil:
    """The second full stop of "EE. UU."."""
    return (
        span.right == span.left + 2 and (last - 1).lexeme.word == FULL_STOP == last[1].lexeme.word
        and last.lexeme.shape == SHAPE_SHORT_UPPER and not last[1].starts_line
    )


cdef int add_foreign_spans(Lattice lattice, int left) except -1 nogil:
    cdef const Token* first = &lattice.tokens[left]
    cdef const Token* token
    cdef Grammar* grammar = lattice.lexicons.grammar(first.language)
    cdef Spellings spellings
    cdef Span span
    cdef Range shorter
    cdef int right, letters = 0, names = 0, others = 0, particles = 0
    cdef int division = -MOST_WORDS_AFTER_A_DIVISION - 1  # the last token of an area that an address may go on from
    cdef bint in_brackets = False  # "Halle (Saale)"
    cdef bint inflects, is_open = not grammar.only_known_names and first.kind == TokenKind.WORD and not is_function_word(first.lexeme)
    # Where capitals are in use, few names of several words start in lower case.
    cdef bint may_inflect = not is_function_word(first.lexeme) and (
        first.lexeme.shape != SHAPE_LOWER or lattice.casing != CASING_NORMAL or not first.lexeme.is_plain
    )
    if first.kind == TokenKind.HANDLE or first.lexeme.script == HIRAGANA and is_function_word(first.lexeme):
        return 0
    memset(&span, 0, sizeof(Span))
    span.left, span.enclosing = left, -1
    spellings.keys[0], spellings.count = 0, 1
    for right in range(left, min(lattice.count, left + lattice.limits.span_tokens)):
        token = &lattice.tokens[right]
        if right > left and (token.starts_line or token.kind in (TokenKind.HANDLE, TokenKind.URL, TokenKind.SYMBOL)):
            break
        # Where words have no spaces, a space parts the items of a list.
        is_open &= token.glued > 0 or right == left or not grammar.is_unspaced
        if token.lexeme.word == OPENING_BRACKET and not in_brackets and is_matched(&span):
            in_brackets, is_open = True, False
            continue
        if token.kind == TokenKind.PUNCTUATION:
            if not may_stand_in_name(token):
                break
            is_open &= joins_words(token) or (token.lexeme.word == FULL_STOP and is_place_word((token - 1).lexeme) and (token - 1).lexeme.length < 5)
            span.punctuated = 1 if is_open and span.punctuated < 2 else 2
            span.words += token.lexeme.word == AMPERSAND
            respell(&spellings, grammar, token.lexeme, False, False)
            continue
        # A name may hold a particle, as 自由が丘 does, but not two.
        particles += token.lexeme.script == HIRAGANA and is_function_word(token.lexeme)
        if particles > 1:
            break
        span.words += not token.is_elided
        letters += token.lexeme.length
        # The numbers of a word's affixes are those of its own language.
        inflects = right == left or may_inflect and span.words <= MOST_INFLECTED_WORDS and token.language == first.language
        if not inflects:
            spellings.count = 1
        respell(&spellings, grammar, token.lexeme, right == left, inflects)
        if may_be_foreign_name(token, lattice.casing) and not is_place_word(token.lexeme):
            names += 1
        elif is_function_word(token.lexeme) or token.lexeme.script == HIRAGANA:
            is_open &= token.lexeme.usage.word_class == WordClass.CONNECTOR and token.lexeme.word != AND and not grammar.is_unspaced
        elif not opens_place_name(token.lexeme):
            others += 1
        if token.is_elided:
            continue
        shorter = span.entries
        span.right, span.end = right, token.end
        span.match, span.affix, span.is_translation = UNMATCHED, PLAINLY, False
        span.category, span.entries = 0, Range(0, 0)
        if in_brackets and token[1].lexeme.word != CLOSING_BRACKET:
            continue
        if letters > 1 or token.lexeme.script == HAN:
            match_foreign(lattice, &span, grammar, &spellings, Range(0, 0) if in_brackets else shorter)
        if is_matched(&span):
            lattice.longest_match[left] = lattice.spans.size()
            span.end = token[1].end if in_brackets or ends_abbreviation(&span, token) else token.end
        elif not (is_open and letters > 1 and could_be_unlisted_name(&span, first, token, grammar, names, others)) and not (
            is_open and right - division <= MOST_WORDS_AFTER_A_DIVISION and token.kind == TokenKind.WORD
        ):
            continue
        if token.lexeme.script and (is_matched(&span) or division >= 0) and (ends_division(token) or token[1].lexeme.word == HYPHEN):
            division = right
        lattice.spans.push_back(span)
        memset(&lattice.in_span[left], 1, right - left + 1)
    return 0


cdef inline bint could_be_unlisted_name(
    const Span* span, const Token* first, const Token* last, Grammar* grammar, int names, int others
) noexcept nogil:
    """It is all names, or a place word and a few others."""
    if span.words > MOST_FOREIGN_WORDS + 2 * grammar.is_unspaced or is_function_word(last.lexeme):
        return False
    if grammar.place_word_comes_last and has_place_head(last.lexeme) and span.words > 1:
        return others <= 3 if names else others <= 2
    if opens_place_name(first.lexeme) and span.words > 1 and not grammar.is_unspaced:
        return others <= 3
    return names > 0 and not others and span.words <= 4

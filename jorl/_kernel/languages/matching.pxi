# Looks a run of words up in the gazetteer, as it is written and in its dictionary forms.

cdef enum:
    # How such a span was matched, beside `Span.match`.
    PLAINLY
    BY_DICTIONARY_FORM
    AFTER_CATEGORY  # "provincia de Cuenca"
    AS_ADDRESS  # areas, each inside the last, with no space between
    AS_PART_OF_ADDRESS  # the same, ending in a name that has no row

cdef enum:
    MOST_SPELLINGS = 96  # of a span, over its words' dictionary forms
    COST_OF_AN_AFFIX = 20  # in priority
    COMMON_ZIPF = 28
    # Priorities: about those of a city of 300,000, and of 100,000.
    WIDELY_KNOWN = 66
    KNOWN_ABROAD = 47


cdef struct Spellings:
    u64 keys[MOST_SPELLINGS]  # the first is as written
    int count


cdef void respell(Spellings* spellings, Grammar* grammar, const Lexeme* word, bint is_first, bint inflects) noexcept nogil:
    """Extend each spelling by the word, and by each of its dictionary forms."""
    cdef Polynomial bases[2 * MOST_BASES]
    cdef int i, base, count = 0, before = spellings.count
    if inflects:
        count = bases_of(&grammar.endings, word.ending, word.key, bases)
        count += bases_of(&grammar.prefixes, word.prefix if is_first else 0, word.key, &bases[count])
    for base in range(count):
        for i in range(min(before, MOST_SPELLINGS - spellings.count)):
            spellings.keys[spellings.count] = concatenate(spellings.keys[i], bases[base])
            spellings.count += 1
    for i in range(before):
        spellings.keys[i] = concatenate(spellings.keys[i], word.key)


cdef int match_foreign(Lattice lattice, Span* span, Grammar* grammar, const Spellings* spellings, Range shorter) except -1 nogil:
    cdef const Token* last = &lattice.tokens[span.right]
    cdef const Entry* entry
    cdef Range found
    cdef int i, score, best = -256
    for i in range(spellings.count):
        found = lattice.lexicons.names(mix(spellings.keys[i]), grammar)
        if found.first == found.stop:
            continue
        entry = &lattice.places.entries[found.first]
        score = entry.priority - COST_OF_AN_AFFIX * (i > 0)
        if score > best and fits_foreign(lattice, span, grammar, entry, i > 0):
            best, span.entries, span.affix = score, found, BY_DICTIONARY_FORM if i else PLAINLY
            span.is_translation = grammar.is_latin and lattice.places.keys.hashes[found.first] != mix(spellings.keys[i])
            span.match = AS_WRITTEN if entry.words == span.words or last.lexeme.script else JOINED if entry.words > span.words else SPLIT
    if not is_matched(span) and last.lexeme.names_category and not grammar.only_known_names:
        if grammar.place_word_comes_last or not grammar.is_latin:
            match_category(lattice.places, span, shorter, last.lexeme)
    return 0


cdef bint fits_foreign(Lattice lattice, const Span* span, Grammar* grammar, const Entry* entry, bint is_inflected) except -1 nogil:
    """Whether words that have a name's letters can be that name."""
    cdef const Token* first = &lattice.tokens[span.left]
    cdef const Token* last = &lattice.tokens[span.right]
    cdef bint is_wide = lattice.places.is_wide
    if span.words == 1:
        if last.kind == TokenKind.NUMBER or is_function_word(last.lexeme) and not is_capitalised_inside(last):
            return False
        # In Arabic "floods" is spelled like Seoul.
        if is_wide and last.lexeme.shape < SHAPE_TITLE and WordClass.ORGANISATION_WORD <= last.lexeme.usage.word_class <= WordClass.TIME:
            return False
        # Codes and partial names are spelled like the short words of every language.
        if entry.form >= Form.CODE and is_wide and last.lexeme.zipf >= COMMON_ZIPF and last.lexeme.shape < SHAPE_TITLE:
            return False
    elif entry.words < span.words and not last.hashtag and not last.lexeme.script and (
        is_function_word(first.lexeme) or is_function_word(last.lexeme)
    ):
        return False
    if is_inflected and is_wide and entry.form >= Form.CODE:
        return False
    if is_weak_code(lattice.places, entry) and not lattice.follows_name(span):
        return is_written_as_code(last) and lattice.casing != CASING_UPPER and lattice.lexicons.is_home(entry.row, first.language)
    if grammar.only_known_names and is_wide:
        # A row that is itself named in another script, or with several words, is seldom met by chance.
        return entry.form <= Form.VARIANT and (
            entry.words == span.words or last.hashtag or last.lexeme.script or is_capitalised_inside(last)
        ) and (
            entry.priority >= KNOWN_ABROAD - 24 * (entry.form == Form.VARIANT)
            or entry.form == Form.NAME and (entry.words > 1 or last.lexeme.foreign_lead)
        )
    return True


cdef bint match_category(Places places, Span* span, Range names, const Lexeme* word) noexcept nogil:
    """Match a name and a word for its kind. Countries rank their divisions differently, so any area will do."""
    cdef int i
    for i in range(names.first, names.stop):
        if places.in_category(places.entries[i].row, word.word):
            span.match, span.entries, span.category = WITHOUT_CATEGORY, Range(i, names.stop), <u32>word.word
            return True
    if word.usage.word_class == WordClass.AREA_WORD and names.first < names.stop:
        if Kind.STATE <= places.rows[places.entries[names.first].row].kind <= Kind.CITY:
            span.match, span.entries = WITHOUT_CATEGORY, names
    return is_matched(span)

# The spans that start at a word of another language than English.

cdef enum:
    # How such a span was matched, beside `Span.match`.
    PLAINLY
    BY_DICTIONARY_FORM
    AFTER_CATEGORY  # "provincia de Cuenca"
    AS_ADDRESS  # areas, each inside the last, with no space between
    AS_PART_OF_ADDRESS  # the same, ending in a name that has no row

cpdef enum:
    HOME_ADVANTAGE = 48  # in priority, of a row in the countries of a post's language

cdef enum:
    MOST_SPELLINGS = 96  # of a span, over its words' dictionary forms
    MOST_INFLECTED_WORDS = 3
    COST_OF_AN_AFFIX = 20  # in priority
    MOST_FOREIGN_WORDS = 6  # of a name that the gazetteer lacks
    MOST_WORDS_AFTER_A_DIVISION = 2
    MOST_HOME_ENTRIES = 40
    COMMON_ZIPF = 28
    RARE_ZIPF = 31
    # Priorities: about those of a city of 300,000, and of 100,000.
    WIDELY_KNOWN = 66
    KNOWN_ABROAD = 47


cdef u64 CLOSING_BRACKET = hash_text(")")


cdef struct Spellings:
    u64 keys[MOST_SPELLINGS]  # the first is as written
    int count


cdef inline bint has_place_head(const Lexeme* lexeme) noexcept:
    return is_place_word(lexeme) or lexeme.head_class


cdef inline bint opens_place_name(const Lexeme* lexeme) noexcept:
    return WordClass.AREA_WORD <= lexeme.usage.word_class <= WordClass.NAME_PREFIX


cdef inline bint is_capitalised_inside(const Token* token) noexcept:
    return token.lexeme.shape >= SHAPE_TITLE and not token.starts_sentence


cdef inline bint may_be_foreign_name(const Token* token, int casing) noexcept:
    if token.kind != TokenKind.WORD or is_function_word(&token.lexeme) or token.lexeme.script == HIRAGANA:
        return False
    # With no capitals to go by, any rare word may be one.
    return not token.lexeme.is_plain or is_capitalised_inside(token) or (
        casing == CASING_NONE and token.lexeme.zipf < RARE_ZIPF and not token.lexeme.usage.word_class
    )


cdef inline bint ends_division(const Token* token) noexcept:
    return WordClass.AREA_WORD in (token.lexeme.usage.word_class, token.lexeme.head_class)


cdef inline bint ends_abbreviation(const Span* span, const Token* last) noexcept:
    """The second full stop of "EE. UU."."""
    return (
        span.right == span.left + 2 and (last - 1).lexeme.word == FULL_STOP == last[1].lexeme.word
        and last.lexeme.shape == SHAPE_SHORT_UPPER and not last[1].starts_line
    )


cdef void respell(Spellings* spellings, Grammar grammar, const Lexeme* word, bint is_first, bint inflects) noexcept:
    """Extend each spelling by the word, and by each of its dictionary forms."""
    cdef Polynomial bases[2 * MOST_BASES]
    cdef int i, base, count = 0, before = spellings.count
    if inflects:
        count = grammar.endings.bases(word.ending, word.key, bases)
        count += grammar.prefixes.bases(word.prefix if is_first else 0, word.key, &bases[count])
    for base in range(count):
        for i in range(min(before, MOST_SPELLINGS - spellings.count)):
            spellings.keys[spellings.count] = concatenate(spellings.keys[i], bases[base])
            spellings.count += 1
    for i in range(before):
        spellings.keys[i] = concatenate(spellings.keys[i], word.key)


cdef int add_foreign_spans(Lattice lattice, int left) except -1:
    cdef const Token* first = &lattice.tokens[left]
    cdef const Token* token
    cdef Grammar grammar = lattice.lexicons.grammar(first.language)
    cdef Spellings spellings
    cdef Span span
    cdef Range shorter
    cdef int right, letters = 0, names = 0, others = 0, particles = 0
    cdef int division = -MOST_SPELLINGS  # the last token of an area that an address may go on from
    cdef bint in_brackets = False  # "Halle (Saale)"
    cdef bint inflects, is_open = not grammar.only_known_names and first.kind == TokenKind.WORD and not is_function_word(&first.lexeme)
    # Where capitals are in use, few names of several words start in lower case.
    cdef bint may_inflect = not is_function_word(&first.lexeme) and (
        first.lexeme.shape != SHAPE_LOWER or lattice.casing != CASING_NORMAL or not first.lexeme.is_plain
    )
    if first.kind == TokenKind.HANDLE or first.lexeme.script == HIRAGANA and is_function_word(&first.lexeme):
        return 0
    memset(&span, 0, sizeof(Span))
    span.left, span.enclosing = left, -1
    spellings.keys[0], spellings.count = 0, 1
    for right in range(left, min(lattice.count, left + lattice.limits.span_tokens)):
        token = &lattice.tokens[right]
        if right > left and (token.starts_line or token.kind in (TokenKind.HANDLE, TokenKind.URL, TokenKind.SYMBOL)):
            break
        # Where words have no spaces, a space parts the items of a list.
        is_open &= token.glued or right == left or not grammar.is_unspaced
        if token.lexeme.word == OPENING_BRACKET and not in_brackets and is_matched(&span):
            in_brackets, is_open = True, False
            continue
        if token.kind == TokenKind.PUNCTUATION:
            if not may_stand_in_name(token):
                break
            is_open &= joins_words(token) or (token.lexeme.word == FULL_STOP and is_place_word(&(token - 1).lexeme) and (token - 1).lexeme.length < 5)
            span.punctuated = 1 if is_open and span.punctuated < 2 else 2
            span.words += token.lexeme.word == AMPERSAND
            respell(&spellings, grammar, &token.lexeme, False, False)
            continue
        # A name may hold a particle, as 自由が丘 does, but not two.
        particles += token.lexeme.script == HIRAGANA and is_function_word(&token.lexeme)
        if particles > 1:
            break
        span.words += not token.is_elided
        letters += token.lexeme.length
        # The numbers of a word's affixes are those of its own language.
        inflects = right == left or may_inflect and span.words <= MOST_INFLECTED_WORDS and token.language == first.language
        if not inflects:
            spellings.count = 1
        respell(&spellings, grammar, &token.lexeme, right == left, inflects)
        if may_be_foreign_name(token, lattice.casing) and not is_place_word(&token.lexeme):
            names += 1
        elif is_function_word(&token.lexeme) or token.lexeme.script == HIRAGANA:
            is_open &= token.lexeme.usage.word_class == WordClass.CONNECTOR and token.lexeme.word != AND and not grammar.is_unspaced
        elif not opens_place_name(&token.lexeme):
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
    const Span* span, const Token* first, const Token* last, Grammar grammar, int names, int others
) noexcept:
    """It is all names, or a place word and a few others."""
    if span.words > MOST_FOREIGN_WORDS + 2 * grammar.is_unspaced or is_function_word(&last.lexeme):
        return False
    if grammar.place_word_comes_last and has_place_head(&last.lexeme) and span.words > 1:
        return others <= 3 if names else others <= 2
    if opens_place_name(&first.lexeme) and span.words > 1 and not grammar.is_unspaced:
        return others <= 3
    return names > 0 and not others and span.words <= 4


cdef int match_foreign(Lattice lattice, Span* span, Grammar grammar, const Spellings* spellings, Range shorter) except -1:
    cdef Places places = lattice.places
    cdef const Token* last = &lattice.tokens[span.right]
    cdef const Entry* entry
    cdef Range found
    cdef int i, score, best = -256
    for i in range(spellings.count):
        found = lattice.lexicons.names(mix(spellings.keys[i]), grammar)
        if found.first == found.stop:
            continue
        entry = &places.entries[found.first]
        score = entry.priority - COST_OF_AN_AFFIX * (i > 0)
        if score > best and fits_foreign(lattice, span, grammar, entry, i > 0):
            best, span.entries, span.affix = score, found, BY_DICTIONARY_FORM if i else PLAINLY
            span.is_translation = grammar.is_latin and places.keys.hashes[found.first] != mix(spellings.keys[i])
            span.match = AS_WRITTEN if entry.words == span.words or last.lexeme.script else JOINED if entry.words > span.words else SPLIT
    if not is_matched(span) and last.lexeme.names_category and not grammar.only_known_names:
        if grammar.place_word_comes_last or not grammar.is_latin:
            match_category(places, span, shorter, &last.lexeme)
    return 0


cdef bint fits_foreign(Lattice lattice, const Span* span, Grammar grammar, const Entry* entry, bint is_inflected) except -1:
    """Whether words that have a name's letters can be that name."""
    cdef const Token* first = &lattice.tokens[span.left]
    cdef const Token* last = &lattice.tokens[span.right]
    cdef bint is_wide = lattice.places.is_wide
    if span.words == 1:
        if last.kind == TokenKind.NUMBER or is_function_word(&last.lexeme) and not is_capitalised_inside(last):
            return False
        # In Arabic "floods" is spelled like Seoul.
        if is_wide and last.lexeme.shape < SHAPE_TITLE and WordClass.ORGANISATION_WORD <= last.lexeme.usage.word_class <= WordClass.TIME:
            return False
        # Codes and partial names are spelled like the short words of every language.
        if entry.form >= Form.CODE and is_wide and last.lexeme.zipf >= COMMON_ZIPF and last.lexeme.shape < SHAPE_TITLE:
            return False
    elif entry.words < span.words and not last.hashtag and not last.lexeme.script and (
        is_function_word(&first.lexeme) or is_function_word(&last.lexeme)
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


cdef bint match_category(Places places, Span* span, Range names, const Lexeme* word) noexcept:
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


cdef int complete_foreign_spans(Lattice lattice) except -1:
    """Match the spans that hold other matches, and find each span's best row at home."""
    cdef Span* span
    cdef const Token* first
    cdef const Entry* entry
    cdef int i, at, inner, least
    for i in range(<int>lattice.spans.size()):
        span = &lattice.spans[i]
        first = &lattice.tokens[span.left]
        if not first.language:
            continue
        if not is_matched(span) and first.lexeme.script:
            match_address(lattice, span)
        elif not is_matched(span) and first.lexeme.names_category and span.left < span.right:
            at = span.left + 1
            while at < span.right and not lattice.matches(at, span.right) and (
                lattice.tokens[at].kind == TokenKind.PUNCTUATION or lattice.tokens[at].lexeme.usage.word_class == WordClass.CONNECTOR
            ):
                at += 1
            inner = lattice.find(at, span.right)
            if inner >= 0 and match_category(lattice.places, span, lattice.spans[inner].entries, &first.lexeme):
                span.affix = AFTER_CATEGORY
        elif is_matched(span) and not span.category:
            narrow_to_category(lattice, span)
        if not is_matched(span):
            continue
        lattice.longest_match[span.left] = max(lattice.longest_match[span.left], i)
        # A language's own name for a well-known place means that place, before a village: "Ginebra".
        entry = lattice.best_entry(i)
        least = WIDELY_KNOWN if span.is_translation and entry.form == Form.ALIAS and entry.priority >= WIDELY_KNOWN else 0
        for at in range(span.entries.first, min(span.entries.stop, span.entries.first + MOST_HOME_ENTRIES)):
            entry = &lattice.places.entries[at]
            if entry.priority >= least and lattice.lexicons.is_home(entry.row, first.language):
                span.home_priority = entry.priority + HOME_ADVANTAGE
                break
    return 0


cdef void narrow_to_category(Lattice lattice, Span* span) noexcept:
    """After "estado de", "São Paulo" is the state."""
    cdef const Lexeme* before = &lattice.tokens[span.left - 1].lexeme
    cdef Places places = lattice.places
    cdef int i, row
    if before.usage.word_class == WordClass.CONNECTOR and before.word != AND:
        before = &lattice.tokens[span.left - 2].lexeme
    if not before.names_category or before.usage.word_class != WordClass.AREA_WORD or before.script:
        return
    cdef const Entry* best = &places.entries[span.entries.first]
    for i in range(span.entries.first, span.entries.stop):
        row = places.entries[i].row
        if places.in_category(row, before.word):
            # The state of Israel is the country, but that of Mexico is a part of it.
            if places.contains(best.row, row) or (
                places.rows[best.row].kind > Kind.COUNTRY and places.entries[i].priority + HOME_ADVANTAGE >= best.priority
            ):
                span.entries.first, span.category = i, <u32>before.word
            return


cdef void match_address(Lattice lattice, Span* span) noexcept:
    """An address with no spaces, from the widest area down, is its last name that has a row there."""
    cdef Places places = lattice.places
    cdef const Token* token
    cdef Range areas, inner
    cdef int cut, area, i, outer, rest
    for cut in reversed(range(span.left, span.right)):
        outer = lattice.find(span.left, cut)
        if outer < 0 or not is_matched(&lattice.spans[outer]):
            continue
        areas = lattice.spans[outer].entries
        rest = lattice.find(cut + 1 + (lattice.tokens[cut + 1].kind == TokenKind.PUNCTUATION), span.right)
        inner = lattice.spans[rest].entries if rest >= 0 else Range(0, 0)
        for area in range(areas.first, min(areas.stop, areas.first + lattice.limits.areas_per_span)):
            for i in range(inner.first, inner.stop):
                if places.rows[places.entries[area].row].kind <= Kind.CITY and placement_in(places, places.entries[area].row, places.entries[i].row):
                    span.match, span.affix, span.entries = AS_WRITTEN, AS_ADDRESS, Range(i, i + 1)
                    return
        # Most cities have a Chūō ward, and few have a row for it. But a city after a city is its peer.
        if ends_division(&lattice.tokens[cut]) and lattice.tokens[cut + 1].kind == TokenKind.WORD and (
            inner.first == inner.stop or places.rows[places.entries[inner.first].row].kind > Kind.STATE
            and lattice.tokens[cut].lexeme.suffixes[0] != lattice.tokens[span.right].lexeme.suffixes[0]
        ):
            for i in range(cut + 1, span.right + 1):
                token = &lattice.tokens[i]
                if max(token.lexeme.head_class, token.lexeme.usage.word_class) > WordClass.AREA_WORD:
                    return
            span.match, span.affix, span.entries = AS_WRITTEN, AS_PART_OF_ADDRESS, areas
            return

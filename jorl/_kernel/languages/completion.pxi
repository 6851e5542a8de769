# Matches that rest on other spans: a division word and a name, or an address. And rows at home.

cpdef enum:
    HOME_ADVANTAGE = 48  # in priority, of a row in the countries of a post's language

cdef enum:
    MOST_HOME_ENTRIES = 40


cdef int complete_foreign_spans(Lattice lattice) except -1 nogil:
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
            if inner >= 0 and match_category(lattice.places, span, lattice.spans[inner].entries, first.lexeme):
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


cdef void narrow_to_category(Lattice lattice, Span* span) noexcept nogil:
    """After "estado de", "São Paulo" is the state."""
    cdef const Lexeme* before = lattice.tokens[span.left - 1].lexeme
    cdef int i, row
    if before.usage.word_class == WordClass.CONNECTOR and before.word != AND:
        before = lattice.tokens[span.left - 2].lexeme
    if not before.names_category or before.usage.word_class != WordClass.AREA_WORD or before.script:
        return
    cdef const Entry* best = &lattice.places.entries[span.entries.first]
    for i in range(span.entries.first, span.entries.stop):
        row = lattice.places.entries[i].row
        if lattice.places.in_category(row, before.word):
            # The state of Israel is the country, but that of Mexico is a part of it.
            if lattice.places.contains(best.row, row) or (
                lattice.places.rows[best.row].kind > Kind.COUNTRY and lattice.places.entries[i].priority + HOME_ADVANTAGE >= best.priority
            ):
                span.entries.first, span.category = i, <u32>before.word
            return


cdef void match_address(Lattice lattice, Span* span) noexcept nogil:
    """An address with no spaces, from the widest area down, is its last name that has a row there."""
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
                if lattice.places.rows[lattice.places.entries[area].row].kind <= Kind.CITY and placement_in(lattice.places, lattice.places.entries[area].row, lattice.places.entries[i].row):
                    span.match, span.affix, span.entries = AS_WRITTEN, AS_ADDRESS, Range(i, i + 1)
                    return
        # Most cities have a Chūō ward, and few have a row for it. But a city after a city is its peer.
        if ends_division(&lattice.tokens[cut]) and lattice.tokens[cut + 1].kind == TokenKind.WORD and (
            inner.first == inner.stop or lattice.places.rows[lattice.places.entries[inner.first].row].kind > Kind.STATE
            and lattice.tokens[cut].lexeme.suffixes[0] != lattice.tokens[span.right].lexeme.suffixes[0]
        ):
            for i in range(cut + 1, span.right + 1):
                token = &lattice.tokens[i]
                if max(token.lexeme.head_class, token.lexeme.usage.word_class) > WordClass.AREA_WORD:
                    return
            span.match, span.affix, span.entries = AS_WRITTEN, AS_PART_OF_ADDRESS, areas
            return

# What labels said about single names. These are added to the scores of those names' spans and to no
# others. A name is looked up by its contexts, from the narrowest to the widest, and the first entry
# decides. Like priors, they name words and points but no row, so they fit any gazetteer.

cpdef enum Context:
    SAME_POST_AND_POINT
    SAME_POST
    SAME_WINDOW  # two tokens on each side
    SAME_WORD_AFTER  # past a comma
    SAME_WORD_BEFORE
    SAME_USE  # its case, and its `Setting`
    SAME_NAME  # for links: the gazetteer's name that it matches, whatever its affix or typo


cpdef enum Setting:
    # From the least to the most like a place's.
    BESIDE_NAME
    ALONE
    AFTER_PREPOSITION


cpdef enum:
    CASES = 3
    FAMOUS_PRIORITY = 100
    NO_SITE = 0  # the link that is NIL

cdef enum:
    CONTEXTS = 7
    FEWEST_OTHER_NAMES = 3  # that show which region a post is about
    MOST_CORRECTED_TOKENS = 24


cdef struct PlaceCorrection:
    float bonus
    bint ends_with_token  # it leaves out the full stop of "Calif."


cdef struct LinkCorrection:
    u64 site
    float lead  # that the link is to have over the others
    float most_bonus  # that it may get for that
    bint yields  # to a post that points to another link


cdef struct Correction:  # of a span
    float bonus
    const LinkCorrection* link  # or NULL


cdef inline u64 site_key(const Row* row) noexcept nogil:
    cdef u64 point = combine(<u32>row.lat, <u32>row.lon)
    return mix(combine(point, row.kind)) | 1


def site_of(Places places not None, int row):
    """What a correction knows a row by: its point and kind."""
    if not 0 <= row < places.count:
        raise IndexError(row)
    return site_key(&places.rows[row])


cpdef u64 use_key(u64 name, int case, int setting) noexcept nogil:
    return mix(combine(combine(name, Context.SAME_USE), case * CASES + setting))


cdef inline u64 with_token(u64 key, const Token* token) noexcept nogil:
    return combine(combine(key, token.lexeme.word), token.lexeme.key.value)


cdef u64 key_of_tokens(Lattice lattice, int left, int right) noexcept nogil:
    cdef u64 key = 0
    cdef int i
    for i in range(left, right + 1):
        key = with_token(key, &lattice.tokens[i])
    return key


cdef inline const Token* word_after(Lattice lattice, const Span* span) noexcept nogil:
    return &lattice.tokens[span.right + 1 + (lattice.tokens[span.right + 1].lexeme.word == COMMA)]


cdef inline bint is_content_word(const Token* token) noexcept nogil:
    return token.kind == TokenKind.WORD and token.end > 0 and not is_function_word(token.lexeme)


cdef int setting_of(Lattice lattice, const Span* span) noexcept nogil:
    cdef const Token* before = &lattice.tokens[span.left - 1]
    cdef const Token* after = &lattice.tokens[span.right + 1]
    if lattice.casing == CASING_NORMAL and (
        is_content_word(after) and is_capitalised_inside(after)
        or is_content_word(before) and is_capitalised_inside(before)
    ) or before.lexeme.usage.word_class in (WordClass.GIVEN_NAME, WordClass.TITLE):
        return Setting.BESIDE_NAME
    if before.lexeme.word == THE:
        before -= 1
    return Setting.AFTER_PREPOSITION if before.lexeme.usage.word_class == WordClass.PREPOSITION else Setting.ALONE


cdef inline u64 sense_key(Lattice lattice, const Span* span) noexcept nogil:
    return matched_key(lattice, span) if is_matched(span) else written_key(lattice, span)


@cython.final
cdef class Corrections:
    cdef unordered_set[u64] first_words, names
    cdef unordered_map[u64, PlaceCorrection] places
    cdef unordered_map[u64, LinkCorrection] links
    cdef int longest

    def __init__(self, names, places, links):
        """A name is (key, first word, tokens). Places and links are a context's key and their struct's fields."""
        cdef u64 key, site, first_word
        cdef float bonus, lead
        cdef int tokens
        cdef bint flag
        for key, first_word, tokens in names:
            require(1 <= tokens <= MOST_CORRECTED_TOKENS, "the corrections")
            self.names.insert(key)
            self.first_words.insert(first_word)
            self.longest = max(self.longest, tokens)
        for key, bonus, flag in places:
            require(abs(bonus) <= MOST_BONUS, "the corrections")
            self.places[key] = PlaceCorrection(bonus, flag)
        for key, site, lead, bonus, flag in links:
            require(0 <= lead <= MOST_BONUS and 0 <= bonus <= MOST_BONUS, "the corrections")
            self.links[key] = LinkCorrection(site, lead, bonus, flag)

    cdef const PlaceCorrection* for_place(self, const u64* contexts) noexcept nogil:
        cdef int i
        for i in range(CONTEXTS):
            found = self.places.find(contexts[i])
            if found != self.places.end():
                return &dereference(found).second
        return NULL

    cdef const LinkCorrection* for_link(self, const u64* contexts, int count) noexcept nogil:
        cdef int i
        for i in range(count):
            found = self.links.find(contexts[i])
            if found != self.links.end():
                return &dereference(found).second
        return NULL


@cython.final
cdef class Corrector:
    """Finds the corrections of one post's spans, while its lattice is built."""

    cdef Corrections corrections
    cdef vector[Correction] of_span
    cdef u64 post, points

    def __init__(self, Corrections corrections not None):
        self.corrections = corrections

    cdef void list_contexts(self, Lattice lattice, const Span* span, u64* contexts) noexcept nogil:
        cdef u64 name = key_of_tokens(lattice, span.left, span.right)
        cdef u64 cased = combine(name, case_of(lattice, span))
        cdef int i
        contexts[<int>Context.SAME_POST] = combine(combine(cased, self.post), span.left)
        contexts[<int>Context.SAME_POST_AND_POINT] = combine(contexts[<int>Context.SAME_POST], self.points)
        contexts[<int>Context.SAME_WINDOW] = combine(cased, key_of_tokens(lattice, span.left - 2, span.right + 2))
        contexts[<int>Context.SAME_WORD_AFTER] = with_token(cased, word_after(lattice, span))
        contexts[<int>Context.SAME_WORD_BEFORE] = with_token(cased, &lattice.tokens[span.left - 1])
        for i in range(<int>Context.SAME_USE):
            contexts[i] = mix(combine(contexts[i], i))
        contexts[<int>Context.SAME_USE] = use_key(name, case_of(lattice, span), setting_of(lattice, span))
        contexts[<int>Context.SAME_NAME] = sense_key(lattice, span)

    cdef int add_spans_from(self, Lattice lattice, int left) except -1 nogil:
        """Those that labels call places, though they do not look like names."""
        cdef u64 contexts[CONTEXTS]
        cdef const PlaceCorrection* place
        cdef Span span
        cdef u64 name = 0
        cdef int right, at = lattice.first_span[left]
        if not self.corrections.first_words.count(lattice.tokens[left].lexeme.word):
            return 0
        memset(&span, 0, sizeof(Span))
        span.left, span.enclosing = left, -1
        for right in range(left, min(lattice.count, left + self.corrections.longest)):
            name = with_token(name, &lattice.tokens[right])
            span.right, span.end = right, lattice.tokens[right].end
            span.words += lattice.tokens[right].kind != TokenKind.PUNCTUATION
            span.punctuated |= 2 * (lattice.tokens[right].kind == TokenKind.PUNCTUATION)
            if at < <int>lattice.spans.size() and lattice.spans[at].right == right:
                at += 1
            elif span.words and self.corrections.names.count(name):
                self.list_contexts(lattice, &span, contexts)
                place = self.corrections.for_place(contexts)
                if place != NULL and place.bonus > 0:
                    lattice.spans.insert(lattice.spans.begin() + at, span)
                    lattice.longest_match[left] += lattice.longest_match[left] >= at
                    memset(&lattice.in_span[left], 1, right - left + 1)
                    at += 1
        return 0

    cdef int correct_spans(self, Lattice lattice) except -1 nogil:
        cdef u64 contexts[CONTEXTS]
        cdef const PlaceCorrection* place
        cdef Correction* correction
        cdef Span* span
        cdef int i
        self.of_span.assign(lattice.spans.size(), Correction(0, NULL))
        for i in range(<int>lattice.spans.size()):
            span, correction = &lattice.spans[i], &self.of_span[i]
            if self.corrections.names.count(key_of_tokens(lattice, span.left, span.right)):
                self.list_contexts(lattice, span, contexts)
                place = self.corrections.for_place(contexts)
                correction.link = self.corrections.for_link(contexts, CONTEXTS)
                if place != NULL:
                    correction.bonus = place.bonus
                    if place.ends_with_token:
                        span.end = lattice.tokens[span.right].end
                if correction.bonus > 0 and correction.link != NULL:
                    match_as_written(lattice, i, correction.link.site)
            elif is_matched(span):
                contexts[0] = sense_key(lattice, span)
                correction.link = self.corrections.for_link(contexts, 1)
        return 0


cdef bint has_site(Places places, Range entries, u32 category, u64 site) noexcept nogil:
    cdef int i, row
    for i in range(entries.first, entries.stop):
        row = places.entries[i].row
        if site_key(&places.rows[row]) == site and (not category or places.in_category(row, category)):
            return True
    return False


cdef void match_as_written(Lattice lattice, int index, u64 site) noexcept nogil:
    """Where the labeled row has the span's very name, but matching refused it or chose another name."""
    cdef Span* span = &lattice.spans[index]
    cdef Range written = lattice.places.keys.find(written_key(lattice, span))
    if has_site(lattice.places, written, 0, site) and not has_site(lattice.places, span.entries, span.category, site):
        span.match, span.entries, span.category = AS_WRITTEN, written, 0
        span.affix, span.is_translation = PLAINLY, False
        lattice.longest_match[span.left] = max(lattice.longest_match[span.left], index)


cdef inline const LinkCorrection* link_correction_of(Lattice lattice, int span) noexcept nogil:
    return lattice.corrector.of_span[span].link if lattice.corrector is not None else NULL


cdef inline bint is_corrected_row(Lattice lattice, int span, int row) noexcept nogil:
    cdef const LinkCorrection* correction = link_correction_of(lattice, span)
    return correction != NULL and correction.most_bonus > 0 and correction.site == site_key(&lattice.places.rows[row])


cdef inline bint has_fixed_link(Lattice lattice, int span) noexcept nogil:
    cdef const LinkCorrection* correction = link_correction_of(lattice, span)
    return correction != NULL and not correction.yields

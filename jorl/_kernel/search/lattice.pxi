# The segments that the beam may choose from. A span is an inventory match, which may be POI or
# NPOI, or an unmatched run of words that could be a name, which may be a POI with a NIL link.
# A model may also allow phrases, which run from name to name: "Elm St at 5th Ave".

cdef enum:
    # What had to be done to a span's text to find it in the dictionary.
    UNMATCHED
    AS_WRITTEN
    JOINED  # fewer words than the name
    SPLIT
    WITHOUT_S
    WITHOUT_CATEGORY
    CORRECTED


cdef enum:
    # A token's place in a segment (BILOU); also the columns of a token feature's weights.
    OUTSIDE
    BEGIN
    INSIDE
    LAST
    UNIT


cdef enum:
    # What pruning has left of a span.
    OPEN
    NO_POI
    DROPPED


cdef enum:
    WELL_KNOWN = 60  # a priority
    MOST_SURNAMES = 256


cdef struct Span:
    int left  # tokens, both inclusive
    int right
    int end  # in code points, with the full stop of an abbreviation
    int words
    Range entries
    u8 match
    u8 punctuated
    int enclosing  # the strongest longer match that covers it, or -1
    Range candidates
    u8 evidence  # the best that the rest of the post says for one of its candidates
    u32 category  # the word that its rows must be of the category of, or 0
    u8 standing
    # Of its words, once `summarise_words` has read them:
    u8 shape
    const Usage* rarest
    # In other languages than English:
    u8 affix
    u8 is_translation
    u16 home_priority  # of its best row in the language's countries, with their advantage; or 0


cdef inline bint is_matched(const Span* span) noexcept nogil:
    return span.match != UNMATCHED


cdef inline bint is_weak_code(Places places, const Entry* entry) noexcept nogil:
    """An area's code that counts only after one of its towns: "Curitiba, PR"."""
    cdef const Row* row = &places.rows[entry.row]
    return entry.form == Form.CODE and not entry.priority and row.kind <= Kind.COUNTY and row.prominence > 12


cdef inline bint starts_route(const Token* token) noexcept nogil:
    """The "I" of "I-95"."""
    return token.lexeme.length == 1 and token[1].lexeme.word == HYPHEN and token[2].kind == TokenKind.NUMBER and token[2].glued


cdef inline bint could_be_in_name(const Token* token) noexcept nogil:
    if is_function_word(token.lexeme):
        return starts_route(token)
    return (
        token.tag <= Tag.HASHTAG or is_place_word(token.lexeme) or token.lexeme.usage.everyday < 3
        or (token.lexeme.shape >= SHAPE_TITLE and not token.starts_sentence)
    )


cdef inline bint looks_like_name(const Token* token) noexcept nogil:
    return token.kind == TokenKind.WORD and (
        token.tag == Tag.PROPER_NOUN or token.lexeme.usage.everyday < 3
        or (token.lexeme.shape >= SHAPE_TITLE and not token.starts_sentence)
    )


cdef inline bint bounds_phrase(const Token* token) noexcept nogil:
    return token.kind == TokenKind.NUMBER or (token.kind == TokenKind.WORD and (
        could_be_in_name(token) or (token.lexeme.shape >= SHAPE_TITLE and not is_function_word(token.lexeme))
    ))


cdef inline bint is_written_as_code(const Token* token) noexcept nogil:
    return token.lexeme.shape >= SHAPE_SHORT_UPPER


cdef inline bint may_stand_in_name(const Token* token) noexcept nogil:
    return token.lexeme.word in (FULL_STOP, HYPHEN, AMPERSAND, APOSTROPHE, SLASH, POSSESSIVE)


cdef inline bint joins_words(const Token* token) noexcept nogil:
    """Whether this punctuation can stand inside a name that the gazetteer lacks."""
    cdef u64 word = token.lexeme.word
    if word == FULL_STOP:
        return (token - 1).lexeme.length == 1 or (token - 1).lexeme.usage.word_class in (
            WordClass.NAME_PREFIX, WordClass.DIRECTION
        )
    return word == AMPERSAND or word == POSSESSIVE or (word == HYPHEN and token.glued)


@cython.final
cdef class Lattice:
    cdef FeatureSet feature_set
    cdef Limits limits
    cdef Places places
    cdef Lexicons lexicons
    cdef Token* tokens
    cdef int count
    cdef int casing
    cdef bint has_phrases
    cdef bint is_strict  # from version 2 of the spans' rule
    cdef int longest  # span, in tokens
    cdef vector[Span] spans  # ordered by left token, then by length
    cdef vector[int] first_span  # of each token, and one past the last
    cdef vector[int] longest_match  # that starts at each token, or -1
    cdef vector[u8] prelabel  # each token's place in the leftmost longest matches
    cdef vector[u8] in_span
    cdef vector[int] surnames  # tokens that follow a given name, an initial or a title
    cdef Lookahead lookahead
    cdef Corrector corrector  # None unless the model has corrections

    def __init__(self, Vocabulary vocabulary not None, FeatureSet feature_set not None, bint has_phrases):
        self.places, self.lexicons = vocabulary.places, vocabulary.lexicons
        self.feature_set, self.limits, self.has_phrases = feature_set, feature_set.limits, has_phrases
        self.lookahead = Lookahead(vocabulary, self.limits.span_tokens)
        self.is_strict = feature_set.spans_rule >= 2
        self.longest = max(self.limits.span_tokens, self.limits.phrase_tokens if has_phrases else 0)

    cdef int build(self, Tokenizer post) except -1 nogil:
        cdef int left
        self.tokens, self.count, self.casing = post.tokens, post.count, post.casing
        self.lookahead.sift()
        self.spans.clear()
        self.first_span.resize(self.count + 1)
        self.longest_match.assign(self.count + PADDING, -1)
        self.in_span.assign(self.count, 0)
        if self.corrector is not None:
            self.corrector.post = key_of_tokens(self, 0, self.count - 1)
        for left in range(self.count):
            self.first_span[left] = self.spans.size()
            if self.tokens[left].kind <= TokenKind.HANDLE:
                if self.tokens[left].language:
                    add_foreign_spans(self, left)
                elif self.lookahead.may_match[left] or could_be_in_name(&self.tokens[left]):
                    self.add_spans_from(left)
            if self.has_phrases and bounds_phrase(&self.tokens[left]) and not self.takes_only_known_names(left):
                self.add_phrases_from(left)
            if self.corrector is not None:
                self.corrector.add_spans_from(self, left)
        self.first_span[self.count] = self.spans.size()
        if post.is_foreign:
            complete_foreign_spans(self)
        if self.corrector is not None:
            self.corrector.correct_spans(self)
        self.relate_matches()
        self.find_surnames()
        return 0

    cdef int add_spans_from(self, int left) except -1 nogil:
        cdef Span span
        cdef const Token* token
        cdef u64 key = 0, corrected_key = 0
        cdef int right, letters = 0
        cdef u32 ahead
        cdef Range shorter
        cdef bint plausible = could_be_in_name(&self.tokens[left]), named = False, contentful = False
        memset(&span, 0, sizeof(Span))
        span.left, span.enclosing = left, -1
        for right in range(left, min(self.count, left + self.limits.span_tokens)):
            token, ahead = &self.tokens[right], self.lookahead.may_match[left] >> (right - left)
            if not (ahead or is_matched(&span) or plausible and span.words <= self.limits.unmatched_words):
                break
            if right > left and (token.starts_line or token.language or self.tokens[left].kind == TokenKind.HANDLE):
                break
            if token.kind == TokenKind.PUNCTUATION:
                if not may_stand_in_name(token):
                    break
                plausible &= joins_words(token)
                if token.lexeme.word != POSSESSIVE:
                    span.punctuated = 1 if joins_words(token) and span.punctuated < 2 else 2
                    span.words += token.lexeme.word == AMPERSAND
                    key = concatenate(key, token.lexeme.key)
                    corrected_key = concatenate(corrected_key, token.lexeme.key)
                    continue
            elif token.kind > TokenKind.NUMBER and right > left:
                break
            else:
                span.words += 1
                plausible &= token.kind != TokenKind.HANDLE and (
                    could_be_in_name(token) or token.lexeme.usage.word_class == WordClass.CONNECTOR
                )
                named |= looks_like_name(token) or starts_route(token) or (right > left and is_place_word(token.lexeme))
                contentful |= token.kind != TokenKind.NUMBER and (
                    not is_function_word(token.lexeme) or is_written_as_code(token)
                )
            # Only a span's first misspelt word is corrected.
            corrected_key = concatenate(
                corrected_key, token.lexeme.corrected if token.lexeme.corrected.scale and corrected_key == key else token.lexeme.key
            )
            key = concatenate(key, token.lexeme.key)
            letters += token.lexeme.length
            shorter = span.entries
            span.right = right
            span.match, span.category = UNMATCHED, 0
            span.entries.first = span.entries.stop = 0
            if (ahead & 1 or shorter.first < shorter.stop) and letters > 1 and (contentful or span.words > 1):
                self.look_up(&span, key, shorter)
                if not is_matched(&span) and corrected_key != key and letters > FEWEST_CORRECTED_LETTERS and not (
                    self.is_strict and span.words == 1 and token.lexeme.is_plain
                ):
                    self.look_up_corrected(&span, corrected_key)
            if is_matched(&span):
                self.longest_match[left] = self.spans.size()
            elif not (
                plausible and named and span.words <= self.limits.unmatched_words and letters > 1
                and not is_function_word(token.lexeme)
            ):
                continue
            span.end = token.end + (self.is_strict and self.is_abbreviation(&span))
            self.spans.push_back(span)
            memset(&self.in_span[left], 1, right - left + 1)
        return 0

    cdef int add_phrases_from(self, int left) except -1 nogil:
        cdef Span span
        cdef const Token* token
        cdef int right, at = self.first_span[left]
        cdef bint named = False
        memset(&span, 0, sizeof(Span))
        span.left, span.enclosing = left, -1
        for right in range(left, min(self.count, left + self.limits.phrase_tokens)):
            token = &self.tokens[right]
            if token.kind in (TokenKind.URL, TokenKind.SYMBOL) or token.lexeme.word in (EXCLAMATION, QUESTION, COLON):
                break
            if self.is_strict and right > left and token.starts_line:
                break
            span.right, span.end = right, token.end
            span.words += token.kind != TokenKind.PUNCTUATION
            span.punctuated |= 2 * (token.kind == TokenKind.PUNCTUATION)
            named |= looks_like_name(token) or token.kind == TokenKind.NUMBER or is_place_word(token.lexeme)
            if at < <int>self.spans.size() and self.spans[at].right == right:
                at += 1
            elif named and (bounds_phrase(token) or (token.lexeme.word == FULL_STOP and token.glued)):
                self.spans.insert(self.spans.begin() + at, span)
                self.longest_match[left] += self.longest_match[left] >= at
                memset(&self.in_span[left], 1, right - left + 1)
                at += 1
        return 0

    cdef void look_up(self, Span* span, u64 key, Range shorter) noexcept nogil:
        cdef const Token* last = &self.tokens[span.right]
        cdef Range found = self.places.keys.find(mix(key))
        cdef int i, words
        cdef bint is_area
        if found.first < found.stop:
            words = self.places.entries[found.first].words
            # Shops and malls are named with plain words, and spaced any way: "vivo city".
            is_area = self.is_strict and self.places.rows[self.places.entries[found.first].row].kind < Kind.STREET
            span.match = AS_WRITTEN if words == span.words else JOINED if words > span.words else SPLIT
            # "I ran" is not Iran, unless a hashtag was cut that way.
            if span.match == SPLIT and not last.hashtag and (
                is_function_word(last.lexeme) or is_function_word(self.tokens[span.left].lexeme)
            ):
                span.match = UNMATCHED
            elif is_area and (span.match == SPLIT or span.words == 1 < words) and self.has_plain_words(span):
                self.keep_as_written(span, found)
            elif is_area and is_weak_code(self.places, &self.places.entries[found.first]) and not self.follows_name(span):
                span.match = UNMATCHED
            elif is_area and self.is_compound_word(span) and self.places.entries[found.first].priority < WELL_KNOWN:
                span.match = UNMATCHED
            else:
                span.entries = found
            return
        if last.lexeme.names_category:
            for i in range(shorter.first, shorter.stop):
                if self.places.in_category(self.places.entries[i].row, last.lexeme.word):
                    span.match, span.category = WITHOUT_CATEGORY, <u32>last.lexeme.word
                    span.entries = Range(i, shorter.stop)
                    return
        if has_extra_s(last.lexeme) and not (self.is_strict and last.lexeme.is_plain):
            found = self.places.keys.find(mix(retract(key, c's')))
            if found.first < found.stop:
                span.match, span.entries = WITHOUT_S, found

    cdef bint has_plain_words(self, const Span* span) noexcept nogil:
        """Whether it reads as ordinary words, which no name matches with other spaces: "grandest"."""
        cdef const Token* token
        cdef bint all_plain = True
        cdef int i
        for i in range(span.left, span.right + 1):
            token = &self.tokens[i]
            if token.hashtag:
                return False
            if token.kind != TokenKind.PUNCTUATION:
                if span.match == SPLIT and is_function_word(token.lexeme) and token.lexeme.shape == SHAPE_LOWER:
                    return True
                all_plain &= token.lexeme.is_plain > 0 and token.lexeme.shape in (SHAPE_LOWER, SHAPE_TITLE)
        return all_plain

    cdef bint follows_name(self, const Span* span) noexcept nogil:
        cdef int right = span.left - 1 - (self.tokens[span.left - 1].kind == TokenKind.PUNCTUATION), left
        for left in range(max(0, right - 3), right + 1):
            if self.longest_match[left] >= 0 and self.spans[self.longest_match[left]].right == right:
                return True
        return False

    cdef bint is_compound_word(self, const Span* span) noexcept nogil:
        """Lower-case words with hyphens between them: "cul-de-sac"."""
        cdef int i
        for i in range(span.left, span.right + 1):
            if self.tokens[i].lexeme.word != HYPHEN if (i - span.left) % 2 else self.tokens[i].lexeme.shape != SHAPE_LOWER:
                return False
        return span.right > span.left

    cdef void keep_as_written(self, Span* span, Range found) noexcept nogil:
        while found.first < found.stop and self.places.entries[found.first].words != span.words:
            found.first += 1
        span.match = AS_WRITTEN if found.first < found.stop else UNMATCHED
        if found.first < found.stop:
            span.entries = found

    cdef bint is_abbreviation(self, const Span* span) noexcept nogil:
        """A state's short form before its own full stop: "Calif."."""
        cdef const Token* last = &self.tokens[span.right]
        cdef int i
        if last[1].lexeme.word == FULL_STOP and last[1].glued and not last[1].starts_line and last.lexeme.shape == SHAPE_TITLE:
            for i in range(span.entries.first, min(span.entries.stop, span.entries.first + self.limits.areas_per_span)):
                if self.places.entries[i].form == Form.CODE and self.places.rows[self.places.entries[i].row].kind == Kind.STATE:
                    return True
        return False

    cdef void look_up_corrected(self, Span* span, u64 key) noexcept nogil:
        cdef Range found = self.places.keys.find(mix(key))
        if found.first < found.stop:
            entry = &self.places.entries[found.first]
            # A typo in a form that is itself a guess would match too much.
            if entry.words == span.words and (span.words > 1 or entry.form <= Form.ALIAS or entry.priority >= 48):
                span.match, span.entries = CORRECTED, found

    cdef inline const Entry* best_entry(self, int span) noexcept nogil:
        return &self.places.entries[self.spans[span].entries.first]

    cdef int relate_matches(self) except -1 nogil:
        cdef int left = 0, right, i, outer
        cdef Span* span
        self.prelabel.assign(self.count, OUTSIDE)
        while left < self.count:
            right = left
            if self.longest_match[left] >= 0:
                right = self.spans[self.longest_match[left]].right
                for i in range(left, right + 1):
                    self.prelabel[i] = position_in(i, left, right)
            left = right + 1
        for left in range(self.count):
            outer = self.longest_match[left]
            if outer < 0 or self.spans[outer].right == left:
                continue
            for i in range(self.first_span[left], self.first_span[self.spans[outer].right + 1]):
                span = &self.spans[i]
                if i != outer and span.right <= self.spans[outer].right and (
                    span.enclosing < 0
                    or self.best_entry(outer).priority > self.best_entry(span.enclosing).priority
                ):
                    span.enclosing = outer
        return 0

    cdef int find_surnames(self) except -1 nogil:
        cdef const Token* token
        cdef const Lexeme* before
        cdef bint follows_stop
        cdef int i
        self.surnames.clear()
        for i in range(1, self.count if self.is_strict else 0):
            token = &self.tokens[i]
            if token.lexeme.shape not in (SHAPE_TITLE, SHAPE_MIXED) or token.hashtag or is_place_word(token.lexeme):
                continue
            follows_stop = (token - 1).lexeme.word == FULL_STOP and not token.starts_line
            before = (token - 1 - follows_stop).lexeme
            if before.shape == SHAPE_LETTER and follows_stop or before.shape == SHAPE_TITLE and (
                before.usage.word_class == WordClass.TITLE
                or not follows_stop and (before.usage.word_class == WordClass.GIVEN_NAME or before.usage.frequency < 4 and not before.usage.word_class)
            ):
                if self.surnames.size() < MOST_SURNAMES:
                    self.surnames.push_back(i)
        return 0

    cdef bint is_surname_elsewhere(self, int token) noexcept nogil:
        cdef int other
        for other in self.surnames:
            if other != token and self.tokens[other].lexeme.word == self.tokens[token].lexeme.word:
                return True
        return False

    cdef int find(self, int left, int right) noexcept nogil:
        cdef int i
        for i in range(self.first_span[left], self.first_span[left + 1]):
            if self.spans[i].right == right:
                return i
        return -1

    cdef int find_label(self, int left, int right, int start, int end) noexcept nogil:
        """The span at these offsets, which touch these tokens; or -1."""
        cdef int i
        if left <= right and self.tokens[left].start == start:
            for i in range(self.first_span[left], self.first_span[left + 1]):
                if self.spans[i].end == end or self.tokens[self.spans[i].right].end == end:
                    return i
        return -1

    cdef inline bint takes_only_known_names(self, int token) noexcept nogil:
        """As a language with no folder does, until it is trained."""
        return self.tokens[token].language and (self.lexicons.only_known_names >> self.tokens[token].language) & 1

    cdef inline bint matches(self, int left, int right) noexcept nogil:
        cdef int i = self.find(left, right)
        return i >= 0 and is_matched(&self.spans[i])


cdef inline u8 position_in(int token, int left, int right) noexcept nogil:
    return UNIT if left == right else BEGIN if token == left else LAST if token == right else INSIDE

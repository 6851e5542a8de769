# A greedy part-of-speech tagger. One hashed feature selects a row of weights, one for each tag.

cpdef enum:
    TAGGER_ROWS = 1 << 14
    TAGGER_COLUMNS = 16


cpdef enum Tag:
    # ARK's Twitter tags, with those merged that say the same about a name. 0 pads a post.
    COMMON_NOUN = 1
    PROPER_NOUN
    ADJECTIVE
    NUMERAL
    FOREIGN
    HASHTAG
    VERB
    PRONOUN
    DETERMINER
    ADPOSITION
    CONJUNCTION
    ADVERB
    INTERJECTION
    MARKUP
    PUNCTUATION_TAG


cdef enum:
    TAGGER_FEATURES = 14


cdef inline u32 tagger_row(u64 value, int feature) noexcept:
    return mix(combine(value, feature)) & (TAGGER_ROWS - 1)


cdef inline void update_history_rows(const Token* token, u32* rows) noexcept:
    """The two features that depend on earlier tags."""
    rows[4] = tagger_row(combine(token.lexeme.usage.cluster >> 8, (token - 1).tag), 4)
    rows[9] = tagger_row(combine((token - 1).tag, (token - 2).tag), 9)


cdef void tagger_rows(const Token* token, int casing, u32* rows) noexcept:
    cdef const Lexeme* word = &token.lexeme
    cdef const Lexeme* before = &(token - 1).lexeme
    cdef const Lexeme* after = &token[1].lexeme
    cdef u64 shape = word.shape * 2 + token.starts_sentence
    rows[0] = tagger_row(word.word, 0)
    rows[1] = tagger_row(word.suffixes[1], 1)
    rows[2] = tagger_row(word.suffixes[2], 2)
    rows[3] = tagger_row((shape * 8 + casing) * 8 + token.hashtag, 3)
    rows[5] = tagger_row(word.usage.cluster >> 5, 5)
    rows[6] = tagger_row(word.usage.cluster >> 3, 6)
    rows[7] = tagger_row(word.usage.cluster >> 1, 7)
    rows[8] = tagger_row(combine(word.usage.capitalised, word.shape), 8)
    rows[10] = tagger_row(before.usage.cluster >> 4, 10)
    rows[11] = tagger_row(after.usage.cluster >> 6, 11)
    rows[12] = tagger_row(combine(after.shape, after.usage.word_class), 12)
    rows[13] = tagger_row(combine(word.usage.word_class, word.usage.frequency >> 1), 13)
    update_history_rows(token, rows)


cdef u8 best_tag(const float* weights, const u32* rows) noexcept:
    cdef float scores[TAGGER_COLUMNS]
    cdef int i, tag, best = 1
    memset(scores, 0, sizeof(scores))
    for i in range(TAGGER_FEATURES):
        for tag in range(TAGGER_COLUMNS):
            scores[tag] += weights[<size_t>rows[i] * TAGGER_COLUMNS + tag]
    for tag in range(2, TAGGER_COLUMNS):
        if scores[tag] > scores[best]:
            best = tag
    return best


@cython.final
cdef class Tagger:
    cdef vector[float] table
    cdef float* weights  # in the table, where each row fills one line of the processor's cache
    cdef vector[u32] rows  # of each token of the post

    def __init__(self, const u8[::1] weights not None):
        require(len(weights) == 4 * TAGGER_ROWS * TAGGER_COLUMNS, "the tagger's weights")
        self.table.resize((TAGGER_ROWS + 1) * TAGGER_COLUMNS)
        self.weights = self.table.data() + -<size_t>self.table.data() % (4 * TAGGER_COLUMNS) // 4
        memcpy(self.weights, &weights[0], len(weights))

    def tag_words(self, Tokenizer tokenizer not None, list words not None):
        tokenizer.read_words(words)
        self.tag(tokenizer)
        return [tokenizer.tokens[<int>i].tag for i in range(tokenizer.count)]

    def annotate(self, Tokenizer post not None, str text not None):
        """For each token: start, end, kind, tag, which hashtag it is in, whether it starts a
        sentence, and its word's usage."""
        post.read(text)
        self.tag(post)
        return [annotation(&post.tokens[<int>i]) for i in range(post.count)]

    cdef int tag(self, Tokenizer post) except -1:
        cdef u32* rows
        cdef Token* token
        cdef int i, feature
        self.rows.resize(post.count * TAGGER_FEATURES)
        # All rows are asked for first, so that their cache misses overlap.
        for i in range(post.count):
            token, rows = &post.tokens[i], &self.rows[i * TAGGER_FEATURES]
            token.tag = fixed_tag(token)
            if not token.tag:
                tagger_rows(token, post.casing, rows)
                for feature in range(TAGGER_FEATURES):
                    __builtin_prefetch(self.weights + <size_t>rows[feature] * TAGGER_COLUMNS)
        for i in range(post.count):
            token, rows = &post.tokens[i], &self.rows[i * TAGGER_FEATURES]
            if not token.tag:
                update_history_rows(token, rows)
                token.tag = best_tag(self.weights, rows)
        return 0


cdef tuple annotation(const Token* token):
    cdef const Usage* x = &token.lexeme.usage
    usage = x.cluster, x.frequency, x.everyday, x.capitalised, x.locative, x.word_class, x.personal
    return token.start, token.end, token.kind, token.tag, token.hashtag, token.starts_sentence > 0, usage


cdef inline u8 fixed_tag(const Token* token) noexcept:
    return Tag.MARKUP if token.kind in (TokenKind.HANDLE, TokenKind.URL) else foreign_tag(token) if token.language else 0

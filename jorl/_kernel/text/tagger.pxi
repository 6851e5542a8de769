# A greedy part-of-speech tagger. One hashed feature selects a row of weights, one for each tag.

cpdef enum:
    TAGGER_ROWS = 1 << 14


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
    OWN_FEATURES = 8  # that read only the token's lexeme
    TAGGER_FEATURES = OWN_FEATURES + NEIGHBOUR_FEATURES + 3


cdef extern from * nogil:
    """
    /* Compilers turn this into vector instructions only where they cannot merge it with its caller. */
    static JORL_APART void sum_six_rows(
        float* __restrict sums, const float* first, const float* table, const uint32_t* rows
    ) {
        const float *a = table + 16 * rows[0], *b = table + 16 * rows[1], *c = table + 16 * rows[2];
        const float *d = table + 16 * rows[3], *e = table + 16 * rows[4], *f = table + 16 * rows[5];
        for (int i = 0; i < 16; i++) sums[i] = first[i] + a[i] + b[i] + c[i] + d[i] + e[i] + f[i];
    }
    """
    void sum_six_rows(float* sums, const float* first, const float* table, const u32* rows) noexcept


cdef inline u32 tagger_row(u64 value, int feature) noexcept nogil:
    return mix(combine(value, feature)) & (TAGGER_ROWS - 1)


cdef void own_rows(const Lexeme* word, u32* rows) noexcept nogil:
    rows[0] = tagger_row(word.word, 0)
    rows[1] = tagger_row(word.suffixes[1], 1)
    rows[2] = tagger_row(word.suffixes[2], 2)
    rows[3] = tagger_row(word.usage.cluster >> 5, 5)
    rows[4] = tagger_row(word.usage.cluster >> 3, 6)
    rows[5] = tagger_row(word.usage.cluster >> 1, 7)
    rows[6] = tagger_row(combine(word.usage.capitalised, word.shape), 8)
    rows[7] = tagger_row(combine(word.usage.word_class, word.usage.frequency >> 1), 13)


cdef void note_neighbour_rows(Lexeme* word) noexcept nogil:
    """Its row as the word before a token, and its two as the word after."""
    word.tagger_rows[0] = tagger_row(word.usage.cluster >> 4, 10)
    word.tagger_rows[1] = tagger_row(word.usage.cluster >> 6, 11)
    word.tagger_rows[2] = tagger_row(combine(word.shape, word.usage.word_class), 12)


cdef inline void context_rows(const Token* token, int casing, u32* rows) noexcept nogil:
    rows[0] = tagger_row(((token.lexeme.shape * 2 + token.starts_sentence) * 8 + casing) * 8 + token.hashtag, 3)
    rows[1] = (token - 1).lexeme.tagger_rows[0]
    rows[2] = token[1].lexeme.tagger_rows[1]
    rows[3] = token[1].lexeme.tagger_rows[2]
    rows[4] = tagger_row(combine((token - 1).tag, (token - 2).tag), 9)
    rows[5] = tagger_row(combine(token.lexeme.usage.cluster >> 8, (token - 1).tag), 4)


cdef inline void add_rows(float* scores, const float* weights, const u32* rows, int count) noexcept nogil:
    cdef int i, tag
    for i in range(count):
        for tag in range(TAGGER_COLUMNS):
            scores[tag] += (weights + <size_t>rows[i] * TAGGER_COLUMNS)[tag]


cdef inline u8 best_tag(const float* scores) noexcept nogil:
    cdef float top = scores[1]
    cdef int tag, best = 1
    for tag in range(2, TAGGER_COLUMNS):
        best += (tag - best) & -<int>(scores[tag] > top)  # no branch, as none could be predicted
        top = max(top, scores[tag])
    return best


cdef u32 last_number = 0


cdef u32 new_number() noexcept:
    """By which a lexeme tells whose scores it keeps."""
    global last_number
    last_number += 1
    return last_number


@cython.final
cdef class Tagger:
    cdef vector[float] table
    cdef float* weights  # in the table, where each row fills one line of the processor's cache
    cdef u32 number

    def __init__(self, const u8[::1] weights not None):
        require(len(weights) == 4 * TAGGER_ROWS * TAGGER_COLUMNS, "the tagger's weights")
        self.table.resize((TAGGER_ROWS + 1) * TAGGER_COLUMNS)
        self.weights = self.table.data() + -<size_t>self.table.data() % CACHE_LINE // 4
        memcpy(self.weights, &weights[0], len(weights))
        self.number = new_number()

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

    cdef void tag(self, Tokenizer post) noexcept nogil:
        cdef float scores[TAGGER_COLUMNS]
        cdef u32 rows[TAGGER_FEATURES]
        cdef Token* token
        cdef int i
        for i in range(post.count + 1):  # and the blank lexeme of the padding
            if post.tokens[i].lexeme.tagger != self.number:
                self.score_word(post.tokens[i].lexeme)
        for i in range(post.count):
            token = &post.tokens[i]
            token.tag = fixed_tag(token)
            if not token.tag:
                context_rows(token, post.casing, rows)
                sum_six_rows(scores, token.lexeme.tag_scores, self.weights, rows)
                token.tag = best_tag(scores)

    cdef void score_word(self, Lexeme* word) noexcept nogil:
        cdef float scores[TAGGER_COLUMNS]
        cdef u32 rows[OWN_FEATURES]
        own_rows(word, rows)
        memset(scores, 0, sizeof(scores))
        add_rows(scores, self.weights, rows, OWN_FEATURES)
        memcpy(word.tag_scores, scores, sizeof(scores))
        note_neighbour_rows(word)
        word.tagger = self.number


cdef tuple annotation(const Token* token):
    cdef const Usage* x = &token.lexeme.usage
    usage = x.cluster, x.frequency, x.everyday, x.capitalised, x.locative, x.word_class, x.personal
    return token.start, token.end, token.kind, token.tag, token.hashtag, token.starts_sentence > 0, usage


cdef inline u8 fixed_tag(const Token* token) noexcept nogil:
    return Tag.MARKUP if token.kind in (TokenKind.HANDLE, TokenKind.URL) else foreign_tag(token) if token.language else 0

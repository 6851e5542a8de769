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


cdef void tagger_rows(const Token* token, int casing, u32* rows) noexcept:
    cdef const Lexeme* word = &token.lexeme
    cdef const Lexeme* before = &(token - 1).lexeme
    cdef const Lexeme* after = &token[1].lexeme
    cdef u64 values[TAGGER_FEATURES]
    cdef u64 shape = word.shape * 2 + token.starts_sentence
    cdef int i
    values[0] = word.word
    values[1] = word.suffixes[1]
    values[2] = word.suffixes[2]
    values[3] = (shape * 8 + casing) * 8 + token.hashtag
    values[4] = combine(word.usage.cluster >> 8, (token - 1).tag)
    values[5] = word.usage.cluster >> 5
    values[6] = word.usage.cluster >> 3
    values[7] = word.usage.cluster >> 1
    values[8] = combine(word.usage.capitalised, word.shape)
    values[9] = combine((token - 1).tag, (token - 2).tag)
    values[10] = before.usage.cluster >> 4
    values[11] = after.usage.cluster >> 6
    values[12] = combine(after.shape, after.usage.word_class)
    values[13] = combine(word.usage.word_class, word.usage.frequency >> 1)
    for i in range(TAGGER_FEATURES):
        rows[i] = mix(combine(values[i], i)) & (TAGGER_ROWS - 1)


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
    cdef bytes data
    cdef const float* weights

    def __init__(self, bytes weights not None):
        require(len(weights) == 4 * TAGGER_ROWS * TAGGER_COLUMNS, "the tagger's weights")
        self.data = weights
        self.weights = <const float*>PyBytes_AsString(weights)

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

    cdef void tag(self, Tokenizer post) noexcept:
        cdef u32 rows[TAGGER_FEATURES]
        cdef Token* token
        cdef int i
        for i in range(post.count):
            token = &post.tokens[i]
            token.tag = fixed_tag(token)
            if not token.tag:
                tagger_rows(token, post.casing, rows)
                token.tag = best_tag(self.weights, rows)


cdef tuple annotation(const Token* token):
    cdef const Usage* x = &token.lexeme.usage
    usage = x.cluster, x.frequency, x.everyday, x.capitalised, x.locative, x.word_class, x.personal
    return token.start, token.end, token.kind, token.tag, token.hashtag, token.starts_sentence > 0, usage


cdef inline u8 fixed_tag(const Token* token) noexcept:
    return Tag.MARKUP if token.kind in (TokenKind.HANDLE, TokenKind.URL) else foreign_tag(token) if token.language else 0

# Finds which runs of a post's tokens may be in the gazetteer, before the lattice looks at any.
#
# Nearly every key misses the processor's cache, and one that is there misses it thrice more. Each step is
# taken for all keys at once, so that the waits overlap.

cdef struct Run:
    u64 key
    int left
    int right


@cython.final
cdef class Lookahead:
    cdef Places places
    cdef Lexicons lexicons
    cdef int longest  # run, in tokens
    cdef vector[Run] runs
    cdef int count
    cdef vector[u32] may_match  # for each token, a bit for each length at which its run may match

    def __init__(self, Vocabulary vocabulary not None, int longest):
        self.places, self.lexicons, self.longest = vocabulary.places, vocabulary.lexicons, longest

    cdef int list_runs(self, Tokenizer post) except -1 nogil:
        """Every key that `Lattice.add_spans_from` could look up, and most of those of other languages."""
        cdef const Token* token
        cdef int left, stop = post.count, unusual = post.count  # the next token with a typo or a final s
        self.count = 0
        self.may_match.assign(post.count, 0)
        for left in reversed(range(post.count)):
            token = &post.tokens[left]
            if self.runs.size() < <size_t>(self.count + 3 * self.longest):
                self.runs.resize(2 * self.count + 3 * self.longest)
            if token.lexeme.corrected.scale or has_extra_s(token.lexeme):
                unusual = left
            if token.kind == TokenKind.HANDLE:
                self.add_runs(post.tokens, left, left + 1, unusual)
            elif token.kind <= TokenKind.NUMBER and token.language:
                self.add_foreign_runs(post.tokens, left, min(stop, left + min(4, self.longest)))
            elif token.kind <= TokenKind.NUMBER:
                self.add_runs(post.tokens, left, min(stop, left + self.longest), unusual)
            if token.starts_line or token.kind > TokenKind.NUMBER and not (token.kind == TokenKind.PUNCTUATION and may_stand_in_name(token)):
                stop = left
        return 0

    cdef inline void add_runs(self, const Token* tokens, int left, int stop, int unusual) noexcept nogil:
        cdef Run* run = self.runs.data() + self.count
        cdef const u64* filters = self.places.keys.filters.data()
        cdef const Lexeme* word
        cdef u64 key = 0, corrected_key = 0
        cdef int right, shift = self.places.keys.shift
        for right in range(left, stop):
            key = concatenate(key, tokens[right].lexeme.key)
            run = note_run(run, filters, shift, key, left, right)
        key = 0
        for right in range(left, stop if unusual < stop else left):
            word = tokens[right].lexeme
            corrected_key = concatenate(corrected_key, word.corrected if word.corrected.scale and corrected_key == key else word.key)
            key = concatenate(key, word.key)
            if corrected_key != key:
                run = note_run(run, filters, shift, corrected_key, left, right)
            if has_extra_s(word):
                run = note_run(run, filters, shift, retract(key, c's'), left, right)
        self.count = run - self.runs.data()

    cdef void add_foreign_runs(self, const Token* tokens, int left, int stop) noexcept nogil:
        cdef const Grammar* grammar = self.lexicons.grammar(tokens[left].language)
        cdef u64 key = 0
        cdef int right
        for right in range(left, stop):
            key = concatenate(key, tokens[right].lexeme.key)
            self.add_run(mix(key), left, right)
            if grammar.is_latin:
                self.add_run(in_language(grammar.seed, mix(key)), left, right)

    cdef inline void add_run(self, u64 key, int left, int right) noexcept nogil:
        self.runs[self.count] = Run(key, left, right)
        self.count += 1
        self.places.keys.prefetch(key)

    cdef void sift(self) noexcept nogil:
        cdef Run* runs = self.runs.data()
        cdef const u64* filters = self.places.keys.filters.data()
        cdef int i, at, count = 0, shift = self.places.keys.shift
        cdef Range found
        for i in range(self.count):
            runs[count] = runs[i]
            count += not filter_bits(runs[i].key) & ~filters[runs[i].key >> shift]
        for i in range(count):
            self.places.keys.prefetch_directory(runs[i].key)
        for i in range(count):
            self.places.keys.prefetch_bucket(runs[i].key, self.places.entries, sizeof(Entry))
        for i in range(count):
            found = self.places.keys.find(runs[i].key)
            self.may_match[runs[i].left] |= <u32>(found.first < found.stop) << (runs[i].right - runs[i].left)
            for at in range(found.first, min(found.stop, found.first + PREFETCHED_ROWS)):
                prefetch(&self.places.rows[self.places.entries[at].row])


cdef enum:
    PREFETCHED_ROWS = 6


cdef inline bint has_extra_s(const Lexeme* word) noexcept nogil:
    return word.ends_in_s and word.usage.everyday < 3


cdef inline Run* note_run(Run* run, const u64* filters, int shift, u64 value, int left, int right) noexcept nogil:
    run[0] = Run(mix(value), left, right)
    prefetch(filters + (run.key >> shift))
    return run + 1

cdef enum:
    CACHED_SPLITS = 1 << 14
    FREQUENCY_OF_NO_TYPO = 5
    LEAD_OF_NO_TYPO = 14  # a common word of another language

# Endings, and what takes their place in the stem.
cdef vector[pair[string, string]] STEMMING = [
    (b"ies", b"y"), (b"es", b""), (b"s", b""), (b"est", b""), (b"est", b"e"), (b"ed", b""), (b"ed", b"e"),
    (b"ing", b""), (b"ing", b"e"), (b"er", b""), (b"er", b"e"), (b"ly", b""),
]


cdef struct Split:  # of a hashtag
    u64 surface
    u64 ends


# A token's characters, until its lexeme is found.
cdef struct Spelling:
    const u32* characters
    u64 surface  # 0 for the blank lexeme
    int length
    u8 kind
    u8 language


cdef inline Spelling spelling_of(const u32* characters, int length, int kind, int language) noexcept nogil:
    cdef u64 surface = kind + 1
    cdef int i
    if kind == TokenKind.URL or kind == TokenKind.SYMBOL:
        length = 0
    for i in range(length):
        surface = extend(surface, characters[i])
    return Spelling(characters, mix(surface) | 1, length, kind, language)


cdef inline u64 cache_key(const Spelling* spelling) noexcept nogil:
    return spelling.surface + spelling.language * BASE


@cython.final
cdef class Vocabulary:
    """All that depends on a word's spelling alone, worked out once and cached."""

    cdef SortedHashes words
    cdef const u8[::1] usage_data
    cdef const Usage* usages
    cdef SortedHashes vector_words
    cdef const u8[::1] semantics_data
    cdef const Semantics* semantics
    cdef Places places
    cdef Lexicons lexicons  # None if the model knows only English
    cdef WordFolder folder
    cdef vector[Letter] letters  # of the word being described
    cdef LexemeCache cache
    cdef vector[Split] splits

    def __init__(
        self, words, const u8[::1] usages not None, Folding folding not None, Places places not None,
        Lexicons lexicons=None, vector_words=b"", const u8[::1] semantics not None=b"",
    ):
        """`folding` is that of its words; keys take the gazetteer's."""
        self.lexicons = lexicons
        self.words = SortedHashes(words)
        self.usage_data = usages
        self.usages = <const Usage*>&usages[0]
        self.places, self.folder = places, WordFolder(folding, places.folding)
        require(item_count(usages, sizeof(Usage), "the words") == self.words.count, "the words")
        self.vector_words = SortedHashes(vector_words)
        self.semantics_data = semantics
        self.semantics = <const Semantics*>&semantics[0]
        require(item_count(semantics, sizeof(Semantics), "the words") == self.vector_words.count, "the words")
        self.cache = LexemeCache()
        self.splits.resize(CACHED_SPLITS)

    cdef inline const Usage* usage(self, u64 word) noexcept nogil:
        cdef Range found = self.words.find(word)
        return &self.usages[found.first] if found.first < found.stop else NULL

    cdef inline Lexeme* lexeme(self, const Spelling* spelling) except NULL nogil:
        """The cache must have room."""
        if not spelling.surface:
            return self.cache.lexemes
        cdef Lexeme* lexeme = self.cache.find_or_add(cache_key(spelling))
        if not lexeme.surface:
            self.describe(lexeme, spelling)
            lexeme.surface = spelling.surface
        return lexeme

    cdef int describe(self, Lexeme* lexeme, const Spelling* spelling) except -1 nogil:
        cdef int i
        if spelling.kind == TokenKind.WORD and self.lexicons is not None:
            self.letters.resize(spelling.length)
            for i in range(spelling.length):
                self.letters[i] = self.lexicons.letters.of(spelling.characters[i])[0]
        if spelling.language:
            describe_foreign(lexeme, self, spelling.language, spelling.characters, self.letters.data(), spelling.length)
            return 0
        self.folder.fold(spelling.characters, spelling.length)
        reduce_to_type(&self.folder.word, spelling.kind)
        cdef u64 word = polynomial_of(self.folder.word.data(), self.folder.word.size()).value
        lexeme.word = mix(word)
        if spelling.kind == TokenKind.WORD:
            self.prefetch_word(lexeme.word)
        describe_letters(lexeme, self.folder.word, self.folder.key)
        lexeme.shape = word_shape(spelling.characters, spelling.length) if spelling.kind == TokenKind.WORD else spelling.kind
        lexeme.names_category = self.places.all_category_words.count(<u32>lexeme.word)
        if spelling.kind == TokenKind.WORD:
            self.prefetch_meanings(lexeme.word)
        cdef const Usage* usage = self.usage(lexeme.word)
        if usage:
            lexeme.usage = usage[0]
        if spelling.kind != TokenKind.WORD:
            return 0
        self.describe_stem(lexeme, word)
        if self.lexicons is not None:
            lexeme.foreign_lead = lead_over_english(self.lexicons, spelling.characters, self.letters.data(), spelling.length)
        if lexeme.usage.frequency < FREQUENCY_OF_NO_TYPO and not lexeme.usage.word_class and lexeme.foreign_lead < LEAD_OF_NO_TYPO:
            lexeme.corrected = corrected(self.places, self.folder.key.data(), self.folder.key.size())
        cdef Range found = self.vector_words.find(lexeme.word)
        if found.first < found.stop:
            lexeme.semantics = self.semantics[found.first]
        return 0

    cdef inline void prefetch_word(self, u64 word) noexcept nogil:
        """A new word misses the processor's cache in each table, and twice. Asked for together, the waits overlap."""
        self.words.prefetch(word)
        self.words.prefetch_directory(word)
        self.vector_words.prefetch(word)
        self.vector_words.prefetch_directory(word)
        if self.lexicons is not None:
            self.lexicons.prefetch(word)

    cdef inline void prefetch_meanings(self, u64 word) noexcept nogil:
        if self.lexicons is not None:
            self.lexicons.prefetch_entries(word)
        self.words.prefetch_bucket(word, self.usages, sizeof(Usage))
        self.vector_words.prefetch_bucket(word, self.semantics, sizeof(Semantics))

    cdef void describe_stem(self, Lexeme* lexeme, u64 word) noexcept nogil:
        cdef const u32* end = self.folder.word.data() + self.folder.word.size()
        cdef const Usage* usage
        cdef u64 stem
        cdef size_t i
        lexeme.is_plain = is_everyday(&lexeme.usage)
        for i in range(STEMMING.size() if self.folder.word.size() >= 5 else 0):
            stem = stem_of(word, end, STEMMING[i].first, STEMMING[i].second)
            usage = self.usage(stem) if stem else NULL
            if usage:
                lexeme.is_plain |= is_everyday(usage) and lexeme.usage.capitalised <= 3
                if (end - 1)[0] == c's' and WordClass.AREA_WORD <= usage.word_class <= WordClass.VENUE_WORD:
                    lexeme.singular = <u32>stem


cdef inline u64 stem_of(u64 word, const u32* end, const string& ending, const string& replacement) noexcept nogil:
    """The hash of a word with its ending replaced; 0 if it has another."""
    cdef size_t i
    for i in range(ending.size()):
        end -= 1
        if end[0] != <u32>ending.c_str()[ending.size() - 1 - i]:
            return 0
        word = retract(word, end[0])
    for i in range(replacement.size()):
        word = extend(word, replacement.c_str()[i])
    return mix(word)


cdef void describe_letters(Lexeme* lexeme, const vector[u32]& word, const vector[u32]& key) noexcept nogil:
    cdef u64 prefix = 0, suffix = 0
    cdef size_t i
    lexeme.key = polynomial_of(key.const_data(), key.size())
    lexeme.length = min(key.size(), 255)
    lexeme.ends_in_s = key.size() > 4 and key[key.size() - 1] == c's'
    for i in range(3):
        if i < word.size():
            prefix = extend(prefix, word[i])
            suffix = extend(suffix, word[word.size() - 1 - i])
        lexeme.prefixes[i] = <u32>prefix
        lexeme.suffixes[i] = <u32>suffix


cdef int reduce_to_type(vector[u32]* folded, int kind) except -1 nogil:
    """To the word that statistics and features see: all handles are one word, for example."""
    cdef const char* name = b"<symbol>"
    if kind == TokenKind.NUMBER:
        folded.assign(min(folded.size(), 5), c'0')
    elif kind == TokenKind.PUNCTUATION:
        folded.resize(min(folded.size(), 2))
    elif kind != TokenKind.WORD:
        if kind == TokenKind.HANDLE:
            name = b"<handle>"
        elif kind == TokenKind.URL:
            name = b"<url>"
        folded.clear()
        while name[0]:
            folded.push_back(name[0])
            name += 1
    return 0

cpdef enum WordClass:
    UNLISTED
    # Words that are no name on their own.
    FUNCTION
    CONNECTOR
    PREPOSITION
    # Words for a kind of place.
    AREA_WORD
    STREET_WORD
    NATURE_WORD
    VENUE_WORD
    DIRECTION
    NAME_PREFIX
    DEMONYM
    ORGANISATION_WORD
    TITLE
    STORM
    EVENT_WORD
    TIME
    GIVEN_NAME
    TEAM


cpdef enum TokenKind:
    WORD
    NUMBER
    HANDLE
    URL
    PUNCTUATION
    SYMBOL


cdef enum:
    SHAPE_LOWER = 8  # shapes below this are token kinds
    SHAPE_ALPHANUMERIC
    SHAPE_CASELESS
    SHAPE_TITLE
    SHAPE_MIXED
    SHAPE_LETTER
    SHAPE_SHORT_UPPER
    SHAPE_UPPER
    SHAPE_DOTTED

    CACHED_LEXEMES = 1 << 16
    CACHED_SPLITS = 1 << 13
    FREQUENCY_OF_NO_TYPO = 5
    LEAD_OF_NO_TYPO = 14  # a common word of another language


# What unlabeled text says about a word. Each field is a small level; 0 means too little evidence.
cdef packed struct Usage:
    u16 cluster  # a 12-bit path under a leading 1
    u8 frequency  # 1 + log2 of its count
    u8 everyday  # the same for its count in lower case, in posts that use capitals
    u8 capitalised  # its share of capitals inside sentences
    u8 locative  # its share after "in", "near" and the like
    u8 word_class
    u8 personal  # its share of uses that look like part of a person's name


# What word vectors say about a word. All is 0 for a word that they lack.
cdef packed struct Semantics:
    u16 cluster  # its group of clusters in the high byte
    u8 name_type  # what it most likely is: a plain word, or part of which type of name
    u8 place  # how likely it is part of a place's name
    u8 person
    u8 organisation  # or of a product's or a work's
    u8 capitalised  # how much more often it has a capital than not
    u8 frequency
    signed char topic  # above 0 if towns' names near it mostly mean the towns


cdef struct Lexeme:
    u64 surface
    u64 word
    Polynomial key
    Polynomial corrected  # the key of the name's word that it may be a typo of, or a scale of 0
    Usage usage
    Semantics semantics
    u32 prefixes[3]
    u32 suffixes[3]
    u32 singular  # of a plural such as "counties", if that is a word for a kind of place; else 0
    u8 is_plain  # an everyday word, or one with a regular ending: "grandest"
    u8 shape
    u8 length
    u8 names_category
    u8 ends_in_s
    signed char foreign_lead  # see `lead_over_english`
    # Of words that are not English:
    u8 zipf  # in eighths; 0 if the language lacks it
    u8 script
    u8 head_class  # of the place word that a compound ends in
    u8 ending  # the numbers of its affixes
    u8 prefix


cdef inline bint is_function_word(const Lexeme* lexeme) noexcept:
    return WordClass.FUNCTION <= lexeme.usage.word_class <= WordClass.PREPOSITION


cdef inline bint is_place_word(const Lexeme* lexeme) noexcept:
    return WordClass.AREA_WORD <= lexeme.usage.word_class <= WordClass.VENUE_WORD


cdef u8 word_shape(const u32* characters, int length) noexcept:
    cdef int i, upper = 0, lower = 0, digits = 0, dots = 0
    cdef u8 character_class
    for i in range(length):
        character_class = CHARACTER_CLASSES[characters[i]]
        upper += character_class == UPPER
        lower += character_class == LOWER
        digits += character_class == DIGIT
        dots += characters[i] == c'.'
    if dots:
        return SHAPE_DOTTED
    if digits:
        return SHAPE_ALPHANUMERIC
    if not upper:
        return SHAPE_LOWER if lower else SHAPE_CASELESS
    if not lower:
        return SHAPE_LETTER if upper == 1 else SHAPE_SHORT_UPPER if upper <= 3 else SHAPE_UPPER
    return SHAPE_TITLE if upper == 1 and CHARACTER_CLASSES[characters[0]] == UPPER else SHAPE_MIXED


cdef extern from "Python.h":
    object PyUnicode_DecodeUTF32(const char*, Py_ssize_t, const char*, int*)
    Py_UCS4* PyUnicode_AsUCS4(object, Py_UCS4*, Py_ssize_t, int) except NULL


cdef str as_text(const u32* characters, int length):
    cdef int little_endian = -1
    return PyUnicode_DecodeUTF32(
        <const char*>characters, 4 * length, "surrogatepass", &little_endian
    )


cdef struct Split:  # of a hashtag
    u64 surface
    u64 ends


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
    cdef Folding folding  # of its words; keys take the gazetteer's
    cdef vector[Lexeme] cache
    cdef vector[Split] splits

    def __init__(
        self, words, const u8[::1] usages not None, Folding folding not None, Places places not None,
        Lexicons lexicons=None, vector_words=b"", const u8[::1] semantics not None=b"",
    ):
        self.lexicons = lexicons
        self.words = SortedHashes(words)
        self.usage_data = usages
        self.usages = <const Usage*>&usages[0]
        self.places, self.folding = places, folding
        require(item_count(usages, sizeof(Usage), "the words") == self.words.count, "the words")
        self.vector_words = SortedHashes(vector_words)
        self.semantics_data = semantics
        self.semantics = <const Semantics*>&semantics[0]
        require(item_count(semantics, sizeof(Semantics), "the words") == self.vector_words.count, "the words")
        self.cache.reserve(CACHED_LEXEMES)
        prefer_huge_pages(self.cache.data(), CACHED_LEXEMES * sizeof(Lexeme))
        self.cache.resize(CACHED_LEXEMES)
        self.splits.resize(CACHED_SPLITS)

    cdef inline const Usage* usage(self, u64 word) noexcept:
        cdef Range found = self.words.find(word)
        return &self.usages[found.first] if found.first < found.stop else NULL

    cdef const Lexeme* lexeme(self, const u32* characters, int length, int kind) except NULL:
        cdef u64 surface = kind + 1
        cdef int i
        if kind == TokenKind.URL or kind == TokenKind.SYMBOL:
            length = 0
        for i in range(length):
            surface = extend(surface, characters[i])
        surface = mix(surface) | 1
        cdef Lexeme* lexeme = &self.cache[(surface >> 1) & (CACHED_LEXEMES - 1)]
        if lexeme.surface != surface:
            memset(lexeme, 0, sizeof(Lexeme))
            if kind == TokenKind.WORD and self.lexicons is not None:
                lexeme.foreign_lead = lead_over_english(self.lexicons, characters, length)
            self.describe(lexeme, as_text(characters, length), kind)
            lexeme.shape = word_shape(characters, length) if kind == TokenKind.WORD else kind
            lexeme.surface = surface
        return lexeme

    cdef int describe(self, Lexeme* lexeme, str text, int kind) except -1:
        cdef str folded = self.folding.fold(text)
        cdef str squeezed = squeeze(folded if self.folding.steps == self.places.folding.steps else self.places.folding.fold(text))
        cdef Py_ssize_t i, length
        cdef Range found
        lexeme.key = polynomial(squeezed)
        lexeme.length = min(len(squeezed), 255)
        lexeme.ends_in_s = len(squeezed) > 4 and squeezed.endswith("s")
        folded = word_type(folded, kind)
        lexeme.word = hash_text(folded)
        lexeme.names_category = <u32>lexeme.word in self.places.all_category_words
        cdef const Usage* usage = self.usage(lexeme.word)
        if usage:
            lexeme.usage = usage[0]
        if kind == TokenKind.WORD and lexeme.usage.frequency < FREQUENCY_OF_NO_TYPO and not lexeme.usage.word_class and lexeme.foreign_lead < LEAD_OF_NO_TYPO:
            lexeme.corrected = corrected(self.places, squeezed)
        if kind == TokenKind.WORD:
            self.describe_stem(lexeme, folded)
            found = self.vector_words.find(lexeme.word)
            if found.first < found.stop:
                lexeme.semantics = self.semantics[found.first]
        length = len(folded)
        cdef u64 prefix = 0, suffix = 0
        for i in range(3):
            if i < length:
                prefix = extend(prefix, ord(folded[i]))
                suffix = extend(suffix, ord(folded[length - 1 - i]))
            lexeme.prefixes[i] = <u32>prefix
            lexeme.suffixes[i] = <u32>suffix
        return 0

    cdef int describe_stem(self, Lexeme* lexeme, str folded) except -1:
        cdef const Usage* usage
        cdef u64 stem
        cdef str ending, replacement
        cdef Py_ssize_t length = len(folded)
        lexeme.is_plain = is_everyday(&lexeme.usage)
        if length < 5:
            return 0
        cdef Py_UCS4 last = folded[length - 1]
        for ending, replacement in STEMMING.get(last, ()):
            if folded.endswith(ending):
                stem = hash_text(folded[:length - len(ending)] + replacement)
                usage = self.usage(stem)
                if usage:
                    lexeme.is_plain |= is_everyday(usage) and lexeme.usage.capitalised <= 3
                    if last == "s" and WordClass.AREA_WORD <= usage.word_class <= WordClass.VENUE_WORD:
                        lexeme.singular = <u32>stem
        return 0


# By their last letter: endings, and what takes their place in the stem.
cdef dict STEMMING = {
    "s": (("ies", "y"), ("es", ""), ("s", "")),
    "t": (("est", ""), ("est", "e")),
    "d": (("ed", ""), ("ed", "e")),
    "g": (("ing", ""), ("ing", "e")),
    "r": (("er", ""), ("er", "e")),
    "y": (("ly", ""),),
}


cdef inline bint is_everyday(const Usage* usage) noexcept:
    return usage.everyday >= 3 and usage.capitalised <= 4


cdef str word_type(str folded, int kind):
    """The word that statistics and features see: all handles are one word, for example."""
    if kind == TokenKind.WORD:
        return folded
    if kind == TokenKind.NUMBER:
        return "0" * min(len(folded), 5)
    if kind == TokenKind.PUNCTUATION:
        return folded[:2]
    return "<handle>" if kind == TokenKind.HANDLE else "<url>" if kind == TokenKind.URL else "<symbol>"

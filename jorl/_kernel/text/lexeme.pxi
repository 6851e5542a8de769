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


cpdef enum:
    TAGGER_COLUMNS = 16

cdef enum:
    NEIGHBOUR_FEATURES = 3  # that the tagger reads of the words beside a token
    COLUMNS = 5  # of weights after a feature's slot: one for each place of a token in a segment


cdef struct Lexeme:
    u64 cached_as
    u64 surface
    u64 word
    Polynomial key
    Polynomial corrected  # the key of the name's word that it may be a typo of, or a scale of 0
    Usage usage
    Semantics semantics
    u32 prefixes[3]
    u32 suffixes[3]
    u32 singular  # of a plural such as "counties", if that is a word for a kind of place; else 0
    u8 is_reused  # since the cache was last full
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
    # What a tagger and a scorer keep of it, with the number of the one that did, or 0.
    u16 tagger_rows[NEIGHBOUR_FEATURES]
    u32 tagger
    float tag_scores[TAGGER_COLUMNS]
    u32 scorer
    double token_scores[COLUMNS]


cdef inline bint is_function_word(const Lexeme* lexeme) noexcept nogil:
    return WordClass.FUNCTION <= lexeme.usage.word_class <= WordClass.PREPOSITION


cdef inline bint is_place_word(const Lexeme* lexeme) noexcept nogil:
    return WordClass.AREA_WORD <= lexeme.usage.word_class <= WordClass.VENUE_WORD


cdef u8 word_shape(const u32* characters, int length) noexcept nogil:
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


cdef inline bint is_everyday(const Usage* usage) noexcept nogil:
    return usage.everyday >= 3 and usage.capitalised <= 4

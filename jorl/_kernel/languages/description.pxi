# Describes a word of another language in the terms of English words, so that the weights are shared.
# A listed word takes the identity of its gloss: Spanish "en" reads as "in", and "calle" as "street".

cdef enum:
    LIKELY_NAME = 4  # a name level, which is also a level of `Usage.capitalised`
    FEWEST_HEAD_LETTERS = 3  # "weg"
    FEWEST_NOUN_LETTERS = 5
    MOST_HEAD_LETTERS = 14
    ZIPF_OF_A_NOUN = 35  # so frequent a word is mostly a noun, even if a town has its name

# By name level: how many levels of frequency lie between all of a word's uses and those in lower case.
cdef u8[8] LEVELS_AS_A_NAME = [0, 0, 0, 1, 4, 9, 9, 9]


cdef void describe_foreign(
    Lexeme* lexeme, Vocabulary vocabulary, int language, const u32* characters, const Letter* letters, int length
) noexcept nogil:
    cdef Grammar* grammar = vocabulary.lexicons.grammar(language)
    cdef u64 surface = TokenKind.WORD + 1, prefix = 0, suffix = 0, entry
    cdef int i
    lexeme.key = Polynomial(0, 1)
    for i in range(length):
        surface = extend(surface, characters[i])
        lexeme.key = joined(lexeme.key, letters[i].key)
    for i in range(3):
        if i < length:
            prefix = concatenate(prefix, letters[i].word)
            suffix = concatenate(suffix, letters[length - 1 - i].word)
        lexeme.prefixes[i], lexeme.suffixes[i] = <u32>prefix, <u32>suffix
    lexeme.surface, lexeme.word = mix(surface) | 1, word_hash(letters, length)
    lexeme.length, lexeme.script = min(length, 255), letters[0].script
    lexeme.foreign_lead = not letters[0].writers & ENGLISH_BIT
    lexeme.shape = word_shape(characters, length)
    entry = vocabulary.lexicons.entry(lexeme.word, language)
    describe_usage(lexeme, vocabulary, entry)
    if not lexeme.usage.word_class and (grammar.has_compounds or grammar.is_unspaced):
        describe_head(lexeme, vocabulary.lexicons, language, letters, length)
    if grammar.capitalises_nouns and lexeme.shape == SHAPE_TITLE and lexeme.is_plain and not lexeme.head_class:
        if lexeme.zipf >= ZIPF_OF_A_NOUN or not is_named(vocabulary.lexicons.places, lexeme):
            lexeme.shape = SHAPE_LOWER
    if not is_function_word(lexeme):
        lexeme.ending = longest_affix(&grammar.endings, letters, length)
        lexeme.prefix = longest_affix(&grammar.prefixes, letters, length)


cdef void describe_usage(Lexeme* lexeme, Vocabulary vocabulary, u64 entry) noexcept nogil:
    cdef const Listing* listing = &vocabulary.lexicons.listings[listing_of(entry)]
    cdef const Usage* english = NULL
    cdef int name_level = name_level_of(entry)
    if listing.gloss:
        lexeme.word, lexeme.names_category = listing.gloss, listing.names_category
    # English posts know many of the world's names, and English words turn up in all languages.
    if listing.gloss or not entry or name_level >= LIKELY_NAME:
        english = vocabulary.usage(lexeme.word)
    if english:
        lexeme.usage = english[0]
    lexeme.zipf = zipf_of(entry)
    if entry and not (english and listing.gloss):
        # The level that the word's count would have among the posts that English statistics come from.
        lexeme.usage.frequency = max(1, (lexeme.zipf * 53 - 1100) >> 7)
        lexeme.usage.everyday = max(0, <int>lexeme.usage.frequency - LEVELS_AS_A_NAME[name_level])
        lexeme.usage.capitalised = name_level
        if listing.word_class or lexeme.usage.word_class not in (WordClass.GIVEN_NAME, WordClass.TEAM):
            lexeme.usage.word_class = listing.word_class
    lexeme.is_plain = 0 < name_level < 3 if entry else is_everyday(&lexeme.usage)


cdef void describe_head(Lexeme* lexeme, Lexicons lexicons, int language, const Letter* letters, int length) noexcept nogil:
    """A compound is what its last part is: "Hauptstraße" a street, "Zugausfall" an everyday noun."""
    cdef Polynomial head = Polynomial(0, 1)
    cdef int size, word_class, least = 1 if lexeme.script else FEWEST_HEAD_LETTERS
    cdef bint is_noun = False
    cdef u64 entry
    for size in range(1, min(length - least, 3 if lexeme.script else MOST_HEAD_LETTERS) + 1):
        head = joined(letters[length - size].word, head)
        entry = lexicons.entry(mix(head.value), language) if size >= least else 0
        word_class = lexicons.listings[listing_of(entry)].word_class
        if WordClass.AREA_WORD <= word_class <= WordClass.VENUE_WORD:
            lexeme.head_class, is_noun = word_class, False
        elif size >= FEWEST_NOUN_LETTERS and 0 < name_level_of(entry) < 3:
            lexeme.head_class, is_noun = 0, True
    if is_noun and not lexeme.usage.frequency and not is_named(lexicons.places, lexeme):
        lexeme.is_plain, lexeme.usage.capitalised, lexeme.usage.everyday = True, 2, 3


cdef inline bint is_named(Places places, const Lexeme* lexeme) noexcept nogil:
    cdef Range found = places.keys.find(mix(lexeme.key.value))
    return found.first < found.stop


cdef inline u8 foreign_tag(const Token* token) noexcept nogil:
    """The tagger knows only English, so other words get the part of speech that their class suggests."""
    cdef const Lexeme* word = token.lexeme
    if token.kind != TokenKind.WORD:
        return Tag.NUMERAL if token.kind == TokenKind.NUMBER else Tag.PUNCTUATION_TAG
    if is_function_word(word):
        return Tag.DETERMINER if word.word == THE else Tag.PRONOUN if word.usage.word_class == WordClass.FUNCTION else Tag.ADPOSITION
    return Tag.COMMON_NOUN if word.is_plain and (word.shape < SHAPE_TITLE or token.starts_sentence) else Tag.PROPER_NOUN

# Splits letters with no spaces into words by the cheapest path, as hashtags.pxi does for English.
# It serves other languages' hashtags, and all text in Japanese, Chinese or Thai. The gazetteer's names
# count as words, so a name is found wherever it starts. Costs are roughly bits.

cdef enum:
    FEWEST_SPLIT_LETTERS = 6  # of a hashtag


cdef struct Splitting:
    int longest_word  # that is looked up
    int shortest_name
    float unknown_letter  # the cost of each letter of an unknown word
    int least_zipf[3]  # of a word of one, two and three letters: short strings are nearly all attested


cdef Splitting[5] SPLITTING
SPLITTING[SPACED] = Splitting(20, 4, 2.3, [52, 44, 34])
SPLITTING[HAN] = Splitting(10, 2, 10, [1, 1, 1])
SPLITTING[HIRAGANA] = Splitting(4, 3, 5, [1, 1, 1])
SPLITTING[KATAKANA] = Splitting(12, 3, 2.8, [64, 30, 1])
SPLITTING[UNSPACED] = Splitting(24, 4, 7, [64, 1, 1])


cdef inline float lexicon_cost(Lexicons lexicons, int language, const Splitting* rules, u64 word, int length) noexcept nogil:
    cdef int least = rules.least_zipf[length - 1] if length <= 3 else 1
    cdef int zipf = zipf_of(lexicons.entry(word, language)) if least < 64 else 0
    return 30 - 0.415 * zipf if zipf >= least else INFINITY


cdef inline float name_cost(Lexicons lexicons, Grammar* grammar, u64 key, bint is_short) noexcept nogil:
    cdef Range found = lexicons.names(key, grammar)
    cdef const Entry* entry = &lexicons.places.entries[found.first]
    if found.first == found.stop or entry.form > Form.VARIANT:
        return INFINITY
    return max(15, 25 - entry.priority / 12.0) + 2 * is_short


cdef bint is_one_word(Lexicons lexicons, int language, const Letter* letters, int length) noexcept nogil:
    cdef u64 key = 0
    cdef int i
    if lexicons.entry(word_hash(letters, length), language):
        return True
    for i in range(length):
        key = concatenate(key, letters[i].key)
    return name_cost(lexicons, lexicons.grammar(language), mix(key), False) < INFINITY


cdef void prefetch_parts(Lexicons lexicons, const Splitting* rules, const Letter* letters, int length) noexcept nogil:
    """Nearly every look-up misses the processor's cache. Asked for early, the waits overlap."""
    cdef u64 word, key
    cdef int i, j
    for i in range(length):
        word = key = 0
        for j in range(i, min(length, i + rules.longest_word)):
            word, key = concatenate(word, letters[j].word), concatenate(key, letters[j].key)
            lexicons.prefetch(mix(word))
            if j + 1 - i >= rules.shortest_name:
                lexicons.places.keys.prefetch(mix(key))


cdef int split_foreign(Lexicons lexicons, int language, const Letter* letters, const u8* classes, int length, int* ends) noexcept nogil:
    """Write where each word ends, last word first; return their number."""
    cdef float cost[MAX_SPLIT_LETTERS + 1]
    cdef int start_of[MAX_SPLIT_LETTERS + 1]
    cdef Grammar* grammar = lexicons.grammar(language)
    cdef int i, j, count = 0, script = letters[0].script
    cdef const Splitting* rules = &SPLITTING[script]
    cdef float own
    cdef u64 word, key
    if script == KATAKANA and is_one_word(lexicons, language, letters, length):
        ends[0] = length
        return 1
    prefetch_parts(lexicons, rules, letters, length)
    cost[0] = 0
    for j in range(1, length + 1):
        cost[j], start_of[j] = INFINITY, 0
    for i in range(length):
        if i and classes[i] == COMBINING:
            continue
        word = key = 0
        for j in range(i + 1, length + 1):
            own = 15 + rules.unknown_letter * (j - i)
            if j - i <= rules.longest_word:
                word, key = concatenate(word, letters[j - 1].word), concatenate(key, letters[j - 1].key)
                own = min(own, lexicon_cost(lexicons, language, rules, mix(word), j - i))
                if j - i >= rules.shortest_name:
                    own = min(own, name_cost(lexicons, grammar, mix(key), j - i < 5 and script == SPACED))
            if cost[i] + own + 2 < cost[j]:
                cost[j], start_of[j] = cost[i] + own + 2, i
    while length:
        ends[count] = length
        count += 1
        length = start_of[length]
    return count

# Splits letters with no spaces into words by the cheapest path, as hashtags.pxi does for English.
# It serves other languages' hashtags, and all text in Japanese, Chinese or Thai. The gazetteer's names
# count as words, so a name is found wherever it starts. Costs are roughly bits.

cdef enum:
    FEWEST_SPLIT_LETTERS = 6  # of a hashtag

# By script: the longest word that is looked up, and what each letter of an unknown word costs.
cdef int[5] LONGEST_WORD = [20, 6, 5, 14, 16]
cdef float[5] UNKNOWN_LETTER_COST = [2.3, 10, 5, 2.8, 7]


cdef float foreign_word_cost(Lexicons lexicons, Grammar grammar, int language, int script, u64 word, u64 key, int length) noexcept:
    cdef float cost = INFINITY
    cdef int zipf = zipf_of(lexicons.entry(word, language))
    cdef int least = 1 if script in (HAN, HIRAGANA) else 52 if length == 1 else 44 if length == 2 and not script else 34 if length == 3 and not script else 1
    cdef Range found
    if zipf >= least:
        cost = 30 - 0.415 * zipf
    if length >= (2 if script == HAN else 3 if script in (HIRAGANA, KATAKANA) else 4):
        found = lexicons.names(key, grammar)
        if found.first < found.stop and lexicons.places.entries[found.first].form <= Form.VARIANT:
            cost = min(cost, max(15, 25 - lexicons.places.entries[found.first].priority / 12.0) + 2 * (length < 5 and not script))
    return cost


cdef int split_foreign(Lexicons lexicons, int language, const Letter* letters, const u8* classes, int length, int* ends) noexcept:
    """Write where each word ends, last word first; return their number."""
    cdef float cost[MAX_SPLIT_LETTERS + 1]
    cdef int start_of[MAX_SPLIT_LETTERS + 1]
    cdef Grammar grammar = lexicons.grammar(language)
    cdef int i, j, count = 0, script = letters[0].script
    cdef float own, unknown = UNKNOWN_LETTER_COST[script]
    cdef u64 word, key
    cost[0] = 0
    for j in range(1, length + 1):
        cost[j], start_of[j] = INFINITY, 0
    for i in range(length):
        if i and classes[i] == COMBINING:
            continue
        word = key = 0
        for j in range(i + 1, length + 1):
            own = 15 + unknown * (j - i)
            if j - i <= LONGEST_WORD[script]:
                word, key = concatenate(word, letters[j - 1].word), concatenate(key, letters[j - 1].key)
                own = min(own, foreign_word_cost(lexicons, grammar, language, script, mix(word), mix(key), j - i))
            if cost[i] + own + 2 < cost[j]:
                cost[j], start_of[j] = cost[i] + own + 2, i
    while length:
        ends[count] = length
        count += 1
        length = start_of[length]
    return count

# Splits a run of ASCII letters into words by the cheapest path:
#     cost[j] = min over i < j of cost[i] + word_cost(i, j) + cut_cost(i)
# Costs are roughly bits. Place names count as words, so "#houstonflood" splits at the city.

cdef enum:
    MAX_SPLIT_LETTERS = 64  # a split is a u64 with a bit for each letter
    MAX_WORD_LETTERS = 24


cdef float word_cost(Vocabulary vocabulary, u64 word, int length) noexcept nogil:
    cdef float cost = 15 + 2.3 * length
    cdef const Usage* usage = vocabulary.usage(word)
    # Short strings are nearly all attested somewhere, so they must be common to count.
    if usage and usage.frequency >= (14 if length == 1 else 9 if length == 2 else 5 if length == 3 else 1):
        cost = min(cost, 23 - usage.frequency)
    # A name costs 15 or more.
    cdef Range found = vocabulary.places.keys.find(word) if cost > 15 and length >= 2 else Range(0, 0)
    cdef const Entry* entry
    if found.first < found.stop:
        entry = &vocabulary.places.entries[found.first]
        if length >= 4 or (length >= 2 and entry.form <= Form.CODE and entry.priority >= 96):
            cost = min(cost, max(15, 25 - entry.priority / 12.0) + 2 * (length < 5))
    return cost


def split_key(bytes letters not None):
    """What a labeled split knows a run of lower-case ASCII letters by."""
    cdef u64 value = 0
    cdef u8 letter
    for letter in letters:
        value = extend(value, letter)
    return mix(value)


cdef u64 word_ends(Vocabulary vocabulary, const u32* letters, int length) noexcept nogil:
    """A bit for each letter that ends a word. Hashtags repeat, so their splits are cached."""
    cdef u64 surface = 0
    cdef int i
    for i in range(length):
        surface = extend(surface, letters[i])
    surface = mix(surface) | 1
    cdef Split* split = &vocabulary.splits[(surface >> 1) & (CACHED_SPLITS - 1)]
    if split.surface != surface:
        split[0] = Split(surface, cheapest_ends(vocabulary, letters, length))
    return split.ends


cdef void prefetch_words(Vocabulary vocabulary, const u32* letters, int length) noexcept nogil:
    """Nearly every look-up misses the processor's cache. Asked for early, the waits overlap."""
    cdef u64 keys[MAX_SPLIT_LETTERS * MAX_WORD_LETTERS]
    cdef int i, j, count = 0
    cdef u64 value
    for i in range(length):
        value = 0
        for j in range(i, min(length, i + MAX_WORD_LETTERS)):
            value = extend(value, letters[j] | 0x20)
            keys[count] = mix(value)
            count += 1
    vocabulary.words.prefetch_all(keys, count, vocabulary.usages, sizeof(Usage))
    vocabulary.places.keys.prefetch_all(keys, count, vocabulary.places.entries, sizeof(Entry))


cdef u64 cheapest_ends(Vocabulary vocabulary, const u32* letters, int length) noexcept nogil:
    cdef float cost[MAX_SPLIT_LETTERS + 1]
    cdef int start_of[MAX_SPLIT_LETTERS + 1]
    cdef int i, j
    cdef float cut, total
    cdef u64 value, ends = 0
    prefetch_words(vocabulary, letters, length)
    cost[0] = 0
    for j in range(1, length + 1):
        cost[j] = INFINITY
        start_of[j] = 0
    for i in range(length):
        if i == 0:
            cut = 0
        elif letters[i - 1] < c'a' and i > 1 and i + 1 < length and letters[i + 1] >= c'a':
            cut = -3  # where capitals end: "NYCFlood", "ABfire"
        else:
            cut = 6 if letters[0] < c'a' and letters[length - 1] >= c'a' else 2
        value = 0
        for j in range(i + 1, min(length, i + MAX_WORD_LETTERS) + 1):
            value = extend(value, letters[j - 1] | 0x20)
            total = cost[i] + cut + word_cost(vocabulary, mix(value), j - i)
            if total < cost[j]:
                cost[j] = total
                start_of[j] = i
    while length:
        ends |= <u64>1 << (length - 1)
        length = start_of[length]
    return ends

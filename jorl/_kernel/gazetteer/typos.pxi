# Corrects one wrong, missing, extra or swapped letter, where that gives a word of a gazetteer's names.
# Each edit's key is put together from the keys of the letters before and after it:
#     heads[i] is the key of letters[:i], and tails[i] that of letters[i:].
# Trying each letter in one position then adds a constant to the key. A sieve of the words' unmixed keys
# rules out nearly all of those at the cost of that one addition.

cdef enum:
    FEWEST_CORRECTED_LETTERS = 4
    MOST_CORRECTED_LETTERS = 24
    MOST_EDITS = MOST_CORRECTED_LETTERS * (2 * 26 + 2)
    SIEVE_BITS = 19


cdef int fill_sieve(vector[u32]* sieve, SortedHashes words) except -1:
    cdef u64 bit
    cdef int i
    sieve.resize(1 << (SIEVE_BITS - 5))
    for i in range(words.count):
        bit = unmix(words.hashes[i]) * MIX_1 >> (64 - SIEVE_BITS)
        sieve[0][bit >> 5] |= <u32>1 << (bit & 31)
    return 0


cdef inline int note_edit(SortedHashes words, Polynomial* edits, int count, u64 value, u64 scale) noexcept nogil:
    edits[count] = Polynomial(value, scale)
    words.prefetch(mix(value))
    return count + 1


cdef inline bint may_be_word(const u32* sieve, u64 spread) noexcept nogil:
    spread >>= 64 - SIEVE_BITS
    return (sieve[spread >> 5] >> (spread & 31)) & 1


cdef inline u32 letters_that_may_fit(const u32* sieve, u64 head, Polynomial tail) noexcept nogil:
    """A bit for each letter that may make a word between the two; "a" is the lowest."""
    cdef u64 spread = concatenate(extend(head, c'z'), tail) * MIX_1, step = tail.scale * MIX_1
    cdef u32 letters = 0
    for _ in range(26):
        letters = 2 * letters + may_be_word(sieve, spread)
        spread -= step
    return letters


cdef Polynomial best_known(Places places, Polynomial* edits, int tried) noexcept nogil:
    """Its scale is 0 if none is a word."""
    cdef Polynomial best = Polynomial(0, 0)
    cdef Range found
    cdef int i, count = 0, prominence = -1
    for i in range(tried):
        edits[count] = edits[i]
        count += places.words.may_have(mix(edits[i].value))
    for i in range(count):
        places.words.prefetch_bucket(mix(edits[i].value), places.word_prominence, 1)
    for i in range(count):
        found = places.words.find(mix(edits[i].value))
        if found.first < found.stop and places.word_prominence[found.first] > prominence:
            best, prominence = edits[i], places.word_prominence[found.first]
    return best


cdef Polynomial corrected(Places places, const u32* letters, int length) noexcept nogil:
    """The key of the best-known word that is one edit away. The first letter is taken as right."""
    cdef u64 heads[MOST_CORRECTED_LETTERS + 1]
    cdef Polynomial tails[MOST_CORRECTED_LETTERS + 1]
    cdef Polynomial edits[MOST_EDITS]
    cdef int i, count = 0
    cdef u32 inserted, replaced, either, lowest
    cdef u64 head, scale
    if not FEWEST_CORRECTED_LETTERS <= length <= MOST_CORRECTED_LETTERS:
        return Polynomial(0, 0)
    heads[0], tails[length] = 0, Polynomial(0, 1)
    for i in range(length):
        heads[i + 1] = extend(heads[i], letters[i])
    cdef Range known = places.words.find(mix(heads[length]))
    if known.first < known.stop:
        return Polynomial(0, 0)
    for i in reversed(range(length)):
        tails[i] = Polynomial(letters[i] * tails[i + 1].scale + tails[i + 1].value, tails[i + 1].scale * BASE)
    scale = tails[0].scale
    for i in range(1, length + 1):
        inserted = letters_that_may_fit(places.word_sieve.data(), heads[i], tails[i])
        replaced = letters_that_may_fit(places.word_sieve.data(), heads[i], tails[i + 1]) if i < length else 0
        either = inserted | replaced
        while either:
            lowest = either & -either
            either -= lowest
            head = extend(heads[i], c'a' + count_bits(lowest - 1))
            if inserted & lowest:
                count = note_edit(places.words, edits, count, concatenate(head, tails[i]), scale * BASE)
            if replaced & lowest:
                count = note_edit(places.words, edits, count, concatenate(head, tails[i + 1]), scale)
        if i < length:
            count = note_edit(places.words, edits, count, concatenate(heads[i], tails[i + 1]), tails[1].scale)
        if i + 1 < length:
            head = extend(extend(heads[i], letters[i + 1]), letters[i])
            count = note_edit(places.words, edits, count, concatenate(head, tails[i + 2]), scale)
    return best_known(places, edits, count)

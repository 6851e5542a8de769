# Corrects one wrong, missing, extra or swapped letter, where that gives a word of a gazetteer's names.
# Each edit's key is put together from the keys of the letters before and after it:
#     heads[i] is the key of letters[:i], and tails[i] that of letters[i:].

cdef enum:
    FEWEST_CORRECTED_LETTERS = 4
    MOST_CORRECTED_LETTERS = 24
    MOST_EDITS = MOST_CORRECTED_LETTERS * (2 * 26 + 2)


cdef inline int note_edit(SortedHashes words, Polynomial* edits, int count, u64 value, u64 scale) noexcept:
    """Keep an edit that may be a word, with no branch: nearly all are not. Return the new count."""
    edits[count] = Polynomial(value, scale)
    return count + words.may_have(mix(value))


cdef Polynomial best_known(Places places, const Polynomial* edits, int count) noexcept:
    """Its scale is 0 if none is a word."""
    cdef Polynomial best = Polynomial(0, 0)
    cdef Range found
    cdef int i, prominence = -1
    for i in range(count):
        places.words.prefetch_hashes(mix(edits[i].value))
    for i in range(count):
        found = places.words.find(mix(edits[i].value))
        if found.first < found.stop and places.word_prominence[found.first] > prominence:
            best, prominence = edits[i], places.word_prominence[found.first]
    return best


cdef Polynomial corrected(Places places, str word):
    """The key of the best-known word that is one edit away. The first letter is taken as right."""
    cdef u32 letters[MOST_CORRECTED_LETTERS]
    cdef u64 heads[MOST_CORRECTED_LETTERS + 1]
    cdef Polynomial tails[MOST_CORRECTED_LETTERS + 1]
    cdef Polynomial edits[MOST_EDITS]
    cdef SortedHashes words = places.words
    cdef int i, count = 0, length = len(word)
    cdef u32 letter
    cdef u64 head, scale
    if not FEWEST_CORRECTED_LETTERS <= length <= MOST_CORRECTED_LETTERS:
        return Polynomial(0, 0)
    heads[0], tails[length] = 0, Polynomial(0, 1)
    for i in range(length):
        letters[i] = ord(word[i])
        heads[i + 1] = extend(heads[i], letters[i])
    cdef Range known = words.find(mix(heads[length]))
    if known.first < known.stop:
        return Polynomial(0, 0)
    for i in reversed(range(length)):
        tails[i] = Polynomial(letters[i] * tails[i + 1].scale + tails[i + 1].value, tails[i + 1].scale * BASE)
    scale = tails[0].scale
    for i in range(1, length + 1):
        for letter in range(c'a', c'z' + 1):
            head = extend(heads[i], letter)
            count = note_edit(words, edits, count, concatenate(head, tails[i]), scale * BASE)
            if i < length:
                count = note_edit(words, edits, count, concatenate(head, tails[i + 1]), scale)
        if i < length:
            count = note_edit(words, edits, count, concatenate(heads[i], tails[i + 1]), tails[1].scale)
        if i + 1 < length:
            head = extend(extend(heads[i], letters[i + 1]), letters[i])
            count = note_edit(words, edits, count, concatenate(head, tails[i + 2]), scale)
    return best_known(places, edits, count)

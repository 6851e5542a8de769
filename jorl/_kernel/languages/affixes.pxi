# The dictionary forms that an inflected word may have. A key is a polynomial, so an affix is
# swapped for another by arithmetic: nothing is stored for the inflected forms of a name.

cdef enum:
    MOST_AFFIX_LETTERS = 8
    FEWEST_STEM_LETTERS = 2
    MOST_BASES = 8
    MOST_AFFIXES = 255


cdef struct Swap:
    u64 affix
    u64 inverse_scale
    Polynomial replacement


# The endings of one language, or its prefixes. Each has a number, from 1.
cdef struct Affixes:
    bint are_prefixes
    unordered_map[u64, u8] numbers
    vector[vector[Swap]] swaps  # of each affix, then of the shorter ones within it


cdef int read_affixes(Affixes* affixes, dict bases, Folding folding, bint are_prefixes) except -1:
    cdef Polynomial written
    cdef vector[Swap] swaps
    affixes.are_prefixes = are_prefixes
    folded = {}
    for affix, replacements in bases.items():
        folded.setdefault(squeeze(folding.fold(affix)), []).extend([squeeze(folding.fold(x)) for x in replacements])
    require(len(folded) <= MOST_AFFIXES, "the affixes")
    for affix in folded:
        swaps.clear()
        for size in range(len(affix), 0, -1):
            part = affix[:size] if are_prefixes else affix[len(affix) - size:]
            written = polynomial(part)
            for replacement in dict.fromkeys(folded.get(part, ())):
                if swaps.size() < MOST_BASES:
                    swaps.push_back(Swap(written.value, pow(<object>INVERSE_BASE, size, 2**64), polynomial(replacement)))
        affixes.swaps.push_back(swaps)
        affixes.numbers[polynomial(affix).value] = affixes.swaps.size()
    return 0


cdef u8 longest_affix(Affixes* affixes, const Letter* letters, int length) noexcept nogil:
    """The number of the longest affix that a word has, or 0."""
    cdef Polynomial affix = Polynomial(0, 1)
    cdef u8 number = 0
    cdef int i
    for i in range(0 if affixes.swaps.empty() else min(length - FEWEST_STEM_LETTERS, <int>MOST_AFFIX_LETTERS)):
        affix = joined(affix, letters[i].key) if affixes.are_prefixes else joined(letters[length - 1 - i].key, affix)
        found = affixes.numbers.find(affix.value)
        if found != affixes.numbers.end():
            number = dereference(found).second
    return number


cdef int bases_of(Affixes* affixes, u8 number, Polynomial word, Polynomial* out) noexcept nogil:
    """Write the keys of a word's possible dictionary forms; return how many there are."""
    cdef const Swap* swap
    cdef u64 scale
    cdef int i, count = affixes.swaps[number - 1].size() if number else 0
    for i in range(count):
        swap = &affixes.swaps[number - 1][i]
        scale = word.scale * swap.inverse_scale
        if affixes.are_prefixes:
            out[i] = joined(swap.replacement, Polynomial(word.value - swap.affix * scale, scale))
        else:
            out[i] = joined(Polynomial((word.value - swap.affix) * swap.inverse_scale, scale), swap.replacement)
    return count

# Finds listed phrases among a text's rough words. The table is a trie: it holds each phrase's beginnings too.

cdef enum:
    GOES_ON = 0x40000000  # a longer phrase starts so
    HAS_GAP = 0x20000000  # and its next word is "*"
    ALL_CLASSES = 0x1FFFFFFF
    SIEVE_WORDS = 2048
    WIDEST_CUE_GAP = 6  # words


cdef struct CueSlot:
    u64 key
    u32 classes


@cython.final
cdef class Cues:
    """Each phrase has classes, as the lower 29 bits of a number. "*" stands for a few words, or none."""

    cdef vector[CueSlot] slots
    cdef u64 sieve[SIEVE_WORDS]  # a Bloom filter of their keys: most look-ups miss, and it stays in the cache

    def __init__(self, phrases):
        """`phrases` holds (text, classes) pairs."""
        cdef vector[u32] characters
        cdef vector[RoughWord] words
        cdef vector[CueSlot] listed
        cdef CueSlot* slot
        cdef size_t i, size = 64
        cdef u64 key
        cdef u32 classes
        for text, classes in phrases:
            characters.clear()
            append_text(&characters, <str?>text)
            split_roughly(characters.data(), len(text), &words)
            for i in range(words.size()):
                key = mix(combine(key, words[i].key)) if i else words[i].key
                if i + 1 == words.size():
                    listed.push_back(CueSlot(key, classes & ALL_CLASSES))
                else:
                    listed.push_back(CueSlot(key, HAS_GAP if words[i + 1].key == mix(c'*') else GOES_ON))
        while size < 2 * listed.size():
            size *= 2
        self.slots.assign(size, CueSlot(0, 0))
        for i in range(listed.size()):
            slot = self.slot_of(listed[i].key)
            slot.key, slot.classes = listed[i].key, slot.classes | listed[i].classes
            self.sieve[slot.key >> 32 & (SIEVE_WORDS - 1)] |= filter_bits(slot.key)

    def classes_in(self, str text not None):
        """Those of all the phrases that it has."""
        cdef vector[u32] characters
        cdef vector[RoughWord] words
        append_text(&characters, text)
        split_roughly(characters.data(), len(text), &words)
        return self.classes_among(words)

    cdef inline CueSlot* slot_of(self, u64 key) noexcept:
        """Or the empty one where it would go."""
        cdef size_t last = self.slots.size() - 1, at = key & last
        while self.slots[at].classes and self.slots[at].key != key:
            at = (at + 1) & last
        return &self.slots[at]

    cdef inline bint may_have(self, u64 key) noexcept:
        return not filter_bits(key) & ~self.sieve[key >> 32 & (SIEVE_WORDS - 1)]

    cdef u32 classes_among(self, const vector[RoughWord]& words) noexcept:
        cdef size_t first
        cdef u32 found = 0
        for first in range(words.size()):
            if self.may_have(words[first].key):
                found |= self.classes_from(words[first].key, words, first + 1)
        return found & ALL_CLASSES

    cdef u32 classes_from(self, u64 key, const vector[RoughWord]& words, size_t following) noexcept:
        """Those of the phrases that begin as `key` says, and go on with the `following` word."""
        cdef u32 classes = self.slot_of(key).classes, found = classes
        cdef u64 longer
        cdef size_t at
        if classes & GOES_ON and following < words.size():
            longer = mix(combine(key, words[following].key))
            if self.may_have(longer):
                found |= self.classes_from(longer, words, following + 1)
        if classes & HAS_GAP:
            for at in range(following, min(words.size(), following + WIDEST_CUE_GAP + 1)):
                found |= self.classes_from(mix(combine(key, mix(c'*'))), words, at)
        return found

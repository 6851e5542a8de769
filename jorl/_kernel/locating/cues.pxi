# Finds listed phrases among a text's rough words. The table is a trie: it holds each phrase's beginnings too.

cdef enum:
    GOES_ON = 0x40000000  # a longer phrase starts so


cdef struct CueSlot:
    u64 key
    u32 classes


@cython.final
cdef class Cues:
    """Each phrase has classes, as the lower 30 bits of a number."""

    cdef vector[CueSlot] slots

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
                listed.push_back(CueSlot(key, GOES_ON if i + 1 < words.size() else classes & (GOES_ON - 1)))
        while size < 2 * listed.size():
            size *= 2
        self.slots.assign(size, CueSlot(0, 0))
        for i in range(listed.size()):
            slot = self.slot_of(listed[i].key)
            slot.key, slot.classes = listed[i].key, slot.classes | listed[i].classes

    def classes_in(self, str text not None):
        """Those of all the phrases that it has."""
        cdef vector[u32] characters
        cdef vector[RoughWord] words
        append_text(&characters, text)
        split_roughly(characters.data(), len(text), &words)
        return self.classes_among(words)

    def classes_of(self, Findings findings not None):
        """As `classes_in`, by the number of each post that has any."""
        cdef vector[RoughWord] words
        cdef Range text
        cdef size_t post
        cdef u32 classes
        found = {}
        for post in range(findings.texts.size()):
            text = findings.texts[post]
            split_roughly(findings.characters.data() + text.first, text.stop - text.first, &words)
            classes = self.classes_among(words)
            if classes:
                found[post] = classes
        return found

    cdef inline CueSlot* slot_of(self, u64 key) noexcept:
        """Or the empty one where it would go."""
        cdef size_t last = self.slots.size() - 1, at = key & last
        while self.slots[at].classes and self.slots[at].key != key:
            at = (at + 1) & last
        return &self.slots[at]

    cdef u32 classes_among(self, const vector[RoughWord]& words) noexcept:
        cdef size_t first, last, count = words.size()
        cdef u32 classes, found = 0
        cdef u64 key
        for first in range(count):
            key = words[first].key
            for last in range(first + 1, count + 1):
                classes = self.slot_of(key).classes
                found |= classes
                if not classes & GOES_ON or last == count:
                    break
                key = mix(combine(key, words[last].key))
        return found & ~<u32>GOES_ON

# What each character adds to a word's keys, and who writes it. With these, words of any script are
# described and looked up without making a string.

cdef enum:
    # Scripts, by how their words are parted.
    SPACED
    HAN
    HIRAGANA
    KATAKANA
    UNSPACED  # the others that have no spaces

cdef dict SPACING = {
    "han": HAN, "hiragana": HIRAGANA, "katakana": KATAKANA,
    "hangul": HAN,  # a syllable a character, and particles join names
    **dict.fromkeys(("thai", "lao", "khmer", "myanmar"), UNSPACED),
}
cdef u32 ENGLISH_BIT = 1  # in a set of languages, as English is language 0


cdef struct Letter:
    Polynomial key  # as the gazetteer folds it
    Polynomial word  # as the lexicons fold it
    u32 writers  # a bit for each language whose script it is in; 0 if it is no letter
    u32 lower
    u8 script


cpdef str script_of(str character):
    """The first word of a letter's name in Unicode, which is nearly always its script: "latin"."""
    plain = unicodedata.normalize("NFKC", character)[0]
    name = unicodedata.name(plain, "").partition(" ")[0].lower()
    return "han" if name == "cjk" else name


@cython.final
cdef class Letters:
    cdef Folding key_folding, word_folding
    cdef dict writers  # by script
    cdef u32 writers_of_other_scripts
    cdef vector[u32] numbers  # by code point, from 1
    cdef vector[Letter] known

    def __init__(self, Folding key_folding not None, Folding word_folding not None, dict writers not None, u32 writers_of_other_scripts):
        self.key_folding, self.word_folding = key_folding, word_folding
        self.writers, self.writers_of_other_scripts = writers, writers_of_other_scripts

    cdef inline const Letter* of(self, u32 code) except NULL nogil:
        """The pointer holds until the next call."""
        if code >= self.numbers.size() or not self.numbers[code]:
            self.learn(code)
        return &self.known[self.numbers[code] - 1]

    cdef int learn(self, u32 code) except -1 with gil:
        cdef Letter letter
        cdef str character = chr(code), script = script_of(character)
        cdef bint is_letter = learn_class(code) >= LOWER
        letter.key = polynomial(squeeze(self.key_folding.fold(character)))
        letter.word = polynomial(squeeze(self.word_folding.fold(character)))
        letter.writers = self.writers.get(script, 0) | self.writers_of_other_scripts if is_letter else 0
        letter.lower = ord(character.lower()[0])
        letter.script = SPACING.get(script, SPACED) if is_letter else SPACED
        if code >= self.numbers.size():
            self.numbers.resize(code + 1)
        self.known.push_back(letter)
        self.numbers[code] = self.known.size()
        return 0


cdef inline Polynomial joined(Polynomial head, Polynomial tail) noexcept nogil:
    return Polynomial(concatenate(head.value, tail), head.scale * tail.scale)


cdef inline u64 word_hash(const Letter* letters, int length) noexcept nogil:
    cdef u64 value = 0
    cdef int i
    for i in range(length):
        value = concatenate(value, letters[i].word)
    return mix(value)


cpdef u64 letter_hash(u32 code) noexcept nogil:
    """The hash under which the lexicons say how often a language uses a letter."""
    return mix(~<u64>code)

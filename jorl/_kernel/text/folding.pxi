# Folding gives the form in which words are compared: lower case without accents. Stored words and
# keys name the steps that folded them, so a step never changes; a new one is added under a new name.

import re

# Letters that Unicode does not decompose, and the apostrophes that people type.
cdef dict PLAIN_LETTERS = str.maketrans({
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h",
    "’": "'", "‘": "'", "ʻ": "'", "ʼ": "'", "ʿ": "'", "ʾ": "'", "`": "'", "\xad": None,
    **dict.fromkeys(map(chr, range(0x300, 0x370))),
})
# Arabic's optional vowels and hamzas, and the letters that people type for one another.
cdef dict PLAIN_ARABIC = str.maketrans({
    "ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك", "ٱ": "ا", "ـ": None, "\u0670": None,
    **dict.fromkeys(map(chr, range(0x64B, 0x660))),
})
# A key holds only letters and digits, but the vowel signs of South and Southeast Asia, and Japanese
# voicing marks, tell words apart. Each becomes a letter of a dead script, which keys then keep.
cdef dict LETTER_MARKS = {
    code: 0x17000 + number
    for number, code in enumerate([*range(0x900, 0x10A0), *range(0x1780, 0x1800), 0x3099, 0x309A])
    if unicodedata.category(chr(code))[0] == "M"
}
cdef object NOT_IN_KEYS = re.compile(r"[\W_]+")

# In the order in which they apply. ASCII text skips them, and is only put in lower case.
FOLDING_STEPS = {
    "decompose": lambda text: unicodedata.normalize("NFKD", text),
    "casefold": lambda text: text.casefold(),
    "plain letters": lambda text: text.translate(PLAIN_LETTERS),
    "plain arabic": lambda text: text.translate(PLAIN_ARABIC),
    "letter marks": lambda text: text.translate(LETTER_MARKS),
}


@cython.final
cdef class Folding:
    cdef tuple steps

    def __init__(self, names):
        self.steps = tuple([FOLDING_STEPS[name] for name in names])

    cpdef str fold(self, str text):
        return text.lower() if text.isascii() else self.apply_steps(text)

    cdef str apply_steps(self, str text):
        for step in self.steps:
            text = step(text)
        return text

    def key(self, str name not None):
        """The dictionary key of a name. Case, accents, spaces and punctuation do not change it."""
        return hash_text(squeeze(self.fold(name)))


cpdef str squeeze(str folded):
    return folded if folded.isalnum() else NOT_IN_KEYS.sub("", folded.replace("&", "and"))


# For what is built now. What was stored is read with the folding that it names.
_newest_folding = Folding(FOLDING_STEPS)
fold = _newest_folding.fold
name_key = _newest_folding.key


def translation_key(str language not None, u64 key):
    """The key under which a dictionary keeps a name that counts only in one language: "Gales"."""
    return in_language(hash_text(language), key)


cdef inline u64 in_language(u64 language, u64 key) noexcept nogil:
    return mix(language ^ key)

import unicodedata

cdef enum:
    UNCLASSIFIED
    SPACE
    LINE_BREAK
    PUNCTUATION_MARK
    SYMBOL_MARK
    # From here on, characters are parts of words.
    COMBINING
    DIGIT
    LOWER
    UPPER
    CASELESS

cdef u8 CHARACTER_CLASSES[0x110000]


cdef u8 classify(u32 code) except 0 with gil:
    cdef str character = chr(code)
    cdef str category = unicodedata.category(character)
    if character in "\n\r\x0b\x0c\x85\u2028\u2029":
        return LINE_BREAK
    if code == 0xAD:
        return COMBINING
    # Variation selectors and the keycap belong to emoji, but turn up glued to words.
    if category[0] == "Z" or category in ("Cc", "Cf", "Me") or 0xFE00 <= code <= 0xFE0F:
        return SPACE
    if category[0] == "M" or category == "Lm":
        return COMBINING
    if category[0] == "L":
        return LOWER if category == "Ll" else CASELESS if category == "Lo" else UPPER
    if category == "Nd":
        return DIGIT
    return PUNCTUATION_MARK if category[0] == "P" or code < 128 else SYMBOL_MARK


cdef inline u8 learn_class(u32 code) except 0 nogil:
    if not CHARACTER_CLASSES[code]:
        CHARACTER_CLASSES[code] = classify(code)
    return CHARACTER_CLASSES[code]


cdef inline bint is_ascii_letter(u32 code) noexcept nogil:
    return c'a' <= (code | 0x20) <= c'z'


cdef extern from "Python.h":
    object PyUnicode_DecodeUTF32(const char*, Py_ssize_t, const char*, int*)
    Py_UCS4* PyUnicode_AsUCS4(object, Py_UCS4*, Py_ssize_t, int) except NULL


cdef str as_text(const u32* characters, int length):
    cdef int little_endian = -1
    return PyUnicode_DecodeUTF32(
        <const char*>characters, 4 * length, "surrogatepass", &little_endian
    )


cdef Range append_text(vector[u32]* characters, str text) except *:
    """Return where its code points now stand. A 0 follows them."""
    cdef size_t first = characters.size(), length = len(text)
    if first + length >= 1 << 30:
        raise OverflowError("the text is too long")
    characters.resize(first + length + 1)
    PyUnicode_AsUCS4(text, <Py_UCS4*>characters.data() + first, length + 1, 1)
    return Range(first, first + length)

# Splits a text into rough words for the steps after linking, far sooner than the tokenizer would.
# A word's key ignores case and accents. Any run of digits has the key of "0", a handle that of "@",
# and a URL that of "http". Each other mark is a word, and so is each character of Chinese or Japanese.

cdef enum:
    FIRST_UNSPACED = 0x2E80
    HANGUL_FIRST = 0xAC00
    HANGUL_LAST = 0xD7A3

cdef u32 PLAIN_CHARACTERS[0x10000]
cdef u64 URL_KEY = hash_text("http")


cdef struct RoughWord:
    int start
    int end
    u64 key
    u8 kind  # its first character's class


cdef inline u32 plain_character(u32 code) except? 0:
    if code < 128:
        return code | 0x20 if c'A' <= code <= c'Z' else code
    if code > 0xFFFF:
        return code
    if not PLAIN_CHARACTERS[code]:
        PLAIN_CHARACTERS[code] = ord(unicodedata.normalize("NFKD", chr(code).replace("ı", "i").replace("’", "'").lower())[0])
    return PLAIN_CHARACTERS[code]


cdef inline bint is_spaced_letter(u32 code) except -1:
    if code < 128:
        return is_ascii_letter(code)
    return learn_class(code) > DIGIT and (code < FIRST_UNSPACED or HANGUL_FIRST <= code <= HANGUL_LAST or c'a' <= plain_character(code) <= c'z')


cdef inline bint starts_url(const u32* text) noexcept:
    """The 0 that ends the text stops each comparison."""
    if not (text[0] == c'h' and text[1] == c't' and text[2] == c't' and text[3] == c'p'):
        return False
    return text[4] == c':' or text[4] == c's' and text[5] == c':'


cdef inline bint starts_decimals(const u32* text) noexcept:
    return text[0] == c'.' and c'0' <= text[1] <= c'9' and c'0' <= text[2] <= c'9' and c'0' <= text[3] <= c'9'


cdef int split_roughly(const u32* text, int length, vector[RoughWord]* words) except -1:
    """A 0 must follow the text."""
    cdef int at = 0, start
    cdef u32 code
    cdef u64 key
    cdef u8 kind
    words.clear()
    while at < length:
        start, code = at, text[at]
        at += 1
        if code == c' ':
            continue
        kind = learn_class(code)
        if kind == SPACE or kind == COMBINING:
            continue
        key = c'\n' if kind == LINE_BREAK else c'0' if kind == DIGIT else plain_character(code)
        if kind == DIGIT:
            while learn_class(text[at]) == DIGIT:
                at += 1
        elif code == c'@':
            while is_ascii_letter(text[at]) or c'0' <= text[at] <= c'9' or text[at] == c'_':
                at += 1
        elif starts_url(text + start):
            key = unmix(URL_KEY)
            while c' ' < text[at] < 128 and not starts_decimals(text + at):  # a map's coordinates are words
                at += 1
        elif is_spaced_letter(code):
            while True:
                while is_ascii_letter(text[at]):
                    key = extend(key, text[at] | 0x20)
                    at += 1
                if is_spaced_letter(text[at]):
                    key = extend(key, plain_character(text[at]))
                elif text[at] < 128 or learn_class(text[at]) != COMBINING:
                    break
                at += 1
        words.push_back(RoughWord(start, at, mix(key), kind))
    return 0


cdef int split_post(Findings findings, size_t post, vector[RoughWord]* words) except -1:
    cdef Range text = findings.texts.at(post)
    return split_roughly(findings.characters.data() + text.first, text.stop - text.first, words)


def rough_words(str text not None):
    """(start, end, key) for each."""
    cdef vector[u32] characters
    cdef vector[RoughWord] words
    append_text(&characters, text)
    split_roughly(characters.data(), len(text), &words)
    return [(word.start, word.end, word.key) for word in words]

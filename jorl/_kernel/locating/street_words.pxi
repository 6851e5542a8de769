# Splits a street's name, or a post, into terms that are the same however people shorten them.
# A name's key hashes its terms with nothing between: "Feldkircherstr." is "Feldkircher Strasse".

cpdef enum TermClass:
    # How a term is written.
    IS_NUMERAL = 0x1
    IS_ORDINAL = 0x2  # "25th", "Fifth"
    IS_CAPITALISED = 0x4
    IS_MARK = 0x8  # punctuation, a handle or a URL
    IS_ATTACHED = 0x10  # no space parts it from the term before
    AFTER_HYPHEN = 0x20
    AFTER_STOP = 0x40  # one that may close an abbreviation; any other is a mark
    # What the word lists say of it. They have more classes, in the higher bits.
    ORDINAL_SUFFIX = 0x80
    GLUED_TYPE = 0x100  # split off the end of a word: "-strasse"
    CASE_ENDING = 0x200  # dropped from the end of a word
    NAME_AFFIX = 0x400  # a type or a direction
    JOINS_STREETS = 0x800  # or leads up to one
    SAYS_CORNER = 0x1000
    IS_FILLER = 0x2000  # may stand between the joining word and a street
    SAYS_AND = 0x4000
    SAYS_SLASH = 0x8000
    SAYS_WITH = 0x10000
    SAYS_AT = 0x20000
    SAYS_NEAR = 0x40000
    SAYS_TO = 0x80000

cdef enum:
    LONGEST_TERM = 48
    LONGEST_SUFFIX = 10
    LONGEST_ABBREVIATION = 3
    SUFFIX_FILTER = 4096
    SHARP_S = 0xDF


cdef struct Term:
    int start
    int end
    Polynomial spelling
    u32 classes
    bint starts_phrase


cdef struct TermSlot:
    u64 key  # 0 in an empty slot
    Polynomial spelling  # the one that stands for all; its scale is 0 if the term keeps its own
    u32 classes
    bint starts_phrase


cdef inline Polynomial followed_by(Polynomial head, Polynomial tail) noexcept:
    return Polynomial(concatenate(head.value, tail), head.scale * tail.scale)


cdef inline bint is_ascii_digit(u32 code) noexcept:
    return c'0' <= code <= c'9'


cdef inline int read_letters(const u32* text, int* position, u32* letters) except -1:
    """Fold a word into `letters` and return their count. "ä" and "ae" both become "a"."""
    cdef int count = 0, at = position[0] - 1
    cdef u32 letter, last = 0
    while True:
        at += 1
        if is_ascii_letter(text[at]):
            letter = text[at] | 0x20
        elif text[at] >= 128 and is_spaced_letter(text[at]):
            letter = plain_character(text[at])
            if letter == SHARP_S:
                letters[count] = letter = c's'
                count += count < LONGEST_TERM
        elif text[at] >= 128 and learn_class(text[at]) == COMBINING:
            continue
        else:
            position[0] = at
            return count
        letters[count] = letter
        # With no branch, as no processor could predict it.
        count += (count < LONGEST_TERM) & ~((letter == c'e') & ((last == c'a') | (last == c'o') | (last == c'u')))
        last = letter


@cython.final
cdef class StreetWords:
    cdef vector[TermSlot] slots
    cdef vector[u8] ends_suffix  # by a hash of a word's last two letters

    def __init__(self, phrases):
        """`phrases` holds a text, the spelling that stands for it or "", and its classes."""
        cdef vector[u32] characters
        cdef vector[Term] terms
        cdef vector[TermSlot] listed
        cdef TermSlot* slot
        cdef u32 letters[LONGEST_TERM + 2]
        cdef Polynomial spelling
        cdef size_t i, size = 64
        cdef int at, count
        cdef u64 key
        cdef u32 classes
        self.slots.resize(1)
        self.ends_suffix.resize(SUFFIX_FILTER)
        suffixes = []
        for text, usual, classes in phrases:
            spelling = Polynomial(0, 0)
            if usual:
                self.split_text(usual, &characters, &terms)
                spelling = Polynomial(0, 1)
                for i in range(terms.size()):
                    spelling = followed_by(spelling, terms[i].spelling)
            self.split_text(text, &characters, &terms)
            for i in range(terms.size()):
                key = mix(combine(key, terms[i].spelling.value) if i else terms[i].spelling.value)
                if i + 1 < terms.size():
                    listed.push_back(TermSlot(key, Polynomial(0, 0), 0, True))
                else:
                    listed.push_back(TermSlot(key, spelling, classes, False))
            at = 0
            if classes & (GLUED_TYPE | CASE_ENDING):
                count = read_letters(characters.data(), &at, letters)
                require(count >= 2, "the suffixes")
                suffixes.append((letters[count - 2] * 61 + letters[count - 1]) % SUFFIX_FILTER)
        for i in suffixes:
            self.ends_suffix[i] = True
        while size < 4 * listed.size():
            size *= 2
        self.slots.resize(size)
        for i in range(listed.size()):
            slot = self.slot_of(listed[i].key)
            slot.key = listed[i].key
            slot.classes |= listed[i].classes
            slot.starts_phrase |= listed[i].starts_phrase
            if not slot.spelling.scale:
                slot.spelling = listed[i].spelling

    def terms(self, str text not None):
        """(start, end, hash, classes) for each. A word's stem and its glued type share a span."""
        cdef vector[u32] characters
        cdef vector[Term] terms
        self.split_text(text, &characters, &terms)
        return as_tuples(terms)

    def key(self, str text not None, size_t first, size_t stop):
        """That of the text's terms from `first` to `stop`."""
        cdef vector[u32] characters
        cdef vector[Term] terms
        cdef u64 value = 0
        cdef size_t i
        self.split_text(text, &characters, &terms)
        for i in range(first, min(stop, terms.size())):
            value = concatenate(value, terms[i].spelling)
        return <u32>mix(value)

    cdef inline TermSlot* slot_of(self, u64 key) noexcept:
        """Or the empty one where it would go."""
        cdef size_t last = self.slots.size() - 1, at = key & last
        while self.slots[at].key and self.slots[at].key != key:
            at = (at + 1) & last
        return &self.slots[at]

    cdef int split_text(self, str text, vector[u32]* characters, vector[Term]* terms) except -1:
        characters.clear()
        append_text(characters, text)
        self.split(characters.data(), characters.size() - 1, terms)
        self.join_phrases(terms)
        return 0

    cdef int split(self, const u32* text, int length, vector[Term]* terms) except -1:
        """A 0 must follow the text."""
        cdef u32 letters[LONGEST_TERM + 2]
        cdef int at = 0, count, last_end = -1
        cdef u32 code, before = 0
        cdef u8 kind
        cdef Term term
        terms.clear()
        while at < length:
            at += text[at] == c' ' and at + 1 < length
            code = text[at]
            kind = learn_class(code)
            term = Term(at, at, Polynomial(0, 1), before | (IS_ATTACHED if at == last_end else 0), False)
            at += 1
            if kind == SPACE or kind == COMBINING or code == c'#' or code == c"'" or code == 0x2019:
                continue
            if code == c'-' or 0x2010 <= code <= 0x2013:
                before |= AFTER_HYPHEN
                continue
            if code == c'.' and text[at] != c'.' and terms.size() and may_be_abbreviated(&terms.back()):
                before |= AFTER_STOP
                continue
            count, letters[0] = 1, plain_character(code)
            if kind == DIGIT:
                term.classes |= IS_NUMERAL
                while learn_class(text[at]) == DIGIT or text[at] in b".,:" and is_ascii_digit(text[at + 1]):
                    if count < LONGEST_TERM:
                        letters[count] = plain_character(text[at])
                        count += 1
                    at += 1
            elif starts_url(text + term.start) or starts_handle(text, term.start):
                term.classes |= IS_MARK
                letters[0] = c'_'
                while c' ' < text[at] < 128:
                    at += 1
            elif is_spaced_letter(code):
                term.classes |= IS_CAPITALISED if kind != LOWER else 0
                at -= 1
                count = read_letters(text, &at, letters)
            else:
                term.classes |= IS_MARK if kind < COMBINING else IS_CAPITALISED
            before, term.end, last_end = 0, at, at
            if count == 1 and term.start and (text[term.start - 1] == c"'" or text[term.start - 1] == 0x2019) and letters[0] == c's':
                term.spelling = polynomial_of(letters, 1)  # a possessive, and no "south"
                terms.push_back(term)
            else:
                self.add(term, letters, count, terms)
        return 0

    cdef inline int add(self, Term term, const u32* letters, int count, vector[Term]* terms) except -1:
        cdef const TermSlot* slot
        cdef Term* number
        cdef int stem
        term.spelling = polynomial_of(letters, count)
        slot = self.slot_of(mix(term.spelling.value))
        if slot.classes & ORDINAL_SUFFIX and term.classes & IS_ATTACHED and terms.back().classes & IS_NUMERAL:
            number = &terms.back()
            number.classes, number.end = number.classes | IS_ORDINAL, term.end
            return 0
        term.classes |= slot.classes & ~<u32>(GLUED_TYPE | CASE_ENDING | ORDINAL_SUFFIX)
        term.starts_phrase = slot.starts_phrase
        if not slot.key and count > 4 and self.ends_suffix[(letters[count - 2] * 61 + letters[count - 1]) % SUFFIX_FILTER]:
            for stem in range(max(2, count - LONGEST_SUFFIX), count - 1):
                slot = self.slot_of(mix(polynomial_of(letters + stem, count - stem).value))
                if slot.classes & (GLUED_TYPE | CASE_ENDING):
                    term.spelling = polynomial_of(letters, stem)
                    terms.push_back(term)
                    if slot.classes & GLUED_TYPE:
                        term.spelling = polynomial_of(letters + stem, count - stem)
                        term.classes = slot.classes | IS_ATTACHED
                        terms.push_back(term)
                    return 0
        terms.push_back(term)
        return 0

    cdef void join_phrases(self, vector[Term]* terms) noexcept:
        """Make one term of each listed phrase, and give each listed term its usual spelling."""
        cdef size_t first = 0, last, stop, kept = 0, count = terms.size()
        cdef const TermSlot* slot
        cdef const TermSlot* found
        cdef Polynomial spelling
        cdef Term term
        cdef u64 key
        while first < count:
            term, stop = terms[0][first], first + 1
            if term.starts_phrase or term.classes >= ORDINAL_SUFFIX or term.classes & IS_ORDINAL:
                key, spelling = mix(term.spelling.value), term.spelling
                slot = found = self.slot_of(key)
                last = stop
                while slot.starts_phrase and last < count:
                    key = mix(combine(key, terms[0][last].spelling.value))
                    slot, spelling = self.slot_of(key), followed_by(spelling, terms[0][last].spelling)
                    last += 1
                    if slot.classes:
                        found, stop, term.end, term.spelling = slot, last, terms[0][last - 1].end, spelling
                        term.classes = terms[0][first].classes & (ORDINAL_SUFFIX - 1) | slot.classes
                if found.spelling.scale:
                    term.spelling = found.spelling
            terms[0][kept] = term
            first, kept = stop, kept + 1
        terms.resize(kept)


cdef inline bint starts_handle(const u32* text, int at) noexcept:
    """Not so the "@" of "Main@Elm" and "@I-35"."""
    if text[at] != c'@' or at and (is_ascii_letter(text[at - 1]) or is_ascii_digit(text[at - 1])):
        return False
    return is_ascii_letter(text[at + 1]) and text[at + 2] != c'-'


cdef inline bint may_be_abbreviated(const Term* term) noexcept:
    return not term.classes & IS_MARK and (term.end - term.start <= LONGEST_ABBREVIATION or term.classes & NAME_AFFIX)


cdef list as_tuples(const vector[Term]& terms):
    cdef size_t i
    return [(terms[i].start, terms[i].end, mix(terms[i].spelling.value), terms[i].classes) for i in range(terms.size())]

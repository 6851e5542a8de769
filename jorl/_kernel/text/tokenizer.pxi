cdef enum:
    # How a post uses capitals, which says how far to trust them.
    CASING_NONE
    CASING_SPARSE
    CASING_NORMAL
    CASING_TITLE
    CASING_UPPER

    MAX_DOMAIN = 64
    PADDING = 2  # blank tokens on each side, so that features read neighbours unchecked

cdef enum:
    IN_HASHTAG = 1
    STARTS_HASHTAG = 2
    ENDS_HASHTAG = 4

cdef unordered_set[u64] BARE_DOMAINS = set(map(hash_text, ("com", "org", "net", "gov", "edu", "info")))
cdef u64 WWW = hash_text("www")
cdef u64 COMMA = hash_text(","), FULL_STOP = hash_text("."), HYPHEN = hash_text("-")
cdef u64 AMPERSAND = hash_text("&"), APOSTROPHE = hash_text("'"), SLASH = hash_text("/")
cdef u64 POSSESSIVE = hash_text("'s"), RETWEET = hash_text("rt"), AND = hash_text("and")
cdef u64 EXCLAMATION = hash_text("!"), QUESTION = hash_text("?"), COLON = hash_text(":")
cdef u64 QUOTE = hash_text('"'), ELLIPSIS = hash_text("..")
cdef u32 LINE_END = c'.'  # what a line break reads as
cdef unordered_set[u64] LATER_SENTENCE_MARKS = set(map(hash_text, ("!!", "??", "“", "”", "«", "»", "„", '""')))


cdef struct Token:
    Lexeme* lexeme  # in the vocabulary's cache
    int start  # code points into the caller's string
    int end
    u8 kind
    u8 hashtag
    u8 glued  # no space before it
    u8 starts_line
    u8 starts_sentence
    u8 tag  # part of speech, from 1
    u8 language  # 0 is English
    u8 is_elided  # the "l'" of "l'Italia"


cdef inline bint is_word(const Token* token) noexcept nogil:
    """Padding has the kind WORD too, as it is all zeros."""
    return token.kind == TokenKind.WORD and token.end > 0


cdef inline bint is_apostrophe(u32 code) noexcept nogil:
    return code == c"'" or code == 0x2019 or code == 0x2018 or code == c'`'


@cython.final
cdef class Tokenizer:
    """Cuts a post into tokens whose offsets point into the caller's own string."""

    cdef Vocabulary vocabulary
    cdef Escapes escapes
    cdef vector[u32] source
    cdef vector[u32] text  # with HTML escapes resolved, and blanks after its end
    cdef vector[u8] classes
    cdef vector[int] origin  # the caller's offset of each position in `text`
    cdef int length
    cdef vector[Token] padded
    cdef vector[Spelling] spellings  # of each token
    cdef Token* tokens
    cdef int count
    cdef int casing
    cdef bint after_space, after_line_break
    cdef bint marks_lines, has_later_marks
    # A post is cut as English first. If it has other languages, it is cut again knowing them.
    cdef Lexicons lexicons
    cdef Identifier identifier
    cdef vector[Range] places_in_text  # of each token
    cdef vector[Letter] letters  # parallel to `text`, as is the next
    cdef vector[u8] language_at
    cdef bint has_other_script, is_foreign
    cdef unordered_map[u64, u64] labeled_splits

    def __init__(self, Vocabulary vocabulary not None, dict rules not None):
        self.vocabulary, self.escapes = vocabulary, Escapes()
        self.marks_lines, self.has_later_marks = rules["tokens"] >= 2, rules["sentences"] >= 2
        self.lexicons = vocabulary.lexicons
        self.identifier = None if self.lexicons is None else Identifier(self.lexicons)

    def expect(self, int language, bint is_certain):
        """Read the next posts as this language, or only lean toward it; -1 is none."""
        if self.identifier is not None:
            self.identifier.expect(language, is_certain)

    def languages(self, str text not None):
        """(start, end, language) for each word."""
        cdef Token token
        self.read(text)
        return [(token.start, token.end, token.language) for token in self.tokens[:self.count] if token.kind == TokenKind.WORD]

    def tokenize(self, str text not None):
        """(start, end, kind, hash of its word type, whether in a hashtag, whether it starts a sentence)."""
        cdef Token token
        self.read(text)
        return [
            (token.start, token.end, token.kind, token.lexeme.word, token.hashtag > 0, token.starts_sentence > 0)
            for token in self.tokens[:self.count]
        ]

    cdef int read(self, str text) except -1:
        self.source.clear()
        append_text(&self.source, text)
        return self.read_characters(self.source.data(), len(text))

    cdef int read_characters(self, const u32* characters, int length) except -1 nogil:
        self.unescape(characters, length)
        self.is_foreign = False
        self.scan_all()
        if self.identifier is not None and (
            self.has_other_script or self.identifier.expected > 0 or may_be_foreign(self.tokens, self.count)
        ):
            self.read_languages()
        return 0

    cdef int scan_all(self) except -1 nogil:
        cdef int at = 0
        self.begin()
        while at < self.length:
            if self.classes[at] == SPACE:
                self.after_space = True
                at += 1
            else:
                at = self.scan(at)
        self.vocabulary.cache.make_room(self.spellings.size())
        self.find_lexemes(0)
        return self.finish()

    cdef int find_lexemes(self, size_t first) except -1 nogil:
        """They are found after the scan, so that their cache misses overlap."""
        cdef size_t i
        for i in range(first, self.spellings.size()):
            self.vocabulary.cache.prefetch_lexeme(cache_key(&self.spellings[i]))
        for i in range(first, self.spellings.size()):
            self.padded[PADDING + i].lexeme = self.vocabulary.lexeme(&self.spellings[i])
        return 0

    cdef int read_languages(self) except -1 nogil:
        cdef int i, at = 0
        self.letters.resize(self.length)
        for i in range(self.length):
            self.letters[i] = self.lexicons.letters.of(self.text[i])[0]
        self.is_foreign = self.identifier.identify(self)
        if not self.is_foreign:
            return 0
        # What stands between words goes with the word before it.
        self.language_at.resize(self.length)
        for i in self.identifier.words:
            memset(&self.language_at[at], self.tokens[i].language if not at else self.language_at[at - 1], self.places_in_text[i].first - at)
            at = self.places_in_text[i].stop
            memset(&self.language_at[self.places_in_text[i].first], self.tokens[i].language, at - self.places_in_text[i].first)
        memset(self.language_at.data() + at, self.language_at[at - 1], self.length - at)
        return self.scan_all()

    cdef int read_words(self, list words) except -1:
        """Take a corpus's own tokens: each word becomes its first token, stretched over it."""
        cdef size_t before
        self.is_foreign = False
        self.begin()
        self.vocabulary.cache.make_room(len(words))
        for word in words:
            self.source.clear()
            append_text(&self.source, <str?>word)
            self.unescape(self.source.data(), len(word))
            before = self.padded.size()
            self.after_space = True
            self.scan(0)
            if self.padded.size() == before:
                self.emit(0, self.length, TokenKind.SYMBOL, 0)
            self.padded.resize(before + 1)
            self.spellings.resize(before + 1 - PADDING)
            self.find_lexemes(before - PADDING)
        return self.finish()

    cdef int begin(self) except -1 nogil:
        self.padded.clear()
        self.padded.resize(PADDING)
        self.spellings.clear()
        self.places_in_text.clear()
        self.has_other_script = False
        self.after_space = self.after_line_break = True
        return 0

    cdef int finish(self) except -1 nogil:
        cdef int i
        self.count = self.padded.size() - PADDING
        self.padded.resize(self.count + 2 * PADDING)
        self.tokens = self.padded.data() + PADDING
        for i in range(PADDING):
            self.padded[i].lexeme = self.tokens[self.count + i].lexeme = self.vocabulary.cache.lexemes
        self.mark_sentences()
        return 0

    cdef int unescape(self, const u32* source, int size) except -1 nogil:
        cdef int at = 0, kept = 0, after
        cdef u32 code
        if self.text.size() < <size_t>size + 4:
            self.text.resize(size + 4)
            self.classes.resize(size + 4)
            self.origin.resize(size + 4)
        cdef u32* text = self.text.data()
        cdef u8* classes = self.classes.data()
        cdef int* origin = self.origin.data()
        while at < size:
            origin[kept], code = at, source[at]
            at += 1
            if unlikely(code == c'&'):
                after = at
                code = self.escapes.resolve(source, size, &after)
                at = after
            text[kept], classes[kept] = code, learn_class(code)
            kept += 1
        self.length = kept
        for at in range(kept, kept + 4):
            text[at], classes[at], origin[at] = 0, SPACE, size
        return 0

    cdef int scan(self, int at) except -1 nogil:
        """Read whatever starts at `at`; return where it ends."""
        cdef u8 first = self.classes[at]
        cdef u32 code = self.text[at]
        cdef int end = at + 1
        cdef bint after_word = at > 0 and self.classes[at - 1] > COMBINING
        if first <= LINE_BREAK or first == COMBINING:
            self.after_space = True
            self.after_line_break |= first == LINE_BREAK
            if first == LINE_BREAK and self.marks_lines:
                self.end_line(at)
            return end
        if first > COMBINING:
            return self.scan_word(at)
        if (code == c'#' or code == 0xFF03) and self.classes[end] > COMBINING:
            return self.scan_hashtag(end)
        if code == c'@' and not after_word and self.in_name(end):
            while self.in_name(end) and not self.starts_unspaced_text(end):
                end += 1
            return self.emit(at + 1, end, TokenKind.HANDLE, 0)
        if self.is_possessive(at):
            return self.emit(at, at + 2, TokenKind.PUNCTUATION, 0)
        if first == SYMBOL_MARK:
            while self.classes[end] == SYMBOL_MARK or self.text[end] == 0x200D or self.text[end] == 0xFE0F:
                end += 1
            return self.emit(at, end, TokenKind.SYMBOL, 0)
        while self.text[end] == code and code != c'#':
            end += 1
        return self.emit(at, end, TokenKind.PUNCTUATION, 0)

    cdef int end_line(self, int at) except -1 nogil:
        """A line that ends without punctuation reads as if it ended in a full stop."""
        cdef Token token
        if self.padded.size() > PADDING and self.padded.back().kind != TokenKind.PUNCTUATION:
            memset(&token, 0, sizeof(Token))
            token.start, token.end = self.origin[at], self.origin[at + 1]
            token.kind, token.glued, token.starts_line = TokenKind.PUNCTUATION, True, True
            token.language = self.padded.back().language
            self.padded.push_back(token)
            self.spellings.push_back(spelling_of(&LINE_END, 1, TokenKind.PUNCTUATION, 0))
            self.places_in_text.push_back(Range(at, at + 1))
        return 0

    cdef inline bint in_name(self, int at) noexcept nogil:
        return self.classes[at] >= COMBINING or self.text[at] == c'_'

    cdef inline bint starts_unspaced_text(self, int at) except -1 nogil:
        """Japanese goes on after a handle or a link with no space."""
        return (
            self.classes[at] == CASELESS and self.text[at - 1] < 128 and self.classes[at - 1] >= DIGIT
            and self.lexicons is not None and self.lexicons.letters.of(self.text[at]).script != SPACED
        )

    cdef inline bint is_possessive(self, int at) noexcept nogil:
        return is_apostrophe(self.text[at]) and self.text[at + 1] | 0x20 == c's' and self.classes[at + 2] < COMBINING

    cdef inline bint is_initial(self, int at) noexcept nogil:
        return is_ascii_letter(self.text[at]) and self.classes[at + 1] < COMBINING

    cdef int spaced_initials_end(self, int start) noexcept nogil:
        """Where "U. S." or "U . S ." ends, if it starts here; else `start`."""
        cdef int at = start, end = start, letters = 0
        while self.classes[at] == UPPER and self.is_initial(at):
            at += 1 + (self.text[at + 1] == c' ')
            if self.text[at] != c'.':
                break
            letters += 1
            end = at + 1
            if self.text[end] != c' ':
                break
            at = end + 1
        return end if letters > 1 else start

    cdef int scan_word(self, int at) except -1 nogil:
        cdef int end = at
        cdef bint letters, caseless = self.classes[at] == CASELESS
        cdef u8 current
        cdef u32 code
        end = self.spaced_initials_end(at)
        if end > at:
            return self.emit(at, end, TokenKind.WORD, 0)
        if self.is_initial(at) and self.text[at + 1] == c'.' and self.is_initial(at + 2):
            end = at + 3
            while self.text[end] == c'.' and self.is_initial(end + 1):
                end += 2
            return self.emit(at, end + (self.text[end] == c'.'), TokenKind.WORD, 0)
        while not caseless and LOWER <= self.classes[end] <= UPPER:  # most words end here
            end += 1
        letters = end > at
        while True:
            current = self.classes[end]
            code = self.text[end]
            if current >= LOWER:
                # Scripts without spaces run straight into Latin names.
                if (current == CASELESS) != caseless:
                    break
                letters = True
            elif current < COMBINING:
                if is_apostrophe(code):
                    if self.classes[end + 1] < LOWER or self.is_possessive(end):
                        break
                elif letters or self.classes[end + 1] != DIGIT or code not in (c'.', c',', c':'):
                    break
            end += 1
        if code in (c':', c'.', c'@'):
            url_end = self.url_end(at, end)
            if url_end:
                return self.emit(at, url_end, TokenKind.URL, 0)
        return self.emit(at, end, TokenKind.WORD if letters else TokenKind.NUMBER, 0)

    cdef int url_end(self, int start, int word_end) except -1 nogil:
        """Where the URL or e-mail address that starts with this word ends; 0 if it is none."""
        cdef int end = word_end, last_dot = 0
        cdef bint is_url = False
        if self.text[end] == c':':
            is_url = self.text[end + 1] == c'/' and self.text[end + 2] == c'/'
        else:
            while end - start < MAX_DOMAIN and (self.in_name(end) or (
                self.text[end] in (c'.', c'-', c'@') and self.in_name(end + 1)
            )):
                if self.text[end] == c'.':
                    last_dot = end
                end += 1
            if last_dot and self.text[end] == c'/':
                is_url = self.classes[last_dot + 1] == LOWER and end - last_dot <= 5
            elif last_dot and (
                BARE_DOMAINS.count(self.ascii_word(last_dot + 1, end)) or self.ascii_word(start, word_end) == WWW
            ):
                return end
        if not is_url:
            return 0
        while self.classes[end] > LINE_BREAK and self.classes[end] != SYMBOL_MARK and not self.starts_unspaced_text(end):
            end += 1
        return end

    cdef u64 ascii_word(self, int start, int end) noexcept nogil:
        """The hash of these characters, with those of ASCII in lower case."""
        cdef u64 value = 0
        cdef int i
        for i in range(start, end):
            value = extend(value, self.text[i] | 0x20 if is_ascii_letter(self.text[i]) else self.text[i])
        return mix(value)

    def split_as_labeled(self, splits):
        """Each is a `split_key`, and a bit for each letter that ends a word."""
        for key, ends in splits:
            self.labeled_splits[key] = ends

    cdef int scan_hashtag(self, int at) except -1 nogil:
        cdef size_t first = self.padded.size()
        cdef int end
        while self.in_name(at):
            end = at + 1
            if self.text[at] != c'_':
                while self.classes[end] >= COMBINING and not self.is_hashtag_cut(end):
                    end += 1
                self.emit_hashtag_part(at, end)
            at = end
        self.padded[first].hashtag |= STARTS_HASHTAG
        self.padded.back().hashtag |= ENDS_HASHTAG
        return at

    cdef inline bint is_hashtag_cut(self, int at) noexcept nogil:
        cdef u8 before = self.classes[at - 1], after = self.classes[at]
        return (before == DIGIT) != (after == DIGIT) or (after == UPPER and before != UPPER)

    cdef int emit_hashtag_part(self, int start, int end) except -1 nogil:
        cdef int i, at = start
        if self.classes[start] == DIGIT:
            return self.emit(start, end, TokenKind.NUMBER, IN_HASHTAG)
        while at < end and is_ascii_letter(self.text[at]) and not (self.is_foreign and self.language_at[start]):
            at += 1
        cdef u64 ends
        if end - start > MAX_SPLIT_LETTERS:
            return self.emit(start, end, TokenKind.WORD, IN_HASHTAG)
        if not self.labeled_splits.empty() and self.labeled_splits.count(self.ascii_word(start, end)):
            ends = self.labeled_splits[self.ascii_word(start, end)] | <u64>1 << (end - start - 1)
        elif at < end or end - start < 5:
            return self.emit(start, end, TokenKind.WORD, IN_HASHTAG)
        else:
            ends = word_ends(self.vocabulary, &self.text[start], end - start)
        at = start
        for i in range(end - start):
            if (ends >> i) & 1:
                at = self.emit(at, start + i + 1, TokenKind.WORD, IN_HASHTAG)
        return end

    cdef int emit(self, int start, int end, int kind, u8 hashtag) except -1 nogil:
        cdef u32 code = self.text[start]
        if self.is_foreign and self.language_at[start]:
            if kind == TokenKind.WORD:
                return emit_foreign(self, start, end, hashtag)
            if kind == TokenKind.PUNCTUATION and code > 127 and TWIN_MARKS.count(code):
                return self.push(spelling_of(&TWIN_MARKS.at(code), 1, kind, 0), start, end, kind, hashtag)
        elif code > 127 and kind == TokenKind.WORD and not self.is_foreign and self.identifier is not None:
            if self.classes[start] >= LOWER and not self.lexicons.letters.of(code).writers & ENGLISH_BIT:
                # It will be described when its language is known.
                self.has_other_script = True
                return self.push(Spelling(NULL, 0, 0, kind, 0), start, end, kind, hashtag)
        return self.push(spelling_of(&self.text[start], end - start, kind, 0), start, end, kind, hashtag)

    cdef inline int push(self, Spelling spelling, int start, int end, int kind, u8 hashtag) except -1 nogil:
        self.vocabulary.cache.prefetch(cache_key(&spelling))
        self.spellings.push_back(spelling)
        self.padded.emplace_back()
        cdef Token* token = &self.padded.back()
        token.language = self.language_at[start] if self.is_foreign else 0
        self.places_in_text.push_back(Range(start, end))
        token.start = self.origin[start]
        token.end = self.origin[end]
        token.kind = kind
        token.hashtag = hashtag
        token.glued = not self.after_space
        token.starts_line = self.after_line_break
        self.after_space = self.after_line_break = False
        return end

    cdef void mark_sentences(self) noexcept nogil:
        cdef int i, words = 0, upper = 0, capitals = 0, inner_capitals = 0, caseless = 0
        cdef bint starts = True
        cdef Token* token
        cdef u64 word
        for i in range(self.count):
            token = &self.tokens[i]
            word = token.lexeme.word
            starts |= token.starts_line
            token.starts_sentence = starts
            if token.kind == TokenKind.PUNCTUATION:
                starts |= word in (FULL_STOP, EXCLAMATION, QUESTION, COLON, QUOTE, ELLIPSIS)
                starts = starts or (self.has_later_marks and LATER_SENTENCE_MARKS.count(word))
            elif token.kind <= TokenKind.NUMBER and word != RETWEET:
                if not token.hashtag and token.kind == TokenKind.WORD and token.lexeme.length > 1:
                    words += 1
                    caseless += token.language > 0 and token.lexeme.shape == SHAPE_CASELESS
                    upper += token.lexeme.shape >= SHAPE_SHORT_UPPER and token.lexeme.shape != SHAPE_DOTTED
                    capitals += token.lexeme.shape >= SHAPE_TITLE
                    inner_capitals += token.lexeme.shape >= SHAPE_TITLE and not starts
                starts = False
        if caseless * 2 > words:
            self.casing = CASING_NONE
        elif words > 1 and upper * 10 >= words * 7:
            self.casing = CASING_UPPER
        elif words > 3 and capitals * 10 >= words * 7:
            self.casing = CASING_TITLE
        else:
            self.casing = CASING_NORMAL if inner_capitals else CASING_SPARSE if capitals else CASING_NONE

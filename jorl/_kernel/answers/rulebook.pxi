# A user's rules, which overrule a post's mentions once the search is done: a name always means one
# row, or is never a place. Names are matched over the post's tokens, by the gazetteer's keys.

cpdef enum:
    NO_PLACE = -2  # in place of a row
    LONGEST_ACRONYM = 3

cdef enum:
    FEWEST_LETTERS_IN_A_HASHTAG = 4  # fewer turn up by chance in a hashtag such as #lalaland


cdef struct Rule:
    int row  # or NIL, or NO_PLACE
    int words
    bint has_capital
    bint is_acronym
    bint is_punctuated


cdef struct Ruling:
    int start
    int end
    int row


# Some tokens that may spell a rule's name.
cdef struct Wording:
    int left
    int right
    int words
    int letters
    bint is_punctuated  # by a mark that seldom stands inside a name
    bint is_ordinary  # all its words are everyday ones, in lower case


@cython.final
cdef class Rulebook:
    cdef Places places
    cdef unordered_map[u64, Rule] rules  # by key, plus 1 for an acronym
    cdef unordered_set[u64] starts  # of the keys, unmixed, so that most tokens cost one look-up

    def __init__(self, Places places not None, rules):
        """Each rule is its name, its row, its number of words, and the last three fields of `Rule`."""
        cdef u64 key
        cdef Py_UCS4 character
        self.places = places
        for name, row, words, has_capital, is_acronym, is_punctuated in rules:
            require(NO_PLACE <= row < places.count, "the rules")
            key = 0
            for character in squeeze(places.folding.fold(name)):
                key = extend(key, character)
                self.starts.insert(key)
            self.rules[mix(key) + bool(is_acronym)] = Rule(row, words, has_capital, is_acronym, is_punctuated)

    cdef const Rule* find(self, u64 key, bint is_acronym) noexcept nogil:
        """Of two rules such as "us" and "US", the one in the post's own case."""
        found = self.rules.find(key + is_acronym)
        if found == self.rules.end():
            found = self.rules.find(key + (not is_acronym))
        return &dereference(found).second if found != self.rules.end() else NULL


@cython.final
cdef class Overruler:
    """Applies a rulebook to the post that a lattice holds."""

    cdef Rulebook book
    cdef Lattice lattice
    cdef const u32* text
    cdef vector[Found] mentions  # the model's, in order
    cdef size_t next_mention  # the first that is neither overruled nor before the token in hand
    cdef vector[Ruling] rulings

    def __init__(self, Rulebook book not None, Lattice lattice not None):
        require(book.places is lattice.places, "the rules")
        self.book, self.lattice = book, lattice

    cdef int overrule(self, Findings findings, const char* is_allowed) except -1 nogil:
        """Change the mentions of the last post. A row that is not allowed leaves its name unlinked."""
        cdef Range* post = &findings.posts.back()
        cdef size_t kept = 0
        cdef Ruling ruling
        self.text = findings.characters.data() + findings.texts[findings.posts.size() - 1].first
        self.mentions.assign(findings.mentions.begin() + post.first, findings.mentions.end())
        self.find_rulings()
        findings.mentions.resize(post.first)
        for ruling in self.rulings:
            while kept < self.mentions.size() and self.mentions[kept].start < ruling.end:
                if self.mentions[kept].end <= ruling.start:
                    findings.mentions.push_back(self.mentions[kept])
                kept += 1
            if ruling.row >= 0 and is_allowed != NULL and not is_allowed[ruling.row]:
                ruling.row = NIL
            if ruling.row != NO_PLACE:
                findings.mentions.push_back(Found(ruling.start, ruling.end, ruling.row, INFINITY, Range(0, 0)))
        findings.mentions.insert(findings.mentions.end(), self.mentions.begin() + kept, self.mentions.end())
        post.stop = findings.mentions.size()
        return 0

    cdef int find_rulings(self) except -1 nogil:
        """The leftmost longest names that the rules govern."""
        cdef const Token* token
        cdef Ruling ruling
        cdef int left, done = 0
        self.rulings.clear()
        self.next_mention = 0
        for left in range(self.lattice.count):
            token = &self.lattice.tokens[left]
            if token.start < done or token.kind > TokenKind.HANDLE:
                continue
            while self.next_mention < self.mentions.size() and (
                self.mentions[self.next_mention].end <= token.start or self.mentions[self.next_mention].start < done
            ):
                self.next_mention += 1
            ruling = Ruling(token.start, 0, NIL)
            self.rule_on_misspelling(left, &ruling)
            self.rule_on_wordings(left, &ruling)
            if ruling.end:
                self.rulings.push_back(ruling)
                done = ruling.end
        return 0

    cdef void rule_on_misspelling(self, int left, Ruling* ruling) noexcept nogil:
        """A mention that the model took for a slip of a rule's name follows that rule."""
        cdef const Found* mention = self.mention_over(ruling.start)
        cdef const Span* span
        cdef const Rule* rule
        cdef int i
        if mention == NULL or mention.start != ruling.start:
            return
        for i in range(self.lattice.first_span[left], self.lattice.first_span[left + 1]):
            span = &self.lattice.spans[i]
            if span.end == mention.end and span.match in (WITHOUT_S, CORRECTED):
                rule = self.book.find(matched_key(self.lattice, span), False)
                if rule != NULL and (mention.row != NIL or rule.row == NO_PLACE):
                    ruling.end, ruling.row = mention.end, rule.row

    cdef void rule_on_wordings(self, int left, Ruling* ruling) noexcept nogil:
        cdef const Token* first = &self.lattice.tokens[left]
        cdef const Token* token
        cdef Grammar* grammar = self.lattice.lexicons.grammar(first.language) if first.language else NULL
        cdef Wording wording = Wording(left, left, 0, 0, False, True)
        cdef Spellings spellings
        cdef bint inflects
        cdef int right
        spellings.keys[0], spellings.count = 0, 1
        for right in range(left, self.lattice.count):
            token = &self.lattice.tokens[right]
            if right > left and (token.starts_line or token.kind in (TokenKind.HANDLE, TokenKind.URL, TokenKind.SYMBOL)):
                return
            inflects = grammar != NULL and token.kind == TokenKind.WORD and token.language == first.language
            respell(&spellings, grammar, token.lexeme, right == left, inflects)
            if not self.may_go_on(&spellings):
                return
            if token.kind == TokenKind.PUNCTUATION and token.lexeme.word != POSSESSIVE:
                wording.is_punctuated |= not joins_words(token)
                wording.words += token.lexeme.word == AMPERSAND
                continue
            wording.right = right
            wording.words += token.kind != TokenKind.PUNCTUATION and not token.is_elided
            wording.letters += token.lexeme.length
            # Not by its shape, which hides the capital of a German noun.
            wording.is_ordinary &= CHARACTER_CLASSES[self.text[token.start]] != UPPER and is_ordinary_word(token.lexeme)
            if not token.is_elided:
                self.rule_on(&wording, &spellings, ruling)

    cdef bint may_go_on(self, Spellings* spellings) noexcept nogil:
        """Keep the spelling as written, and the others that start a rule's name."""
        cdef int i, kept = 1
        for i in range(1, spellings.count):
            if self.book.starts.count(spellings.keys[i]):
                spellings.keys[kept] = spellings.keys[i]
                kept += 1
        spellings.count = kept
        return kept > 1 or self.book.starts.count(spellings.keys[0])

    cdef void rule_on(self, const Wording* wording, const Spellings* spellings, Ruling* ruling) noexcept nogil:
        cdef const Token* last = &self.lattice.tokens[wording.right]
        cdef const Found* mention = self.mention_over(ruling.start)
        cdef const Rule* rule = NULL
        cdef int spelling, end = last.end
        cdef bint is_acronym = wording.left == wording.right and is_written_as_code(last) and self.lattice.casing != CASING_UPPER
        for spelling in range(1 if self.is_listed_as_written(wording) else spellings.count):
            rule = self.book.find(mix(spellings.keys[spelling]), is_acronym)
            if rule != NULL:
                break
        if rule == NULL:
            return
        # "la" is no place, which says nothing of "LA".
        if rule.row == NO_PLACE and is_acronym and not rule.is_acronym and wording.letters <= LONGEST_ACRONYM and last.lexeme.usage.everyday >= 3:
            return
        if last[1].kind == TokenKind.PUNCTUATION and last[1].lexeme.word != POSSESSIVE and mention != NULL and mention.end == last[1].end:
            end = mention.end  # "Calif."
        elif last[1].lexeme.word == CLOSING_BRACKET and self.opens_bracket(wording):
            end = last[1].end
        if mention != NULL and mention.end >= end and (mention.start < ruling.start or mention.end > end):
            if mention.row != NIL or rule.row < 0 or self.is_named_after(wording, mention):
                return  # a longer name is another name
        if mention != NULL and mention.start == ruling.start and mention.end == end or self.is_the_name(wording, rule, spelling > 0):
            if end >= ruling.end:
                ruling.end, ruling.row = end, rule.row

    cdef bint is_the_name(self, const Wording* wording, const Rule* rule, bint is_inflected) noexcept nogil:
        """Whether words that have a name's letters, and that the model passed over, are that name."""
        cdef const Token* first = &self.lattice.tokens[wording.left]
        cdef const Token* last = &self.lattice.tokens[wording.right]
        if wording.is_punctuated and not rule.is_punctuated:
            return False
        if first.kind == TokenKind.HANDLE:  # the model has judged those that the gazetteer knows
            return not (is_ordinary_word(first.lexeme) or self.lattice.matches(wording.left, wording.left))
        if first.hashtag and not (first.hashtag & STARTS_HASHTAG and last.hashtag & ENDS_HASHTAG):
            if wording.letters < FEWEST_LETTERS_IN_A_HASHTAG and first.lexeme.shape == SHAPE_LOWER:
                return False
        if wording.words > rule.words and not (last.hashtag or last.lexeme.script):  # "I ran"
            return not (wording.is_ordinary or is_function_word(first.lexeme) or is_function_word(last.lexeme))
        if wording.left < wording.right:
            return not (is_inflected and wording.is_ordinary)
        if is_function_word(last.lexeme) or rule.is_acronym and is_ordinary_word(last.lexeme):  # "us"
            return not is_inflected and self.lattice.casing != CASING_UPPER and (
                is_written_as_code(last) if rule.is_acronym else rule.has_capital and is_capitalised_inside(last)
            )
        if is_inflected or rule.words > 1 and not last.lexeme.script and not last.hashtag:
            return not wording.is_ordinary
        # "Reading" is not every "reading".
        return not (wording.is_ordinary and rule.has_capital) or (first - 1).lexeme.usage.word_class == WordClass.PREPOSITION

    cdef bint is_named_after(self, const Wording* wording, const Found* mention) noexcept nogil:
        """Whether an unlinked mention is another name that has a known one in it: "York road", "Paris Hilton"."""
        cdef const Token* token
        cdef int i = wording.left
        if not self.lattice.matches(wording.left, wording.right):
            return False
        while self.lattice.tokens[i].start > mention.start and i > 0:
            i -= 1
        while i < self.lattice.count and self.lattice.tokens[i].end <= mention.end:
            token = &self.lattice.tokens[i]
            if not wording.left <= i <= wording.right and (
                opens_place_name(token.lexeme) or token.lexeme.head_class or token.lexeme.shape >= SHAPE_TITLE
            ):
                return True
            i += 1
        return False

    cdef bint is_listed_as_written(self, const Wording* wording) noexcept nogil:
        """Then it is no inflected form of another name."""
        cdef int i = self.lattice.find(wording.left, wording.right)
        cdef const Found* mention = self.mention_over(self.lattice.tokens[wording.left].start)
        if i < 0 or mention == NULL or mention.row == NIL:
            return False
        return self.lattice.spans[i].match == AS_WRITTEN and self.lattice.spans[i].affix == PLAINLY

    cdef bint opens_bracket(self, const Wording* wording) noexcept nogil:
        cdef int i
        for i in range(wording.left, wording.right):
            if self.lattice.tokens[i].lexeme.word == OPENING_BRACKET:
                return True
        return False

    cdef inline const Found* mention_over(self, int start) noexcept nogil:
        if self.next_mention < self.mentions.size() and self.mentions[self.next_mention].start <= start:
            return &self.mentions[self.next_mention]
        return NULL


cdef inline bint is_ordinary_word(const Lexeme* lexeme) noexcept nogil:
    return lexeme.is_plain or is_function_word(lexeme)

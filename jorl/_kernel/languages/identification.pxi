# Gives each token a language. A word votes for each language by its frequency there, and the best
# path through the votes pays to change language:
#     best[i][l] = vote(i, l) + max(best[i - 1][l], max over k of best[i - 1][k] - switch(i) - entering(l))
# A vote is in eighths of a Zipf point, times a weight of up to 3.

cdef enum:
    UNKNOWN_WORD = 18  # the vote of a word that a language lacks
    UNKNOWN_LETTER = 8
    APOSTROPHE_VOTE = 10
    FULL_WEIGHT = 3
    ENTERING = 66  # any language but English
    ENTERING_UNLISTED = 100
    ENTERING_AS_TAGGED = 6
    SWITCH_IN_SENTENCE = 150
    SWITCH_AT_BREAK = 60
    SWITCH_AT_SCRIPT = 12
    # What a Latin word costs a language of another script: brands are at home there, "the" is not.
    BORROWED_NAME = 8
    BORROWED_WORD = 45
    FREQUENT_WORD = 40
    NAME_AT_HOME = 35
    MOST_VOTING_LETTERS = 12
    LONG_RUN_OF_HAN = 2  # for each letter
    IMPOSSIBLE = -1_000_000_000


cdef bint add_votes(Lexicons lexicons, u64 hashed, int floor, int* votes) noexcept nogil:
    cdef Range found = lexicons.find(hashed)
    cdef int i
    for i in range(found.first, found.stop):
        votes[language_of(lexicons.entries[i])] += max(0, zipf_of(lexicons.entries[i]) - floor)
    return found.first < found.stop


cdef void apostrophe_votes(Lexicons lexicons, u64 stem, int letters, bint is_known, int* votes) noexcept nogil:
    """A word that English lacks, by what stands before its apostrophe: "dell'Aquila", "Ankara'da"."""
    cdef Grammar* grammar
    cdef int language
    if not is_known:
        add_votes(lexicons, stem, UNKNOWN_WORD, votes)
    for language in range(lexicons.count):
        grammar = lexicons.grammar(language)
        if grammar.elisions.count(stem) or grammar.has_apostrophe_suffixes and letters > 2:
            votes[language] += APOSTROPHE_VOTE


cdef void word_votes(Lexicons lexicons, const u32* characters, const Letter* letters, int length, int* votes) noexcept nogil:
    """An unknown word votes by its letters outside ASCII."""
    cdef int i, voters = 0
    cdef bint is_known
    memset(votes, 0, lexicons.count * sizeof(int))
    if not letters[0].script:
        is_known = add_votes(lexicons, word_hash(letters, length), UNKNOWN_WORD, votes)
        for i in range(1, 0 if votes[0] else length - 1):
            if is_apostrophe(characters[i]):
                apostrophe_votes(lexicons, word_hash(letters, i), i, is_known, votes)
                return
        if is_known:
            return
    for i in range(length):
        if letters[i].lower > 127 and voters < MOST_VOTING_LETTERS:
            add_votes(lexicons, letter_hash(letters[i].lower), UNKNOWN_LETTER, votes)
            voters += 1


cdef int lead_over_english(Lexicons lexicons, const u32* characters, const Letter* letters, int length) noexcept nogil:
    """The most that a word could add to another language's lead."""
    cdef int votes[MOST_LANGUAGES]
    cdef int i, best = 0
    word_votes(lexicons, characters, letters, length, votes)
    for i in range(1, lexicons.count):
        best = max(best, votes[i])
    return max(-127, min(127, best - votes[0]))


cdef bint may_be_foreign(const Token* tokens, int count) noexcept nogil:
    """Whether some run of words could pay for entering another language. Most English posts end here."""
    cdef int i, lead = 0
    for i in range(count):
        lead = max(0, lead + tokens[i].lexeme.foreign_lead * (FULL_WEIGHT if tokens[i].lexeme.foreign_lead > 0 else 1))
        if lead > ENTERING:
            return True
    return False


cdef inline u64 word_at(Tokenizer post, int token) noexcept nogil:
    cdef Range at = post.places_in_text[token]
    return post.tokens[token].lexeme.word or word_hash(&post.letters[at.first], at.stop - at.first)


@cython.final
cdef class Identifier:
    cdef Lexicons lexicons
    cdef int expected  # a language, or -1
    cdef bint is_certain
    cdef bint has_kana
    cdef int name_end  # the last token of the latest name of several words
    cdef vector[int] words  # the tokens that vote
    cdef vector[u32] stayed  # for each of them, the languages whose best path did not change there
    cdef vector[u8] leader  # and the language that the others came from

    def __init__(self, Lexicons lexicons not None):
        self.lexicons, self.expected = lexicons, -1

    cdef int expect(self, int language, bint is_certain) except -1 nogil:
        if not -1 <= language < self.lexicons.count:
            raise ValueError("the model has no such language")
        self.expected, self.is_certain = language, is_certain and language >= 0
        return 0

    cdef inline int entering(self, int language) noexcept nogil:
        if not language:
            return 0
        if language == self.expected:
            return ENTERING_AS_TAGGED
        cdef int cost = ENTERING_UNLISTED if (self.lexicons.unlisted >> language) & 1 else ENTERING
        return cost + ENTERING // 2 * (self.expected >= 0)

    cdef bint identify(self, Tokenizer post) except -1 nogil:
        """Set the language of each word; return whether any is not English."""
        cdef int best[MOST_LANGUAGES]
        cdef int votes[MOST_LANGUAGES]
        cdef int i, language, leader = 0, top, switch, count = self.lexicons.count
        cdef u32 writers, last_writers = 0, stayed
        cdef bint is_foreign = False
        self.words.clear()
        self.stayed.clear()
        self.leader.clear()
        self.name_end, self.has_kana = -1, False
        self.prefetch_words(post)
        for i in range(post.length):
            self.has_kana |= post.letters[i].script in (HIRAGANA, KATAKANA)
        for i in range(post.count):
            if post.tokens[i].kind != TokenKind.WORD:
                continue
            writers = self.vote(post, i, votes)
            switch = (
                SWITCH_AT_SCRIPT if (writers ^ last_writers) & ENGLISH_BIT
                else SWITCH_IN_SENTENCE if post.tokens[i - 1].kind == TokenKind.WORD else SWITCH_AT_BREAK
            )
            top, stayed = 0 if self.words.empty() else best[leader] - switch, 0
            self.leader.push_back(leader)
            for language in range(count):
                if not self.words.empty() and best[language] >= top - self.entering(language):
                    stayed |= <u32>1 << language
                else:
                    best[language] = top - self.entering(language)
                best[language] = IMPOSSIBLE if votes[language] == IMPOSSIBLE else best[language] + votes[language]
            leader = 0
            for language in range(count):
                if best[language] > best[leader]:
                    leader = language
            self.words.push_back(i)
            self.stayed.push_back(stayed)
            last_writers = writers
        for i in reversed(range(<int>self.words.size())):
            post.tokens[self.words[i]].language = leader
            is_foreign |= leader > 0
            if not (self.stayed[i] >> leader) & 1:
                leader = self.leader[i]
        return is_foreign

    cdef void prefetch_words(self, Tokenizer post) noexcept nogil:
        """What `vote` will look up. Asked for together, the waits overlap."""
        cdef int i, last
        cdef u64 key
        for i in range(post.count):
            key = post.tokens[i].lexeme.key.value
            self.lexicons.prefetch(word_at(post, i))
            self.lexicons.places.words.prefetch(mix(key))
            self.lexicons.places.words.prefetch_directory(mix(key))
            for last in range(i + 1, min(post.count, i + 4)):
                key = concatenate(key, post.tokens[last].lexeme.key)
                self.lexicons.places.keys.prefetch(mix(key))
        for i in range(post.count):
            key = mix(post.tokens[i].lexeme.key.value)
            self.lexicons.prefetch_entries(word_at(post, i))
            if self.lexicons.places.words.may_have(key):
                self.lexicons.places.words.prefetch_bucket(key, NULL, 0)

    cdef u32 vote(self, Tokenizer post, int index, int* votes) except 0 nogil:
        """Write a token's votes; return the languages that use its script."""
        cdef const Token* token = &post.tokens[index]
        cdef Range at = post.places_in_text[index]
        cdef int i, language, most = 0, weight = FULL_WEIGHT, length = at.stop - at.first
        cdef u32 writers = 0, allowed
        for i in range(at.first, at.stop):
            writers = writers or post.letters[i].writers
        writers = writers or self.lexicons.latin
        word_votes(self.lexicons, &post.text[at.first], &post.letters[at.first], length, votes)
        for language in range(self.lexicons.count):
            most = max(most, votes[language])
        # Names travel, and the parts of a hashtag are guesses.
        found = self.lexicons.places.words.find(mix(token.lexeme.key.value))
        if writers & ENGLISH_BIT and self.is_in_name(post, index):
            weight = 0
        elif token.hashtag or (found.first < found.stop and most + UNKNOWN_WORD < FREQUENT_WORD):
            weight = 1
        elif token.lexeme.shape >= SHAPE_TITLE and post.casing == CASING_NORMAL and not token.starts_sentence:
            weight = 1 if votes[0] else 2
        if post.letters[at.first].script == HAN:
            self.add_han_votes(&post.letters[at.first], min(length, <int>MOST_VOTING_LETTERS), writers, votes)
        allowed = ~<u32>0 if writers & ENGLISH_BIT else writers
        if self.is_certain and (writers >> self.expected) & 1:
            allowed = <u32>1 << self.expected
        for language in range(self.lexicons.count):
            if not (allowed >> language) & 1:
                votes[language] = IMPOSSIBLE
            elif (writers >> language) & 1:
                votes[language] *= weight
            else:
                votes[language] = weight * most - (BORROWED_WORD if most + UNKNOWN_WORD >= FREQUENT_WORD else BORROWED_NAME)
        return writers

    cdef bint is_in_name(self, Tokenizer post, int index) noexcept nogil:
        """The words of "Los Alamos" and "Des Moines" say nothing of the post's language."""
        cdef u64 key = post.tokens[index].lexeme.key.value
        cdef Range found
        cdef int last
        for last in range(index + 1, min(post.count, index + 4)):
            if post.tokens[last].kind != TokenKind.WORD:
                break
            key = concatenate(key, post.tokens[last].lexeme.key)
            found = self.lexicons.places.keys.find(mix(key))
            if found.first < found.stop and self.lexicons.places.entries[found.first].form <= Form.ALIAS and (
                self.lexicons.places.entries[found.first].words == last + 1 - index
            ):
                self.name_end = max(self.name_end, last)
        return index <= self.name_end

    cdef int add_han_votes(self, const Letter* letters, int length, u32 writers, int* votes) except -1 nogil:
        """In a post with no kana, a long run is likely Chinese, unless it starts with a place in Japan."""
        cdef Range found, name = Range(0, 0)
        cdef u64 key = 0
        cdef int i, language
        for i in range(length):
            key = concatenate(key, letters[i].key)
            found = self.lexicons.places.keys.find(mix(key))
            name = found if i and found.first < found.stop else name
        for language in range(self.lexicons.count):
            if (self.lexicons.unlisted >> language) & 1:
                votes[language] = 0 if self.has_kana else votes[language] + LONG_RUN_OF_HAN * length
            elif (writers >> language) & 1 and name.first < name.stop:
                votes[language] += NAME_AT_HOME * self.lexicons.is_home(self.lexicons.places.entries[name.first].row, language)
        return 0

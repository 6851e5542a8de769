# How likely a post is to be about each of its linked names, by two logistic regressions: the first
# on a name's facts and the words around it, the second on its score beside those of the other names.

cpdef enum Fact:
    BIAS
    CONFIDENCE_LOGIT
    PROMINENCE
    IS_REGION  # these five are in the order of Kind
    IS_COUNTRY
    IS_STATE
    IS_COUNTY
    IS_TOWN
    IS_HASHTAG
    IS_PART_OF_WORD
    HASHTAG_COUNT
    IS_SHOUTED
    IS_CODE
    IS_LOWER_CASE
    CAPITAL_BEFORE
    CAPITAL_AFTER
    FOLLOWS_URL
    PLACE_IN_TEXT
    IS_FIRST
    IS_IN_RUN
    IS_ALONE
    IS_REPEATED  # these five are in the order of Standing
    HOLDS_ANOTHER
    IS_HELD
    HAS_NEIGHBOUR
    HAS_STRANGER
    STRANGER_COUNT
    FOLLOWS_STRANGER


cpdef enum Side:
    # Where a word stands to a run of names.
    JUST_BEFORE
    JUST_AFTER
    BEFORE
    AFTER


cpdef enum WordRole:
    JOINS_NAMES = 1  # "and"
    MEANS_NEAR = 2


cdef enum:
    FACTS = 28
    SIDES = 4
    STANDINGS = 5
    RIVALRY_FACTS = 12  # a bias, the own score, and two for each standing
    CONTEXT_WORDS = 4  # on each side
    MOST_WORDS_IN_A_JOINT = 3
    MOST_WEIGHED = 48  # names, as all pairs are compared; at most 64, as a set of them is a u64


cdef struct WordWeights:
    u64 key  # 0 in an empty slot
    float[SIDES] sides
    u32 roles


cdef struct Named:
    int mention  # among the findings
    int row
    int first_word
    int last_word
    int run_first  # the first and last names of its run, such as "Moore, OK" or "Leeds and York"
    int run_last
    bint is_listed  # its run has more than commas between its names
    bint follows_near
    double confidence
    double score
    double relevance
    float[FACTS] facts
    u64[CONTEXT_WORDS] before  # keys, the nearest first
    u64[CONTEXT_WORDS] after


cdef struct Reading:
    # One post's working memory. standings[i][j] is that of name i to name j.
    vector[RoughWord] words
    vector[Named] names
    u8[MOST_WEIGHED][MOST_WEIGHED] standings


@cython.final
cdef class Relevance:
    cdef Extents extents
    cdef vector[double] fact_weights, rivalry_weights
    cdef vector[WordWeights] words  # a hash table

    def __init__(self, Extents extents not None, facts, rivalry, words, roles):
        """`words` pairs a text of words with their weights by side, and `roles` with their role."""
        cdef WordWeights* word
        self.extents, self.fact_weights, self.rivalry_weights = extents, facts, rivalry
        require(self.fact_weights.size() == FACTS and self.rivalry_weights.size() == RIVALRY_FACTS, "the weights")
        weighed = [(key, weights) for text, weights in words for _, _, key in rough_words(text)]
        listed = [(key, role) for text, role in roles for _, _, key in rough_words(text)]
        self.words.resize(1 << (2 * (len(weighed) + len(listed))).bit_length())
        for key, weights in weighed:
            word = self.weights_of(key)
            word.key, word.sides = key, weights
        for key, role in listed:
            word = self.weights_of(key)
            word.key, word.roles = key, word.roles | <u32>role

    def describe(self, Findings findings not None, size_t post, Curves curves not None):
        """For training: each linked name's start, facts, words before and after, and standings."""
        cdef Reading reading
        cdef size_t i, j
        split_post(findings, post, &reading.words)
        self.read(findings, post, curves, 0, &reading)
        return [
            (
                findings.mentions[reading.names[i].mention].start, reading.names[i].facts,
                reading.names[i].before, reading.names[i].after,
                [reading.standings[i][j] for j in range(reading.names.size())],
            )
            for i in range(reading.names.size())
        ]

    cdef int read(self, Findings findings, size_t post, Curves curves, double least, Reading* reading) except -1:
        """Weigh the post's linked names whose confidence is at least `least`. `reading` has its words."""
        cdef Range found = findings.posts.at(post), bounds = findings.texts.at(post)
        cdef const u32* text = findings.characters.data() + bounds.first
        cdef Named name
        cdef int i, j, count
        require(findings.places is self.extents.places, "the findings")
        reading.names.clear()
        memset(&name, 0, sizeof(Named))
        for i in range(found.first, found.stop):
            name.mention, name.row = i, findings.mentions[i].row
            name.confidence = findings.confidence(&findings.mentions[i], curves)
            if name.row != NIL and name.confidence >= least and reading.names.size() < MOST_WEIGHED:
                reading.names.push_back(name)
        count = reading.names.size()
        if not count or reading.words.empty():
            reading.names.clear()
            return 0
        for i in range(count):
            for j in range(count):
                reading.standings[i][j] = self.extents.standing(reading.names[i].row, reading.names[j].row)
        self.find_runs(findings, reading)
        for i in range(count):
            self.note_words(reading, i, text, &findings.mentions[reading.names[i].mention])
            note_facts(reading, i, text, &findings.mentions[reading.names[i].mention], self.extents.places)
            reading.names[i].score = self.score(&reading.names[i])
        for i in range(count):
            reading.names[i].relevance = sigmoid(self.score_beside_rivals(reading, i))
        return 0

    cdef inline u32 roles_of(self, u64 key) noexcept:
        return self.weights_of(key).roles

    cdef inline WordWeights* weights_of(self, u64 key) noexcept:
        """Or the empty slot where they would go."""
        cdef size_t last = self.words.size() - 1, at = key & last
        while self.words[at].key and self.words[at].key != key:
            at = (at + 1) & last
        return &self.words[at]

    cdef void find_runs(self, Findings findings, Reading* reading) noexcept:
        """Give each name its words and its run. One that lies in no word takes a neighbouring word."""
        cdef int i, at = 0, last = reading.words.size() - 1, count = reading.names.size()
        cdef Named* name
        for i in range(count):
            name = &reading.names[i]
            while at < last and reading.words[at].end <= findings.mentions[name.mention].start:
                at += 1
            name.first_word = at
            while at < last and reading.words[at + 1].start < findings.mentions[name.mention].end:
                at += 1
            name.last_word, name.run_first, name.run_last = at, i, i
            if i and self.is_joint(reading.words, reading.names[i - 1].last_word + 1, name.first_word):
                name.run_first = reading.names[i - 1].run_first
                name.is_listed = reading.names[i - 1].is_listed or has_conjunction(reading.words, reading.names[i - 1].last_word + 1, name.first_word)
        for i in range(count - 1, 0, -1):
            if reading.names[i].run_first < i:
                reading.names[i - 1].run_last = reading.names[i].run_last
                reading.names[i - 1].is_listed = reading.names[i].is_listed

    cdef bint is_joint(self, const vector[RoughWord]& words, int first, int stop) noexcept:
        """Whether the words between two names only join them, as "," or ", and" does."""
        cdef int at
        if stop - first > MOST_WORDS_IN_A_JOINT + 1:
            return False
        if stop > first and words[stop - 1].key == mix(c'#'):
            stop -= 1
            if stop == first:  # hashtags follow any word
                return False
        for at in range(first, stop):
            if not self.roles_of(words[at].key) & JOINS_NAMES:
                return False
        return True

    cdef int note_words(self, Reading* reading, int i, const u32* text, const Found* mention) except -1:
        """Those around its run. The rest of a hashtag that it is part of counts as the nearest."""
        cdef Named* name = &reading.names[i]
        cdef int first = reading.names[name.run_first].first_word, last = reading.names[name.run_last].last_word
        cdef int step, start = reading.words[name.first_word].start, end = reading.words[name.last_word].end
        first -= is_hashtag(reading.words, first)
        for step in range(CONTEXT_WORDS):
            name.before[step] = key_at(reading.words, first - 1 - step)
            name.after[step] = key_at(reading.words, last + 1 + step)
        name.follows_near = (self.roles_of(name.before[0]) | self.roles_of(name.before[1])) & MEANS_NEAR
        if start < mention.start:
            name.before[0] = key_of_letters(text, start, mention.start)
        if end > mention.end:
            name.after[0] = key_of_letters(text, mention.end, end)
        return 0

    cdef double score(self, const Named* name) noexcept:
        cdef double total = 0
        cdef int i
        for i in range(FACTS):
            total += self.fact_weights[i] * name.facts[i]
        for i in range(CONTEXT_WORDS):
            total += self.weights_of(name.before[i]).sides[<int>(BEFORE if i else JUST_BEFORE)]
            total += self.weights_of(name.after[i]).sides[<int>(AFTER if i else JUST_AFTER)]
        return total

    cdef double score_beside_rivals(self, const Reading* reading, int i) noexcept:
        """For each standing, it counts whether another name has it, and the best one's lead."""
        cdef double[STANDINGS] best
        cdef double own = reading.names[i].score, total = self.rivalry_weights[0] + self.rivalry_weights[1] * own
        cdef int j
        for j in range(STANDINGS):
            best[j] = -INFINITY
        for j in range(<int>reading.names.size()):
            if j != i:
                best[reading.standings[i][j]] = max(best[reading.standings[i][j]], reading.names[j].score)
        for j in range(STANDINGS):
            if best[j] > -INFINITY:
                total += self.rivalry_weights[2 + 2 * j] + self.rivalry_weights[3 + 2 * j] * (best[j] - own)
        return total


cdef bint has_conjunction(const vector[RoughWord]& words, int first, int stop) noexcept:
    cdef int at
    for at in range(first, stop):
        if words[at].key != mix(c',') and words[at].key != mix(c'#'):
            return True
    return False

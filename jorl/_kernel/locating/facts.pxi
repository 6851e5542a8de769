# What is known of a name in a post, besides the words around it.

cdef enum:
    LONGEST_CODE = 3
    MIDDLING_PROMINENCE = 128

cdef double TITLE_CASE_SHARE = 0.6  # of a post's words; then capitals mark no name


cdef inline u64 key_at(const vector[RoughWord]& words, int at) noexcept:
    """Beyond the text's ends are line breaks."""
    return words[at].key if 0 <= at < <int>words.size() else mix(c'\n')


cdef inline bint is_hashtag(const vector[RoughWord]& words, int at) noexcept:
    return key_at(words, at - 1) == mix(c'#')


cdef u64 key_of_letters(const u32* text, int start, int end) except? 0:
    cdef u64 key = 0
    cdef int at
    for at in range(start, end):
        key = extend(key, plain_character(text[at]))
    return mix(key)


cdef int note_facts(Reading* reading, int i, const u32* text, const Found* mention, Places places) except -1:
    cdef Named* name = &reading.names[i]
    cdef const Row* row = &places.rows[name.row]
    cdef double confidence = min(0.99, max(0.02, name.confidence))
    name.facts[<int>BIAS] = 1
    name.facts[<int>CONFIDENCE_LOGIT] = log(confidence / (1 - confidence))
    if row.kind <= Kind.CITY:  # a shop's prominence is a rank within one user's list
        name.facts[<int>PROMINENCE] = row.prominence / <double>MIDDLING_PROMINENCE
        name.facts[<int>IS_REGION + row.kind] = 1
    note_setting(reading, name, mention)
    note_case(name, text, mention)
    note_company(reading, i)
    return 0


cdef void note_setting(const Reading* reading, Named* name, const Found* mention) noexcept:
    cdef int at, hashtags = 0, capitals = 0, worded = 0, count = reading.words.size()
    cdef int before = reading.names[name.run_first].first_word - 1, after = reading.names[name.run_last].last_word + 1
    cdef const RoughWord* word
    for at in range(count):
        word = &reading.words[at]
        if word.key == URL_KEY:
            name.facts[<int>FOLLOWS_URL] = name.facts[<int>FOLLOWS_URL] or at < name.first_word
        else:
            hashtags += word.key == mix(c'#')
            capitals += word.kind == UPPER
            worded += word.kind > DIGIT
    if is_hashtag(reading.words, name.first_word):
        name.facts[<int>IS_HASHTAG], name.facts[<int>HASHTAG_COUNT] = 1, log(1 + hashtags)
    name.facts[<int>IS_PART_OF_WORD] = reading.words[name.first_word].start < mention.start or reading.words[name.last_word].end > mention.end
    name.facts[<int>PLACE_IN_TEXT] = name.first_word / <double>count
    if capitals <= TITLE_CASE_SHARE * worded:
        name.facts[<int>CAPITAL_BEFORE] = before > 0 and reading.words[before].kind == UPPER
        name.facts[<int>CAPITAL_AFTER] = after < count and reading.words[after].kind == UPPER


cdef int note_case(Named* name, const u32* text, const Found* mention) except -1:
    cdef int at, upper = 0, lower = 0
    for at in range(mention.start, mention.end):
        upper += learn_class(text[at]) == UPPER
        lower += learn_class(text[at]) == LOWER
    name.facts[<int>IS_SHOUTED] = not lower and upper > LONGEST_CODE
    name.facts[<int>IS_CODE] = not lower and 0 < upper <= LONGEST_CODE
    name.facts[<int>IS_LOWER_CASE] = lower and not upper and not name.facts[<int>IS_HASHTAG]
    return 0


cdef void note_company(Reading* reading, int i) noexcept:
    cdef Named* name = &reading.names[i]
    cdef int j, strangers = 0, count = reading.names.size()
    for j in range(count):
        if j != i:
            name.facts[<int>IS_REPEATED + reading.standings[i][j]] = 1
        if reading.standings[i][j] == STRANGER:
            strangers += 1
            name.facts[<int>FOLLOWS_STRANGER] = name.facts[<int>FOLLOWS_STRANGER] or j < name.run_first
    name.facts[<int>STRANGER_COUNT] = log(1 + strangers)
    name.facts[<int>IS_FIRST] = i == 0
    name.facts[<int>IS_ALONE] = count == 1
    name.facts[<int>IS_IN_RUN] = name.run_first < name.run_last

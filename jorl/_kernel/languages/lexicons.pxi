# The words of all languages in one sorted table, and each language's rules.
#
# An entry is 64 bits: the top 40 of the word's hash, then its language (5 bits), its frequency in
# eighths of a Zipf point (6), how likely it is a name, from 1 to 5 (3), and its listing (10).

cdef enum:
    MOST_LANGUAGES = 32
    ENTRY_PAYLOAD_BITS = 24
    DIRECTORY_BITS = 17


cdef inline int language_of(u64 entry) noexcept nogil:
    return (entry >> 19) & 31


cdef inline int zipf_of(u64 entry) noexcept nogil:
    return (entry >> 13) & 63


cdef inline int name_level_of(u64 entry) noexcept nogil:
    return (entry >> 10) & 7


cdef inline int listing_of(u64 entry) noexcept nogil:
    return entry & 1023


# The entries whose hashes start alike. Most look-ups miss, which its Bloom filter tells at once.
cdef struct Bucket:
    u32 first
    u32 filter


cdef inline u32 bucket_bits(u64 hashed) noexcept nogil:
    return <u32>1 << (hashed >> 24 & 31) | <u32>1 << (hashed >> 29 & 31)


# What a language's lists say of a word.
cdef struct Listing:
    u64 gloss  # the hash of the English word that stands for it, or 0
    u8 word_class
    u8 names_category


# The rules of one language, as `words.toml` gives them.
cdef struct Grammar:
    u64 seed  # of its own features, and of its translations' keys
    bint only_known_names  # nothing else is offered to the search
    bint is_unlisted, is_latin, is_unspaced
    bint capitalises_nouns, has_compounds, place_word_comes_last, has_apostrophe_suffixes
    unordered_set[u64] elisions
    Affixes endings, prefixes


cdef int read_grammar(Grammar* grammar, dict rules, Folding word_folding, Folding key_folding) except -1:
    grammar.seed = hash_text(rules["code"])
    grammar.only_known_names = rules["only_known_names"]
    grammar.is_unlisted = not rules["scripts"]
    grammar.is_latin = grammar.is_unlisted or "latin" in rules["scripts"]
    grammar.is_unspaced = any([x in SPACING for x in rules["scripts"]])
    grammar.capitalises_nouns, grammar.has_compounds = rules["capitalises_nouns"], rules["has_compounds"]
    grammar.place_word_comes_last = rules["place_word_comes_last"]
    grammar.has_apostrophe_suffixes = rules["has_apostrophe_suffixes"]
    grammar.elisions = {word_folding.key(x) for x in rules["elisions"]}
    read_affixes(&grammar.endings, rules["endings"], key_folding, False)
    return read_affixes(&grammar.prefixes, rules["prefixes"], key_folding, True)


@cython.final
cdef class Lexicons:
    """`languages` starts with English. One with no scripts stands for all that are not listed.

    `country_of` gives the ISO code of a row of `places`.
    """

    cdef const u8[::1] data
    cdef const stored_u64* entries
    cdef vector[Bucket] directory
    cdef vector[Listing] listings
    cdef vector[Grammar] grammars
    cdef list countries  # of each language
    cdef int count
    cdef u32 unlisted, latin, only_known_names  # sets of languages
    cdef Letters letters
    cdef Places places
    cdef object country_of
    cdef unordered_map[int, u32] speakers  # by a country's row

    def __init__(
        self, const u8[::1] entries not None, list listings not None, list languages not None,
        Folding folding not None, Places places not None, country_of,
    ):
        cdef Grammar* grammar
        self.places, self.country_of = places, country_of
        self.countries = [frozenset(x["countries"]) for x in languages]
        self.count = len(languages)
        require(1 <= self.count <= MOST_LANGUAGES, "the languages")
        writers = {}
        self.grammars.resize(self.count)
        for number in range(len(languages)):
            grammar = self.grammar(number)
            read_grammar(grammar, languages[number], folding, places.folding)
            self.unlisted |= <u32>grammar.is_unlisted << <int>number
            self.only_known_names |= <u32>grammar.only_known_names << <int>number
            self.latin |= <u32>grammar.is_latin << <int>number
            for script in languages[number]["scripts"]:
                writers[script] = writers.get(script, 0) | <u32>1 << <int>number
        require(self.unlisted != 0, "the languages")
        self.letters = Letters(places.folding, folding, writers, self.unlisted)
        self.listings.push_back(Listing(0, WordClass.UNLISTED, False))
        for gloss, word_class in listings:
            word = hash_text(gloss) if gloss else 0
            self.listings.push_back(Listing(word, word_class, bool(gloss) and places.all_category_words.count(word & 0xFFFFFFFF)))
        self.index(entries)

    cdef int index(self, const u8[::1] data) except -1:
        cdef Py_ssize_t i, count = item_count(data, 8, "the lexicons")
        cdef u64 entry, last = 0
        cdef u32 bits = 0
        cdef bint is_sound = True
        cdef int listings = self.listings.size(), languages = self.count
        self.data, self.entries = data, <const stored_u64*>&data[0]
        self.directory.resize((1 << DIRECTORY_BITS) + 1)
        cdef Bucket* directory = self.directory.data()
        for i in range(count):
            entry = self.entries[i]
            is_sound &= (entry >= last) & (language_of(entry) < languages) & (listing_of(entry) < listings)
            bits = bits & -<u32>((entry ^ last) >> (64 - DIRECTORY_BITS) == 0) | bucket_bits(entry)
            directory[(entry >> (64 - DIRECTORY_BITS)) + 1].first = i + 1
            directory[entry >> (64 - DIRECTORY_BITS)].filter = bits
            last = entry
        require(is_sound, "the lexicons")
        for i in range(1 << DIRECTORY_BITS):
            directory[i + 1].first = max(directory[i + 1].first, directory[i].first)
        return 0

    def meanings(self, u64 word):
        """(language, Zipf frequency, name level, listing) for each language that has a word."""
        cdef Range found = self.find(word)
        return [
            (language_of(x), zipf_of(x) / 8.0, name_level_of(x), listing_of(x))
            for x in [self.entries[i] for i in range(found.first, found.stop)]
        ]

    cdef inline Grammar* grammar(self, int language) noexcept nogil:
        return &self.grammars[language]

    cdef inline void prefetch(self, u64 word) noexcept nogil:
        prefetch(&self.directory[word >> (64 - DIRECTORY_BITS)])

    cdef inline void prefetch_entries(self, u64 word) noexcept nogil:
        cdef const Bucket* bucket = &self.directory[word >> (64 - DIRECTORY_BITS)]
        if not bucket_bits(word) & ~bucket.filter:
            prefetch(self.entries + bucket.first)
            prefetch(self.entries + bucket[1].first - 1)

    cdef inline Range find(self, u64 word) noexcept nogil:
        """A word's entries, one for each language that has it."""
        cdef const Bucket* bucket = &self.directory[word >> (64 - DIRECTORY_BITS)]
        cdef Range found = Range(bucket.first, bucket.first if bucket_bits(word) & ~bucket.filter else bucket[1].first)
        word >>= ENTRY_PAYLOAD_BITS
        while found.first < found.stop and self.entries[found.first] >> ENTRY_PAYLOAD_BITS < word:
            found.first += 1
        while found.first < found.stop and self.entries[found.stop - 1] >> ENTRY_PAYLOAD_BITS > word:
            found.stop -= 1
        return found

    cdef inline u64 entry(self, u64 word, int language) noexcept nogil:
        """0 if the language lacks the word."""
        cdef Range found = self.find(word)
        cdef int i
        for i in range(found.first, found.stop):
            if language_of(self.entries[i]) == language:
                return self.entries[i]
        return 0

    cdef Range names(self, u64 key, Grammar* grammar) noexcept nogil:
        """The gazetteer's entries for a name, as this language uses it."""
        cdef Range plain = self.places.keys.find(key), own
        if not grammar.is_latin:
            return plain
        own = self.places.keys.find(in_language(grammar.seed, key))
        if own.first < own.stop and (
            plain.first == plain.stop or self.places.entries[own.first].priority >= self.places.entries[plain.first].priority
        ):
            return own
        return plain

    cdef int is_home(self, int row, int language) except -1 nogil:
        """Whether the row lies in a country of the language."""
        cdef int country = self.places.area_of_kind(row, Kind.COUNTRY)
        country = row if country < 0 else country
        found = self.speakers.find(country)
        if found == self.speakers.end():
            self.learn_speakers(country)
            found = self.speakers.find(country)
        return (dereference(found).second >> language) & 1

    cdef int learn_speakers(self, int country) except -1 with gil:
        code = self.country_of(country)
        self.speakers[country] = sum([<u32>1 << <int>number for number, codes in enumerate(self.countries) if code in codes])
        return 0

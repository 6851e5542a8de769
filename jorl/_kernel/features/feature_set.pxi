# The templates, buckets and limits that one model names, and the hashing of its features.

cpdef enum:
    # The table holds the two views' English weights, then those that other languages add to each.
    VIEW_SLOTS = 1 << 21
    FOREIGN_VIEW_SLOTS = 1 << 20
    WEIGHT_SLOTS = 2 * VIEW_SLOTS + 2 * FOREIGN_VIEW_SLOTS

cdef enum:
    COLUMNS = 5  # of weights after a feature's slot: one for each place of a token in a segment
    MOST_THRESHOLDS = 12
    MOST_FEATURES = 384  # that any one node has, within these bounds

BUCKETS = ("match_strength", "popularity", "popularity_gap", "distance_km", "coherence")
# With the greatest value of each.
LIMITS = {
    "span_tokens": 24, "unmatched_words": 24, "phrase_tokens": 24, "popular_candidates": 64,
    "favoured_candidates": 64, "areas_per_span": 64, "context_tokens": 1000,
}


cdef struct Hashing:
    u64 seed
    u32 first_slot  # of its view
    u32 first_foreign_slot  # or 0
    bint is_used


cdef struct Limits:
    int span_tokens
    int unmatched_words
    int phrase_tokens
    int popular_candidates
    int favoured_candidates
    int areas_per_span
    int context_tokens  # how far evidence reaches, which keeps long posts linear


@cython.final
cdef class FeatureSet:
    cdef vector[Hashing] templates, foreign_templates
    cdef Limits limits
    cdef int spans_rule, candidates_rule, search_rule
    # For each priority, prominence or gap between priorities, the thresholds that it reaches.
    cdef u8 match_strength[256]
    cdef u8 popularity[256]
    cdef u8 popularity_gap[256]
    cdef vector[double] distances_km, coherences

    def __init__(self, dict spec not None):
        buckets, limits = spec["buckets"], spec["limits"]
        require(all([len(x) <= MOST_THRESHOLDS for x in buckets.values()]), "the buckets")
        require(all([1 <= x <= LIMITS[name] for name, x in limits.items()]), "the limits")
        self.limits = limits
        self.spans_rule, self.candidates_rule, self.search_rule = [spec["rules"][x] for x in ("spans", "candidates", "search")]
        fill_levels(self.match_strength, buckets["match_strength"])
        fill_levels(self.popularity, buckets["popularity"])
        fill_levels(self.popularity_gap, buckets["popularity_gap"])
        self.distances_km, self.coherences = buckets["distance_km"], buckets["coherence"]
        self.templates.resize(len(Template))
        self.foreign_templates.resize(len(Template))
        for name in spec["templates"]:
            template = Template[name]
            view = template in SECOND_VIEW
            self.templates[template] = Hashing(hash_text(name), VIEW_SLOTS * view, 0, True)
            self.foreign_templates[template] = Hashing(
                hash_text(name), VIEW_SLOTS * view,
                2 * VIEW_SLOTS + FOREIGN_VIEW_SLOTS * view if template in WITH_FOREIGN_WEIGHTS else 0,
                template not in FOREIGN_ONLY,
            )

    cdef inline const Hashing* templates_for(self, const Token* token) noexcept:
        return self.foreign_templates.data() if token.language else self.templates.data()

    cdef inline int closeness(self, double km) noexcept:
        """How many of the distances this one is within."""
        cdef size_t steps = 0
        while steps < self.distances_km.size() and km < self.distances_km[steps]:
            steps += 1
        return steps

    cdef inline int coherence_level(self, double coherence) noexcept:
        cdef size_t steps = 0
        while steps < self.coherences.size() and coherence > self.coherences[steps]:
            steps += 1
        return steps


cdef int fill_levels(u8* levels, vector[double] thresholds) except -1:
    cdef int amount
    cdef double threshold
    for threshold in thresholds:
        for amount in range(256):
            levels[amount] += amount >= threshold
    return 0


cdef struct Trace:
    int template
    u64 first
    u64 second
    bint is_borrowed  # an English weight, which another language corrects with one of its own


# The features of one post, in the order of their making.
cdef struct Features:
    const Hashing* templates
    u32* slots
    int count
    Trace* traces  # parallel to `slots` when explaining, else NULL


cdef inline u32 slot_in_view(u64 hashed, u64 view_slots) noexcept:
    """A slot is the first of a row of columns, which must stay inside the view."""
    return <u32>((hashed * (view_slots - COLUMNS)) >> 32)


cdef inline void add(Features* out, int template, u64 first, u64 second, u64 third) noexcept:
    """Only the usual case is here, which keeps it small enough to inline."""
    cdef const Hashing* hashing = &out.templates[template]
    if out.traces or hashing.first_foreign_slot:
        add_in_full(out, template, first, second, third)
    elif hashing.is_used:
        out.slots[out.count] = hashing.first_slot + slot_in_view(feature_hash(hashing, first, second, third), VIEW_SLOTS)
        out.count += 1


cdef inline u64 feature_hash(const Hashing* hashing, u64 first, u64 second, u64 third) noexcept:
    return mix(combine(combine(hashing.seed + first, second), third)) >> 32


cdef void add_in_full(Features* out, int template, u64 first, u64 second, u64 third) noexcept:
    cdef const Hashing* hashing = &out.templates[template]
    cdef u64 hashed = feature_hash(hashing, first, second, third)
    if hashing.is_used:
        out.slots[out.count] = hashing.first_slot + slot_in_view(hashed, VIEW_SLOTS)
        if out.traces:
            out.traces[out.count] = Trace(template, first, second, hashing.first_foreign_slot != 0)
        out.count += 1
    if hashing.first_foreign_slot:
        out.slots[out.count] = hashing.first_foreign_slot + slot_in_view(hashed, FOREIGN_VIEW_SLOTS)
        if out.traces:
            out.traces[out.count] = Trace(template, first, second, False)
        out.count += 1


cdef inline void add_steps(Features* out, int template, int steps, u64 value) noexcept:
    """One feature for each threshold passed, so that close amounts share most of their weight."""
    cdef int step
    for step in range(steps):
        add(out, template, step, value, 0)

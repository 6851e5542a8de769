# The templates, buckets and limits that one model names.

cdef enum:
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

    cdef inline const Hashing* templates_for(self, bint is_foreign) noexcept nogil:
        return self.foreign_templates.data() if is_foreign else self.templates.data()

    cdef inline int closeness(self, double km) noexcept nogil:
        """How many of the distances this one is within."""
        cdef size_t steps = 0
        while steps < self.distances_km.size() and km < self.distances_km[steps]:
            steps += 1
        return steps

    cdef inline int coherence_level(self, double coherence) noexcept nogil:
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

# A node's features are first listed, then hashed to slots in one loop. That keeps the code of each
# feature to a few stores, and the loop free of branches.

cdef struct Feature:
    u64 first
    u64 second
    u64 third
    u64 template


cdef struct Features:  # of the node being made
    Feature* next
    Feature listed[MOST_FEATURES]


cdef struct Trace:
    int template
    u64 first
    u64 second
    bint is_borrowed  # an English weight, which another language corrects with one of its own


cdef inline void add(Features* out, int template, u64 first, u64 second, u64 third) noexcept nogil:
    cdef Feature* feature = out.next
    out.next = feature + 1
    feature[0] = Feature(first, second, third, template)


cdef inline void add_steps(Features* out, int template, int steps, u64 value) noexcept nogil:
    """One feature for each threshold passed, so that close amounts share most of their weight."""
    cdef int step
    for step in range(steps):
        add(out, template, step, value, 0)


cdef inline u64 feature_hash(const Hashing* hashing, const Feature* feature) noexcept nogil:
    return mix(combine(combine(hashing.seed + feature.first, feature.second), feature.third)) >> 32


cdef inline u32 slot_in_view(u64 hashed, u64 view_slots) noexcept nogil:
    """A slot is the first of a row of columns, which must stay inside the view."""
    return <u32>((hashed * (view_slots - COLUMNS)) >> 32)


cdef int english_slots(Features* features, const Hashing* templates, Table weights, u32* slots) noexcept nogil:
    """Empty the list into slots, and ask for their weights; return their number."""
    cdef const Feature* feature = features.listed
    cdef const Feature* stop = features.next
    cdef const Hashing* hashing
    cdef size_t count = 0
    cdef u32 slot
    while feature < stop:
        hashing = templates + feature.template
        slot = hashing.first_slot + slot_in_view(feature_hash(hashing, feature), VIEW_SLOTS)
        prefetch_slot(weights, slot)
        slots[count] = slot
        count += hashing.is_used
        feature += 1
    features.next = features.listed
    return count


cdef int all_slots(Features* features, const Hashing* templates, Table weights, u32* slots, Trace* traces) noexcept nogil:
    """The same for any language. Unless it is NULL, `traces` is filled in step with `slots`."""
    cdef const Feature* feature = features.listed
    cdef const Hashing* hashing
    cdef int i, count = 0
    cdef u64 hashed
    while feature < features.next:
        hashing = templates + feature.template
        hashed = feature_hash(hashing, feature)
        slots[count] = hashing.first_slot + slot_in_view(hashed, VIEW_SLOTS)
        if traces:
            traces[count] = Trace(feature.template, feature.first, feature.second, hashing.first_foreign_slot != 0)
        count += hashing.is_used
        slots[count] = hashing.first_foreign_slot + slot_in_view(hashed, FOREIGN_VIEW_SLOTS)
        if traces:
            traces[count] = Trace(feature.template, feature.first, feature.second, False)
        count += hashing.first_foreign_slot != 0
        feature += 1
    features.next = features.listed
    for i in range(count):
        prefetch_slot(weights, slots[i])
    return count

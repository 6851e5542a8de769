# The rows that each span may link to: the most popular, and those that the post or `near` favours.

cdef enum:
    # Where the post names an area that holds a row.
    NOT_NAMED
    NAMED_ELSEWHERE
    NAMED_NEXT

cdef enum:
    CLEAR_LEAD = 36  # in priority: eight times as high a rank


ctypedef pair[double, double] Point  # a latitude and a longitude


cdef u64 key_of_points(const vector[Point]& points) noexcept nogil:
    cdef u64 key = 0
    cdef size_t i
    for i in range(points.size()):
        key = combine(combine(key, <u64>((points[i].first + 90) * 1000)), <u64>((points[i].second + 180) * 1000))
    return key


cdef struct Candidate:
    const Entry* entry
    int row
    u8 area_named
    u8 area_kind
    u8 holds_previous  # it is the area in "Athens, Ohio"
    u8 address_words  # of its address that the post has outside the span
    u8 address_phrase  # two of them stand together in both
    u8 nearest
    float near_km
    u8 placement  # for the area that binds its span
    u8 holds_bound  # it is that area, for the span before it
    u8 in_plural  # it is of the category that closes its list
    u8 is_given_sense
    u8 is_home  # it lies in a country of its span's language
    u8 is_corrected  # labels link its name to it
    Support support
    float prior  # from the collection that the model is adapted to


cdef struct NamedArea:
    int row
    int left
    int right


cdef inline float favour(const Candidate* candidate, bint has_near) noexcept nogil:
    cdef float score = (
        (candidate.area_named * (4 + candidate.area_kind) if candidate.area_named else 0)
        + candidate.address_words + 6 * candidate.address_phrase
        + 12 * (candidate.placement + candidate.holds_bound + candidate.is_given_sense) + 2 * candidate.in_plural
        + 10 * (candidate.prior > 0) + 1000 * candidate.is_corrected
        + candidate.is_home * (1 + candidate.entry.priority / 16.0)
        + (4 * candidate.support.near + 3 * candidate.support.state + 0.1 * candidate.support.country)
        * (0.3 + candidate.entry.priority / 24.0)
    )
    return score + 100 / (10 + candidate.near_km) if has_near else score


@cython.final
cdef class Candidates:
    cdef Lattice lattice
    cdef Limits limits
    cdef Places places
    cdef Geometry geometry
    cdef Bindings bindings
    cdef Region region
    cdef Senses senses
    cdef Priors priors  # None unless the model is adapted
    cdef bint knows_mentions  # of a first search
    cdef vector[Candidate] items
    cdef vector[NamedArea] areas
    cdef vector[int] first_area  # of each token
    cdef const char* is_allowed  # a byte for each row, 0 if it may not be a candidate; or NULL for all
    cdef bint has_near
    cdef vector[Point] near

    def __init__(self, Lattice lattice not None, Priors priors):
        self.lattice, self.limits, self.places, self.priors = lattice, lattice.limits, lattice.places, priors
        self.geometry = Geometry(lattice.places)
        self.bindings, self.region, self.senses = Bindings(lattice), Region(self.geometry), Senses()

    cdef int read_context(self) except -1 nogil:
        """`near` and `is_allowed` are set by then."""
        self.has_near = not self.near.empty()
        self.knows_mentions = False
        self.find_named_areas()
        return self.bindings.build(self.lattice.feature_set.candidates_rule >= 2)

    cdef int select_all(self) except -1 nogil:
        cdef Span* span
        cdef size_t i
        self.items.clear()
        for i in range(self.lattice.spans.size()):
            span = &self.lattice.spans[i]
            span.candidates = Range(0, 0)
            # Even a name that is no mention tells which sense of the area after it is meant.
            if is_matched(span) and (span.standing != DROPPED or span.evidence == NAMED_NEXT):
                self.select(i)
        for i in range(self.lattice.spans.size()):
            if self.lattice.spans[i].evidence == NAMED_NEXT:
                self.mark_holders(&self.lattice.spans[i])
        return 0

    cdef int find_named_areas(self) except -1 nogil:
        cdef int left, i, at
        cdef const Span* span
        cdef const Entry* entry
        cdef const Token* token
        self.areas.clear()
        self.first_area.resize(self.lattice.count + 1)
        for left in range(self.lattice.count):
            self.first_area[left] = self.areas.size()
            token = &self.lattice.tokens[left]
            for i in range(self.lattice.first_span[left], self.lattice.first_span[left + 1]):
                span = &self.lattice.spans[i]
                for at in range(span.entries.first, min(span.entries.stop, span.entries.first + self.limits.areas_per_span)):
                    entry = &self.places.entries[at]
                    if entry.form == Form.CODE:
                        # "IN", "OK" and "LA" are areas only where codes stand.
                        if token.lexeme.usage.everyday > 5 and (token - 1).lexeme.word != COMMA and (
                            not is_written_as_code(token) or self.lattice.casing == CASING_UPPER
                        ):
                            continue
                    elif entry.form > Form.ALIAS or span.match == SPLIT and not token.hashtag:
                        continue
                    if Kind.COUNTRY <= self.places.rows[entry.row].kind <= Kind.COUNTY:
                        self.areas.push_back(NamedArea(entry.row, left, span.right))
        self.first_area[self.lattice.count] = self.areas.size()
        return 0

    cdef inline int following(self, const Span* span) noexcept nogil:
        """The token after a span, passing over a comma."""
        return span.right + 1 + (self.lattice.tokens[span.right + 1].lexeme.word == COMMA)

    cdef inline bint area_follows_comma(self, const Span* span) noexcept nogil:
        cdef int at = self.following(span)
        return span.right + 1 < at < self.lattice.count and self.first_area[at] < self.first_area[at + 1]

    cdef int select(self, int index) except -1 nogil:
        cdef Span* span = &self.lattice.spans[index]
        cdef const Binding* binding = &self.bindings.items[index]
        cdef int sense = self.senses.sense_of(span) if self.knows_mentions else NO_SENSE
        cdef const Circle* usual = self.priors.sense_of(self.lattice, span) if self.priors is not None else NULL
        cdef bint is_corrected = link_correction_of(self.lattice, index) != NULL
        cdef Candidate candidate
        cdef int at, slot, weakest, popular_stop, stop
        cdef Range areas = Range(
            self.first_area[max(0, span.left - self.limits.context_tokens)],
            self.first_area[min(self.lattice.count, span.right + self.limits.context_tokens)],
        )
        cdef int own_areas = self.first_area[span.right + 1] - self.first_area[span.left]
        cdef bint has_context = (
            self.has_near or self.places.has_addresses or areas.stop - areas.first > own_areas
            or binding.area >= 0 or binding.holding or binding.plural or self.knows_mentions or span.home_priority
        )
        if has_context and span.entries.stop - span.entries.first > 2:
            self.places.prefetch_rows(span.entries)
        span.candidates.first = self.items.size()
        popular_stop = span.candidates.first + self.limits.popular_candidates
        for at in range(span.entries.first, span.entries.stop):
            stop = self.items.size()
            if stop >= popular_stop and not has_context and self.priors is None and not is_corrected:
                break
            memset(&candidate, 0, sizeof(Candidate))
            candidate.entry = &self.places.entries[at]
            candidate.row = candidate.entry.row
            if self.is_allowed and self.is_barred(candidate.entry, self.lattice.best_entry(index)):
                continue
            if span.category and not self.places.in_category(candidate.row, span.category):
                continue
            if self.priors is not None:
                candidate.prior = self.priors.for_row(self.places, usual, candidate.entry)
            if is_corrected:
                candidate.is_corrected = is_corrected_row(self.lattice, index, candidate.row)
            if span.home_priority:
                candidate.is_home = self.lattice.lexicons.is_home(candidate.row, self.lattice.tokens[span.left].language)
            if has_context:
                self.gather_evidence(&candidate, span, areas)
                if binding.area >= 0 and candidate.entry.form <= Form.PARTIAL:
                    candidate.placement = self.bindings.place(index, candidate.row)
                candidate.holds_bound = self.bindings.holds(index, at)
                candidate.in_plural = binding.plural and self.places.in_category(candidate.row, binding.plural)
                candidate.is_given_sense = candidate.row == sense
                if self.knows_mentions:
                    candidate.support = self.region.support(span.entries.first, candidate.row)
            if self.is_long_shot(&candidate, span) and not candidate.is_corrected:
                continue
            if stop >= popular_stop and favour(&candidate, self.has_near) <= 0:
                continue
            if stop < popular_stop + self.limits.favoured_candidates:
                self.items.push_back(candidate)
                continue
            weakest = popular_stop
            for slot in range(popular_stop + 1, stop):
                if favour(&self.items[slot], self.has_near) <= favour(&self.items[weakest], self.has_near):
                    weakest = slot
            if favour(&candidate, self.has_near) > favour(&self.items[weakest], self.has_near):
                self.items[weakest] = candidate
        span.candidates.stop = self.items.size()
        slot = span.candidates.first
        for at in range(span.candidates.first, span.candidates.stop):
            span.evidence = max(span.evidence, self.items[at].area_named)
            if self.items[at].near_km < self.items[slot].near_km:
                slot = at
        if slot < span.candidates.stop:
            self.items[slot].nearest = self.has_near
        return 0

    cdef inline bint is_long_shot(self, const Candidate* candidate, const Span* span) noexcept nogil:
        """A row that only the rest of the post could point to, and does not: one of the world's Main
        Streets, a province called Western, or a foreign state by its code."""
        cdef const Entry* entry = candidate.entry
        if not self.places.is_wide or self.lattice.feature_set.candidates_rule < 2 or self.is_allowed:
            return False
        if is_weak_code(self.places, entry):
            return not (candidate.holds_bound or candidate.is_home)
        if span.is_translation and entry.form == Form.ALIAS and is_capitalised_inside(&self.lattice.tokens[span.left]):
            return False
        if self.is_named_after(entry, &self.places.entries[span.entries.first]):
            return not (candidate.in_plural or candidate.placement)
        if not (
            entry.form == Form.VARIANT and not entry.priority and not self.places.rows[entry.row].prominence
            or span.words == 1 and WordClass.AREA_WORD <= self.lattice.tokens[span.left].lexeme.usage.word_class <= WordClass.DIRECTION
        ):
            return False
        return not (
            candidate.placement or candidate.holds_bound or candidate.in_plural or candidate.is_given_sense
            or candidate.support.close >= 0.5 or (self.has_near and candidate.near_km < NEAR_KM)
        )

    cdef inline bint is_named_after(self, const Entry* entry, const Entry* best) noexcept nogil:
        """Oklahoma County, under its bare name, beside the state."""
        return (
            entry.form != Form.NAME and self.places.rows[entry.row].kind == Kind.COUNTY
            and self.places.rows[best.row].kind <= Kind.STATE and best.priority - entry.priority >= CLEAR_LEAD
        )

    cdef bint is_barred(self, const Entry* entry, const Entry* best) noexcept nogil:
        """Where a name's usual row is barred, only a true namesake stands in: not Texas County for "Texas"."""
        if not self.is_allowed[entry.row]:
            return True
        if self.is_allowed[best.row] or best.priority - entry.priority < CLEAR_LEAD:
            return False
        return entry.form > (Form.NAME if self.places.rows[best.row].kind <= Kind.STATE else Form.CODE)

    cdef void gather_evidence(self, Candidate* candidate, const Span* span, Range areas) noexcept nogil:
        cdef int i, level
        cdef double km
        cdef const NamedArea* area
        for i in range(areas.first, areas.stop):
            area = &self.areas[i]
            if (area.right < span.left or area.left > span.right) and self.places.contains(area.row, candidate.row):
                level = NAMED_NEXT if area.left == self.following(span) else NAMED_ELSEWHERE
                if level * 16 + self.places.rows[area.row].kind > candidate.area_named * 16 + candidate.area_kind:
                    candidate.area_named = level
                    candidate.area_kind = self.places.rows[area.row].kind
        for i in range(<int>self.near.size()):
            km = self.places.km_from(candidate.row, self.near[i].first, self.near[i].second)
            candidate.near_km = min(km, candidate.near_km) if i else km
        if self.places.has_addresses:
            self.compare_address(candidate, span)

    cdef void compare_address(self, Candidate* candidate, const Span* span) noexcept nogil:
        cdef const Ragged* addresses = &self.places.address_words
        cdef u32 at, first = addresses.offsets[candidate.row], stop = addresses.offsets[candidate.row + 1]
        cdef const Token* token
        cdef int i
        if first == stop:
            return
        for i in range(max(0, span.left - self.limits.context_tokens), min(self.lattice.count, span.right + self.limits.context_tokens)):
            token = &self.lattice.tokens[i]
            if span.left <= i <= span.right or token.kind > TokenKind.NUMBER or is_function_word(token.lexeme):
                continue
            for at in range(first, stop):
                if addresses.values[at] == address_key(token):
                    candidate.address_words += token.kind == TokenKind.WORD and not is_place_word(token.lexeme)
                    if at + 1 < stop and i + 1 != span.left and addresses.values[at + 1] == address_key(token + 1):
                        candidate.address_phrase = True
                    break

    cdef bint address_has(self, int row, const Span* span) noexcept nogil:
        """Whether the span's words stand together in the row's address."""
        cdef const Ragged* addresses = &self.places.address_words
        cdef u32 start, at, stop
        cdef int i
        stop = addresses.offsets[row + 1]
        for start in range(addresses.offsets[row], stop):
            at = start
            for i in range(span.left, span.right + 1):
                if self.lattice.tokens[i].kind == TokenKind.PUNCTUATION:
                    continue
                if at == stop or addresses.values[at] != address_key(&self.lattice.tokens[i]):
                    break
                at += 1
            else:
                return True
        return False

    cdef void mark_holders(self, const Span* span) noexcept nogil:
        cdef int left = self.following(span), i, area, inner
        for i in range(self.lattice.first_span[left], self.lattice.first_span[left + 1]):
            for area in range(self.lattice.spans[i].candidates.first, self.lattice.spans[i].candidates.stop):
                for inner in range(span.candidates.first, span.candidates.stop):
                    if self.places.contains(self.items[area].row, self.items[inner].row):
                        self.items[area].holds_previous = True


cdef inline u32 address_key(const Token* token) noexcept nogil:
    return <u32>mix(token.lexeme.key.value)
